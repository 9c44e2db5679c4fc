"""Every step, in the order of a run: the tables that it fills, those that it reads, and the code that does it."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import lorelake_sql
from lorelake_assets.incremental.run import LakeStep, Run
from lorelake_assets.incremental.step import LazyFunction, SourceStep
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings_file import load_settings
from lorelake_assets.steps import changes, files, sources
from lorelake_assets.steps.claude.paid import attach_paid_answers, has_work_for_claude
from lorelake_assets.steps.matching import (
    attach_corrections,
    attach_corrections_and_names,
    attach_corrections_and_pixels,
)
from lorelake_core.workers.cluster import ClusterOptions
from lorelake_core.workers.dispatch import Workers
from lorelake_sql.counting import counting_query
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import audit, books, level_maps, library, maps


def _lazy(module: str, name: str) -> LazyFunction:
    return LazyFunction(f"lorelake_assets.steps.{module}", name)


FILES_STEP = LakeStep(tables=(library.FILES,), compute=files.list_files, has_work=files.have_files_changed)

PAGES_STEP = SourceStep(
    tables=books.DOCUMENT_TABLES,
    compute={"module": _lazy("books.pages", "read_pages")},
    activity="Reading",
    uses_workers=True,
    is_partitioned=True,
    # `ocr` is not among its settings, so that --no-ocr discards no OCR already done.
    can_supply=_lazy("books.pages", "can_supply_ocr"),
    defers_rework=True,
)
LAYOUT_ANSWERS_STEP = SourceStep(
    tables=(books.LAYOUT_ANSWERS,),
    reads=books.DOCUMENT_TABLES,
    compute={"module": _lazy("books.layout_answers", "read_by_layout")},
    activity="Finding the keyed areas of",
    settings=("window_pages",),
    uses_workers=True,
    is_partitioned=True,
)
CLAUDE_CALLS_STEP = LakeStep(
    tables=(books.CLAUDE_CALLS, books.PAID_ANSWERS),
    compute=_lazy("claude.buying", "buy_answers"),
    has_work=has_work_for_claude,
)
CLAUDE_ANSWERS_STEP = SourceStep(
    tables=(books.CLAUDE_ANSWERS,),
    reads=(books.DOCUMENTS,),
    after=(books.CLAUDE_CALLS, books.PAID_ANSWERS),
    compute={"module": _lazy("claude.paid", "take_paid_answers")},
    attach=attach_paid_answers,
)
SURVEY_ANSWERS_STEP = SourceStep(
    tables=(books.SURVEY_ANSWERS,),
    reads=(books.LAYOUT_ANSWERS, books.CLAUDE_ANSWERS),
    compute={"module": _lazy("books.merging", "gather_answers")},
)
MERGED_INDEXES_STEP = SourceStep(
    tables=(books.MERGED_INDEXES,),
    reads=(books.SURVEY_ANSWERS,),
    compute={"module": _lazy("books.merging", "merge_windows")},
)
MODULES_STEP = SourceStep(
    tables=(
        books.MODULES,
        books.DUNGEONS,
        books.INDEXED_LEVELS,
        books.AREAS,
        books.PASSAGES,
        books.MONSTERS,
        books.AREA_MONSTERS,
        level_maps.MAP_EDITS,
    ),
    reads=(*books.DOCUMENT_TABLES, books.SURVEY_ANSWERS, books.MERGED_INDEXES),
    compute={"module": _lazy("books.modules", "index_module")},
    activity="Indexing",
    settings=("creatures",),
    attach=attach_corrections_and_names,
    uses_workers=True,
)
SEARCH_ENTRIES_STEP = SourceStep(
    tables=(books.SEARCH_ENTRIES, books.SEARCH_WORDS),
    reads=(books.MODULES, books.DUNGEONS, books.AREAS, books.PASSAGES, books.MONSTERS, books.AREA_MONSTERS),
    compute={"module": _lazy("books.search_entries", "fold_entries")},
    activity="Preparing to search",
    uses_workers=True,
)
DRAWINGS_STEP = SourceStep(
    tables=(level_maps.DRAWINGS,),
    reads=books.DOCUMENT_TABLES,
    after=(books.MODULES,),
    only_with=books.MODULES,
    compute={"module": _lazy("books.drawings", "read_drawings")},
    activity="Finding the maps of",
    uses_workers=True,
    also_reads_file=True,
    is_optional=True,
    can_supply=lambda need, settings: settings.ocr,
    defers_rework=True,
)
LEVEL_MAPS_STEP = SourceStep(
    tables=(level_maps.LEVEL_MAPS, level_maps.AREA_PINS, level_maps.MAP_LABELS, books.LEVELS),
    reads=(books.MODULES, books.INDEXED_LEVELS, books.AREAS, level_maps.DRAWINGS, level_maps.MAP_EDITS),
    compute={"module": _lazy("books.level_maps", "pin_maps")},
)
MAP_MISMATCHES_STEP = SourceStep(
    tables=(level_maps.MAP_MISMATCHES,),
    reads=(books.AREAS, level_maps.LEVEL_MAPS, level_maps.AREA_PINS, level_maps.MAP_LABELS),
    compute={"module": lorelake_sql.load("views", "map_mismatches")},
)

SCENES_STEP = SourceStep(
    tables=maps.SCENE_TABLES,
    compute={"scene": _lazy("maps.scenes", "measure_scene")},
    activity="Measuring",
    settings=("max_megapixels",),
    attach=partial(attach_corrections, ("pixels",)),
    uses_workers=True,
    is_partitioned=True,
)
PLACEMENTS_STEP = SourceStep(
    tables=(*maps.PLAN_TABLES, maps.GROUND_HEIGHTS),
    reads=maps.SCENE_TABLES,
    compute={"scene": _lazy("maps.placements", "place_objects")},
    activity="Placing the objects of",
    uses_workers=True,
)
SIDE_COUNTS_STEP = SourceStep(
    tables=(maps.SIDE_COUNTS,),
    reads=maps.COUNTED_TABLES,
    compute={"scene": counting_query("side_counts")},
    activity="Counting the objects of",
)
GENERATOR_RECORDS_STEP = SourceStep(
    tables=(maps.GENERATOR_RECORDS,), after=(maps.SCENES,), compute={"scene": _lazy("maps.questions", "read_record")}
)
QUESTIONS_STEP = SourceStep(
    tables=(maps.QUESTIONS,),
    reads=(*maps.COUNTED_TABLES, maps.GENERATOR_RECORDS),
    compute={"scene": counting_query("questions")},
)

DISPUTES_STEP = SourceStep(
    tables=(audit.DISPUTES, audit.CORRECTION_OUTCOMES),
    reads=(
        *(*MODULES_STEP.reads, books.MODULES, books.AREAS, level_maps.MAP_MISMATCHES),
        *(maps.SCENES, maps.SCENE_CLASSES, maps.INSTANCES, maps.OFF_PALETTE_COLOURS, maps.PLACEMENTS, maps.QUESTIONS),
    ),
    compute={"module": _lazy("books.disputes", "find_disputes"), "scene": _lazy("maps.disputes", "find_disputes")},
    activity="Checking",
    attach=attach_corrections_and_pixels,
    uses_workers=True,
)
SOURCES_STEP = LakeStep(
    tables=(library.SOURCES, audit.CORRECTIONS),
    after=(library.FILES, books.SEARCH_ENTRIES, maps.SIDE_COUNTS, audit.DISPUTES),
    compute=sources.list_statuses,
    has_work=sources.have_statuses_changed,
)
CHANGES_STEP = LakeStep(tables=(audit.CHANGES,), compute=changes.record_changes, has_work=lambda plan: True)

PIPELINE = (
    FILES_STEP,
    PAGES_STEP,
    LAYOUT_ANSWERS_STEP,
    CLAUDE_CALLS_STEP,
    CLAUDE_ANSWERS_STEP,
    SURVEY_ANSWERS_STEP,
    MERGED_INDEXES_STEP,
    MODULES_STEP,
    SEARCH_ENTRIES_STEP,
    DRAWINGS_STEP,
    LEVEL_MAPS_STEP,
    MAP_MISMATCHES_STEP,
    SCENES_STEP,
    PLACEMENTS_STEP,
    SIDE_COUNTS_STEP,
    GENERATOR_RECORDS_STEP,
    QUESTIONS_STEP,
    DISPUTES_STEP,
    SOURCES_STEP,
    CHANGES_STEP,
)
SOURCE_STEPS = tuple(step for step in PIPELINE if isinstance(step, SourceStep))


def pipeline_version() -> str:
    """A digest of every step's code, which a Dask worker must share."""
    return short_digest([step.code_versions for step in SOURCE_STEPS])


@contextmanager
def open_run(store: Store, overrides: Mapping[str, Any], progress: Progress, **fields: Any) -> Iterator[Run]:
    """A run with the lake's settings under these overrides. Its workers end with it."""
    settings = load_settings(store, overrides)
    cluster = ClusterOptions(settings.dask, pipeline_version) if settings.dask else None
    with closing(Workers(settings.workers, settings.limits, cluster)) as workers:
        yield Run(store, PIPELINE, settings, workers, progress, **fields)
