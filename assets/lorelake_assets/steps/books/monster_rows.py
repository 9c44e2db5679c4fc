"""Rows of `monsters` and `area_monsters`."""

from collections.abc import Iterator, Mapping

from lorelake_assets.incremental.jobs import Row
from lorelake_core.books.lore.monsters import Roster


def monster_rows(roster: Roster) -> list[Row]:
    return [monster._asdict() for monster in roster.monsters.values()]


def area_monster_rows(roster: Roster, texts: Mapping[str, str]) -> Iterator[Row]:
    """A row for each creature that an entry names. `texts` maps each area's id to its entry."""
    for area_id, text in texts.items():
        for slug, occupant in roster.occupants(text).items():
            yield {"area_id": area_id, "slug": slug} | occupant._asdict()
