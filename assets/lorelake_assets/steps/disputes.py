"""Where a book's or a map's reading disagrees with a second one."""

from dataclasses import fields

from lorelake_assets.engine.jobs import Job, Output
from lorelake_assets.engine.step import Step
from lorelake_assets.steps.answer_rows import load_readings
from lorelake_assets.steps.document_rows import DOCUMENT_TABLES, load_document
from lorelake_assets.steps.placement_rows import is_placed, load_placements
from lorelake_assets.steps.scene_rows import load_scene
from lorelake_core.disputes.books import book_disputes
from lorelake_core.disputes.model import Dispute
from lorelake_core.disputes.questions import question_dispute
from lorelake_core.disputes.scenes import map_disputes, scene_disputes
from lorelake_warehouse.tables.disputes import DISPUTES
from lorelake_warehouse.tables.indexes import MODULES
from lorelake_warehouse.tables.placements import PLACEMENTS
from lorelake_warehouse.tables.questions import QUESTIONS
from lorelake_warehouse.tables.readings import MERGED_INDEXES, SURVEY_ANSWERS
from lorelake_warehouse.tables.scenes import INSTANCES, OFF_PALETTE_COLOURS, SCENE_CLASSES, SCENES

_COLUMNS = (*(field.name for field in fields(Dispute)), "status")
_MAP_TABLES = (SCENES, SCENE_CLASSES, INSTANCES, OFF_PALETTE_COLOURS, PLACEMENTS, QUESTIONS)


def find_disputes(job: Job) -> Output:
    disputes = _of_book(job) if job.file.kind == "module" else _of_scene(job)
    by_id = {dispute.identify(job.source_id): dispute for dispute in disputes}
    rows = [{name: getattr(one, name) for name in _COLUMNS} | {"dispute_id": key} for key, one in by_id.items()]
    return Output({DISPUTES: rows})


def _of_book(job: Job) -> list[Dispute]:
    document = load_document(job)
    reading, *outranked = load_readings(job)
    layout_answers = [answer for other in outranked if other.reader == "layout" for answer in other.answers]
    return book_disputes(document, reading.index(len(document.pages)), reading.census, reading.answers, layout_answers)


def _of_scene(job: Job) -> list[Dispute]:
    recounts = [question_dispute(row) for row in job.rows(QUESTIONS) if not row["is_confirmed"]]
    scene = load_scene(job)
    return (map_disputes(scene, load_placements(job)) if is_placed(job) else scene_disputes(scene)) + recounts


STEP = Step(
    tables=(DISPUTES,),
    kinds=("module", "scene"),
    reads=(*DOCUMENT_TABLES, SURVEY_ANSWERS, MERGED_INDEXES, MODULES, *_MAP_TABLES),
    compute=find_disputes,
    code=(
        "lorelake_core.disputes",
        "lorelake_core.readers",
        "lorelake_core.survey",
        "lorelake_core.word_splitting",
        "lorelake_core.placements.checks",
        "lorelake_core.scenes.close_colours",
    ),
    uses_workers=True,
)
