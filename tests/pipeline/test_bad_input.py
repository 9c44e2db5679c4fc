import os
import sys
from pathlib import Path

import pymupdf
import pytest

from support.lakes import refresh, rows, statuses, write_book, write_map
from support.maps import draw_map
from support.pdfs import write_pdf

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid these names or links")


def test_bad_files_fail_with_a_cause_and_the_rest_is_read(library, lake):
    good = write_book(library / "good.pdf")
    (library / "empty.pdf").touch()
    (library / "cut.pdf").write_bytes(good.read_bytes()[:200])
    draw_map().save(library / "picture.pdf", format="PNG")
    with pymupdf.open(good) as book:
        book.save(library / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="a", owner_pw="b")
        book.save(library / "owned.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="b")
    write_pdf(library / "rules.pdf", [["Roll under your score to succeed at anything difficult."]])
    write_map(library / "town.png")
    (library / "town.catalog.json").write_text("{")
    (library / "._good.pdf").write_bytes(b"\0\5\26\7")
    draw_map().save(library / "cover.png")

    record = refresh(lake, library)

    failed = dict.fromkeys(["cut.pdf", "empty.pdf", "locked.pdf", "picture.pdf", "town.png"], "failed")
    assert statuses(lake) == failed | {"good.pdf": "ok", "owned.pdf": "ok", "rules.pdf": "empty"}
    errors = dict(rows(lake, "select name, error from sources where error is not null"))
    assert "password" in errors["locked.pdf"] and "town.catalog.json" in errors["town.png"]
    assert not any("report" in error or "\n" in error for error in errors.values())
    assert record.failed_checks == {"sources.failures"}
    assert any("no catalog: 1" in notice for notice in record.notices)
    assert not refresh(lake).read


def test_a_file_that_cannot_be_opened_is_a_failed_source_until_it_can(library, lake, monkeypatch):
    book = write_book(library / "keep.pdf")
    real_open = Path.open

    def refuse_the_book(path, *arguments, **options):  # permissions do not bind root, who often runs CI
        if path == book:
            raise PermissionError(13, "Permission denied", str(path))
        return real_open(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refuse_the_book)
        refresh(lake, library)
    assert statuses(lake) == {"keep.pdf": "failed"}
    assert rows(lake, "select source_id, error like '%Permission denied%' from files") == [(None, True)]
    refresh(lake)
    assert statuses(lake) == {"keep.pdf": "ok"}


@on_linux
def test_any_name_works_and_link_loops_are_passed_over(tmp_path, lake):
    library = tmp_path / os.fsdecode(b"caf\xe9 'lib' [1]")
    names = ['it\'s "odd" *?.pdf', "line\nbreak.pdf", "洞窟.pdf", os.fsdecode(b"h\xf6hle.pdf")]
    for number, name in enumerate(names):
        write_book(library / "plain.pdf", title=f"Tower {number}").rename(library / name)
    write_map(library / os.fsdecode(b"st\xe4dt.png"))
    (library / "again").symlink_to(library)
    (library / "loop.pdf").symlink_to(library / "loop.pdf")
    refresh(lake, library)
    assert statuses(lake) == dict.fromkeys([*names[:3], "h\\xf6hle.pdf", "st\\xe4dt.png"], "ok")
    assert rows(lake, "select count(*) from files") == [(5,)]
    assert not refresh(lake).read


def test_excluded_files_and_folders_stay_out_of_later_runs(library, lake):
    for name in ("keep.pdf", "keep-maps.pdf", "drafts/new.pdf", "not-drafts/old.pdf"):
        write_book(library / name, title=name)
    refresh(lake, library, exclude=["drafts", "*-MAPS.pdf"])
    refresh(lake)
    assert set(statuses(lake)) == {"keep.pdf", "old.pdf"}
