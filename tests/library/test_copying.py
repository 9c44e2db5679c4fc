import hashlib
import os
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from lorelake_assets.library import identity
from lorelake_assets.steps.books import pages
from support.engine import files, run_steps, scan, states, table, tables
from support.lakes import write_book, write_map


@pytest.fixture
def book(tmp_path):
    return write_book(tmp_path / "original.pdf").read_bytes()


@pytest.mark.parametrize("is_preallocated", [False, True])
def test_half_a_file_gives_no_rows_and_the_whole_is_read_at_once(library, lake, book, is_preallocated):
    wholes = {library / "keep.pdf": book, library / "town.png": write_map(library / "town.png").read_bytes()}
    for path, whole in wholes.items():
        path.write_bytes(whole[: len(whole) // 2].ljust(len(whole) * is_preallocated, b"\0"))
    run_steps(lake, library)
    assert set(states(lake).values()) == {"failed"} and not table(lake, "pages") and not table(lake, "scenes")
    for path, whole in wholes.items():
        path.write_bytes(whole)
    run_steps(lake)
    assert states(lake) == {"keep.pdf": "ok", "town.png": "ok"}


def test_a_file_that_grows_while_it_is_hashed_gets_no_id(library, lake, book, monkeypatch):
    (library / "keep.pdf").write_bytes(book[:500])
    digest = hashlib.file_digest

    def finish_the_copy(*arguments):
        half = digest(*arguments)
        (library / "keep.pdf").write_bytes(book)
        return half

    with monkeypatch.context() as patch:
        patch.setattr(hashlib, "file_digest", finish_the_copy)
        scan(lake, library)
    [row] = table(lake, "files")
    assert row["source_id"] is None and "still being written" in row["error"]
    run_steps(lake)
    assert states(lake) == {"keep.pdf": "ok"}


def test_a_file_rewritten_while_it_is_read_leaves_no_rows_under_its_old_id(library, lake, book, monkeypatch):
    (library / "keep.pdf").write_bytes(book)
    read_pdf = pages.read_pdf
    with monkeypatch.context() as patch:
        patch.setattr(pages, "read_pdf", lambda path, *options: read_pdf(write_book(path, "Another"), *options))
        [notice] = run_steps(lake, library).notices
    assert "changed" in notice and not table(lake, "pages") and states(lake) == {"keep.pdf": "pending"}
    run_steps(lake)
    assert any("Another" in row["text"] for row in table(lake, "pages"))


def test_a_copy_that_ends_within_one_tick_of_a_coarse_clock_is_seen(library, lake, book, monkeypatch):
    tick_ns = time.time_ns() // 10**9 * 10**9
    as_on_fat = SimpleNamespace(st_size=len(book), st_mtime_ns=tick_ns, st_ctime_ns=tick_ns)
    monkeypatch.setattr(identity, "stat_all", lambda paths: [as_on_fat])
    monkeypatch.setattr(time, "time_ns", lambda: tick_ns + 10**9)
    (library / "keep.pdf").write_bytes(bytes(len(book)))
    scan(lake, library)
    (library / "keep.pdf").write_bytes(book)
    scan(lake)
    assert [row["source_id"] for row in table(lake, "files")] == [hashlib.sha256(book).hexdigest()[:16]]


def test_a_known_book_that_cannot_be_opened_keeps_its_rows(library, lake, book, monkeypatch):
    path = library / "keep.pdf"
    path.write_bytes(book)
    run_steps(lake, library)
    before = tables(lake, but=["files"])
    os.utime(path, (1, 1))
    real_open = Path.open

    def fail_on_the_book(opened, *arguments, **options):
        if opened == path:
            raise OSError(5, "Input/output error", str(path))
        return real_open(opened, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", fail_on_the_book)
        [notice] = run_steps(lake).notices
    assert "Input/output error" in notice and tables(lake, but=["files"]) == before
    assert not run_steps(lake).read and files(lake) == {"keep.pdf": None}


def test_an_untouched_file_is_not_hashed_again(library, lake, shelve, monkeypatch):
    scan(lake, shelve(library, "a.pdf"))
    monkeypatch.delattr(hashlib, "file_digest")
    scan(lake)
    assert files(lake) == {"a.pdf": None}


def test_a_file_whose_attributes_change_as_it_is_hashed_is_read_at_once(library, lake, book, monkeypatch):
    (library / "keep.pdf").write_bytes(book)
    digest = hashlib.file_digest

    def fetch_from_the_cloud(*arguments):
        time.sleep(0.02)  # past one tick of the disk's clock
        (library / "keep.pdf").chmod(0o600)
        return digest(*arguments)

    monkeypatch.setattr(hashlib, "file_digest", fetch_from_the_cloud)
    run_steps(lake, library)
    assert states(lake) == {"keep.pdf": "ok"}


@pytest.mark.parametrize("replacement", [b"%PDF-1.7 cut", bytes(10**6)], ids=["broken", "too-large"])
def test_last_good_rows_outlast_a_missing_drive_but_not_a_deletion(library, lake, tmp_path, book, replacement):
    (library / "keep.pdf").write_bytes(book)
    write_map(library / "town.png")
    run_steps(lake, library)
    areas = table(lake, "areas")
    (library / "keep.pdf").write_bytes(replacement)
    for change in (
        lambda: None,
        lambda: library.rename(tmp_path / "away"),
        lambda: (tmp_path / "away").rename(library),
    ):
        change()
        run_steps(lake, max_file_mb=0.5)
        books = {(row["status"], row["is_last_good"]) for row in table(lake, "sources") if row["kind"] == "module"}
        assert areas and table(lake, "areas") == areas and books == {("ok", True), ("failed", False)}
    (library / "keep.pdf").unlink()
    run_steps(lake)
    assert not table(lake, "areas")
