"""A first run over 5,000 text pages, against PyMuPDF's bare extraction and against a second worker.

first_run.py [FOLDER]      copies of that folder's PDFs, less its scans, or else of the examples
"""

import math
import sys
import tempfile
import time
from pathlib import Path

import pymupdf
from books import EXAMPLE_BOOKS, bind_anthology, copy_books, is_mostly_text, page_count
from measure import LORELAKE, Usage, report, usage

import lorelake

PAGES = 5000


def bare_extraction_seconds(library: Path) -> float:
    started_at = time.process_time()
    for path in library.rglob("*.pdf"):
        with pymupdf.open(path) as book:
            for page in book:
                page.get_text("dict", flags=pymupdf.TEXTFLAGS_TEXT)
    return time.process_time() - started_at


def first_run(library: Path, workers: int) -> Usage:
    with tempfile.TemporaryDirectory() as lake:
        used = usage([*LORELAKE, "run", library, "--lake", lake, "--no-ocr", "--workers", workers])
        statuses = lorelake.open(lake).table("sources")["status"]
        if sum(statuses.is_in(["ok", "empty"])) != len(list(library.rglob("*.pdf"))):
            sys.exit("Some books were not read, so the run's time would mean nothing.")
        return used


def text_books(scratch: Path) -> list[Path]:
    if not sys.argv[1:]:
        return [bind_anthology(scratch / "bound.pdf")]
    found = list(filter(is_mostly_text, sorted(Path(sys.argv[1]).rglob("*.pdf"))))
    return found or sys.exit(f"{sys.argv[1]} holds no PDF with text.")


def main(scratch: Path) -> bool:
    originals = text_books(scratch)
    count = math.ceil(PAGES / sum(map(page_count, originals))) * len(originals)
    library = copy_books(scratch / "library", originals, count)
    # The fixed start-up is what the same command takes over two short books.
    tiny = copy_books(scratch / "tiny", EXAMPLE_BOOKS[:1], 2)
    fixed_one, fixed_two = first_run(tiny, 1), first_run(tiny, 2)
    # The baseline is taken on both sides of the run, so that a drift in the machine's speed falls on both alike.
    before, one, after = bare_extraction_seconds(library), first_run(library, 1), bare_extraction_seconds(library)
    two = first_run(library, 2)
    net_cpu, bare = one.cpu_seconds - fixed_one.cpu_seconds, (before + after) / 2
    net_wall_one, net_wall_two = one.wall_seconds - fixed_one.wall_seconds, two.wall_seconds - fixed_two.wall_seconds
    return all(
        [
            report("net CPU against bare dict extraction, seconds", net_cpu, bare, 3),
            report("two workers against one, net wall seconds", net_wall_two, net_wall_one, 0.67),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(folder)))
