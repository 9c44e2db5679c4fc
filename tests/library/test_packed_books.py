"""A book in an archive, through everything that opens its file again."""

import shutil

import pytest

from lorelake._exports import export
from lorelake._report.build import build_report
from lorelake_warehouse.store import Store
from support.archives import portfolio, zipped
from support.awkward import write_awkward_book
from support.corrections import column, correct
from support.engine import run_steps, states, tables
from support.lakes import write_book

PLACED = ["files", "sources"]  # the tables that say where a book is


@pytest.mark.slow
def test_a_book_keeps_its_rows_and_corrections_as_it_moves_into_and_out_of_archives(library, lake):
    content = write_book(library / "keep.pdf").read_bytes()
    run_steps(lake, library)
    correct(lake, "rename-area", "keep.pdf", "1", "--name", "Mine")
    before = tables(lake, but=PLACED)
    for name, packed in [
        ("bundle.zip", zipped({"books/keep.pdf": content})),
        ("parts.pdf", portfolio({"keep.pdf": content})),
        ("keep.pdf", content),
    ]:
        shutil.rmtree(library)
        library.mkdir()
        (library / name).write_bytes(packed)
        assert set(run_steps(lake).read) <= {"archives"} and tables(lake, but=PLACED) == before
    assert "Mine" in column(lake, "areas", "name")


@pytest.mark.slow
def test_workers_the_report_and_the_exports_read_a_packed_book_as_a_loose_one(library, tmp_path):
    loose = write_awkward_book(tmp_path / "loose" / "keep.pdf", "The Keep", "")
    bundle = library / "my [bundle].zip"
    bundle.write_bytes(zipped({"in.zip": zipped({"parts.pdf": portfolio({"keep.pdf": loose.read_bytes()})})}))
    pictures, rows = [], []
    for path, workers in ((loose, 1), (bundle, 2)):
        lake, out = tmp_path / f"lake-{workers}", tmp_path / f"out-{workers}"
        run_steps(lake, path, workers=workers)
        bundle.touch()
        assert states(lake) == {"keep.pdf": "ok"} and not build_report(Store(lake), out, workers=1).undrawn
        for kind in ("markdown", "vtt", "foundry"):
            assert not export(Store(lake), kind, out / kind, ()).skipped
        pictures.append({one.relative_to(out): one.read_bytes() for one in out.rglob("*.jpg")})
        rows.append(tables(lake, but=PLACED))
    assert len(pictures[0]) > 5 and pictures[0] == pictures[1] and rows[0] == rows[1]
    for page in (out / "books" / "keep.html", *out.glob("markdown/Books/*.md")):
        text = page.read_text(encoding="utf-8")
        assert bundle.as_uri() in text and f"{bundle.as_uri()}/" not in text
    moved = shutil.move(out, library / "site")
    assert not run_steps(lake, library).notices and moved.exists()
