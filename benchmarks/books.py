"""Libraries of any size, made by copying a few books."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import pymupdf
from measure import EXAMPLES

EXAMPLE_BOOKS = sorted((EXAMPLES / "adventures").glob("*.pdf"))
BOOKS_PER_FOLDER = 500


def copy_books(folder: Path, originals: Sequence[Path], count: int, first_number: int = 0) -> Path:
    """A comment after each copy's end makes it a source of its own."""
    contents = cycle([path.read_bytes() for path in originals])
    for number in range(first_number, first_number + count):
        path = folder / f"shelf-{number // BOOKS_PER_FOLDER}" / f"{number}.pdf"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(next(contents) + f"\n% copy {number}\n".encode())
    return folder


def bind_anthology(path: Path, repeats: int = 4) -> Path:
    """The examples, bound several times over into one book of a usual length."""
    with pymupdf.open() as anthology:
        for original in EXAMPLE_BOOKS * repeats:
            with pymupdf.open(original) as book:
                anthology.insert_pdf(book)
        anthology.save(path, garbage=4, deflate=True)
    return path


def page_count(path: Path) -> int:
    with pymupdf.open(path) as book:
        return len(book)


def is_mostly_text(path: Path) -> bool:
    """False for a scan, whose pages give a text extractor nothing to do."""
    with pymupdf.open(path) as book:
        return 2 * sum(bool(page.get_text().strip()) for page in book) > len(book)
