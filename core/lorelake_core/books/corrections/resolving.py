"""Turns a user's request, given by today's ids and names, into a correction that names what is printed."""

from typing import Any

from lorelake_core.books.corrections.books import apply
from lorelake_core.books.corrections.draft import Area, Draft, Dungeon
from lorelake_core.books.corrections.finding import area_ref, dungeon_ref, line_with
from lorelake_core.books.corrections.lists import new_site_name, printed_list
from lorelake_core.books.keys.key import is_same_key
from lorelake_core.books.keys.printed import parse_line
from lorelake_core.corrections.file import validated
from lorelake_core.corrections.model import DESTINATIONS, AreaRef, Correction
from lorelake_core.errors import InputError
from lorelake_core.text.folding import fold_phrase

Request = dict[str, Any]  # an entry's keys, with areas and dungeons as they are typed

_MAX_CHOICES_LISTED = 8


def resolve_request(draft: Draft, request: Request) -> Correction:
    """Make a correction of the request, and apply it to the draft. Raises InputError if it does not fit."""
    is_new = request["action"] == "add-area"
    if "list" in request:
        request = _with_list(draft, request)
    refs: dict[str, Any] = {}
    for name in {"area", "after", "before"} & request.keys() - ({"area"} if is_new else set()):
        refs[name] = area_ref(draft, _area_called(draft, request[name]))
    for name in {"dungeon", "into"} & request.keys():
        refs[name] = dungeon_ref(draft, dungeon_called(draft, request[name]))
    correction = validated(request | {name: ref.model_dump() for name, ref in refs.items()})
    if len(correction.given("after", "before")) + bool(correction.given("dungeon", "new_dungeon", "level")) > 1 or (
        correction.dungeon and correction.new_dungeon
    ):
        raise InputError("That gives the area two places. Give --after, --before, --dungeon or --new-dungeon alone.")
    if correction.action == "split-dungeon" and any(
        _area_called(draft, request["area"]) in dungeon.areas[:1] for dungeon in draft.dungeons
    ):
        raise InputError(f"A dungeon starts at {correction.area} already. To name it, use rename-dungeon.")
    area = apply(draft, correction)
    if correction.passage:
        page = draft.book.page_of[draft.passage_edits[-1].at]
        return correction.model_copy(update={"passage": correction.passage.model_copy(update={"page": page})})
    if area and correction.area and is_new:
        _check_found(draft, area, correction.area)
        correction = correction.model_copy(update={"area": area_ref(draft, area)})
    if area and (is_new or correction.given(*DESTINATIONS)) and (neighbours := _neighbours(draft, area)):
        correction = correction.model_copy(update=dict.fromkeys(DESTINATIONS) | neighbours)
    return correction


def _with_list(draft: Draft, request: Request) -> Request:
    """The request with the entries of the list that it points at, and a dungeon for them."""
    areas = printed_list(draft, **request["list"])
    home = {} if request.keys() & {"dungeon", "new_dungeon"} else {"new_dungeon": new_site_name(draft, areas[0])}
    others = {name: value for name, value in request.items() if name != "list"}
    return others | home | {"areas": [area.model_dump() for area in areas]}


def _is_bare_key(draft: Draft, area: Area) -> bool:
    """Whether the entry holds nothing after its key, as a number in a table's column does."""
    text = area.entry.opening(draft.book) if area.entry else ""
    return not any(map(str.isalpha, keyed.rest if text and (keyed := parse_line(text)) else text))


def _check_found(draft: Draft, area: Area, asked: AreaRef) -> None:
    where = f"page {asked.page}" if asked.page else "the pages round it"
    if asked.heading and (area.page is None or line_with(draft.book, area.page, asked.heading) is None):
        raise InputError(f'"{asked.heading}" is not on exactly one line of {where}. Give more or other words of it.')
    if area.at is None and not (asked.name and asked.page):
        raise InputError(
            f"No entry for {asked.key} was found on {where}. Give --page and --heading, some words of its first "
            "line; or --page and --name, to add it with no text. If the book has no such area, accept its dispute."
        )
    if _is_bare_key(draft, area) and not (asked.name and asked.page):
        raise InputError(
            f"The line found for {asked.key} on page {area.page} has no name or text. Give --heading, some words of "
            "the right line; or --page and --name, if its entry is part of a picture."
        )


def _neighbours(draft: Draft, area: Area) -> dict[str, AreaRef]:
    """References to the areas on either side. They outlast a change of reader; names and level numbers do not."""
    areas = draft.home_of(area)[1].areas
    place = areas.index(area)
    sides = {"after": areas[:place][-1:], "before": areas[place + 1 :][:1]}
    return {side: area_ref(draft, found[0]) for side, found in sides.items() if found}


def _area_called(draft: Draft, text: str) -> Area:
    """Find an area by `dungeon/level/key`, `dungeon/key`, its key or its name."""
    places = draft.places()
    site, _, key = text.rpartition("/")
    found = (
        [area for area, place in places.items() if text == str(place)]
        or [area for area, place in places.items() if text == place.key or is_same_key(text, area.label)]
        or [area for area in places if fold_phrase(text) == fold_phrase(area.name) != ""]
    )
    if not found and site and not site.rpartition("/")[2].isdigit():
        areas = dungeon_called(draft, site).areas
        found = [area for area in areas if key == places[area].key or is_same_key(key, area.label)]
    if not found:
        raise InputError(f"The book has no area {text!r}. Give its key, its name or its area_id; `show` lists them.")
    if len(found) > 1:
        raise InputError(f"{text!r} fits {len(found)} areas. Give one of: {_listed([places[one] for one in found])}")
    return found[0]


def dungeon_called(draft: Draft, text: str) -> Dungeon:
    ids = draft.dungeon_ids()
    found = (
        [dungeon for dungeon in ids if text == ids[dungeon]]
        or [dungeon for dungeon in ids if fold_phrase(text) == fold_phrase(dungeon.name)]
        or [dungeon for dungeon in ids if fold_phrase(text) and fold_phrase(text) in fold_phrase(dungeon.name)]
    )
    if len(found) != 1:
        choices = _listed([ids[dungeon] for dungeon in found or ids])
        remedy = f"Give one of: {choices}" if ids else "It has none: add an area with --new-dungeon."
        raise InputError(f"{text!r} fits {len(found) or 'none'} of the book's dungeons. {remedy}")
    return found[0]


def _listed(choices: list[Any]) -> str:
    return ", ".join(map(str, choices[:_MAX_CHOICES_LISTED])) + (", …" if len(choices) > _MAX_CHOICES_LISTED else ".")
