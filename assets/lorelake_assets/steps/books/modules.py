"""The index in force for each book, with its passages and monsters, and the user's corrections made."""

from collections.abc import Iterator, Mapping, Sequence

import pyarrow as pa

from lorelake_assets.incremental.jobs import Job, Output, Row
from lorelake_assets.steps.books.answer_rows import Reading, load_readings
from lorelake_assets.steps.books.document_rows import load_document
from lorelake_assets.steps.books.monster_rows import area_monster_rows, monster_rows
from lorelake_core.books.corrections.books import correct_book
from lorelake_core.books.corrections.draft import Draft
from lorelake_core.books.corrections.maps import map_edits
from lorelake_core.books.corrections.monsters import stated_monsters, with_stated_monsters
from lorelake_core.books.corrections.passages import corrected_passages
from lorelake_core.books.documents.model import Document
from lorelake_core.books.layout.entries import Entry
from lorelake_core.books.lore.monsters import Roster
from lorelake_core.books.lore.naming import final_title, named_sites
from lorelake_core.books.lore.party_levels import site_party_levels
from lorelake_core.books.lore.systems import game_system
from lorelake_core.books.passages.model import Passage
from lorelake_core.books.passages.reader import entry_texts, read_passages
from lorelake_core.books.survey.index import SurveyDungeon
from lorelake_core.corrections.model import Corrections
from lorelake_warehouse.arrow import from_columns
from lorelake_warehouse.tables.books import AREA_MONSTERS, AREAS, DUNGEONS, INDEXED_LEVELS, MODULES, MONSTERS, PASSAGES
from lorelake_warehouse.tables.level_maps import MAP_EDITS


def index_module(job: Job) -> Output:
    document, reading, corrections = load_document(job), load_readings(job)[0], job.attached or {}
    draft, _ = correct_book(document, reading.index(len(document.pages)), reading.answers, corrections)
    module = _module_row(document, reading, job.file.name) | draft.fields
    stated = stated_monsters(draft)
    names = [*reading.survey["monster_names"], *(one.name for own in stated.values() for one in own)]
    roster, entries = Roster(document, names, job.settings.creatures), draft.entries()
    printed = read_passages(draft.book, entries, [block.lines for block in roster.stat_blocks])
    passages = corrected_passages(draft, printed)
    texts = entry_texts(passages, entries)
    dungeons = tuple(draft.finished_dungeons())
    dungeons = named_sites(dungeons, reading.survey["title"], module["title"], _given_names(corrections))
    occupants = with_stated_monsters(area_monster_rows(roster, texts), stated, roster.monsters)
    return Output(
        {
            MODULES: [module],
            DUNGEONS: _dungeon_rows(draft, dungeons),
            INDEXED_LEVELS: _level_rows(dungeons),
            AREAS: _area_rows(dungeons, entries, texts),
            PASSAGES: _passage_rows(job.source_id, passages),
            MONSTERS: monster_rows(roster),
            AREA_MONSTERS: occupants,
            MAP_EDITS: (edit._asdict() | {"position": place} for place, edit in enumerate(map_edits(draft), 1)),
        },
        status="ok" if dungeons else "empty",
    )


def _given_names(corrections: Corrections) -> set[str | None]:
    """The names that the user gave to sites."""
    naming = ("rename-dungeon", "split-dungeon")
    return {one.name if one.action in naming else one.new_dungeon for one in corrections.values()}


def _module_row(document: Document, reading: Reading, file_name: str) -> Row:
    survey, town = reading.survey, reading.survey["town"]
    return {
        "reader": reading.reader,
        "title": final_title(document, file_name, reading.reader, survey["title"]),
        "description": survey["description"],
        "hooks": survey["hooks"],
        "town_name": town["name"],
        "town_description": town["description"],
        "town_services": town["services"],
        "page_count": len(document.pages),
        "system": game_system(document),
    }


def _dungeon_rows(draft: Draft, dungeons: Sequence[SurveyDungeon]) -> Iterator[Row]:
    pages = [[page for area in dungeon.areas for page in area.pages] for dungeon in draft.dungeons]
    printed_levels = site_party_levels(draft.book.document, pages) if pages else []
    for position, (dungeon, own, printed) in enumerate(zip(dungeons, draft.dungeons, printed_levels, strict=True), 1):
        levels = printed if own.party_levels is None else own.party_levels[:1] + own.party_levels[-1:]
        lowest, highest = levels or (None, None)
        yield {
            "dungeon_id": dungeon.id,
            "position": position,
            "name": dungeon.name,
            "min_party_level": lowest,
            "max_party_level": highest,
            "confidence": own.confidence,
        }


def _level_rows(dungeons: Sequence[SurveyDungeon]) -> Iterator[Row]:
    for dungeon in dungeons:
        for level in dungeon.levels:
            yield {"dungeon_id": dungeon.id, "level": level.number, "map_pages": level.map_pages}


def _area_rows(
    dungeons: Sequence[SurveyDungeon], entries: Mapping[str, Entry], texts: Mapping[str, str]
) -> Iterator[Row]:
    for dungeon in dungeons:
        for level in dungeon.levels:
            for position, area in enumerate(level.areas, start=1):
                area_id = f"{dungeon.id}/{level.number}/{area.key}"
                entry = entries.get(area_id)
                yield area.model_dump() | {
                    "area_id": area_id,
                    "dungeon_id": dungeon.id,
                    "level": level.number,
                    "position": position,
                    "box": entry.box if entry else None,
                    "text": texts.get(area_id, ""),
                }


def _passage_rows(source_id: str, passages: Sequence[Passage]) -> pa.Table:
    values = list(zip(*passages, strict=True)) or [()] * len(Passage._fields)
    columns = {"source_id": [source_id] * len(passages), "position": range(1, len(passages) + 1)}
    return from_columns(PASSAGES, columns | dict(zip(Passage._fields, values, strict=True)))
