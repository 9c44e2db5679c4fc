"""The CPU of a run with nothing to do, and of one that adds a short book, against importing Dagster alone."""

import statistics
import sys
import tempfile
from pathlib import Path

from books import EXAMPLE_BOOKS, copy_books
from measure import EXAMPLES, LORELAKE, report, usage

REPEATS = 9


def main(scratch: Path) -> bool:
    library = scratch / "library"
    library.mkdir()
    run = [*LORELAKE, "run", EXAMPLES, library, "--lake", scratch / "lake"]
    copy_books(library, EXAMPLE_BOOKS, 1)
    usage(run)
    rounds = []
    # The three take turns, so that a change in the machine's load falls on all alike.
    for number in range(1, REPEATS + 1):
        copy_books(library, EXAMPLE_BOOKS, 1, first_number=number)
        rounds.append([usage(command).cpu_seconds for command in (run, run, [sys.executable, "-c", "import dagster"])])
    adding, idle, bare = map(statistics.median, zip(*rounds, strict=True))
    return all(
        [
            report("nothing to do against import dagster, CPU seconds", idle, bare, limit=2),
            report("adding one book against import dagster, CPU seconds", adding, bare, limit=3),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(folder)))
