"""Where a book's or a map's reading disagrees with a second one, and what the user's corrections make of that."""

from collections.abc import Collection, Iterable
from dataclasses import fields, replace
from typing import Any, NamedTuple

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.step import Attachments, Step
from lorelake_assets.library.settings import Settings
from lorelake_assets.steps.books.answer_rows import load_readings
from lorelake_assets.steps.books.document_rows import DOCUMENT_TABLES, load_document
from lorelake_assets.steps.maps.placement_rows import is_placed, load_placements
from lorelake_assets.steps.maps.placements import plan_map
from lorelake_assets.steps.maps.scene_rows import load_scene
from lorelake_assets.steps.maps.scenes import load_ground
from lorelake_assets.steps.matching import corrections_of
from lorelake_core.books.corrections.books import correct_book
from lorelake_core.books.corrections.remedies import suggested_fix
from lorelake_core.books.corrections.settling import settle_book
from lorelake_core.books.disputes.books import book_disputes
from lorelake_core.corrections.accepting import accept_disputes
from lorelake_core.corrections.model import Corrections, Outcomes
from lorelake_core.dispute import Dispute
from lorelake_core.maps.corrections import correct_map, settle_map
from lorelake_core.maps.disputes.questions import question_dispute
from lorelake_core.maps.disputes.scenes import map_disputes, scene_disputes
from lorelake_core.maps.scenes.catalog import load_catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.extract import remeasure
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.corrections import CORRECTION_OUTCOMES
from lorelake_warehouse.tables.disputes import DISPUTES
from lorelake_warehouse.tables.indexes import MODULES
from lorelake_warehouse.tables.placements import PLACEMENTS
from lorelake_warehouse.tables.questions import QUESTIONS
from lorelake_warehouse.tables.readings import MERGED_INDEXES, SURVEY_ANSWERS
from lorelake_warehouse.tables.scenes import INSTANCES, OFF_PALETTE_COLOURS, SCENE_CLASSES, SCENE_PIXELS, SCENES

Row = dict[str, Any]

_COLUMNS = (*(field.name for field in fields(Dispute)), "status")
_MAP_TABLES = (SCENES, SCENE_CLASSES, INSTANCES, OFF_PALETTE_COLOURS, PLACEMENTS, QUESTIONS)


class _Attached(NamedTuple):
    corrections: Corrections
    pixels: Row | None = None  # a map's row of `scene_pixels`, which only a corrected map needs


class _Judged(NamedTuple):
    as_read: list[Row]
    rows: list[Row]
    outcomes: Outcomes


def _corrections(snapshot: Snapshot, settings: Settings) -> Attachments:
    attachments = corrections_of("index", "pixels", "disputes")(snapshot, settings)

    def load(source_ids: Collection[str]) -> dict[str, _Attached]:
        pixels = {row["source_id"]: row for row in snapshot.read_sources(SCENE_PIXELS, source_ids).to_pylist()}
        return {source: _Attached(found, pixels.get(source)) for source, found in attachments.load(source_ids).items()}

    return replace(attachments, load=load) if attachments.digests else attachments


def find_disputes(job: Job) -> Output:
    corrections, pixels = job.attached or _Attached({})
    as_read, rows, outcomes = (
        _of_book(job, corrections) if job.file.kind == "module" else _of_map(job, corrections, pixels)
    )
    outcomes |= accept_disputes(rows, as_read, corrections)
    return Output(
        {
            DISPUTES: [row | {"fix": fix.label if (fix := suggested_fix(row)) else None} for row in rows],
            CORRECTION_OUTCOMES: [{"correction_id": key, "fault": fault} for key, fault in outcomes.items()],
        }
    )


def _rows(job: Job, disputes: Iterable[Dispute]) -> list[Row]:
    by_id = {dispute.identify(job.source_id): dispute for dispute in disputes}
    return [{name: getattr(one, name) for name in _COLUMNS} | {"dispute_id": key} for key, one in by_id.items()]


def _of_book(job: Job, corrections: Corrections) -> _Judged:
    document = load_document(job)
    reading, *outranked = load_readings(job)
    index = reading.index(len(document.pages))
    layout_answers = [answer for other in outranked if other.reader == "layout" for answer in other.answers]
    rows = _rows(job, book_disputes(document, index, reading.census, reading.answers, layout_answers))
    if not any(correction.changes == "index" for correction in corrections.values()):
        return _Judged(rows, rows, Outcomes())
    draft, outcomes = correct_book(document, index, reading.answers, corrections)
    return _Judged(rows, settle_book(rows, draft), outcomes)


def _of_map(job: Job, corrections: Corrections, stored: Row | None) -> _Judged:
    recounts = [question_dispute(row) for row in job.rows(QUESTIONS) if not row["is_confirmed"]]
    scene, placed = load_scene(job), is_placed(job)
    rows = _rows(job, (map_disputes(scene, load_placements(job)) if placed else scene_disputes(scene)) + recounts)
    if stored is None or not any(correction.object for correction in corrections.values()):
        return _Judged(rows, rows, Outcomes())
    catalog, runs = load_catalog(job.file.exact["catalog"]), stored["runs_as_read"] or stored["runs"]
    pixels = ClassMap.from_bytes(runs, scene.width_px, scene.height_px, stored["class_names"])
    read = remeasure(scene, pixels, catalog, load_ground(job))
    found = map_disputes(read.scene, plan_map(job, read).placements) if placed else scene_disputes(read.scene)
    as_read = _rows(job, found)
    return _Judged(as_read, settle_map(as_read, rows), correct_map(pixels, catalog, corrections)[1])


STEP = Step(
    tables=(DISPUTES, CORRECTION_OUTCOMES),
    kinds=("module", "scene"),
    reads=(*DOCUMENT_TABLES, SURVEY_ANSWERS, MERGED_INDEXES, MODULES, *_MAP_TABLES),
    compute=find_disputes,
    code=(
        "lorelake_assets.steps.books.answer_rows",
        "lorelake_assets.steps.books.document_rows",
        "lorelake_assets.steps.maps.placement_rows",
        "lorelake_assets.steps.maps.placements",
        "lorelake_assets.steps.maps.scene_rows",
        "lorelake_assets.steps.maps.scenes",
        "lorelake_core.books.corrections",
        "lorelake_core.corrections",
        "lorelake_core.books.disputes",
        "lorelake_core.books.documents.model",
        "lorelake_core.books.documents.ocr.engines",
        "lorelake_core.books.documents.prose",
        "lorelake_core.maps.placements",
        "lorelake_core.books.layout",
        "lorelake_core.maps.scenes",
        "lorelake_core.books.survey",
        "lorelake_core.text.decoding",
        "lorelake_core.text.display",
        "lorelake_core.text.word_splitting",
    ),
    attach=_corrections,
    uses_workers=True,
)
