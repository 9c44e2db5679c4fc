"""Chooses the part of a page or a map that shows what a dispute is about, and what to mark on it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lorelake._report.class_pictures import ClassPicture, MapCrop, PixelBox
from lorelake._report.page_pictures import View
from lorelake._values import Row
from lorelake_core.books.disputes import entry_texts
from lorelake_core.books.level_maps.boxes import hull
from lorelake_core.books.vocabulary.meanings import structure_words
from lorelake_core.maps.outputs.drawing import Box
from lorelake_core.text.folding import fold_phrase

_SIDE_PX = 900
_MAP_SIDE_PX = 540
_SHAPE = 1.5  # a crop's width over its height
_LEAST_WIDTH_PT, _LEAST_WIDTH_PX = 330, 150
_MARGIN = 1.15
_BEFORE_HEADING = 0.25  # an entry runs on from its heading, rightwards and down
_BEFORE_TEXT = 0.1
_MOST_MARKS = 40
_LONGEST_LABEL = 8
_ENTRY_LINES = 12
_UNDER_HEADING_PT = 60
WHOLE_LISTS = ("doubtful_site", "unkeyed_site", "list_unconfirmed", "list_rejected")
_QUOTED = re.compile(r'"(.{4,}?)(?:\.\.\.)?"')
_FIRST_KEY = re.compile(r"\(keys (\S+) to ")


class Evidence(NamedTuple):
    spec: View | MapCrop
    shape: float
    marks: list[list[float]]  # left, top, width and height, as percentages of the crop
    caption: str
    boxes: Sequence[Box] = ()  # what is marked, on the whole page or map


def page_evidence(dispute: Row, page: Row, labels: Sequence[Box] = ()) -> Evidence:
    """`labels` are where a map on the page prints the disputed key."""
    size = page["width_pt"], page["height_pt"]
    boxes = [*(labels or _named_boxes(dispute, page))[:_MOST_MARKS], *_site_heading(dispute, page)]
    least_width = max(_LEAST_WIDTH_PT, min(size) / 2)  # a poster's type is larger too
    if dispute["kind"] in entry_texts.KINDS:  # the rest of the entry may be anywhere on the page
        window: Box = 0, 0, *size
    elif boxes:
        window = _window([_across_column(boxes[0], page), *boxes[1:]], size, least_width, _BEFORE_HEADING)
    else:
        window = _opening_of(page)
    caption = ", ".join(filter(None, [f"Page {page['page']}", dispute.get("dungeon_name")]))
    return _evidence(View(page["page"], _SIDE_PX, window), window, boxes, caption)


def map_evidence(dispute: Row, picture: ClassPicture, spots: Sequence[PixelBox]) -> Evidence:
    name = dispute["class_name"] if dispute["class_name"] in picture.names else None
    if dispute["kind"] == "specks":
        return Evidence(MapCrop(picture, None, _MAP_SIDE_PX, name), _SHAPE, [], f"{name}, close up")
    if not spots:
        whole = 0, 0, picture.width, picture.height
        name = None if dispute["kind"] == "class_missing" else name
        caption = f"{name} in the whole map" if name else "The whole map"
        return _evidence(MapCrop(picture, whole, _MAP_SIDE_PX, name), whole, [], caption)
    spot = hull(spots)
    width = max(_LEAST_WIDTH_PX, 2 * (spot[2] - spot[0]), 2 * _SHAPE * (spot[3] - spot[1]))
    x0, y0, x1, y1 = map(round, _window([spot], (picture.width, picture.height), width))
    caption = dispute["instance_id"] or f"Pixel {spot[0]}, {spot[1]}, read as {name}"
    lit = name if len(spots) == 1 else None  # two objects may be of two classes
    return _evidence(MapCrop(picture, (x0, y0, x1, y1), _MAP_SIDE_PX, lit), (x0, y0, x1, y1), spots, caption)


def _opening_of(page: Row) -> Box:
    """Return the crop for a dispute with no heading to point at: the top of the text, or else the whole page."""
    if not page["lines"]:
        return 0, 0, page["width_pt"], page["height_pt"]
    x0, y0, x1, _ = hull([line["box"] for line in page["lines"]])
    return _window([(x0, y0, x1, y0)], (page["width_pt"], page["height_pt"]), _LEAST_WIDTH_PT, _BEFORE_TEXT)


def _across_column(box: Box, page: Row) -> Box:
    """Widen a heading's box to the lines just under it, so that a crop does not cut off their ends."""
    x0, y0, x1, y1 = box
    boxes = (line["box"] for line in page["lines"])
    under = [each for each in boxes if y0 <= each[1] < y1 + _UNDER_HEADING_PT and each[0] < x1 and each[2] > x0]
    left, _, right, _ = hull([box, *under])
    return left, y0, right, y1


