"""Finds the area or dungeon that a correction names, in any reader's index. In doubt it finds none."""

from lorelake_core.books.corrections.draft import Area, Draft, Dungeon
from lorelake_core.books.corrections.headings import line_with, lines_reading
from lorelake_core.books.disputes.names import bare_name
from lorelake_core.books.keys.key import is_same_key, parse_key
from lorelake_core.books.keys.printed import key_marks
from lorelake_core.corrections.model import AreaRef, DungeonRef, StaleError
from lorelake_core.text.folding import fold_phrase

# Readers differ by a few areas. A dungeon this many times larger or smaller has been joined to another, or split.
MAX_SIZE_RATIO = 1.5


def area_ref(draft: Draft, area: Area) -> AreaRef:
    """Describe an area by what is printed, so that it can be found in another reader's index."""
    heading, occurrence = "", 1
    if area.at is not None:
        heading = draft.book.lines[area.at].text
        occurrence = lines_reading(draft.book, draft.book.page_of[area.at], heading).index(area.at) + 1
    name = area.first_name if fold_phrase(area.first_name) not in fold_phrase(heading) or area.is_added else None
    return AreaRef(key=area.first_label, page=area.page, name=name or None, heading=heading, occurrence=occurrence)


def dungeon_ref(draft: Draft, dungeon: Dungeon) -> DungeonRef:
    if not (areas := dungeon.areas):
        return DungeonRef(name=dungeon.name)
    first, last = area_ref(draft, areas[0]), area_ref(draft, areas[-1])
    return DungeonRef(name=dungeon.name, areas=len(areas), first=first, last=last)


def find_area(draft: Draft, ref: AreaRef) -> Area:
    found = fitting_areas(draft, ref)
    if not found:
        raise StaleError(f"The index has no {ref}.")
    if len(found) > 1:
        raise StaleError(f"{len(found)} areas fit {ref}. Give its `page` and `heading`.")
    return found[0]


def fitting_areas(draft: Draft, ref: AreaRef) -> list[Area]:
    """Every area that the reference could mean."""
    keyed = [area for area in draft.areas if is_same_key(ref.key, area.first_label) or is_same_key(ref.key, area.label)]
    on_page = [area for area in keyed if ref.page in (None, area.page)]
    if ref.heading is None:
        return [
            area
            for area in on_page
            if not ref.name or fold_phrase(ref.name) in (fold_phrase(area.first_name), fold_phrase(area.name))
        ]
    if ref.page and (at := line_with(draft.book, ref.page, ref.heading, ref.occurrence)) is not None:
        headed = [area for area in draft.areas if is_headed_by(draft, area, at, ref.key)]
        if headed:
            return [area for area in headed if area in keyed] or headed
    return [area for area in keyed if _has_same_name(draft, area, ref)]


def is_headed_by(draft: Draft, area: Area, at: int, key: str) -> bool:
    """Whether line `at` is the area's heading, whatever its key. But `5 and 6. Cells` opens two separate areas."""
    if area.at != at:
        return False
    keys, text = (key, area.first_label), draft.book.lines[at].text
    return is_same_key(*keys) or not all(parse_key(one) and key_marks(text, one) for one in keys)


def _has_same_name(draft: Draft, area: Area, ref: AreaRef) -> bool:
    """Whether an area that has the right key, but not the reference's heading, is still the same by name and page."""
    name = fold_phrase(area.first_name)
    is_named = bool(name) and (
        name == fold_phrase(ref.name) if ref.name else f" {name} " in f" {fold_phrase(ref.heading or '')} "
    )
    if area.at is not None:
        is_twin = draft.book.lines[area.at].text == ref.heading
        return is_named and area.page == ref.page and not is_twin
    if area.page == ref.page:
        return is_named or not (name or ref.name)
    return is_named and abs((area.page or 0) - (ref.page or 0)) == 1


def find_dungeon(draft: Draft, ref: DungeonRef) -> Dungeon:
    ends = [fitting_areas(draft, end) for end in (ref.first, ref.last) if end]
    if not ends:
        named = [dungeon for dungeon in draft.dungeons if fold_phrase(dungeon.name) == fold_phrase(ref.name)]
        named = named or [dungeon for dungeon in draft.dungeons if bare_name(dungeon.name) == bare_name(ref.name)]
        if len(named) != 1:
            raise StaleError(f'{len(named) or "No"} dungeons are called "{ref.name}".')
        return named[0]
    homes = {draft.home_of(found[0])[0] for found in ends if len(found) == 1}
    if not homes:
        raise StaleError(f"The index has neither the first nor the last area of {ref}.")
    if len(homes) > 1:
        raise StaleError(f"The areas of {ref} are now in more than one dungeon.")
    [dungeon] = homes
    if ref.areas and not 1 / MAX_SIZE_RATIO <= len(dungeon.areas) / ref.areas <= MAX_SIZE_RATIO:
        raise StaleError(f"{ref} had {ref.areas} areas, and the dungeon that holds them now has {len(dungeon.areas)}.")
    return dungeon
