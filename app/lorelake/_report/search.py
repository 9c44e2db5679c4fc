"""Writes the files that the library page searches. The page loads only those that a query needs."""

from collections import Counter

from lorelake._report.site import SiteWriter
from lorelake._search_terms import MOST_SPELLINGS, OTHER_FORM_WEIGHT, SHORTEST_CORRECTED, monster_patterns
from lorelake._values import Row
from lorelake._wording import area_heading, entry_body
from lorelake_assets.library.identity import short_digest
from lorelake_core.text.languages import FUNCTION_WORDS, REQUEST_WORDS, SENTENCE_WORDS
from lorelake_core.text.search_words import folding_rules, padded
from lorelake_warehouse.arrow import of_sources
from lorelake_warehouse.tables.books import SEARCH_ENTRIES

# Words are filed by their first letter, so that one file also serves every word that is half typed.
WORD_FILES = 32


def write(site: SiteWriter) -> Row:
    """Write the files, and return the rules that static/search.js shares with the command."""
    _write_index(site)
    for book in site.each_row("search_texts"):
        site.data(f"search/text-{book['source_id']}.js", [_shown(entry) for entry in book["entries"]])
    names = {row["name"] for row in site.rows("search_monsters")} | {"giant"}
    return {
        "folding": folding_rules(),
        "word_files": WORD_FILES,
        "function_words": list(FUNCTION_WORDS.items()),
        "request_words": REQUEST_WORDS,
        "sentence_words": SENTENCE_WORDS,
        "other_form_weight": OTHER_FORM_WEIGHT,
        "shortest_corrected": SHORTEST_CORRECTED,
        "most_spellings": MOST_SPELLINGS,
        "monsters": {
            padded(name): patterns
            for name in sorted(names)
            if {*(patterns := monster_patterns(name))} != {padded(name)}
        },
    }


def _shown(entry: Row) -> Row | None:
    """What a result shows of an entry: its heading, and each of its parts with its anchor in the book's page."""
    if entry["area_id"]:
        heading = area_heading(entry["key"], entry["name"])
        parts = [(entry["area_id"], entry_body(entry["text"] or "", entry["key"], entry["name"]))]
        return {"heading": heading, "parts": parts, "monsters": entry["monster_words"]}
    if passages := entry["passages"]:
        parts = [(f"p{passage['position']}", passage["text"]) for passage in passages]
        return {"heading": f"Page {passages[0]['page']}", "parts": parts, "monsters": ""}
    return None


def _write_index(site: SiteWriter) -> None:
    entries = of_sources(site.snapshot.ledger(SEARCH_ENTRIES.name), site.sources).sort_by("source_id")
    recipe = short_digest(site.version, entries.select(["source_id", "output_digest"]).to_pydict())
    names = [f"search/words-{number}.js" for number in range(WORD_FILES)]
    if all(site.cache.keep(name, recipe) for name in [*names, "search/index.js"]):
        return
    files: list[list[tuple[str, str]]] = [[] for _ in names]
    for row in site.each_row("search_words"):
        files[ord(row["word"][0]) % WORD_FILES].append((row["word"], row["steps"]))
    for name, words in zip(names, files, strict=True):
        site.data(name, words, recipe)
    vocabulary = site.rows("search_vocabulary")
    index = {
        "sizes": [row["size"] for row in site.each_row("search_sizes")],
        "vocabulary": [list(row.values()) for row in vocabulary],
        "endings": _endings(vocabulary),
    }
    site.data("search/index.js", index, recipe)


def _endings(vocabulary: list[Row]) -> list[tuple[str, str, str]]:
    """The endings that the stemmers replaced, longest first. With them a browser stems a word that no book has."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for row in vocabulary:
        if row["language"]:
            word, stem = row["word"], row["stem"]
            shared = next(length for length in range(len(stem), -1, -1) if word.startswith(stem[:length]))
            if len(word) - shared == 1:  # one letter alone says too little: "d" is an ending only after "e"
                shared = max(shared - 1, 0)
            counts[row["language"], word[shared:], stem[shared:]] += 1
    return sorted((rule for rule, count in counts.items() if count > 1), key=lambda rule: (-len(rule[1]), rule))
