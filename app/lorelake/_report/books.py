"""Writes the report's page for each book, with its dungeons, levels and areas."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path

import lorelake_sql
from lorelake._passages.book import BookText
from lorelake._report.drawing import Drawing
from lorelake._report.level_maps import ShownMap, map_drawing, maps_by_book, shown_maps
from lorelake._report.page_pictures import View, draw_pages, page_picture
from lorelake._report.site import SiteWriter
from lorelake._values import Row
from lorelake._wording import area_heading, entry_body, ocr_note
from lorelake_warehouse.connection import fetch

_MAX_KEY_CHARS = 6  # a longer key is a name, and would not fit in the margin
_COVER = View(page=1, long_side_px=480)


@dataclass
class Area:
    area_id: str
    dungeon_id: str
    level: int
    key: str  # as printed
    name: str
    source_pages: list[int]
    box: list[float] | None
    text: str | None
    monsters: list[Row]
    disputes: list[Row] = field(default_factory=list)

    @property
    def is_keyed(self) -> bool:
        return len(self.key) <= _MAX_KEY_CHARS and (self.key != self.name or not self.key.isalpha())

    @property
    def heading(self) -> str:
        return area_heading(self.key, self.name)

    @property
    def body(self) -> str:
        return entry_body(self.text or "", self.key, self.name)


def _nested_book(book: Row, areas: list[Area], maps: list[ShownMap]) -> Row:
    """Nest a book's rows for its page. Each open dispute goes to its area, else its dungeon, else the book."""
    dungeons = {row["dungeon_id"]: row | {"levels": [], "disputes": [], "area_count": 0} for row in book["dungeons"]}
    by_level = defaultdict(list)
    for area in areas:
        by_level[area.dungeon_id, area.level].append(area)
    for level in book["levels"]:
        dungeon, own = dungeons[level["dungeon_id"]], by_level[level["dungeon_id"], level["level"]]
        own_maps = [one for one in maps if (level["dungeon_id"], level["level"]) in one.levels]
        dungeon["levels"].append(level | {"areas": own, "maps": own_maps})
        dungeon["area_count"] += len(own)
    loose = []
    for dispute in book["disputes"]:
        level_areas = by_level[dispute["dungeon_id"], dispute["level"]] if dispute["key"] else []
        named = [area for area in level_areas if dispute["key"] in (area.key, area.area_id.rpartition("/")[2])]
        if named:
            named[0].disputes.append(dispute)
        elif dispute["dungeon_id"] in dungeons:
            dungeons[dispute["dungeon_id"]]["disputes"].append(dispute)
        else:
            loose.append(dispute)
    front = {name: value for name, value in book.items() if name not in ("levels", "areas", "passages")}
    return front | {"dungeons": list(dungeons.values()), "disputes": loose, "dispute_count": len(book["disputes"])}


def cover_picture(source_id: str) -> str:
    return f"pictures/{source_id}/cover.jpg"


def write(site: SiteWriter) -> None:
    pages = {row["source_id"]: row["pages"] for row in site.rows("book_pages")}
    ocr_shares = dict(fetch(site.connection, lorelake_sql.load("views", "ocr_shares").text).values)
    drawings = []
    for source_id in sorted(pages):
        views = {page_picture(source_id, page["page"]): View(page["page"]) for page in pages[source_id]}
        drawings.append(Drawing(source_id, draw_pages, {cover_picture(source_id): _COVER, **views}))
    drawn_maps = maps_by_book(site.each_row("level_maps"))
    failures = site.draw(drawings) | site.draw(starmap(map_drawing, drawn_maps.items()))
    for book in site.each_row("books"):
        source_id = book["source_id"]
        areas = [Area(**row) for row in book["areas"]]
        file = site.files.get(source_id)
        maps = shown_maps(book, drawn_maps.get(source_id, []), pages.get(source_id, []), site.has)
        site.page(
            site.sources[source_id].page,
            "book.html",
            source=site.sources[source_id],
            book=_nested_book(book, areas, maps),
            maps=[one._asdict() for one in maps],
            ocr_note=ocr_note(ocr_shares.get(source_id)),
            text=BookText(book["dungeons"], book["areas"], book["passages"]),
            pages=[page for page in pages.get(source_id, []) if site.has(page_picture(source_id, page["page"]))],
            why_undrawn=failures.get(source_id),
            pdf=Path(file.disk_path).as_uri() if file else None,
            archive=file and file.archive_name,
        )
