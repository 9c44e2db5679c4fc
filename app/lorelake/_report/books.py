"""Writes the report's page for each book, with its dungeons, levels and areas."""

from pathlib import Path

from lorelake._report.drawing import Drawing
from lorelake._report.page_pictures import View, draw_pages, page_picture
from lorelake._report.room_keys import Area, arranged
from lorelake._report.search_index import write_passages
from lorelake._report.site import Row, Site

_COVER = View(page=1, long_side_px=480)


def cover_picture(source_id: str) -> str:
    return f"pictures/{source_id}/cover.jpg"


def write(site: Site) -> None:
    pages = {row["source_id"]: row["pages"] for row in site.rows("book_pages")}
    failures = site.draw(_drawing(source_id, pages[source_id]) for source_id in sorted(pages))
    for book in site.each_row("books"):
        source_id = book["source_id"]
        areas = [Area(**row) for row in book["areas"]]
        file = site.files.get(source_id)
        site.page(
            site.sources[source_id].page,
            "book.html",
            source=site.sources[source_id],
            book=arranged(book, areas),
            pages=[page for page in pages.get(source_id, []) if site.has(page_picture(source_id, page["page"]))],
            why_undrawn=failures.get(source_id),
            pdf=Path(file.exact["path"]).as_uri() if file else None,
        )
        if areas:
            write_passages(site, source_id, areas)


def _drawing(source_id: str, pages: list[Row]) -> Drawing:
    views = {page_picture(source_id, page["page"]): View(page["page"]) for page in pages}
    return Drawing(source_id, draw_pages, {cover_picture(source_id): _COVER, **views})
