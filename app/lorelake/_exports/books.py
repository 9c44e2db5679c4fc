"""Each book's rows, nested as its dungeons, levels and areas."""

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from lorelake._exports.sources import Row, Selection, Source
from lorelake_warehouse.tables.disputes import DISPUTES
from lorelake_warehouse.tables.indexes import AREA_MONSTERS, AREAS, DUNGEONS, LEVELS, MODULES, MONSTERS


class Book(NamedTuple):
    source: Source
    module: Row
    dungeons: list[Row]  # nested: each has `levels`, each level `areas`, and each area `monsters` (counts by slug)
    monsters: list[Row]
    open_disputes: list[Row]


def read_books(selection: Selection) -> Iterator[Book]:
    for source in selection.finished((MODULES, DUNGEONS, LEVELS, AREAS, MONSTERS, AREA_MONSTERS, DISPUTES)):
        for module in source.rows[MODULES]:  # none if a run under way has found the book gone
            disputes = [row for row in source.rows[DISPUTES] if row["status"] == "open"]
            yield Book(source, module, _dungeons(source), source.rows[MONSTERS], disputes)


def _dungeons(source: Source) -> list[Row]:
    counts: defaultdict[str, dict[str, int | None]] = defaultdict(dict)
    for row in source.rows[AREA_MONSTERS]:
        counts[row["area_id"]][row["slug"]] = row["count"]
    areas, levels = defaultdict(list), defaultdict(list)
    for row in sorted(source.rows[AREAS], key=itemgetter("position")):
        areas[row["dungeon_id"], row["level"]].append(row | {"monsters": counts[row["area_id"]]})
    for row in source.rows[LEVELS]:
        levels[row["dungeon_id"]].append(row | {"areas": areas[row["dungeon_id"], row["level"]]})
    in_order = sorted(source.rows[DUNGEONS], key=itemgetter("position"))
    return [row | {"levels": levels[row["dungeon_id"]]} for row in in_order]
