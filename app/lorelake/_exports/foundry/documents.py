"""What all of Foundry's documents share: an id, a name and the version that they were written for."""

import hashlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from lorelake._exports.foundry.text import name
from lorelake._values import Row

_SORT_STEP = 100_000


class Target(NamedTuple):
    """The versions of Foundry that read one form of the documents."""

    minimum: str
    maximum: str
    has_levels: bool  # a scene's picture belongs to a level inside it


# Version 14 drops the levels of a scene that is stamped with a build before 14.353, or with none.
_BEFORE_LEVELS = Target("12.331", "13", has_levels=False)
TARGETS = {12: _BEFORE_LEVELS, 13: _BEFORE_LEVELS, 14: Target("14.359", "14", has_levels=True)}


class Documents(NamedTuple):
    """Makes one book's documents. An id depends only on the book's bytes and on what the document stands for."""

    source_id: str
    target: Target

    def id(self, *subject: object) -> str:
        return hashlib.sha256("\n".join(map(str, (self.source_id, *subject))).encode()).hexdigest()[:16]

    def new(self, document_id: str, title: str, **fields: Any) -> Row:
        return {"_id": document_id, "name": name(title), **fields, "_stats": {"coreVersion": self.target.minimum}}

    def journal_id(self, level: Row) -> str:
        """The id of the journal of a level, or of an area's level."""
        return self.id("journal", level["dungeon_id"], level["level"])

    def page_id(self, area: Row) -> str:
        return self.id("area", area["area_id"])

    def scene_id(self, map_id: str) -> str:
        return self.id("scene", map_id)


def in_order(documents: Iterable[Row]) -> list[Row]:
    return [document | {"sort": number * _SORT_STEP} for number, document in enumerate(documents, start=1)]
