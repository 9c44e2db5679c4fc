import json
import sys
from contextlib import suppress

import pytest

from lorelake_assets.library.files import scan_library
from lorelake_assets.library.settings_file import load_settings
from lorelake_core.errors import InputError
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from support.engine import RunRecord, files, scan
from support.lakes import command


def test_a_file_cut_off_anywhere_or_deleted_loses_nothing(library, lake, tmp_path, shelve):
    scan(lake, shelve(library, "a.pdf", "deep/b.pdf"), shelve(tmp_path / "other", "c.pdf"))
    (lake / "spare" / "lorelake.toml").unlink()
    store, settings_file = Store(lake), lake / "lorelake.toml"
    whole = settings_file.read_bytes()
    counts = set()
    for length in range(len(whole)):
        settings_file.write_bytes(whole[:length])
        with suppress(InputError):
            counts.add(len(scan_library(Snapshot(store), load_settings(store), RunRecord()).files))
    assert counts == {3}
    settings_file.unlink()
    first, second = scan(lake).notices
    assert f"{library} is not in lorelake.toml" in first and "2 files" in first and "other" in second
    assert not scan(lake, library, tmp_path / "other").notices
    assert files(lake) == dict.fromkeys(["a.pdf", "b.pdf", "c.pdf"])


def test_a_path_narrowed_by_hand_names_only_what_fell_out(library, lake, shelve):
    scan(lake, shelve(library, "a.pdf", "deep/b.pdf"))
    (lake / "lorelake.toml").write_text("paths = ['../library/deep']")
    [notice] = scan(lake).notices
    assert f"{library / 'a.pdf'} is not in" in notice and files(lake)["b.pdf"] is None


def test_a_path_changed_by_hand_after_a_move_leaves_nothing_behind(library, lake, tmp_path, shelve):
    scan(lake, shelve(library, "a.pdf"))
    library.rename(tmp_path / "moved")
    (lake / "lorelake.toml").write_text("paths = ['../moved']")
    assert not scan(lake).notices and files(lake) == {"a.pdf": None}


def test_a_run_scans_the_paths_that_another_added_after_it_began(library, lake, tmp_path, shelve):
    scan(lake, shelve(library, "a.pdf"))
    earlier = load_settings(Store(lake))
    scan(lake, shelve(tmp_path / "other", "b.pdf"))
    assert scan_library(Snapshot(Store(lake)), earlier, RunRecord()).files["error"].to_pylist() == [None, None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_it_is_read_and_added_to_however_it_was_saved(library, lake, tmp_path, shelve, encoding, line_end):
    shelve(tmp_path / "Höhlen", "a.pdf")
    lake.mkdir()
    lines = ["# mine", "paths = ['../Höhlen']", "[claude]", "concurrency = 2", ""]
    (lake / "lorelake.toml").write_bytes(line_end.join(lines).encode(encoding))
    scan(lake, shelve(library, "b.pdf"), exclude=["drafts"])
    assert set(files(lake)) == {"a.pdf", "b.pdf"} and load_settings(Store(lake)).exclude == ("drafts",)
    assert (lake / "lorelake.toml").read_text(encoding="utf-8").startswith("# mine\n")


@pytest.mark.parametrize("entry", ['""', '"a\\u0000"', '"C:\\temp\\books"'])
def test_an_entry_that_is_no_path_is_refused(lake, entry):
    lake.mkdir()
    (lake / "lorelake.toml").write_text(f"paths = [{entry}]")
    with pytest.raises(InputError, match=r"lorelake\.toml.*is not a path"):
        load_settings(Store(lake))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, names do not depend on the locale")
@pytest.mark.slow
def test_a_run_in_an_ascii_locale_finds_the_same_files(lake, tmp_path, shelve):
    scan(lake, shelve(tmp_path / "Höhlen", "Höhle.pdf"))
    locale = {"LC_ALL": "C", "PYTHONUTF8": 0, "PYTHONCOERCECLOCALE": 0}
    done = command("estimate", "--lake", lake, "--workers", 1, "--format", "json", **locale)
    assert json.loads(done.stdout)[0]["book"] == "Höhle.pdf" and "missing" not in done.stderr
