"""How runs and searches grow with the library: lakes of 3, 1,000 and 10,000 copies of the example books.

scale.py [FOLDER]      work in that folder and keep it, instead of a temporary one
"""

import statistics
import sys
import tempfile
from pathlib import Path

from books import EXAMPLE_BOOKS, copy_books
from measure import LORELAKE, Command, Usage, median_wall_seconds, report, usage, wall_seconds

FEW, MANY, MOST = 3, 1000, 10_000
REPEATS = 5
SEARCHES = (
    ["flooded", "gallery"],
    ["--monster", "goblins", "--max-areas", 12, "--party-level", 2],
    ["the"],
    ["the one where a mule was stolen and zombeis guard a flooded mine"],
)


def run(scratch: Path, count: int) -> Command:
    return [*LORELAKE, "run", scratch / f"library-{count}", "--lake", scratch / f"lake-{count}"]


def first_run(scratch: Path, count: int) -> Usage:
    copy_books(scratch / f"library-{count}", EXAMPLE_BOOKS, count)
    return usage(run(scratch, count))


def seconds_to_add_a_book(scratch: Path, count: int, number: int) -> float:
    copy_books(scratch / f"library-{count}", EXAMPLE_BOOKS, 1, first_number=MOST + number)
    return wall_seconds(run(scratch, count))


def growth(scratch: Path) -> bool:
    """The smaller run is taken on both sides of the larger, which lasts long enough for a machine's speed to drift."""
    few, before, most = (first_run(scratch, count) for count in (FEW, MANY, MOST))
    after = first_run(scratch / "again", MANY)
    print(f"{MANY:,} books: {before.wall_seconds:.1f} and {after.wall_seconds:.1f} wall seconds")
    print(f"{MOST:,} books: {most.wall_seconds:.0f} wall and {most.cpu_seconds:.0f} CPU seconds")
    net_many = (before.wall_seconds + after.wall_seconds) / 2 - few.wall_seconds
    return all(
        [
            report("ten times the books, net wall seconds", most.wall_seconds - few.wall_seconds, net_many, 11),
            report("ten times the books, peak MB", most.peak_mb, before.peak_mb, 2),
        ]
    )


def main(scratch: Path) -> bool:
    grows_evenly = growth(scratch)
    idle = median_wall_seconds(run(scratch, MOST), run(scratch, FEW), repeats=REPEATS)
    additions = [[seconds_to_add_a_book(scratch, count, number) for count in (MOST, FEW)] for number in range(REPEATS)]
    adding_to_most, adding_to_few = map(statistics.median, zip(*additions, strict=True))
    lake = ["--lake", scratch / f"lake-{MANY}"]
    plain, *searches = median_wall_seconds(
        [*LORELAKE, "sql", "select 1", *lake], *([*LORELAKE, "search", *words, *lake] for words in SEARCHES)
    )
    return all(
        [
            grows_evenly,
            report("nothing to do, 10,000 books against 3, wall seconds", *idle, 1.5),
            report("adding one book to 10,000 against 3, wall seconds", adding_to_most, adding_to_few, 2),
            report("the slowest search of 1,000 books against `select 1`, wall seconds", max(searches), plain, 3),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(sys.argv[1] if sys.argv[1:] else folder).absolute()))
