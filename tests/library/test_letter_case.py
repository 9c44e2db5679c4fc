import os
import shutil
from pathlib import Path

import pytest

from lorelake_assets.launch.forgetting import forget_paths
from lorelake_assets.library.settings_file import load_settings
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store
from support.engine import files, scan


@pytest.fixture
def case_blind(tmp_path, monkeypatch):
    """Has the disk say, as those of Windows and macOS do, that a path exists in any letter case."""
    lexists = os.path.lexists
    monkeypatch.setattr(
        os.path,
        "lexists",
        lambda path: lexists(path) or str(path).lower() in {str(one).lower() for one in tmp_path.rglob("*")},
    )


def test_a_path_in_another_case_is_the_same_path(case_blind, library, lake, tmp_path, shelve):
    shelve(library, "book.pdf", "Old/draft.pdf")
    scan(lake, tmp_path / "LIBRARY" / "Book.PDF")
    assert files(lake) == {"book.pdf": None}
    scan(lake, library, tmp_path / "Library")
    assert load_settings(Store(lake)).paths == (str(library / "book.pdf"), str(library))
    forget_paths(Store(lake), [tmp_path / "Library" / "OLD"])
    assert not scan(lake).notices and files(lake) == {"book.pdf": None}
    scan(lake, library / "old")
    assert set(files(lake)) == {"book.pdf", "draft.pdf"}


def test_a_library_folder_renamed_to_another_case_leaves_no_rows_behind(case_blind, library, lake, tmp_path, shelve):
    (shelve(library, "a.pdf") / "broken.zip").write_bytes(b"PK")
    scan(lake, library)
    library.rename(tmp_path / "Library")
    assert not scan(lake).notices and len(files(lake)) == 2


def test_a_folder_that_is_gone_is_forgotten_in_any_case(library, lake, tmp_path, shelve):
    scan(lake, shelve(library, "a.pdf"))
    shutil.rmtree(library)
    forget_paths(Store(lake), [tmp_path / "Library"])
    assert not scan(lake).notices and not files(lake)


@pytest.mark.skipif(Path(__file__.swapcase()).exists(), reason="this disk ignores letter case")
def test_a_disk_that_tells_cases_apart_keeps_them_apart(library, lake, shelve):
    scan(lake, shelve(library, "book.pdf", "Book.pdf", "other.pdf"))
    forget_paths(Store(lake), [library / "Book.pdf"])
    with pytest.raises(InputError, match="nothing from"):
        forget_paths(Store(lake), [library / "Other.pdf"])
    assert set(files(lake)) == {"book.pdf", "other.pdf"}
