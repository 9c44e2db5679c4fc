"""The books and maps that a report covers, and the page of each."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

import lorelake_sql
from lorelake_assets.library.paths import composed, shown_path
from lorelake_core.errors import InputError
from lorelake_core.outputs.names import safe_name
from lorelake_core.search_words import fold_words, padded
from lorelake_warehouse.connection import Connection, fetch

_FOLDERS = {"module": "books", "scene": "maps"}


class Source(NamedTuple):
    source_id: str
    kind: str
    name: str
    path: str
    status: str
    error: str | None
    title: str  # the printed one, else the file's name
    page: str  # its file in the report


def covered_sources(connection: Connection, names: Sequence[str]) -> dict[str, Source]:
    """The sources that the names pick, or else all, by title. The table `covered` then lists them for queries."""
    rows = fetch(connection, lorelake_sql.load("report", "sources").text).records()
    stems = [f"{_FOLDERS[row['kind']]}/{safe_name(PurePath(row['name']).stem)}" for row in rows]
    uses = Counter(stem.casefold() for stem in stems)
    sources, paths = [], {}
    for row, stem in zip(rows, stems, strict=True):
        paths[row["source_id"]] = [composed(path) for path in row.pop("paths")]
        suffix = f"-{row['source_id']}" if uses[stem.casefold()] > 1 else ""
        sources.append(Source(**row, page=f"{stem}{suffix}.html"))
    picked = {source.source_id for name in names for source in _called(name, sources, paths)}
    covered = {source.source_id: source for source in sources if not names or source.source_id in picked}
    connection.execute(lorelake_sql.load("report", "covered").text, {"source_ids": " ".join(covered)})
    return covered


def _called(name: str, sources: Sequence[Source], paths: dict[str, list[str]]) -> list[Source]:
    """By id, file name, path or folder; else by words of the title or the file name."""
    place = composed(shown_path(str(Path(name).expanduser().resolve()))).rstrip(os.sep) + os.sep
    words = padded(name) if fold_words(name) else None
    found = [
        source
        for source in sources
        if name in (source.source_id, source.name)
        or (name and any((path + os.sep).startswith(place) for path in paths[source.source_id]))
    ] or [source for source in sources if words and words in padded(source.title) + padded(source.name)]
    if not found:
        raise InputError(f"The lake has no book or map called {name!r}. Give its file, its folder or its title.")
    return found
