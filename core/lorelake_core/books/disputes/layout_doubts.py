"""Disputes where the layout reader cannot be sure. A model sees each page's picture, so none applies to it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, islice

from lorelake_core.books.census.runs import MIN_KEYS, MIN_PLACE_SHARE, is_unsupported, repeating_evidence
from lorelake_core.books.disputes.placing import PlacedArea, PlacedIndex, page_dispute, page_span
from lorelake_core.books.documents.model import Document, Line, Page
from lorelake_core.books.documents.ocr import OCR_REMEDY
from lorelake_core.books.documents.prose import body_lines
from lorelake_core.books.grouping import split_between
from lorelake_core.books.keys.key import parse_keys
from lorelake_core.books.layout.explain import WeighedList, weighed_lists
from lorelake_core.books.survey.confidence import site_confidences
from lorelake_core.books.survey.windows import WindowAnswer
from lorelake_core.books.vocabulary.meanings import has_structure_word, structure_words
from lorelake_core.dispute import Dispute
from lorelake_core.text.folding import fold_phrase

# A site with less confidence than this is more likely wrong than right.
DOUBTFUL_BELOW = 0.5
RULED_OUT_BELOW = -4.0  # log-odds: one chance in fifty
# Of a page's words, room descriptions give 2 to 5 in a hundred to doors, walls and stairs; other prose under one.
ROOM_PAGE_SHARE = 0.02
# One word repeated is a subject, such as the rules for doors. Several different ones are a description.
ROOM_PAGE_DISTINCT_WORDS = 4
# A rule book may have a page or two about dungeons, but not this share over its whole length.
ADVENTURE_SHARE = 0.007
MAX_LISTED_SPANS = 6
MAX_QUOTED_HEADINGS = 3


def layout_doubts(placed: PlacedIndex, answers: Sequence[WindowAnswer]) -> Iterator[Dispute]:
    yield from _unread_pages(placed.book.document)
    yield from _close_calls(placed, answers)
    yield from _unkeyed_sites(placed)
    yield from _unconfirmed_lists(placed)
    yield from _rooms_without_areas(placed)


def doubtful_sites(placed: PlacedIndex, answers: Sequence[WindowAnswer]) -> Iterator[Dispute]:
    """One dispute for each site that the reader has little confidence in."""
    sites = [list(areas) for _, areas in groupby(placed.areas, lambda area: area.dungeon.id)]
    confidences = site_confidences((areas[0].dungeon for areas in sites), answers)
    for areas in sites:
        first = areas[0]
        if confidences.get(first.dungeon.id, 1) < DOUBTFUL_BELOW:
            pages = sorted({page for area in areas for page in area.area.source_pages})
            size = f"{len(areas)} area{'s' * (len(areas) > 1)}"
            message = (
                f"{first.dungeon_name} ({size}) may not be a real site, or may not be whole. Check on {_spans(pages)} "
                "that it is one place and not a table or a list of rules, and that none of its areas is missing."
            )
            yield first.dispute("doubtful_site", "page", (size, "no such site"), message, level=None, key=None)


def upheld_if_ruled_out(dispute: Dispute, lists: Sequence[WeighedList]) -> Dispute:
    """Settle a site that only the census lists, if every list on its page was weighed and is all but impossible."""
    scores = [one.score for one in lists if one.first_page <= (dispute.page or 0) <= one.last_page]
    if (dispute.kind, dispute.status) != ("site_missing", "open") or max(scores, default=0) > RULED_OUT_BELOW:
        return dispute
    message = f"The census lists {dispute.second_reading}, but the lists on page {dispute.page} are clearly not places."
    return replace(dispute, verdict="upheld", message=message)


def _unread_pages(document: Document) -> Iterator[Dispute]:
    if pages := [page.page for page in document.pages if page.is_unread]:
        message = f"Any entries on {_spans(pages)} are missing for want of OCR; {OCR_REMEDY}."
        yield page_dispute(pages[0], "pages_unread", "page", ("no text", _spans(pages)), message)


def _close_calls(placed: PlacedIndex, answers: Sequence[WindowAnswer]) -> Iterator[Dispute]:
    """Dispute each list that was only just taken, or only just left out."""
    close_calls = [weighed for weighed in weighed_lists(answers) if weighed.is_close_call]
    if not close_calls or not (placed.levels or _is_an_adventure(placed.book.document)):
        return
    for weighed in close_calls:
        first_key, page, is_taken = weighed.keys[0], weighed.first_page, weighed.is_taken
        starts = (area for area in placed.areas if area.label == first_key and area.page == page)
        area = next(starts, None) if is_taken else None
        listed = f"{first_key} to {weighed.keys[-1]}"
        is_settled = _census_agrees(placed, weighed)
        taken, other = ("are", "may not be") if is_taken else ("are not", "may be")
        readings = f"{listed} {taken} areas", f"{listed} {other} areas"
        message = (
            f'The list {listed} that starts on page {page} with "{weighed.opening.strip()}" was only just '
            f"{'taken as areas' if is_taken else 'left out'}. "
            + ("The census's evidence agrees." if is_settled else "Check whether it keys a place.")
        )
        dispute = area.dispute if area else partial(page_dispute, page)
        lines = enumerate(placed.book.document.pages[page - 1].lines, 1)
        line = next((number for number, line in lines if line.text.startswith(weighed.opening)), None)
        yield replace(
            dispute("close_call", "census", readings, message, "upheld" if is_settled else "undecided"), line=line
        )


def _census_agrees(placed: PlacedIndex, weighed: WeighedList) -> bool:
    """Whether a taken list is repeated by a map, the contents or a reference, or a rejected one by nothing."""
    book, pages = placed.book, range(weighed.first_page, weighed.last_page + 1)
    first_key, *later_keys = parse_keys(weighed.keys)
    firsts = book.openings(first_key, [weighed.first_page])
    first = next((one for one in firsts if one.line.text.startswith(weighed.opening)), None)
    if first is None:
        return False
    openings = [first]
    for key in later_keys:
        later = (one for one in book.openings(key, pages) if one.position >= openings[-1].position)
        openings.extend(islice((one for one in later if one.is_set_like(first)), 1))
    if weighed.is_taken:
        return any(repeating_evidence(openings, book.marks))
    return is_unsupported(book.document, book.marks, openings)


def _unconfirmed_lists(placed: PlacedIndex) -> Iterator[Dispute]:
    """Dispute levels with no evidence of being places, in a book whose other levels have some."""
    book = placed.book
    is_doubtful = {
        level[0]: is_unsupported(book.document, book.marks, headings)
        for level in placed.levels
        if len(headings := [area.heading for area in level if area.heading]) >= MIN_KEYS
    }
    if all(is_doubtful.values()):
        return
    for first in filter(is_doubtful.get, is_doubtful):
        message = (
            f"{first.site}: no map, contents page or cross-reference repeats the keys from {first.label} on "
            f"page {first.page}, and their entries say little of rooms. Check that they key a place."
        )
        yield first.dispute("list_unconfirmed", "census", (f"{len(first.level.areas)} areas", "no such site"), message)


def _rooms_without_areas(placed: PlacedIndex) -> Iterator[Dispute]:
    """Dispute pages that read like descriptions of rooms but have no area."""
    document = placed.book.document
    covered = {page for area in placed.areas for page in area.area.source_pages}
    if not covered and not _is_an_adventure(document):
        return
    pages = [page.page for page in document.pages if page.page not in covered and _describes_rooms(page)]
    if covered:
        # One such page alone is a site's introduction, or the town's inn.
        pages = [page for page in pages if page - 1 in pages or page + 1 in pages]
    elif not pages:
        pages = [max(document.pages, key=lambda page: len(structure_words(page.text))).page]
    if pages:
        message = (
            f"No area was found on {_spans(pages)}, where the text reads like descriptions of rooms. "
            "They may have no keys, or keys that are drawn as pictures."
        )
        yield page_dispute(pages[0], "rooms_without_areas", "page", ("no area", _spans(pages)), message)


def _describes_rooms(page: Page) -> bool:
    words = structure_words(page.text)
    return len(set(words)) >= ROOM_PAGE_DISTINCT_WORDS and len(words) >= ROOM_PAGE_SHARE * len(page.text.split())


def _is_an_adventure(document: Document) -> bool:
    text = "\n".join(page.text for page in document.pages)
    return len(structure_words(text)) >= max(ROOM_PAGE_DISTINCT_WORDS, ADVENTURE_SHARE * len(text.split()))


def _spans(pages: list[int]) -> str:
    """Page numbers in words, such as `pages 2 to 4, 9`."""
    stretches = split_between(pages, lambda page, following: following != page + 1)
    if len(stretches) == 1:
        return page_span(stretches[0][0], stretches[0][-1])
    listed = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in stretches[:MAX_LISTED_SPANS]]
    more = sum(map(len, stretches[MAX_LISTED_SPANS:]))
    return f"pages {', '.join(listed)}" + (f" and {more} more" if more else "")


def _unkeyed_sites(placed: PlacedIndex) -> Iterator[Dispute]:
    """Check sites whose areas have no keys. With no sequence to show a gap, their typesetting is the evidence."""
    for _, group in groupby(placed.areas, lambda area: area.dungeon.id):
        areas = list(group)
        unkeyed = [area for area in areas if area.page and not area.key and not any(map(str.isdigit, area.label))]
        # A lone place among keyed sites is a one-room lair, which has no list to be checked against.
        if 2 * len(unkeyed) <= len(areas) or (len(areas) == 1 and any(area.key for area in placed.areas)):
            continue
        first_page = min(area.page or 1 for area in unkeyed)
        last_page = max(page for area in unkeyed for page in (area.page or 1, *area.area.source_pages))
        pages = placed.book.document.pages[first_page - 1 : last_page]
        lines = [line for page in pages for line in body_lines(page)]
        if doubt := _reason_to_doubt(lines, unkeyed):
            first = areas[0]
            message = (
                f"{first.dungeon_name} has no keys, so its areas were taken "
                f"from the headings on {page_span(first_page, last_page)}, but {doubt}."
            )
            yield first.dispute("unkeyed_site", "page", (f"{len(areas)} areas", doubt), message, level=None, key=None)


def _reason_to_doubt(lines: list[Line], areas: list[PlacedArea]) -> str:
    """Why the areas may not be the site's places; empty if they are one unbroken list that speaks of rooms."""
    leads = [fold_phrase(line.text[: line.lead_chars]) for line in lines]
    starts = sorted({start for area in areas if (start := _find_heading(lines, leads, area)) is not None})
    styles = Counter(_style(lines[start]) for start in starts)
    if len(starts) < len(areas) or len(styles) > 1:
        return "they are not all set in one style"
    is_heading = [_style(line) in styles and line.block != lines[number - 1].block for number, line in enumerate(lines)]
    left_out = [lines[number] for number in range(starts[0], starts[-1]) if is_heading[number] and number not in starts]
    if left_out:
        quoted = ", ".join(f'"{line.text[: line.lead_chars].strip()}"' for line in left_out[:MAX_QUOTED_HEADINGS])
        return f"others in the same style were left out: {quoted}"
    entries = [lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]
    if sum(any(has_structure_word(line.text) for line in entry) for entry in entries) < MIN_PLACE_SHARE * len(entries):
        return "most of their entries say nothing of rooms"
    return ""


def _find_heading(lines: list[Line], leads: list[str], area: PlacedArea) -> int | None:
    """The most prominent line that opens with the area's name, or with its first half if the name wraps."""
    name = fold_phrase(area.label)
    matches = [
        number
        for number, lead in enumerate(leads)
        if lead and (lead.startswith(name) or (name.startswith(lead) and 2 * len(lead) >= len(name)))
    ]
    return max(matches, key=lambda number: (lines[number].size, lines[number].is_bold), default=None)


def _style(line: Line) -> tuple[str, int, bool]:
    return line.font, round(line.size), line.is_bold
