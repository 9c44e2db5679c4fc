"""The index in force for each book, normalized, with every entry found on its page."""

from collections.abc import Iterator, Mapping
from typing import Any

from lorelake_assets.engine.jobs import Job, Output
from lorelake_assets.engine.step import Step
from lorelake_assets.steps.answer_rows import Reading, load_readings
from lorelake_assets.steps.document_rows import DOCUMENT_TABLES, load_document
from lorelake_core.documents.model import Document
from lorelake_core.readers.entries import Entry, locate_entries
from lorelake_core.survey.index import SurveyIndex
from lorelake_core.survey.slugs import canonical_slug
from lorelake_warehouse.tables.indexes import AREAS, DUNGEONS, LEVELS, MODULES, MONSTERS
from lorelake_warehouse.tables.readings import MERGED_INDEXES, SURVEY_ANSWERS

Row = dict[str, Any]


def index_module(job: Job) -> Output:
    document = load_document(job)
    reading = load_readings(job)[0]
    module = _module_row(document, reading)
    index = reading.index(len(document.pages))
    if index is None:
        return Output({MODULES: [module]}, status="empty")
    entries = locate_entries(document, index, reading.answers)
    return Output(
        {
            MODULES: [module],
            DUNGEONS: _dungeon_rows(index),
            LEVELS: _level_rows(index),
            AREAS: _area_rows(index, entries),
            MONSTERS: {canonical_slug(n): {"name": n, "slug": canonical_slug(n)} for n in index.monster_names}.values(),
        }
    )


def _module_row(document: Document, reading: Reading) -> Row:
    survey, town = reading.survey, reading.survey["town"]
    return {
        "reader": reading.reader,
        "title": survey["title"],
        "description": survey["description"],
        "hooks": survey["hooks"],
        "town_name": town["name"],
        "town_description": town["description"],
        "town_services": town["services"],
        "page_count": len(document.pages),
        "system": None,
    }


def _dungeon_rows(index: SurveyIndex) -> Iterator[Row]:
    for position, dungeon in enumerate(index.dungeons, start=1):
        yield {
            "dungeon_id": dungeon.id,
            "position": position,
            "name": dungeon.name,
            "min_party_level": None,
            "max_party_level": None,
        }


def _level_rows(index: SurveyIndex) -> Iterator[Row]:
    for dungeon in index.dungeons:
        for level in dungeon.levels:
            yield {"dungeon_id": dungeon.id, "level": level.number, "map_pages": level.map_pages}


def _area_rows(index: SurveyIndex, entries: Mapping[str, Entry]) -> Iterator[Row]:
    for dungeon in index.dungeons:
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


STEP = Step(
    tables=(MODULES, DUNGEONS, LEVELS, AREAS, MONSTERS),
    kinds=("module",),
    reads=(*DOCUMENT_TABLES, SURVEY_ANSWERS, MERGED_INDEXES),
    compute=index_module,
    code=("lorelake_core.readers", "lorelake_core.survey"),
    uses_workers=True,
)
