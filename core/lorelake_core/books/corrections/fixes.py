"""Works out the edit that settles a dispute, and tries it before it is offered."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from lorelake_core.books.corrections.draft import Area, Draft, Place
from lorelake_core.books.corrections.finding import area_ref, line_ref
from lorelake_core.books.corrections.remedies import Row, missing_keys, suggested_fix
from lorelake_core.books.corrections.resolving import Request, dungeon_called, resolve_request
from lorelake_core.books.keys.key import is_same_key
from lorelake_core.errors import InputError

_FIRST_KEY = re.compile(r"\(keys (\S+) to ")
# The page cannot say whether a list is a place, or whether keys that restart open a site or a level.
_CHOICES = ("add-list", "split-dungeon")
_LEAST_TEXT_CHARS = 20
_LAST_KEY = re.compile(r"^\S+ to (\S+) are ")


def offered_fix(dispute: Row, new_draft: Callable[[], Draft]) -> dict[str, str]:
    """The dispute's `fix` or `other_fix`, if its edit works as it stands. The page must decide for a `fix`."""
    fix = suggested_fix(dispute)
    if not fix or dispute["status"] != "open" or dispute["kind"] == "rooms_without_areas":
        return {}
    draft, count = new_draft(), 0
    before = set(draft.areas)
    try:
        for request in fix_requests(draft, dispute, {}):
            resolve_request(draft, request | {"file": "a trial", "reason": "a trial"})
            count += 1
    except InputError:
        return {}
    if fix.action == "add-area" and not all(_is_in_series(draft, one) for one in draft.areas if one not in before):
        return {}
    is_decided = fix.action == "add-area" or (dispute["verdict"] == "overturned" and fix.action not in _CHOICES)
    return {"fix" if is_decided else "other_fix": fix.label} if count else {}


def _is_in_series(draft: Draft, area: Area) -> bool:
    """Whether an added area's heading is set like one of its level's, and has text under it. A table's row is not."""
    book, at = draft.book, area.at
    if at is None or not area.entry or len(area.entry.opening(book)) < len(area.name) + _LEAST_TEXT_CHARS:
        return False
    others = (other.at for other in draft.home_of(area)[1].areas if other is not area)
    return any(other is not None and book.style(other) == book.style(at) for other in others)


def fix_requests(draft: Draft, dispute: Row, hints: Mapping[str, Any]) -> Iterator[Request]:
    """The requests that carry out a dispute's fix. Apply each before taking the next.

    `hints` are the `name`, `page` and `heading` that the user gave.
    """
    if not (fix := suggested_fix(dispute)):
        return
    site, level, request = dispute["dungeon_id"], dispute["level"], {"action": fix.action}
    area = str(Place(site, level, dispute["key"]))
    held = [one for one, place in draft.places().items() if place[:2] == (site, level)]
    if fix.action == "add-area":
        keys = [key for key in missing_keys(dispute) if not any(is_same_key(key, one.label) for one in held)]
        for key in keys[:1] if hints.keys() - {"page"} else keys:
            yield request | {"area": {"key": key, **_line(draft, dispute, hints)}, "dungeon": site, "level": level}
    elif fix.action == "add-list":
        first_key = _FIRST_KEY.search(dispute["second_reading"])
        start = {"page": dispute["page"], "key": first_key and first_key[1], **_line(draft, dispute, hints)}
        yield request | ({"new_dungeon": name} if (name := start.pop("name", None)) else {}) | {"list": start}
    elif fix.action == "drop-list":
        yield request | {"areas": [area_ref(draft, one).model_dump() for one in _listed(draft, dispute, held)]}
    elif fix.action == "drop-dungeon":
        yield request | {"dungeon": site}
    elif fix.action == "merge-dungeon":
        ids = list(draft.dungeon_ids().values())
        yield request | {"dungeon": site, "into": ids[ids.index(site) - 1] if site in ids else site}
    elif fix.action == "split-dungeon":
        is_named = dispute["checked_against"] != "page"
        name = dispute["second_reading"] if is_named else f"{dungeon_called(draft, site).name} 2".strip()
        yield request | {"area": area, "name": hints.get("name", name)}
    elif fix.action == "move-area":
        yield request | {"area": area, "page": hints.get("page", dispute["page"])}
    else:
        yield request | {"area": area}


def _line(draft: Draft, dispute: Row, hints: Mapping[str, Any]) -> dict[str, Any]:
    """The very line that the dispute found, unless the user has named another."""
    page = dispute["page"]
    if hints.keys() & {"heading", "page"} or not dispute.get("line"):
        return ({"page": page} if dispute["verdict"] == "overturned" else {}) | dict(hints)
    ref = line_ref(draft.book, draft.book.lines_on(page).start + dispute["line"] - 1, "any")
    return {"page": page, "heading": ref.heading, "occurrence": ref.occurrence, **hints}


def _listed(draft: Draft, dispute: Row, level: list[Area]) -> list[Area]:
    """The areas of a close call's list; for any other dispute, its whole level."""
    if not (last := _LAST_KEY.match(dispute["reading"])):
        return level
    places = draft.places()
    start = next((at for at, one in enumerate(level) if places[one].key == dispute["key"]), len(level))
    end = next((at for at in range(start, len(level)) if level[at].label == last[1]), len(level))
    return level[start : end + 1]
