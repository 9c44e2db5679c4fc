"""Applies a book's corrections to its index, in the order that they are written."""

from collections.abc import Sequence

from lorelake_core.books.corrections import areas, dungeons
from lorelake_core.books.corrections.draft import Area, Draft
from lorelake_core.books.corrections.finding import find_dungeon
from lorelake_core.books.documents.model import Document
from lorelake_core.books.layout.locating import locate_entries
from lorelake_core.books.survey.answers import WindowAnswer
from lorelake_core.books.survey.index import SurveyIndex
from lorelake_core.corrections.model import LIST_FIELDS, TEXT_FIELDS, Correction, Corrections, Outcomes

_AREA_ACTIONS = {
    "add-area": areas.add_area,
    "rename-area": areas.rename_area,
    "move-area": areas.move_area,
    "drop-area": areas.drop_area,
}


def correct_book(
    document: Document, index: SurveyIndex | None, answers: Sequence[WindowAnswer], corrections: Corrections
) -> tuple[Draft, Outcomes]:
    draft = Draft(document, index, locate_entries(document, index, answers) if index else {})
    outcomes = Outcomes()
    for correction_id, correction in corrections.items():
        if correction.changes == "index":
            with outcomes.trying(correction_id):
                apply(draft, correction)
    return draft, outcomes


def apply(draft: Draft, correction: Correction) -> Area | None:
    """Returns the area that it was about, if any. Raises StaleError with the draft as it was."""
    action, area, dungeon, name = correction.action, correction.area, correction.dungeon, correction.name or ""
    if area and action in _AREA_ACTIONS:
        return _AREA_ACTIONS[action](draft, area, correction)
    if area and action == "split-dungeon":
        dungeons.split_dungeon(draft, area, name)
    elif dungeon and correction.into:
        dungeons.merge_dungeon(draft, dungeon, correction.into, correction.level)
    elif dungeon and action == "drop-dungeon":
        dungeons.drop_dungeon(draft, dungeon)
    elif dungeon and action == "rename-dungeon":
        find_dungeon(draft, dungeon).name = name
    else:
        draft.fields |= correction.given(*TEXT_FIELDS, *LIST_FIELDS)
    return None
