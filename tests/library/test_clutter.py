import pytest

from lorelake_core.saving.folder import output_folder
from support.engine import files, scan

TRASH = [
    *("$RECYCLE.BIN/S-1-5", "$Recycle.Bin", "RECYCLER", "FileHistory/me", ".Trashes/501", ".Trash", "__MACOSX"),
    *(".Trash-1000/files", "me/.local/share/Trash/files", "#recycle", "#snapshot", "maps/@eaDir"),
    *(".dropbox.cache", ".stversions"),
]


def test_trash_and_old_versions_are_passed_over(library, lake, shelve):
    kept = ["Trash/a.pdf", "Recycler/b.pdf", ".hidden/c.pdf", "my.stversions/d.pdf"]
    scan(lake, shelve(library, *kept, *(f"{folder}/old.pdf" for folder in TRASH)))
    assert set(files(lake)) == {"a.pdf", "b.pdf", "c.pdf", "d.pdf"}
    (library / "Trash" / "a.pdf").rename(library / ".Trash" / "a.pdf")
    assert not scan(lake).notices and "a.pdf" not in files(lake)


@pytest.mark.parametrize("named", [".Trash-1000", ".Trash-1000/files", ".Trash-1000/files/old.pdf"])
def test_trash_that_is_named_outright_is_read(library, lake, shelve, named):
    scan(lake, shelve(library, "a.pdf", ".Trash-1000/files/old.pdf", ".stversions/b.pdf"), library / named)
    assert files(lake) == {"a.pdf": None, "old.pdf": None}


def test_lorelakes_own_output_is_passed_over_but_not_the_files_beside_it(library, lake, shelve):
    for out in (library, library / "report"):
        with output_folder(out, writer="report") as folder:
            folder.write("pictures/cover.jpg", b"picture")
    assert not scan(lake, shelve(library, "report/mine.pdf")).notices and files(lake) == {"mine.pdf": None}
    shelve(library, "report/pictures/mine.jpg")
    assert scan(lake).notices == ["Images skipped because they have no catalog: 1."]
