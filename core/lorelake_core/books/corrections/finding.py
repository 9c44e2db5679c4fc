"""Finds the area, dungeon or printed heading that a correction names. In doubt it finds none."""

import re
from collections.abc import Iterable

from lorelake_core.books.corrections.draft import Area, Draft, Dungeon
from lorelake_core.books.disputes.names import bare_name
from lorelake_core.books.keys.key import is_same_key, key_forms, key_readings, parse_key
from lorelake_core.books.keys.printed import key_marks
from lorelake_core.books.layout.candidates import Candidate
from lorelake_core.books.layout.entries import Start, cut_entries
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.names import area_name
from lorelake_core.corrections.model import AreaRef, DungeonRef, StaleError
from lorelake_core.text.folding import fold_phrase

# Readers differ by a few areas. A dungeon this many times larger or smaller has been joined to another, or split.
MAX_SIZE_RATIO = 1.5

_MAX_LINES_QUOTED = 3


def area_ref(draft: Draft, area: Area) -> AreaRef:
    """Describe an area by what is printed, so that it can be found in another reader's index."""
    heading = "" if area.at is None else draft.book.lines[area.at].text
    name = area.first_name if fold_phrase(area.first_name) not in fold_phrase(heading) or area.is_added else None
    if area.at is None:
        return AreaRef(key=area.first_label, page=area.page, name=name or None, heading="")
    return line_ref(draft.book, area.at, area.first_label, name or None)


def line_ref(book: BookLines, at: int, key: str, name: str | None = None) -> AreaRef:
    """Describe the area whose entry opens at this line."""
    page, heading = book.page_of[at], book.lines[at].text
    return AreaRef(
        key=key, page=page, name=name, heading=heading, occurrence=lines_reading(book, page, heading).index(at) + 1
    )


def dungeon_ref(draft: Draft, dungeon: Dungeon) -> DungeonRef:
    if not (areas := dungeon.areas):
        return DungeonRef(name=dungeon.name)
    first, last = area_ref(draft, areas[0]), area_ref(draft, areas[-1])
    return DungeonRef(name=dungeon.name, areas=len(areas), first=first, last=last)


def check_page(draft: Draft, page: int | None) -> None:
    if page and page > (count := len(draft.book.document.pages)):
        raise StaleError(f"The book has no page {page}: its last is {count}.")


def find_area(draft: Draft, ref: AreaRef) -> Area:
    found = fitting_areas(draft, ref)
    if not found:
        raise StaleError(f"The index has no {ref}.")
    if len(found) > 1:
        raise StaleError(f"{len(found)} areas fit {ref}. Give its `page` and `heading`.")
    return found[0]


def fitting_areas(draft: Draft, ref: AreaRef) -> list[Area]:
    """Every area that the reference could mean."""
    differs, areas = key_forms(ref.key).isdisjoint, draft.areas
    keyed = [area for area in areas if not (differs(key_forms(area.first_label)) and differs(key_forms(area.label)))]
    if ref.heading is None:
        on_page, name = [area for area in keyed if ref.page in (None, area.page)], fold_phrase(ref.name or "")
        return [area for area in on_page if not ref.name or name in map(fold_phrase, (area.first_name, area.name))]
    if ref.page and (at := line_with(draft.book, ref.page, ref.heading, ref.occurrence)) is not None:
        headed = [area for area in areas if is_headed_by(draft, area, at, ref.key)]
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


def lines_reading(book: BookLines, page: int, text: str) -> list[int]:
    """The lines of a page that have exactly this text."""
    return [at for at in book.lines_on(page) if book.lines[at].text.split() == text.split()]


def line_with(book: BookLines, page: int, heading: str, occurrence: int = 1) -> int | None:
    """The line that is this heading, else the only one that holds it."""
    if same := lines_reading(book, page, heading):
        return same[occurrence - 1] if occurrence <= len(same) else None
    words = fold_phrase(heading)
    holders = [at for at in book.lines_on(page) if words and f" {words} " in f" {fold_phrase(book.lines[at].text)} "]
    return holders[0] if len(holders) == 1 and occurrence == 1 else None


