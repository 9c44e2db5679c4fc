"""Folds and stems each book's words once, so that a search need not."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from operator import attrgetter
from pathlib import PurePath

from lorelake_assets.incremental.jobs import Job, Output, Row
from lorelake_core.text.languages import Word, analyzer, likeliest_language, printed_words
from lorelake_core.text.search_words import padded
from lorelake_warehouse.arrow import from_columns
from lorelake_warehouse.tables.books import (
    AREA_MONSTERS,
    AREAS,
    DUNGEONS,
    MODULES,
    MONSTERS,
    PASSAGES,
    SEARCH_ENTRIES,
    SEARCH_WORDS,
)

# Outside the key, short passages are searched together, in pieces about as long as an area's entry.
PIECE_CHARS = 700

_BLANK = dict.fromkeys(SEARCH_ENTRIES.column_names) | {"dungeon_id": "", "position": 0, "monster_words": ""}


def fold_entries(job: Job) -> Output:
    entries = list(_entries(job))
    printed = [(printed_words(entry["name"] or ""), printed_words(entry["text"] or "")) for entry in entries]
    renamed = [row for row in job.rows(MONSTERS) if _has_other_name(row)]
    counts = Counter(chain(*chain(*printed), *(printed_words(row["common_name"]) for row in renamed)))
    language = likeliest_language(counts)
    words = list(map(analyzer(language), counts))
    form_of = dict(zip(counts, map(attrgetter("form"), words), strict=True)).__getitem__
    common_names = {padded(row["name"]): padded(row["common_name"]) for row in renamed}
    for entry, parts in zip(entries, printed, strict=True):
        name, text = (f" {' '.join(map(form_of, part))} " for part in parts)
        aliases = (common for own, common in common_names.items() if own in text or own in entry["monster_words"])
        entry |= {"name_words": name, "words": "".join([name, text, *aliases]), "language": language}
    words = list(dict.fromkeys(words))
    columns = {name: list(map(attrgetter(name), words)) for name in Word._fields}
    columns |= {"source_id": [job.source_id] * len(words), "language": [language] * len(words)}
    return Output({SEARCH_ENTRIES: entries, SEARCH_WORDS: from_columns(SEARCH_WORDS, columns)})


def _entries(job: Job) -> Iterator[Row]:
    """Yield the book's entries, each with the `name` and `text` that are still to be folded."""
    [module] = job.rows(MODULES)
    dungeons = job.rows(DUNGEONS)
    passages = job.data(PASSAGES).select(["position", "page", "area_id", "section", "kind", "text"])
    outside = passages.filter(passages["area_id"].is_null()).to_pylist()
    creatures = {row["slug"]: row for row in job.rows(MONSTERS)}
    named, areas = defaultdict(list), defaultdict(list)
    for row in job.rows(AREA_MONSTERS):
        unlisted = {"name": row["slug"], "common_name": None, "creature_type": None}
        named[row["area_id"]].append(creatures.get(row["slug"], unlisted) | row)
    for area in job.rows(AREAS):
        areas[area["dungeon_id"]].append(area)

    title = module["title"] or PurePath(job.path).stem
    book = _BLANK | {"name": title, "text": module["description"], "system_words": padded(module["system"] or "")}
    if not dungeons:
        yield book
    # Wandering monsters stand in no area, but in a book of one site they can only be there.
    wanderers = _monster_words(_met_outside(list(creatures.values()), outside)) if len(dungeons) == 1 else ""
    for dungeon in dungeons:
        place = {"dungeon_id": dungeon["dungeon_id"]}
        yield book | place | {"name": f"{dungeon['name']} {title}", "monster_words": wanderers}
        for position, area in enumerate(areas[dungeon["dungeon_id"]], start=1):
            monsters = named[area["area_id"]]
            yield _BLANK | place | {
                "position": position,
                "area_id": area["area_id"],
                "name": area["name"],
                "text": area["text"],
                "monster_words": _monster_words([row for row in monsters if row["is_present"] is not False]),
            }  # fmt: skip
    # The title has its own entry, and would otherwise match again wherever it is printed.
    for piece in _pieces([passage for passage in outside if passage["text"].lower() != title.lower()]):
        heading = piece[0]["text"] if piece[0]["kind"] == "heading" else "".join((piece[0]["section"] or [])[-1:])
        yield _BLANK | {
            "position": piece[0]["position"],
            "last_position": piece[-1]["position"],
            "name": "" if heading.lower() == title.lower() else heading,
            "text": " ".join(passage["text"] for passage in piece),
        }


def _pieces(passages: list[Row]) -> Iterator[list[Row]]:
    """Group passages that follow one another on a page. A heading starts a new piece."""
    piece: list[Row] = []
    length = 0
    for passage in passages:
        if piece and (
            length >= PIECE_CHARS
            or (passage["page"], passage["position"]) != (piece[-1]["page"], piece[-1]["position"] + 1)
            or passage["kind"] == "heading" != piece[-1]["kind"]
        ):
            yield piece
            piece, length = [], 0
        piece.append(passage)
        length += len(passage["text"])
    if piece:
        yield piece


def _met_outside(creatures: list[Row], outside: list[Row]) -> list[Row]:
    """The creatures that have statistics, or that a table outside the key lists."""
    tables = padded(" ".join(passage["text"] for passage in outside if passage["kind"] == "table"))
    return [row for row in creatures if row["stat_block"] or padded(row["name"]) in tables]


def _monster_words(creatures: list[Row]) -> str:
    names = (row[column] for row in creatures for column in ("name", "common_name", "creature_type"))
    return "".join(dict.fromkeys(map(padded, filter(None, names))))


def _has_other_name(creature: Row) -> bool:
    return bool(creature["common_name"]) and padded(creature["common_name"]) != padded(creature["name"])
