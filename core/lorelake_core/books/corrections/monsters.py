"""The creatures that a user has put in an area, in place of those that were read there."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from lorelake_core.books.corrections.draft import Draft
from lorelake_core.books.lore.creatures import singular_name, singular_slug

# "4 goblins", "4x goblin", "2d6 rats" or "ogre"
_COUNTED = re.compile(r"(?:(?:(?P<count>\d{1,6}) ?[x×]?|\d*d\d+\S*) )?(?P<name>.+)", re.DOTALL)


class StatedMonster(NamedTuple):
    name: str
    number: int | None


def stated_monsters(draft: Draft) -> dict[str, list[StatedMonster]]:
    """The user's list for each area that has one, by its id."""
    return {
        str(place): [
            StatedMonster(singular_name(found["name"]), int(found["count"]) if found["count"] else None)
            for text in area.monsters
            if (found := _COUNTED.fullmatch(" ".join(text.split())))
        ]
        for area, place in draft.places().items()
        if area.monsters is not None
    }


def with_stated_monsters(
    rows: Iterable[dict[str, Any]], stated: Mapping[str, list[StatedMonster]], slugs: Container[str]
) -> Iterator[dict[str, Any]]:
    """Rows of `area_monsters` with the user's lists in force. What else an entry names stays, as a mention."""
    counts = {(area_id, singular_slug(one.name)): one.number for area_id, own in stated.items() for one in own}
    for row in rows:
        if (row["area_id"], row["slug"]) not in counts:
            yield row | {"is_present": False, "count": None} if row["area_id"] in stated else row
    for (area_id, slug), count in counts.items():
        if slug in slugs:
            yield {"area_id": area_id, "slug": slug, "count": count, "is_present": True}
