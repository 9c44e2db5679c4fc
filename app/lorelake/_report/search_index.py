"""The files behind the library's search. A page loads only those that its words and results need."""

from lorelake._report.room_keys import Area
from lorelake._report.site import Site
from lorelake_assets.library.identity import short_digest
from lorelake_warehouse.tables.search import SEARCH_ENTRIES

# Words are filed by their first letter, so that one file also serves every word that is half typed.
WORD_FILES = 32


def write_words(site: Site) -> None:
    entries = site.snapshot.ledger(SEARCH_ENTRIES.name)
    digests = [(source_id, entries[source_id].output_digest) for source_id in sorted(site.sources.keys() & entries)]
    recipe = short_digest(site.version, digests)
    names = [f"search/words-{number}.js" for number in range(WORD_FILES)]
    if all(site.cache.keep(name, recipe) for name in names):
        return
    files: list[list[tuple[str, str]]] = [[] for _ in names]
    for row in site.each_row("search_words"):
        files[ord(row["word"][0]) % WORD_FILES].append((row["word"], row["steps"]))
    for name, words in zip(names, files, strict=True):
        site.data(name, words, recipe)


def write_passages(site: Site, source_id: str, areas: list[Area]) -> None:
    """Write the text that search results show for a book's areas, keyed by dungeon and index position."""
    passages = {f"{area.dungeon_id}/{area.search_position}": area.passage for area in areas}
    site.data(f"search/{source_id}.js", passages)
