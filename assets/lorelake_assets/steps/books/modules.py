"""The index in force for each book, normalized, with every entry found on its page and the user's corrections made."""

from collections.abc import Iterator, Mapping, Sequence

from lorelake_assets.incremental.jobs import Job, Output, Row
from lorelake_assets.steps.books.answer_rows import Reading, load_readings
from lorelake_assets.steps.books.document_rows import load_document
from lorelake_assets.steps.books.monster_rows import area_monster_rows, monster_rows
from lorelake_core.books.corrections.books import correct_book
from lorelake_core.books.documents.model import Document
from lorelake_core.books.layout.locating import Entry, locate_entries
from lorelake_core.books.lore.monsters import Roster
from lorelake_core.books.lore.naming import final_title, named_sites
from lorelake_core.books.lore.party_levels import site_party_levels
from lorelake_core.books.lore.systems import game_system
from lorelake_core.books.survey.confidence import site_confidences
from lorelake_core.books.survey.index import SurveyDungeon
from lorelake_core.corrections.model import Corrections
from lorelake_warehouse.tables.books import AREA_MONSTERS, AREAS, DUNGEONS, LEVELS, MODULES, MONSTERS


def index_module(job: Job) -> Output:
    document = load_document(job)
    reading = load_readings(job)[0]
    module = _module_row(document, reading, job.file.name)
    roster = Roster(document, reading.survey["monster_names"], job.settings.creatures)
    monsters = monster_rows(roster)
    index = reading.index(len(document.pages))
    if job.attached:
        draft, _ = correct_book(document, index, reading.answers, job.attached)
        dungeons, entries = tuple(draft.finished_dungeons()), draft.entries()
        confidences = draft.confidences()
        module |= draft.fields
    else:
        dungeons, entries = (index.dungeons, locate_entries(document, index, reading.answers)) if index else ((), {})
        confidences = site_confidences(dungeons, reading.answers)
    if not dungeons:
        return Output({MODULES: [module], MONSTERS: monsters}, status="empty")
    dungeons = named_sites(dungeons, reading.survey["title"], module["title"], _given_names(job.attached or {}))
    return Output(
        {
            MODULES: [module],
            DUNGEONS: _dungeon_rows(document, dungeons, confidences),
            LEVELS: _level_rows(dungeons),
            AREAS: _area_rows(dungeons, entries),
            MONSTERS: monsters,
            AREA_MONSTERS: area_monster_rows(roster, {area_id: entry.text for area_id, entry in entries.items()}),
        }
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


def _dungeon_rows(
    document: Document, dungeons: Sequence[SurveyDungeon], confidences: Mapping[str, float]
) -> Iterator[Row]:
    pages = [
        [page for level in dungeon.levels for area in level.areas for page in area.source_pages] for dungeon in dungeons
    ]
    party_levels = site_party_levels(document, pages)
    for position, (dungeon, levels) in enumerate(zip(dungeons, party_levels, strict=True), start=1):
        lowest, highest = levels or (None, None)
        yield {
            "dungeon_id": dungeon.id,
            "position": position,
            "name": dungeon.name,
            "min_party_level": lowest,
            "max_party_level": highest,
            "confidence": confidences.get(dungeon.id),
        }


def _level_rows(dungeons: Sequence[SurveyDungeon]) -> Iterator[Row]:
    for dungeon in dungeons:
        for level in dungeon.levels:
            yield {"dungeon_id": dungeon.id, "level": level.number, "map_pages": level.map_pages}


def _area_rows(dungeons: Sequence[SurveyDungeon], entries: Mapping[str, Entry]) -> Iterator[Row]:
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
                    "text": entry.text if entry else None,
                }