def _named_boxes(dispute: Row, page: Row) -> list[Box]:
    """Return the boxes of the headings or lines that a dispute names, by the first clue that finds any."""
    site = [each for each in page["headings"] if each["dungeon_id"] == dispute["dungeon_id"]]
    level = [each for each in site if dispute["level"] in (None, each["level"])]
    taken = {round(each["box"][1]) for each in page["headings"]}
    quoted = [_unspaced(text) for text in _QUOTED.findall(dispute["message"])]
    listed = _FIRST_KEY.search(dispute["second_reading"])
    key = dispute["key"] or (listed[1] if listed else None)
    openings = _openings(key, [line for line in page["lines"] if round(line["box"][1]) not in taken]) if key else []
    is_list = dispute["kind"] in WHOLE_LISTS
    clues = (
        [] if is_list and level else [line for line in page["lines"] if line.get("position", 0) == dispute.get("line")],
        [] if is_list else [each for each in level if each["key"] == dispute["key"]],
        _gap(dispute, level, page) if dispute["kind"] == "key_gap" else [],
        _room_lines(page) if dispute["kind"] == "rooms_without_areas" else [],
        level if is_list else [],
        [line for line in openings + page["lines"] if any(text in _unspaced(line["text"]) for text in quoted)][:1],
        openings[:1],
        level,
    )
    return [tuple(each["box"]) for each in next(filter(None, clues), [])]


def _gap(dispute: Row, level: Sequence[Row], page: Row) -> list[Row]:
    """The headings round a missing entry. If the later is on another page, the page's last line stands for it."""
    neighbours = [each for each in level if each["label"] in dispute["reading"].split(", ")]
    texts = [line for line in page["lines"] if len(line["text"]) > _LONGEST_LABEL]
    return [*neighbours, *texts[-1:]] if len(neighbours) == 1 else neighbours


def _room_lines(page: Row) -> list[Row]:
    """The lines that speak of doors, walls and stairs, from where they stand thickest."""
    places = [place for place, line in enumerate(page["lines"]) if structure_words(line["text"])]
    start = max(places, key=lambda place: sum(0 <= other - place < _ENTRY_LINES for other in places), default=0)
    return [page["lines"][place] for place in places if place >= start]


def _site_heading(dispute: Row, page: Row) -> list[Box]:
    """The line that names a gap's site, if the page has it."""
    name = fold_phrase(dispute.get("dungeon_name") or "") if dispute["kind"] == "key_gap" else ""
    return [tuple(line["box"]) for line in page["lines"] if name and fold_phrase(line["text"]) == name][:1]


def _openings(key: str, lines: Sequence[Row]) -> list[Row]:
    """The lines that start with a key, those most like a heading first."""
    opening = re.compile(rf"\W*(?:[^\W\d]{{4,}} +)?{re.escape(key)}(?!\w)", re.IGNORECASE)
    found = [line for line in lines if opening.match(line["text"])]
    return sorted(found, key=lambda line: (-round(line["size"]), not line["is_bold"]))


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _window(boxes: Sequence[Box], size: tuple[float, float], least_width: float, share: float = 0.5) -> Box:
    """Return a crop round as many of the boxes as lie close. `share` of the spare room goes above and left."""
    x0, y0, x1, y1 = hull(boxes)
    width = max(least_width, (x1 - x0) * _MARGIN, (y1 - y0) * _SHAPE * _MARGIN)
    if len(boxes) > 1 and width > 2 * least_width:
        return _window(boxes[:-1], size, least_width, share)
    width, height = min(width, size[0]), min(width / _SHAPE, size[1])
    left = max(0, min(x0 - (width - (x1 - x0)) * share, size[0] - width))
    top = max(0, min(y0 - (height - (y1 - y0)) * share, size[1] - height))
    return left, top, left + width, top + height


def _evidence(spec: View | MapCrop, window: Box, boxes: Sequence[Box], caption: str) -> Evidence:
    left, top, right, bottom = window
    width, height = right - left, bottom - top
    shares = [
        [(x0 - left) / width, (y0 - top) / height, (x1 - x0) / width, (y1 - y0) / height]
        for x0, y0, x1, y1 in boxes
        if x1 > left and x0 < right and y1 > top and y0 < bottom
    ]
    marks = [[round(100 * share, 1) for share in mark] for mark in shares]
    return Evidence(spec, round(width / height, 3), marks, caption, boxes)
