"""The books and maps that a report covers, and the page of each."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

import lorelake_sql
from lorelake._source_lookup import chosen_sources
from lorelake_core.saving.names import safe_name
from lorelake_warehouse.connection import Connection, fetch

_FOLDERS = {"module": "books", "scene": "maps"}


class Source(NamedTuple):
    source_id: str
    kind: str
    name: str
    path: str
    status: str
    error: str | None
    title: str  # the printed title, else the file's name
    page: str  # its file in the report


def covered_sources(connection: Connection, names: Sequence[str]) -> dict[str, Source]:
    """Return the sources that match the names, or all, ordered by title. Also list them in the table `covered`."""
    rows = fetch(connection, lorelake_sql.load("report", "sources").text).records()
    stems = [f"{_FOLDERS[row['kind']]}/{safe_name(PurePath(row['name']).stem)}" for row in rows]
    uses = Counter(stem.casefold() for stem in stems)
    chosen = chosen_sources(connection, names) if names else None
    covered = {}
    for row, stem in zip(rows, stems, strict=True):
        if chosen is None or row["source_id"] in chosen:
            suffix = f"-{row['source_id']}" if uses[stem.casefold()] > 1 else ""
            covered[row["source_id"]] = Source(**row, page=f"{stem}{suffix}.html")
    connection.execute(lorelake_sql.load("report", "covered").text, {"source_ids": " ".join(covered)})
    return covered
