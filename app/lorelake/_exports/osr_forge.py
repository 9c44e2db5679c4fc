"""Exports each book's survey.json, laid out as an osr-forge work folder."""

import json
from collections import Counter
from pathlib import PurePath

from lorelake._exports import Exported
from lorelake._exports.sources import BookRows, Selection, read_books
from lorelake._values import Row
from lorelake_assets.library.paths import composed
from lorelake_core.books.survey.index import SurveyArea, SurveyDungeon, SurveyIndex, SurveyLevel, SurveyTown
from lorelake_core.saving.folder import OutputFolder
from lorelake_core.saving.names import number_repeats

_SCHEMA_VERSION = 1
_SUFFIX = ".forge"


def write(selection: Selection, folder: OutputFolder) -> Exported:
    skipped, work_folders = selection.unfinished(), []
    names = _work_folder_names(selection, folder)
    for book in read_books(selection):
        if not any(level["areas"] for dungeon in book.dungeons for level in dungeon["levels"]):
            skipped.append(f"{book.source.path}: It has no keyed site, and osr-forge needs one.")
            continue
        work_folders.append(names[book.source.source_id])
        survey = {"schema_version": _SCHEMA_VERSION} | _index(book).model_dump(mode="json")
        folder.write(f"{work_folders[-1]}/stages/survey.json", json.dumps(survey, ensure_ascii=False, indent=2) + "\n")
    selection.keep_unchosen(folder, work_folders)
    return Exported({"book": len(work_folders)}, skipped)


def _work_folder_names(selection: Selection, folder: OutputFolder) -> dict[str, str]:
    """Name each book's folder as osr-forge does, by its file's stem, unless that is shared or the disk refuses it."""
    books = Selection(selection.snapshot, ["module"], ()).sources  # all, so that --only changes no name
    stems = [PurePath(book["path"]).stem for book in books]
    uses = Counter(composed(stem).casefold() for stem in stems)
    names = number_repeats(
        stem
        if stem == book["output_name"] or (uses[composed(stem).casefold()] == 1 and folder.can_hold(stem + _SUFFIX))
        else book["output_name"]
        for book, stem in zip(books, stems, strict=True)
    )
    return {book["source_id"]: name + _SUFFIX for book, name in zip(books, names, strict=True)}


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
