"""The disputes page, with the part of a page or a map that shows what each is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote, urlencode

from lorelake._report.class_pictures import ClassPicture, MapCrop, PixelBox, draw_map_crops
from lorelake._report.drawing import Drawing
from lorelake._report.page_pictures import View, draw_pages
from lorelake._report.site import SiteWriter, Source
from lorelake._values import Row
from lorelake_core.books.corrections.remedies import remedies
from lorelake_core.maps.outputs.drawing import Box

_SIDE_PX = 900
_MAP_SIDE_PX = 540
_SHAPE = 1.5  # a crop's width over its height
_LEAST_WIDTH_PT, _LEAST_WIDTH_PX = 330, 150
_MARGIN = 1.15
_BEFORE_HEADING = 0.25  # an entry runs on from its heading, rightwards and down
_BEFORE_TEXT = 0.1
_MOST_MARKS = 8
_QUOTED = re.compile(r'"(.{4,}?)(?:\.\.\.)?"')
_FIRST_KEY = re.compile(r"\(keys (\S+) to ")

_SHOWN_AS_IS = ("dispute_id", "source_id", "kind", "checked_against", "reading", "second_reading", "message")


class Evidence(NamedTuple):
    spec: View | MapCrop
    shape: float
    marks: list[list[float]]  # left, top, width and height, as percentages of the crop
    caption: str


def page_evidence(dispute: Row, page: Row) -> Evidence:
    size = page["width_pt"], page["height_pt"]
    boxes = _named_boxes(dispute, page)[:_MOST_MARKS]
    window = _window(boxes, size, _LEAST_WIDTH_PT, _BEFORE_HEADING) if boxes else _opening_of(page)
    return _evidence(View(page["page"], _SIDE_PX, window), window, boxes, f"Page {page['page']}")


def map_evidence(dispute: Row, picture: ClassPicture, spot: PixelBox | None) -> Evidence:
    name = dispute["class_name"] if dispute["class_name"] in picture.names else None
    if dispute["kind"] == "specks":
        return Evidence(MapCrop(picture, None, _MAP_SIDE_PX, name), _SHAPE, [], f"{name}, close up")
    if spot is None:
        whole = 0, 0, picture.width, picture.height
        name = None if dispute["kind"] == "class_missing" else name
        caption = f"{name} in the whole map" if name else "The whole map"
        return _evidence(MapCrop(picture, whole, _MAP_SIDE_PX, name), whole, [], caption)
    width = max(_LEAST_WIDTH_PX, 2 * (spot[2] - spot[0]), 2 * _SHAPE * (spot[3] - spot[1]))
    x0, y0, x1, y1 = map(round, _window([spot], (picture.width, picture.height), width))
    caption = dispute["instance_id"] or f"Pixel {spot[0]}, {spot[1]}, read as {name}"
    return _evidence(MapCrop(picture, (x0, y0, x1, y1), _MAP_SIDE_PX, name), (x0, y0, x1, y1), [spot], caption)


def _opening_of(page: Row) -> Box:
    """Return the crop for a dispute with no heading to point at: the top of the text, or else the whole page."""
    if not page["lines"]:
        return 0, 0, page["width_pt"], page["height_pt"]
    x0, y0, x1, _ = _around([line["box"] for line in page["lines"]])
    return _window([(x0, y0, x1, y0)], (page["width_pt"], page["height_pt"]), _LEAST_WIDTH_PT, _BEFORE_TEXT)


def _around(boxes: Sequence[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def _named_boxes(dispute: Row, page: Row) -> list[Box]:
    """Return the boxes of the headings or lines that a dispute names, by the first clue that finds any."""
    site = [each for each in page["headings"] if each["dungeon_id"] == dispute["dungeon_id"]]
    level = [each for each in site if dispute["level"] in (None, each["level"])]
    taken = {round(each["box"][1]) for each in page["headings"]}
    quoted = [_unspaced(text) for text in _QUOTED.findall(dispute["message"])]
    listed = _FIRST_KEY.search(dispute["second_reading"])
    key = dispute["key"] or (listed[1] if listed else None)
    openings = _openings(key, [line for line in page["lines"] if round(line["box"][1]) not in taken]) if key else []
    neighbours = dispute["reading"].split(", ") if dispute["kind"] == "key_gap" else []
    clues = (
        [each for each in level if each["key"] == dispute["key"]],
        [each for each in level if each["label"] in neighbours],
        [line for line in openings + page["lines"] if any(text in _unspaced(line["text"]) for text in quoted)][:1],
        openings[:1],
        level,
    )
    return [tuple(each["box"]) for each in next(filter(None, clues), [])]


def _openings(key: str, lines: Sequence[Row]) -> list[Row]:
    """The lines that start with a key, those most like a heading first."""
    opening = re.compile(rf"\W*(?:[^\W\d]{{4,}} +)?{re.escape(key)}(?!\w)", re.IGNORECASE)
    found = [line for line in lines if opening.match(line["text"])]
    return sorted(found, key=lambda line: (-round(line["size"]), not line["is_bold"]))


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _window(boxes: Sequence[Box], size: tuple[float, float], least_width: float, share: float = 0.5) -> Box:
    """Return a crop round as many of the boxes as lie close. `share` of the spare room goes above and left."""
    x0, y0, x1, y1 = _around(boxes)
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
    return Evidence(spec, round(width / height, 3), marks, caption)


def write(site: SiteWriter) -> None:
    disputes = site.rows("disputes")
    evidence = dict(_gather_evidence(site, disputes))
    specs: dict[str, Row] = defaultdict(dict)
    for dispute in disputes:
        if found := evidence.get(dispute["dispute_id"]):
            specs[dispute["source_id"]][_crop_name(dispute)] = found.spec
    site.draw(
        Drawing(source_id, draw_pages if site.sources[source_id].kind == "module" else draw_map_crops, pictures)
        for source_id, pictures in specs.items()
    )
    disputed = {dispute["source_id"] for dispute in disputes}
    site.page(
        "disputes.html",
        "disputes.html",
        disputes=[_listed(site, dispute, evidence.get(dispute["dispute_id"])) for dispute in disputes],
        statuses=Counter(dispute["status"] for dispute in disputes),
        kinds=[(kind, kind_name(kind)) for kind in sorted({dispute["kind"] for dispute in disputes})],
        sources=[(source_id, source.title) for source_id, source in site.sources.items() if source_id in disputed],
    )


def kind_name(kind: str) -> str:
    return kind.replace("_", " ").capitalize()


def _gather_evidence(site: SiteWriter, disputes: list[Row]) -> Iterator[tuple[str, Evidence]]:
    by_place = defaultdict(list)
    for dispute in disputes:
        by_place[dispute["source_id"], dispute["page"]].append(dispute)
    for page in site.each_row("disputed_pages"):
        for dispute in by_place[page["source_id"], page["page"]]:
            yield dispute["dispute_id"], page_evidence(dispute, page)
    spots = {row["dispute_id"]: tuple(row["box"]) for row in site.each_row("disputed_spots")}
    for row in site.each_row("disputed_maps"):
        picture = ClassPicture.from_row(row)
        for dispute in by_place[row["source_id"], None]:
            yield dispute["dispute_id"], map_evidence(dispute, picture, spots.get(dispute["dispute_id"]))


def _listed(site: SiteWriter, dispute: Row, evidence: Evidence | None) -> Row:
    source, crop = site.sources[dispute["source_id"]], None
    if evidence and site.has(_crop_name(dispute)):
        crop = {"picture": _crop_name(dispute), "shape": evidence.shape, "marks": evidence.marks}
        crop["caption"] = evidence.caption
    place = [dispute["dungeon_name"], dispute["page"] and f"page {dispute['page']}", dispute["class_name"]]
    return {name: dispute[name] for name in (*_SHOWN_AS_IS, "verdict", "status")} | {
        "heading": kind_name(dispute["kind"]),
        "title": source.title,
        "file": source.name,
        "place": [part for part in place if part and part != source.title],
        "link": _link(source, dispute) if site.has(source.page) else None,
        "crop": crop,
        "commands": remedies(dispute, str(site.store)),
    }


def _link(source: Source, dispute: Row) -> str:
    place = {"page": dispute["page"], "object": dispute["instance_id"]}
    if not dispute["instance_id"] and dispute["kind"] != "class_missing":
        place["class"] = dispute["class_name"]
    return f"{quote(source.page)}#{urlencode({name: value for name, value in place.items() if value})}"


def _crop_name(dispute: Row) -> str:
    return f"pictures/disputes/{dispute['dispute_id']}.{'jpg' if dispute['page'] else 'png'}"
