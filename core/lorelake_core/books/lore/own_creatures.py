"""Reads a user's own creature list."""

from typing import NamedTuple

from lorelake_core.books.lore.creatures import singular_slug
from lorelake_core.errors import InputError
from lorelake_core.text.decoding import decode_text
from lorelake_core.text.syntax_errors import parse_toml

IGNORE = "ignore"  # in place of a type: these names are no monsters

_EXAMPLE = 'undead = ["bone hound", "grave knight"]'


class OwnCreature(NamedTuple):
    name: str
    creature_type: str


def parse_own_creatures(data: bytes) -> tuple[OwnCreature, ...]:
    """Parse creatures.toml. The result is sorted, so that reordering the file changes nothing."""
    types = parse_toml("\n".join(decode_text(data).splitlines()))
    creatures: dict[str, OwnCreature] = {}
    for written_type, names in types.items():
        creature_type = singular_slug(written_type)
        if not creature_type or not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise InputError(f"{written_type!r} must be a type with a list of names in quotes, as in: {_EXAMPLE}")
        for name in names:
            slug = singular_slug(name)
            if not slug or "," in name:
                raise InputError(f"{name!r} under {written_type!r} is not one name. Write names as in: {_EXAMPLE}")
            first = creatures.setdefault(slug, OwnCreature(" ".join(name.split()), creature_type))
            if first.creature_type != creature_type:
                raise InputError(f"{name!r} is under both {first.creature_type!r} and {written_type!r}. Remove one.")
    return tuple(sorted(creatures.values()))
