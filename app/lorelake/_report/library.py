"""The first page: every book's cover, with search and filters."""

from collections import Counter

from lorelake._report.books import cover_picture
from lorelake._report.charts import charts
from lorelake._report.search_index import WORD_FILES, write_words
from lorelake._report.site import Row, Site
from lorelake._wording import party_levels
from lorelake_core.text.search_words import folding_rules, padded


def write(site: Site) -> None:
    write_words(site)
    rows = {row["source_id"]: row for row in site.rows("shelf")}
    books = [_book(site, rows[source_id]) for source_id in site.sources if source_id in rows]
    site.page(
        "index.html",
        "library.html",
        books=books,
        systems=sorted(Counter(book["system"] for book in books if book["system"]).items()),
        monsters=[row["name"] for row in site.rows("monster_names")],
        charts=charts(site),
        search={"folding": folding_rules(), "word_files": WORD_FILES},
    )


def _book(site: Site, row: Row) -> Row:
    source, cover = site.sources[row["source_id"]], cover_picture(row["source_id"])
    return row | {
        "title": source.title,
        "status": source.status,
        "page": source.page,
        "cover": cover if site.has(cover) else None,
        "title_words": padded(f"{source.title} {source.name.rpartition('.')[0]}"),
        "area_count": sum(dungeon["area_count"] for dungeon in row["dungeons"]),
        "dungeons": [dungeon | {"party": party_levels(dungeon)} for dungeon in row["dungeons"]],
    }
