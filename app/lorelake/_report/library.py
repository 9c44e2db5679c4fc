"""Writes the report's first page: every book's cover, with search and filters."""

from collections import Counter

from lorelake._report.books import cover_picture
from lorelake._report.charts import charts
from lorelake._report.site import SiteWriter
from lorelake._values import Row
from lorelake._wording import party_levels
from lorelake_assets.library.identity import short_digest
from lorelake_core.text.search_words import folding_rules, padded
from lorelake_warehouse.arrow import of_sources
from lorelake_warehouse.tables.books import SEARCH_ENTRIES

# Words are filed by their first letter, so that one file also serves every word that is half typed.
WORD_FILES = 32


def write(site: SiteWriter) -> None:
    _write_words(site)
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


def _book(site: SiteWriter, row: Row) -> Row:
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


def _write_words(site: SiteWriter) -> None:
    """Write the search's word files. A page loads only those that its words need."""
    entries = of_sources(site.snapshot.ledger(SEARCH_ENTRIES.name), site.sources).sort_by("source_id")
    recipe = short_digest(site.version, entries.select(["source_id", "output_digest"]).to_pydict())
    names = [f"search/words-{number}.js" for number in range(WORD_FILES)]
    if all(site.cache.keep(name, recipe) for name in names):
        return
    files: list[list[tuple[str, str]]] = [[] for _ in names]
    for row in site.each_row("search_words"):
        files[ord(row["word"][0]) % WORD_FILES].append((row["word"], row["steps"]))
    for name, words in zip(names, files, strict=True):
        site.data(name, words, recipe)
