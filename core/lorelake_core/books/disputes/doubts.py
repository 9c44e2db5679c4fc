"""Where the layout reader cannot be sure. A model sees each page's picture, so none of this applies to one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from lorelake_core.books.census.runs import MIN_KEYS, find_echoes, is_unsupported
from lorelake_core.books.disputes.placing import PlacedIndex
from lorelake_core.books.disputes.printed import page_span
from lorelake_core.books.disputes.unkeyed import unkeyed_site_disputes
from lorelake_core.books.documents.model import Document, Page
from lorelake_core.books.documents.ocr import OCR_REMEDY
from lorelake_core.books.keys.key import parse_keys
from lorelake_core.books.layout.explain import WeighedList, weighed_lists
from lorelake_core.books.survey.answers import WindowAnswer
from lorelake_core.books.vocabulary.meanings import structure_words
from lorelake_core.dispute import Dispute

# Of a page's words, room descriptions give 2 to 5 in a hundred to doors, walls and stairs; other prose under one.
ROOM_PAGE_SHARE = 0.02
# One word repeated is a subject, such as the rules for doors. Several different ones are a description.
ROOM_PAGE_DISTINCT_WORDS = 4
# A rule book may have a page or two about dungeons, but not this share over its whole length.
ADVENTURE_SHARE = 0.007
MAX_LISTED_SPANS = 6


def layout_doubts(placed: PlacedIndex, answers: Sequence[WindowAnswer]) -> Iterator[Dispute]:
    yield from _unread_pages(placed.book.document)
    yield from _close_calls(placed, answers)
    yield from unkeyed_site_disputes(placed)
    yield from _unconfirmed_lists(placed)
    yield from _rooms_without_areas(placed)


def _unread_pages(document: Document) -> Iterator[Dispute]:
    if pages := [page.page for page in document.pages if page.is_unread]:
        yield Dispute(
            kind="pages_unread",
            checked_against="page",
            reading="no text",
            second_reading=_spans(pages),
            message=f"Any entries on {_spans(pages)} are missing for want of OCR; {OCR_REMEDY}.",
            page=pages[0],
        )


def _close_calls(placed: PlacedIndex, answers: Sequence[WindowAnswer]) -> Iterator[Dispute]:
    close_calls = [weighed for weighed in weighed_lists(answers) if weighed.is_close_call]
    if not close_calls or not (placed.levels or _is_an_adventure(placed.book.document)):
        return
    for weighed in close_calls:
        first_key, page, is_taken = weighed.keys[0], weighed.first_page, weighed.is_taken
        starts = (area for area in placed.areas if area.label == first_key and area.page == page)
        area = next(starts, None) if is_taken else None
        listed = f"{first_key} to {weighed.keys[-1]}"
        is_settled = _census_agrees(placed, weighed)
        yield Dispute(
            kind="close_call",
            checked_against="census",
            reading=f"{listed} are {'' if is_taken else 'not '}areas",
            second_reading=f"{listed} {'may not' if is_taken else 'may'} be areas",
            message=f'The list {listed} that starts on page {page} with "{weighed.opening.strip()}" was only just '
            f"{'taken as areas' if is_taken else 'left out'}. "
            + ("The census's evidence agrees." if is_settled else "Check whether it keys a place."),
            verdict="upheld" if is_settled else "undecided",
            **(area.place() if area else {"page": page}),
        )


def _census_agrees(placed: PlacedIndex, weighed: WeighedList) -> bool:
    """A list is rightly taken if a map, the contents or a cross-reference repeats it; rightly left if nothing does."""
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
        return any(find_echoes(openings, book.marks))
    return is_unsupported(book.document, book.marks, openings)


def _unconfirmed_lists(placed: PlacedIndex) -> Iterator[Dispute]:
    """Beside a key that reads like one, a list that does not may be a table or a list of quests."""
    book = placed.book
    is_doubtful = {
        level[0]: is_unsupported(book.document, book.marks, headings)
        for level in placed.levels
        if len(headings := [area.heading for area in level if area.heading]) >= MIN_KEYS
    }
    if all(is_doubtful.values()):
        return
    for first in filter(is_doubtful.get, is_doubtful):
        yield Dispute(
            kind="list_unconfirmed",
            checked_against="census",
            reading=f"{len(first.level.areas)} areas",
            second_reading="no such site",
            message=f"{first.site}: no map, contents page or cross-reference repeats the keys from {first.label} on "
            f"page {first.page}, and their entries say little of rooms. Check that they key a place.",
            **first.place(),
        )


def _rooms_without_areas(placed: PlacedIndex) -> Iterator[Dispute]:
    document = placed.book.document
    covered = {page for area in placed.areas for page in area.area.source_pages}
    rooms = {page.page for page in document.pages if page.page not in covered and _describes_rooms(page)}
    pages = []
    if covered:
        # One such page alone is a site's introduction, or the town's inn.
        pages = sorted(page for page in rooms if page - 1 in rooms or page + 1 in rooms)
    elif _is_an_adventure(document):
        pages = sorted(rooms) or [max(document.pages, key=lambda page: len(structure_words(page.text))).page]
    if pages:
        yield Dispute(
            kind="rooms_without_areas",
            checked_against="page",
            reading="no area",
            second_reading=_spans(pages),
            message=f"No area was found on {_spans(pages)}, where the text reads like descriptions of rooms. "
            "They may have no keys, or keys that are drawn as pictures.",
            page=pages[0],
        )


def _describes_rooms(page: Page) -> bool:
    words = structure_words(page.text)
    return len(set(words)) >= ROOM_PAGE_DISTINCT_WORDS and len(words) >= ROOM_PAGE_SHARE * len(page.text.split())


def _is_an_adventure(document: Document) -> bool:
    text = "\n".join(page.text for page in document.pages)
    return len(structure_words(text)) >= max(ROOM_PAGE_DISTINCT_WORDS, ADVENTURE_SHARE * len(text.split()))


def _spans(pages: Iterable[int]) -> str:
    """`pages 2 to 4, 9`."""
    stretches = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    if len(stretches) == 1:
        return page_span(stretches[0][0], stretches[0][-1])
    listed = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in stretches[:MAX_LISTED_SPANS]]
    more = sum(map(len, stretches[MAX_LISTED_SPANS:]))
    return f"pages {', '.join(listed)}" + (f" and {more} more" if more else "")
