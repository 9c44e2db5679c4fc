"""Selects the sources that an export writes, names them, and reads their rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from pathlib import PurePath
from typing import NamedTuple

import lorelake_sql
from lorelake._level_maps import LevelMap, book_maps
from lorelake._passages.book import BookText
from lorelake._source_lookup import chosen_sources
from lorelake._values import Row
from lorelake._wording import ocr_note
from lorelake_assets.library.scan import Kind
from lorelake_core.saving.folder import OutputFolder
from lorelake_core.saving.names import distinct_names, safe_name
from lorelake_warehouse.arrow import split_by_source
from lorelake_warehouse.connection import Connection, connect, fetch
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.audit import DISPUTES
from lorelake_warehouse.tables.books import AREA_MONSTERS, AREAS, DUNGEONS, LEVELS, MODULES, MONSTERS, PASSAGES
from lorelake_warehouse.tables.library import SOURCES

# A file of the lake holds many sources, so they are read in batches rather than one by one.
_BATCH_SOURCES = 64
FINISHED = ("ok", "empty")


class Source(NamedTuple):
    source_id: str
    path: str
    output_name: str  # legal on any disk, and unlike every other source's
    rows: dict[Table, list[Row]]


class Selection:
    """The sources to export from one snapshot: those of these kinds that match `names`, or all if there are none."""

    def __init__(self, snapshot: Snapshot, kinds: Sequence[Kind], names: Sequence[str]) -> None:
        self.snapshot = snapshot
        self.is_partial = bool(names)
        listed = [row for row in snapshot.read(SOURCES).sort_by("path").to_pylist() if row["kind"] in kinds]
        # Named before any is left out, so that a source's files are called the same in every export.
        for row, name in zip(listed, _output_names([PurePath(row["path"]) for row in listed]), strict=True):
            row["output_name"] = name
        if names:
            with self.connect() as connection:
                chosen = chosen_sources(connection, names, kinds)
            listed = [row for row in listed if row["source_id"] in chosen]
        self.sources: list[Row] = listed

    def connect(self) -> Connection:
        return connect(self.snapshot.store, self.snapshot.manifest)

    def finished(self, tables: Sequence[Table]) -> Iterator[Source]:
        """Yield each fully read source, in path order, with its rows of `tables`."""
        ready = [row for row in self.sources if row["status"] in FINISHED]
        for start in range(0, len(ready), _BATCH_SOURCES):
            batch = {row["source_id"]: row for row in ready[start : start + _BATCH_SOURCES]}
            data = {table: split_by_source(self.snapshot.read_sources(table, batch.keys())) for table in tables}
            for source_id, row in batch.items():
                found = {table: of[source_id].to_pylist() for table, of in data.items() if source_id in of}
                rows = {table: found.get(table, []) for table in tables}
                yield Source(source_id, row["path"], row["output_name"], rows)

    def unfinished(self) -> list[str]:
        return [f"{row['path']}: {unfinished_cause(row)}" for row in self.sources if row["status"] not in FINISHED]

    def ocr_notes(self) -> dict[str, str]:
        """Map source ids to the note that says whether OCR read the book."""
        with self.connect() as connection:
            shares = fetch(connection, lorelake_sql.load("views", "ocr_shares").text).values
        return {source_id: ocr_note(share) for source_id, share in shares}

    def keep_unchosen(self, folder: OutputFolder, written_folders: Iterable[str]) -> None:
        """Keep the folders of sources outside a partial export, which would otherwise be removed as outdated."""
        written = {name.casefold() for name in written_folders}
        for name in folder.earlier if self.is_partial else ():
            if name.partition("/")[0].casefold() not in written:
                folder.keep(name)


def unfinished_cause(source: Row) -> str:
    return source["error"] or "It is still to be read. Use `lorelake run`."


def _output_names(paths: Sequence[PurePath]) -> list[str]:
    """Name each output by its file's stem, prefixed by the folder's name where stems clash."""
    uses = Counter(safe_name(path.stem).casefold() for path in paths)
    return distinct_names(
        path.stem if uses[safe_name(path.stem).casefold()] == 1 else f"{path.parent.name}-{path.stem}" for path in paths
    )


class BookRows(NamedTuple):
    source: Source
    module: Row
    dungeons: list[Row]  # nested: each has `levels`, each level `areas`, and each area `monsters` (counts by slug)
    monsters: list[Row]
    open_disputes: list[Row]

    @property
    def title(self) -> str:
        return str(self.module["title"].strip() or PurePath(self.source.path).stem)

    @property
    def areas(self) -> list[Row]:
        return [area for dungeon in self.dungeons for level in dungeon["levels"] for area in level["areas"]]

    def text(self) -> BookText:
        """The book must have been read with its passages."""
        return BookText(self.dungeons, self.areas, sorted(self.source.rows[PASSAGES], key=itemgetter("position")))

    def level_name(self, dungeon_id: str, level: int) -> str:
        """The dungeon's name, with the level's number if it has several."""
        dungeon = next((row for row in self.dungeons if row["dungeon_id"] == dungeon_id), None)
        name = (dungeon and dungeon["name"].strip()) or self.title
        return f"{name}, level {level}" if dungeon and len(dungeon["levels"]) > 1 else name


def read_books(selection: Selection, with_passages: bool = False) -> Iterator[BookRows]:
    tables = [MODULES, DUNGEONS, LEVELS, AREAS, MONSTERS, AREA_MONSTERS, DISPUTES]
    for source in selection.finished([*tables, PASSAGES] if with_passages else tables):
        for module in source.rows[MODULES]:  # none if a run under way has found the book gone
            disputes = [row for row in source.rows[DISPUTES] if row["status"] == "open"]
            yield BookRows(source, module, _dungeons(source), source.rows[MONSTERS], disputes)


def read_books_with_maps(
    selection: Selection, with_passages: bool = False
) -> Iterator[tuple[BookRows, list[LevelMap]]]:
    with selection.connect() as connection:
        for book in read_books(selection, with_passages):
            yield book, book_maps(connection, book.source.source_id) if book.dungeons else []


def _dungeons(source: Source) -> list[Row]:
    counts: defaultdict[str, dict[str, int | None]] = defaultdict(dict)
    for row in source.rows[AREA_MONSTERS]:
        if row["is_present"] is not False:  # null in an old lake
            counts[row["area_id"]][row["slug"]] = row["count"]
    areas, levels = defaultdict(list), defaultdict(list)
    for row in sorted(source.rows[AREAS], key=itemgetter("position")):
        areas[row["dungeon_id"], row["level"]].append(row | {"monsters": counts[row["area_id"]]})
    for row in source.rows[LEVELS]:
        levels[row["dungeon_id"]].append(row | {"areas": areas[row["dungeon_id"], row["level"]]})
    in_order = sorted(source.rows[DUNGEONS], key=itemgetter("position"))
    return [row | {"levels": levels[row["dungeon_id"]]} for row in in_order]
