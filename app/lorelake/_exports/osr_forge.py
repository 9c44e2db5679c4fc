"""Exports each book's survey.json, laid out as an osr-forge work folder."""

import json

from lorelake._exports import Exported
from lorelake._exports.sources import BookRows, Selection, read_books
from lorelake._values import Row
from lorelake_core.books.survey.index import SurveyArea, SurveyDungeon, SurveyIndex, SurveyLevel, SurveyTown
from lorelake_core.saving.folder import OutputFolder

_SCHEMA_VERSION = 1


def write(selection: Selection, folder: OutputFolder) -> Exported:
    skipped, work_folders = selection.unfinished(), []
    for book in read_books(selection):
        if not any(level["areas"] for dungeon in book.dungeons for level in dungeon["levels"]):
            skipped.append(f"{book.source.path}: It has no keyed site, and osr-forge needs one.")
            continue
        work_folders.append(f"{book.source.output_name}.forge")
        survey = {"schema_version": _SCHEMA_VERSION} | _index(book).model_dump(mode="json")
        folder.write(f"{work_folders[-1]}/stages/survey.json", json.dumps(survey, ensure_ascii=False, indent=2) + "\n")
    selection.keep_unchosen(folder, work_folders)
    return Exported({"book": len(work_folders)}, skipped)


def _index(book: BookRows) -> SurveyIndex:
    module = book.module
    return SurveyIndex(
        title=module["title"],
        description=module["description"],
        hooks=module["hooks"],
        town=SurveyTown(**{name: module[f"town_{name}"] for name in SurveyTown.model_fields}),
        dungeons=tuple(
            SurveyDungeon(id=dungeon["dungeon_id"], name=dungeon["name"], levels=tuple(map(_level, dungeon["levels"])))
            for dungeon in book.dungeons
        ),
        monster_names=tuple(monster["name"] for monster in book.monsters),
        census_disputes=tuple(dispute["message"] for dispute in book.open_disputes),
    )


def _level(level: Row) -> SurveyLevel:
    areas = (SurveyArea(**{name: area[name] for name in SurveyArea.model_fields}) for area in level["areas"])
    return SurveyLevel(number=level["level"], map_pages=level["map_pages"], areas=tuple(areas))
