import os
import shutil
import sys

import pytest

from lorelake_assets.library.files import files_by_source, unseen_files
from lorelake_assets.library.settings_file import load_settings
from lorelake_assets.steps.pipeline import SOURCE_STEPS
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from support.engine import files, run_steps, scan, states, tables
from support.lakes import write_book, write_map

with_links = pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")


def unseen(lake, **settings):
    return set(unseen_files(Snapshot(Store(lake)), load_settings(Store(lake), settings)))


def test_a_drive_that_goes_and_comes_back_costs_no_row_and_no_reading(library, lake, tmp_path):
    write_book(library / "shelf" / "keep.pdf")
    write_map(library / "town.png")
    run_steps(lake, library)
    before, content = tables(lake), tables(lake, but=["files"])
    assert len(before["areas"]) == 5 and len(before["instances"]) == 2
    away = library.rename(tmp_path / "away")
    for cause in ("is missing", "is empty", "is empty"):
        [notice] = run_steps(lake).notices
        assert f"{library} {cause}" in notice and "2 files" in notice and "forget" in notice
        assert tables(lake, but=["files"]) == content
        assert all(cause in error for error in files(lake).values()) and not unseen(lake)
        (library / "lost+found").mkdir(parents=True, exist_ok=True)
        (library / "NOT_MOUNTED").touch()
    shutil.rmtree(library)
    away.rename(library)
    record = run_steps(lake)
    assert not record.read and not record.notices and tables(lake) == before


def test_an_upgrade_while_the_drive_is_away_waits_for_it(library, lake, tmp_path, monkeypatch):
    write_book(library / "keep.pdf")
    write_map(library / "town.png")
    run_steps(lake, library)
    before = tables(lake, but=["files", "sources", "ledger"])
    away = library.rename(tmp_path / "away")
    for step in SOURCE_STEPS:
        monkeypatch.setitem(vars(step), "code_versions", dict.fromkeys(step.compute, "upgraded"))
    run_steps(lake)
    assert tables(lake, but=["files", "sources", "ledger"]) == before
    assert set(states(lake).values()) == {"ok"}  # or exports would leave them out
    away.rename(library)
    assert run_steps(lake).read["pages"] == 1
    assert set(states(lake).values()) == {"ok"}


def test_a_drive_pulled_during_a_run_fails_nothing(library, lake, tmp_path):
    write_book(library / "keep.pdf")
    run_steps(lake, library, after_scan=lambda: library.rename(tmp_path / "away"))
    assert states(lake) == {"keep.pdf": "pending"}
    (tmp_path / "away").rename(library)
    run_steps(lake)
    assert states(lake) == {"keep.pdf": "ok"}


def test_a_drive_mounted_inside_the_library_is_missed_even_if_a_file_lands_on_its_mount_point(
    library, lake, shelve, monkeypatch
):
    shelve(library, "home.pdf", "usb/a.pdf", "usb/deep/b.pdf")
    mounted = {str((library / "usb").resolve())}
    is_mount = os.path.ismount
    monkeypatch.setattr(os.path, "ismount", lambda path: str(path) in mounted or is_mount(path))
    scan(lake, library)
    shutil.rmtree(library / "usb")
    shelve(library, "usb/stray.pdf")
    drive = mounted.pop()
    [notice] = scan(lake).notices
    assert "usb is on a drive that is not mounted" in notice
    assert {name for name, error in files(lake).items() if error} == {"a.pdf", "b.pdf"}
    mounted.add(drive)
    scan(lake)
    assert files(lake) == {"home.pdf": None, "stray.pdf": None}


def test_an_emptied_subfolder_loses_its_rows_unless_it_is_a_library_path(library, lake, shelve):
    shelve(library, "home.pdf", "plain/a.pdf", "listed/b.pdf")
    scan(lake, library, library / "listed")
    (library / "plain" / "a.pdf").unlink()
    (library / "listed" / "b.pdf").unlink()
    scan(lake)
    assert set(files(lake)) == {"home.pdf", "b.pdf"}


def test_a_listed_file_is_kept_unless_its_library_folder_shows_it_deleted(library, lake, tmp_path, shelve):
    shelve(tmp_path, "usb/alone.pdf", "library/named.pdf", "library/other.pdf")
    scan(lake, tmp_path / "usb" / "alone.pdf", library / "named.pdf", library)
    (tmp_path / "usb" / "alone.pdf").unlink()
    (library / "named.pdf").unlink()
    [notice] = scan(lake).notices
    assert "alone.pdf is missing" in notice and set(files(lake)) == {"alone.pdf", "other.pdf"}


@with_links
def test_links_to_a_missing_drive_keep_their_rows_until_they_are_deleted(library, lake, tmp_path, shelve):
    shelve(tmp_path, "library/home.pdf", "usb/books/a.pdf", "usb/b.pdf")
    (library / "books").symlink_to(tmp_path / "usb" / "books")
    (library / "b.pdf").symlink_to(tmp_path / "usb" / "b.pdf")
    scan(lake, library)
    shutil.rmtree(tmp_path / "usb")
    assert len(scan(lake).notices) == 2 and set(files(lake)) == {"home.pdf", "a.pdf", "b.pdf"}
    (library / "books").unlink()
    scan(lake)
    assert set(files(lake)) == {"home.pdf", "b.pdf"}


def test_a_folder_that_cannot_be_listed_keeps_its_rows(library, lake, shelve, monkeypatch):
    scan(lake, shelve(library, "home.pdf", "locked/a.pdf"))
    list_folder = os.scandir

    def refuse(path):  # permissions do not bind root, who often runs CI
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return list_folder(path)

    monkeypatch.setattr(os, "scandir", refuse)
    [notice] = scan(lake).notices
    assert "locked cannot be opened (Permission denied)" in notice and "a.pdf" in files(lake)


def test_books_moved_out_of_a_library_folder_leave_nothing_behind(library, lake, tmp_path, shelve):
    inbox = shelve(tmp_path / "inbox", "a.pdf")
    scan(lake, library, inbox)
    (inbox / "a.pdf").rename(library / "b.pdf")
    assert not scan(lake).notices and files(lake) == {"b.pdf": None}


def test_a_copy_in_reach_stands_in_for_one_that_is_away(library, lake, tmp_path, shelve):
    first = shelve(tmp_path / "a-drive", "a.pdf")
    scan(lake, first, shelve(library, "a.pdf"))
    shutil.rmtree(first)
    scan(lake)
    assert [file.path for file in files_by_source(Snapshot(Store(lake))).values()] == [str(library / "a.pdf")]


def test_an_exclusion_drops_rows_even_from_a_missing_folder(library, lake, shelve):
    scan(lake, shelve(library, "a.pdf", "drafts/b.pdf"))
    shutil.rmtree(library)
    scan(lake, exclude=["drafts", "library"])
    assert set(files(lake)) == {"a.pdf"}


def test_only_new_and_changed_files_are_unseen(library, lake, shelve):
    scan(lake, shelve(library, "a.pdf", "b.pdf"))
    assert not unseen(lake)
    shelve(library, "c.pdf")
    (library / "a.pdf").write_text("%PDF, and longer than it was")
    assert unseen(lake) == {str(library / "a.pdf"), str(library / "c.pdf")}
    assert unseen(lake, max_file_mb=20e-6) == {str(library / "c.pdf")}
