"""Folds each area's and dungeon's words once, so that a search need not."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_core.text.search_words import padded
from lorelake_warehouse.tables.books import AREA_MONSTERS, AREAS, DUNGEONS, MODULES, MONSTERS, SEARCH_ENTRIES


def fold_entries(job: Job) -> Output:
    return Output({SEARCH_ENTRIES: _entries(job)})


def _entries(job: Job) -> Iterator[dict[str, Any]]:
    [module] = job.rows(MODULES)
    dungeons = job.rows(DUNGEONS)
    creatures = {row["slug"]: padded(row["name"]) + padded(row["creature_type"] or "") for row in job.rows(MONSTERS)}
    monsters_by_area: defaultdict[str, str] = defaultdict(str)
    for row in job.rows(AREA_MONSTERS):
        monsters_by_area[row["area_id"]] += creatures.get(row["slug"]) or padded(row["slug"])
    areas_by_dungeon = defaultdict(list)
    for area in job.rows(AREAS):
        areas_by_dungeon[area["dungeon_id"]].append(area)

    for dungeon in dungeons:
        name_words = padded(dungeon["name"]) + padded(module["title"])
        yield {
            "dungeon_id": dungeon["dungeon_id"],
            "position": 0,
            "area_id": None,
            "name_words": name_words,
            "words": name_words + padded(module["description"]),
            # Wandering monsters stand in no area, but in a book of one site they can only be there.
            "monster_words": "".join(creatures.values()) if len(dungeons) == 1 else "",
            "system_words": padded(module["system"] or ""),
        }
        for position, area in enumerate(areas_by_dungeon[dungeon["dungeon_id"]], start=1):
            name_words = padded(area["name"])
            yield {
                "dungeon_id": dungeon["dungeon_id"],
                "position": position,
                "area_id": area["area_id"],
                "name_words": name_words,
                "words": name_words + padded(area["text"] or ""),
                "monster_words": monsters_by_area[area["area_id"]],
                "system_words": None,
            }
