"""Stores a small lake of the present format in released/, for every later version to open.

Run it once for each format, from tests/: `python -m lake.release`. The rows hold the library's absolute path,
so it is built in a fixed folder that says nothing of the machine.
"""

import json
import os
import shutil
from pathlib import Path

from lorelake_warehouse.cleanup import clean_up
from lorelake_warehouse.manifest import FORMAT_VERSION
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES
from support.lakes import refresh, write_map
from support.released import RELEASED, summarize
from support.stand_in import StandIn
from support.stand_in_books import write_named_book

BUILD_FOLDER = Path("/tmp/lorelake")


def build(folder):
    lake, library = folder / "lake", folder / "library"
    paid_book = write_named_book(library, "Ash")
    write_named_book(library, "Birch", keys=(1, 2, 3, 5, 6, 7))
    write_map(library / "town.png")
    (library / "Broken.pdf").write_bytes(b"not a PDF")
    for path in library.iterdir():
        os.utime(path, (10**9, 10**9))
    with StandIn() as api:
        for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
            del os.environ[name]
        os.environ.update(api.environment | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"})
        refresh(lake, library, reader="claude", max_usd=5, named_paths=(str(paid_book),))
    clean_up(Store(lake), grace_seconds=-1)
    for path in lake.iterdir():
        if path.name in ("current", "dagster", "locks", "staging"):
            shutil.rmtree(path)
    tables = {name: summarize(lake, name, table.column_names) for name, table in TABLES.items()}
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(summary)}" for name, summary in tables.items())
    (folder / "tables.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    BUILD_FOLDER.mkdir()
    try:
        build(BUILD_FOLDER)
        target = RELEASED / f"format-{FORMAT_VERSION}"
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(BUILD_FOLDER, target)
    finally:
        shutil.rmtree(BUILD_FOLDER)
