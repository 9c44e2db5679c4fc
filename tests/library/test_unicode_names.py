import sys
import unicodedata

import pytest

from lorelake_assets.launch.forgetting import forget_paths
from lorelake_assets.library.settings_file import load_settings
from lorelake_warehouse.store import Store
from support.engine import files, run_steps, scan, states, table
from support.lakes import write_book, write_map

NFC = "Höhle"
NFD = unicodedata.normalize("NFD", NFC)
pytestmark = pytest.mark.parametrize(("one", "other"), [(NFC, NFD), (NFD, NFC)], ids=["composed", "decomposed"])


def test_a_library_whose_names_change_form_is_the_same_library(lake, tmp_path, one, other):
    write_book(tmp_path / one / f"{one}.pdf")
    run_steps(lake, tmp_path / one)
    folder = (tmp_path / one).rename(tmp_path / other)
    (folder / f"{one}.pdf").rename(folder / f"{other}.pdf")
    record = run_steps(lake, folder, tmp_path / one)
    assert not record.read and not record.notices and states(lake) == {f"{NFC}.pdf": "ok"}
    assert [row["path"] for row in table(lake, "files")] == [str(folder / f"{other}.pdf")]
    assert len(load_settings(Store(lake)).paths) == 1


@pytest.mark.skipif(sys.platform == "darwin", reason="a Mac's disk cannot hold both")
def test_both_forms_side_by_side_are_one_file_unless_they_differ(library, lake, one, other):
    for name in (one, other):
        (library / f"{name}.pdf").write_text("%PDF")
    scan(lake, library)
    assert len(table(lake, "files")) == 1
    (library / f"{other}.pdf").write_text("%PDF, another")
    scan(lake)
    assert len(table(lake, "files")) == 2


def test_side_files_exclusions_and_forget_match_either_form(library, lake, tmp_path, shelve, one, other):
    write_map(library / f"{one}.png").rename(library / f"{other}.png")
    shelve(library, f"{one} draft.pdf")
    scan(lake, library, shelve(tmp_path / one, "a.pdf"), exclude=[f"{other} *"])
    assert set(files(lake)) == {f"{NFC}.png", "a.pdf"}
    (tmp_path / one).rename(tmp_path / "away")
    forget_paths(Store(lake), [tmp_path / other])
    assert not scan(lake).notices and set(files(lake)) == {f"{NFC}.png"}
