"""Finds what is printed on a page but is no part of its text: running heads, page numbers and watermarks."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from lorelake_core.books.documents.baselines import opening_number
from lorelake_core.books.documents.fragments import Fragment
from lorelake_core.books.documents.layer import Layer
from lorelake_core.books.grouping import split_between

MARGIN_SHARE = 0.13
EDGE_SHARE = 0.065  # outside the text of nearly any book, where shops put their stamps
ROWS_IN_A_MARGIN = 2
CLEARANCE_EM = 1.7  # from a running head's baseline to the text's; lines of a paragraph are closer
BAND_PT = 3.0  # how far a running head wanders from page to page in a scan
HEADING_SCALE = 1.25
LONGEST_SINGLE_HEAD = 60  # characters; a longer line that never repeats is prose
FEWEST_CROWDED_HEADS = 4
NEARBY_PAGES = 2  # left and right pages often have different heads
STAMP_PAGE_SHARE = 0.8
LINES_ON_A_STAMPED_SCAN = 3

# How shops name the buyer: "Ann Lee (Order #123)", "Licensed to Ann Lee", "Ann Lee <ann@example.org>, 3 May 2020".
_BUYER = re.compile(
    r"""\b(?:order|transaction|bestellung|commande|pedido|ordine) \s*
            (?:\#|no\.?|nr\.?|n°|id|number|:) [\s:\#]* \w*\d{4}
      | ^(?:this\ \w+\ (?:is|was)\ )? (?:licen[sc]ed\ to|purchased\ by|prepared\ exclusively\ for|lizenziert\ für)\b
      | \S@\S+>,?\ .*\d{4}""",
    re.IGNORECASE | re.VERBOSE,
)
_DICE_COLUMN = re.compile(r"\d?[dDW](?:\d{1,3}|%)(?:$| [A-Z])")
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|seite|página|pagina|p\.) ?)?\d{1,4}(?: ?(?:/|of|von|sur|de|di) ?\d+)?\W*", re.I
)


class _Candidate(NamedTuple):
    page: int
    distance: float  # from the top of the page, or negative from its bottom
    line: Fragment


def mark_furniture(layers: Sequence[Layer]) -> None:
    """Set the role of every line that is not body text."""
    _mark_stamps(layers)
    candidates = [_Candidate(page, *found) for page, layer in enumerate(layers) for found in _margin_lines(layer)]
    candidates.sort(key=attrgetter("distance"))
    heading_size = HEADING_SCALE * _body_size(layers)
    for band in split_between(candidates, lambda above, below: below.distance - above.distance > BAND_PT):
        _mark_band(sorted(band, key=attrgetter("page")), heading_size, fewest_pages=2 if len(layers) <= 4 else 3)
    _mark_crowded_heads(layers, heading_size)
    for before, layer in pairwise(layers):
        for line in layer.fragments:
            if line.role == "running_head" and line.baseline < layer.height / 2 and _is_in_series(line, before, layer):
                line.role = "body"


def _is_in_series(head: Fragment, before: Layer, layer: Layer) -> bool:
    """Whether a line is the next of the numbered headings round it. Two sites may open a page with the same one."""
    number = opening_number(head.text)
    if not number:
        return False
    earlier, later = (
        [
            found
            for line in page.fragments
            if line.role == "body" and _type(line) == _type(head) and (found := opening_number(line.text))
        ]
        for page in (before, layer)
    )
    return number not in later and (earlier[-1:] == [number - 1] or later[:1] == [number + 1])


def _type(line: Fragment) -> tuple[str, int]:
    return line.spans[0]["font"], round(line.size)


def _mark_crowded_heads(layers: Sequence[Layer], heading_size: float) -> None:
    """Mark running heads with no clear space under them, by finding the same words atop several pages."""
    places = defaultdict(list)
    for layer in layers:
        top = min(layer.fragments, key=attrgetter("baseline"), default=None)
        if top and top.role == "body" and top.baseline < MARGIN_SHARE * layer.height and top.size <= heading_size:
            places[top.text, round(top.baseline / BAND_PT)].append(top)
    for (text, _), copies in places.items():
        is_head = len(copies) >= FEWEST_CROWDED_HEADS and " " in text and not text.endswith((".", ":"))
        if is_head and not _is_set_as_heading(copies[0], layers):
            for line in copies:
                line.role = "running_head"


def _is_set_as_heading(head: Fragment, layers: Sequence[Layer]) -> bool:
    """Whether a line is in a type, larger than the text's, that also stands in the middle of several pages."""
    return (
        round(head.size) > _body_size(layers)
        and sum(
            MARGIN_SHARE < line.baseline / layer.height < 1 - MARGIN_SHARE and _type(line) == _type(head)
            for layer in layers
            for line in layer.fragments
        )
        >= FEWEST_CROWDED_HEADS
    )


def _mark_stamps(layers: Sequence[Layer]) -> None:
    """Mark a buyer's name, and words set aslant or alone in the same place on nearly every page."""
    places: dict[Hashable, list[tuple[Layer, Fragment]]] = defaultdict(list)
    for layer in layers:
        top, bottom = EDGE_SHARE * layer.height, (1 - EDGE_SHARE) * layer.height
        is_bare = len(layer.fragments) <= LINES_ON_A_STAMPED_SCAN
        for line in layer.fragments:
            is_apart = not line.is_level or (is_bare and bool(layer.images))
            if (is_apart or not top < line.baseline < bottom) and _BUYER.search(line.text):
                line.role = "watermark"
            elif is_apart:
                places[line.text, round(line.x0 / BAND_PT), round(line.y0 / BAND_PT)].append((layer, line))
    for copies in places.values():
        for layer, line in copies:
            is_at_side = min(line.x1, layer.width - line.x0) < MARGIN_SHARE * layer.width
            if is_at_side and not line.is_level and len(copies) >= 3:
                line.role = "running_head"
            elif len(copies) >= max(2, STAMP_PAGE_SHARE * len(layers)):
                line.role = "watermark"


def _body_size(layers: Sequence[Layer]) -> float:
    chars: Counter[float] = Counter()
    for layer in layers:
        for line in layer.fragments[:: len(layer.fragments) // 10 + 1]:
            chars[round(line.size)] += len(line.text)
    return max(chars, key=chars.__getitem__, default=0)


def _margin_lines(layer: Layer) -> Iterator[tuple[float, Fragment]]:
    """Yield the outermost lines at the top and bottom, with their distance from the edge, if a gap sets them apart."""
    lines = [line for line in layer.fragments if line.is_level and line.role != "watermark"]
    lines.sort(key=lambda line: line.baseline)
    for edge, inwards in ((0.0, lines), (layer.height, lines[::-1])):
        rows, start = 1, 0
        for place, line in enumerate(inwards):
            if abs(line.baseline - edge) > MARGIN_SHARE * layer.height or rows > ROWS_IN_A_MARGIN:
                break
            inner = inwards[place + 1] if place + 1 < len(inwards) else None
            step = abs(inner.baseline - line.baseline) / min(line.size, inner.size) if inner else CLEARANCE_EM
            if _DICE_COLUMN.match(line.text):
                break  # the head of a table that opens the page
            if step >= CLEARANCE_EM:
                yield from ((outer.baseline - edge, outer) for outer in inwards[start : place + 1])
                start = place + 1
            rows += step > 0.5


def _mark_band(band: list[_Candidate], heading_size: float, fewest_pages: int) -> None:
    """Mark the lines that stand at one height on their pages, if they mostly repeat."""
    pages_by_wording = defaultdict(set)
    wordings = [_wordings(candidate, heading_size) for candidate in band]
    for candidate, own in zip(band, wordings, strict=True):
        for wording in own:
            pages_by_wording[wording].add(candidate.page)
    steps = [step for step in range(-NEARBY_PAGES, NEARBY_PAGES + 1) if step]
    repeating = [
        candidate
        for candidate, own in zip(band, wordings, strict=True)
        if any(candidate.page + step in pages_by_wording[wording] for wording in own for step in steps)
    ]
    pages = {candidate.page for candidate in repeating}
    if len(pages) < max(fewest_pages, len({candidate.page for candidate in band}) / 2):
        return
    # A head that names the chapter may appear just once, but it is set like the others.
    sizes = {round(candidate.line.size) for candidate in repeating}
    heights = sorted(candidate.distance for candidate in repeating)
    seen = set()
    for candidate in band:
        line = candidate.line
        is_alike = round(line.size) in sizes and abs(candidate.distance - heights[len(heights) // 2]) <= BAND_PT
        is_alike = is_alike and len(line.text) <= LONGEST_SINGLE_HEAD
        # In large type, the first of its kind is a real heading.
        is_heading = line.size > heading_size and candidate.distance > 0 and line.text not in seen
        if (is_alike or candidate in repeating) and not is_heading:
            line.role = "running_head"
        seen.add(line.text)


def _wordings(candidate: _Candidate, heading_size: float) -> list[Hashable]:
    """Return what a running head would repeat on other pages: its words, and its numbers less the page number."""
    text, is_top = candidate.line.text.casefold(), candidate.distance > 0
    if is_top and candidate.line.size > heading_size:
        return [text]
    if _PAGE_NUMBER.fullmatch(text):
        return ["a page number"]
    words = " ".join(_NUMBER.sub(" ", text).split())
    if is_top and " " not in words:
        return [text]  # "Room 3" may open page 3 and "Room 4" page 4
    numbers = [int(number) for number in _NUMBER.findall(text)]
    # A spread holds two pages, so its numbers rise by two.
    return [text, *((words, pace, number - pace * candidate.page) for number in numbers for pace in (1, 2))]
