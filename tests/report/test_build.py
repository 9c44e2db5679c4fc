import shutil

import pytest

from lorelake._report import books
from lorelake._report.build import build_report
from lorelake_assets.library.progress import Progress
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store
from support.engine import run_steps
from support.lakes import command, write_book


@pytest.fixture
def out(tmp_path):
    return tmp_path / "report"


@pytest.fixture
def build(library, lake, out):
    write_book(library / "keep.pdf")
    write_book(library / "tower.pdf", "The Leaning Tower")
    run_steps(lake, library)
    return lambda *names, **options: build_report(Store(lake), out, names, workers=1, **options)


def book_pages(names):
    return sorted(name for name in names if name.startswith("books/"))


def pictures(out):
    return sorted(path.relative_to(out).as_posix() for path in out.glob("pictures/*/*"))


@pytest.mark.slow
def test_a_rebuild_renders_only_what_changed(build, library, lake, out):
    assert book_pages(build().made) == ["books/keep.html", "books/tower.html"]
    assert build().made == []
    before = pictures(out)

    (out / "books" / "keep.html").unlink()
    assert build().made == ["books/keep.html"]

    write_book(library / "tower.pdf", "The Fallen Tower")
    run_steps(lake)
    assert book_pages(build().made) == ["books/tower.html"]
    assert "The Fallen Tower" in (out / "index.html").read_text(encoding="utf-8")
    assert len(set(before) & set(pictures(out))) == len(before) // 2 == len(pictures(out)) // 2


def test_it_covers_only_the_books_named_and_leaves_other_files_alone(build, out):
    build()
    (out / "books" / "notes.txt").write_text("mine")
    build("leaning tower")
    assert sorted(path.name for path in (out / "books").iterdir()) == ["notes.txt", "tower.html"]
    assert not [path for path in out.rglob("*") if path.is_file() and b"sunken" in path.read_bytes().lower()]
    with pytest.raises(InputError, match="no book or map called 'moon'"):
        build("moon")


def test_a_book_that_is_away_gets_a_page_and_later_its_pictures(build, library, tmp_path, out):
    (library / "keep.pdf").rename(tmp_path / "away.pdf")
    assert list(build().undrawn) == [str(library / "keep.pdf")]
    page = (out / "books" / "keep.html").read_text(encoding="utf-8")
    assert "Flooded Cellar" in page and "The file is away" in page and 'id="viewer"' not in page

    (tmp_path / "away.pdf").rename(library / "keep.pdf")
    assert not build().undrawn
    assert 'id="viewer"' in (out / "books" / "keep.html").read_text(encoding="utf-8")

    shutil.rmtree(library)
    assert build().made == []


def test_broken_books_and_namesakes_get_pages_of_their_own(build, library, lake, out):
    (library / "torn.pdf").write_bytes(b"not a book")
    (library / "tower.pdf").write_bytes(b"no longer a book")
    write_book(library / "shelf" / "Keep.pdf", "Another Keep")
    run_steps(lake)
    sources = build().sources
    assert len({source.page.casefold() for source in sources}) == len(sources) == 5
    pages = {source.title: (out / source.page).read_text(encoding="utf-8") for source in sources}
    assert "is not a PDF" in pages["torn.pdf"]
    assert "Flooded Cellar" in pages["The Leaning Tower"] and "cannot be shown" in pages["The Leaning Tower"]


def test_an_interrupted_build_keeps_the_pictures_that_it_drew(build, out):
    class Interrupter(Progress):
        def advance(self, step, source_id, noun):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(progress=Interrupter())
    drawn = pictures(out)
    assert drawn and not set(drawn) & set(build().made)
    assert len(pictures(out)) == 2 * len(drawn)


def test_the_command_draws_in_workers(example_lake, out):
    done = command("report", "--lake", example_lake, "--out", out, "--only", "salt stair", "--workers", 2)
    assert (done.returncode, done.stdout) == (0, f"Open {out / 'index.html'}\n"), done.stderr
    assert "1 book and 0 maps" in done.stderr
    (folder,) = {path.parent for path in out.glob("pictures/*/cover.*")}
    assert (out / books.cover_picture(folder.name)).read_bytes().startswith(b"\xff\xd8")
