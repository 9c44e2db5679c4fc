"""A lake after a year of nights, against one that read the same library at once.

Each night adds a book and replaces another. The real steps run without Dagster, and the lake's files are then
dated back by a day. Usage: python benchmarks/year.py [NIGHTS]
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from books import EXAMPLE_BOOKS, copy_books

import lorelake
from lorelake_warehouse.manifest import GRACE_SECONDS, manifest_numbers, read_latest
from lorelake_warehouse.store import Store
from support.commits import files_of, let_pass
from support.engine import run_steps
from support.lakes import contents


def search_seconds(store: Store) -> float:
    started_at = time.process_time()
    lorelake.open(store.root).search("goblin")
    return time.process_time() - started_at


def measure(store: Store) -> dict[str, float]:
    files = [path for path in files_of(store) if not path.is_relative_to(store.path("current"))]
    return {
        "files": len(files),
        "files in use": sum(len(segment.rows) for segment in read_latest(store).all_segments()),
        "manifests": len(manifest_numbers(store)),
        "kB": sum(path.stat().st_size for path in files) / 1000,
        "search, CPU ms": 1000 * min(search_seconds(store) for _ in range(5)),
    }


def main(folder: Path, night_count: int) -> None:
    library, aged, fresh = folder / "library", Store(folder / "aged"), Store(folder / "fresh")
    for night in range(night_count):
        copy_books(library, [EXAMPLE_BOOKS[night % len(EXAMPLE_BOOKS)]], 1, first_number=night)
        with next(library.rglob(f"{night // 2}.pdf")).open("ab") as edited:
            edited.write(b"% edited\n")
        let_pass(aged, GRACE_SECONDS)
        run_steps(aged.root, library)
    run_steps(fresh.root, library)
    print(f"{'':16}{f'{night_count} nights':>12}{'one run':>12}{'ratio':>8}")
    for (name, after), at_once in zip(measure(aged).items(), measure(fresh).values(), strict=True):
        print(f"{name:16}{after:12,.0f}{at_once:12,.0f}{after / at_once:8.1f}")
    tables, expected = contents(aged.root), contents(fresh.root)
    print("Tables that differ:", ", ".join(name for name in tables if tables[name] != expected[name]) or "none")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 365)
