"""Cuts a sequence into groups of neighbours."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def split_between(items: Iterable[_Item], is_break: Callable[[_Item, _Item], bool]) -> list[list[_Item]]:
    """Start a new group wherever `is_break` holds for an item and the next."""
    groups: list[list[_Item]] = []
    for item in items:
        if not groups or is_break(groups[-1][-1], item):
            groups.append([])
        groups[-1].append(item)
    return groups