def _form(mark: re.Match[str]) -> tuple[str, str]:
    return mark["open"], re.sub("[–—]", "-", mark["close"].strip())


def search_heading(
    draft: Draft, area: Area, pages: Iterable[int], after: Area | None, before: Area | None
) -> int | None:
    """The line with the area's name, or with its key written as its neighbours' are. Rows of tables have keys too."""
    book, name = draft.book, fold_phrase(area.name or ("" if parse_key(area.label) else area.label))
    models = [(one.at, one.first_label) for one in (after, before) if one and one.at is not None]
    forms = {_form(mark) for at, label in models for mark in key_marks(book.lines[at].text, label)[:1]}
    low = after.at if after and after.at is not None else None
    high = before.at if before and before.at is not None else None
    claimed = {other.at for other in draft.areas if other is not area and other.entry and not other.entry.start[1]}

    def fit(at: int) -> tuple[bool, ...] | None:
        text = book.lines[at].text
        marks, words = key_marks(text, area.label), fold_phrase(text)
        is_named = bool(name) and f" {name} " in f" {words} "
        opens = any(not mark.start() for mark in marks)
        is_written_alike = any(_form(mark) in forms and (not mark.start() or any(_form(mark))) for mark in marks) and (
            opens or book.stands_out(at)
        )
        is_set_alike = any(book.style(at) == book.style(model) for model, _ in models)
        is_between = low is not None and high is not None and low < at < high
        if not (
            (is_named and (marks or book.stands_out(at) or words.startswith(name)))
            or (is_written_alike and (is_set_alike or is_between or book.is_larger(at)))
            or (opens and book.stands_out(at) and (not models or (is_set_alike and is_between)))
        ):
            return None
        return is_named, is_written_alike, is_set_alike, opens, is_between, book.stands_out(at)

    lines = (at for page in pages for at in book.lines_on(page) if at not in book.map_lines)
    fits = {at: score for at in lines if at not in claimed and (score := fit(at))}
    best = [at for at, score in fits.items() if score == max(fits.values())]
    if len(best) > 1:
        quoted = ", ".join(f'"{book.lines[at].text}" (page {book.page_of[at]})' for at in best[:_MAX_LINES_QUOTED])
        raise StaleError(f"{len(best)} lines could open area {area.label}: {quoted}. Give its page and heading.")
    return best[0] if best else None


def printed_name(book: BookLines, at: int, label: str) -> str:
    text = book.lines[at].text
    marks, keys = key_marks(text, label), key_readings(label)
    if not (marks and keys):
        return "" if parse_key(label) else label
    return area_name(book, Candidate(at, 0, (keys[0],), "_", text[marks[0].end() :].strip(), book.style(at)))


def cut_entry(draft: Draft, area: Area, at: int) -> None:
    """Give the area the entry that opens at this line, and take that text from the entry that ran on into it."""
    book = draft.book
    marks = key_marks(book.lines[at].text, area.label)
    column = marks[0].start() if marks and any(_form(marks[0])) and book.lines[at].text[marks[0].end() :] else 0
    others = [other for other in (*draft.areas, *draft.as_read.values()) if other is not area]
    starts = [Start(*other.entry.start, "", None, 0) for other in others if other.entry]
    found, *_ = cut_entries(book, [Start(at, column, printed_name(book, at, area.label), None, 0), *starts])
    area.pages, area.entry = tuple(found.pages), found.entry
    for other in others:
        if other.entry and (entry := other.entry.ended_at((at, column))) != other.entry:
            last_page = entry.pages(book)[-1]
            other.entry, other.pages = entry, tuple(page for page in other.pages if page <= last_page)
