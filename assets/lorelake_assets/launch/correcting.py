"""Checks a new correction against its source, and applies corrections.toml. It reads no new file and buys nothing."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lorelake_assets.incremental.healing import require_corrections
from lorelake_assets.incremental.jobs import Job
from lorelake_assets.incremental.loop import bring_up_to_date
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.library.corrections_file import read_entries
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings_file import load_settings
from lorelake_assets.steps.books.answer_rows import load_readings
from lorelake_assets.steps.books.document_rows import load_document
from lorelake_assets.steps.maps.map_rows import measured_map_from_rows
from lorelake_assets.steps.matching import Matcher
from lorelake_assets.steps.pipeline import DRAWINGS_STEP, MODULES_STEP, PIPELINE, SOURCES_STEP, open_run
from lorelake_core.books.corrections.books import correct_book
from lorelake_core.books.corrections.draft import Draft
from lorelake_core.books.corrections.resolving import Request, resolve_request
from lorelake_core.corrections.file import Entry, validated
from lorelake_core.corrections.model import Correction
from lorelake_core.errors import InputError
from lorelake_core.maps.corrections import object_ref, repaint
from lorelake_core.maps.scenes.catalog import Catalog, load_catalog
from lorelake_core.maps.scenes.instances import object_patches
from lorelake_core.maps.scenes.model import MeasuredMap
from lorelake_core.maps.scenes.repainting import Repainting
from lorelake_io.frames import read_frame
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.audit import CORRECTION_OUTCOMES
from lorelake_warehouse.tables.maps import SCENE_TABLES

_CORRECTED_STEPS = [
    step
    for step in PIPELINE[PIPELINE.index(MODULES_STEP) : PIPELINE.index(SOURCES_STEP) + 1]
    if step is not DRAWINGS_STEP
]


def apply_corrections(store: Store, progress: Progress, removed: Sequence[Entry] = ()) -> None:
    """Redo what is out of date for the sources that have corrections, or had them.

    `removed` are entries that have left the file. One whose command was cut short has rows, but no outcome.
    """
    snapshot = Snapshot(store, read_existing(store))
    require_corrections(store)
    source_ids = {
        *Matcher(snapshot).pairs([*read_entries(store), *removed])["source_id"],
        *read_frame(snapshot, CORRECTION_OUTCOMES)["source_id"],
    }
    with open_run(store, {"workers": 1, "dask": None}, progress, only=source_ids) as run:
        bring_up_to_date(run, _CORRECTED_STEPS)


class CorrectedSource:
    """One book or map, as its earlier corrections have left it."""

    def __init__(self, snapshot: Snapshot, source_id: str, entries: list[Entry]) -> None:
        settings, matcher = load_settings(snapshot.store), Matcher(snapshot)
        file = Plan(PIPELINE, snapshot, settings).files([source_id]).get(source_id)
        if file is None or not (fingerprint := matcher.fingerprint(source_id)):
            raise InputError(
                "That file is still to be read, or has failed. Use `lorelake run`; `lorelake audit failures` says more."
            )
        tables = MODULES_STEP.reads if file.kind == "module" else SCENE_TABLES
        inputs = {table.name: snapshot.read_sources(table, {source_id}) for table in tables}
        self._job = Job(source_id, file, settings, inputs)
        self._corrections = matcher.by_source(entries).get(source_id, {})
        self._identity = {"file": file.name, "fingerprint": fingerprint}

    @cached_property
    def draft(self) -> Draft:
        document, readings = load_document(self._job), load_readings(self._job)
        if not readings:
            raise InputError(f"{self._job.file.name} is still to be read. Use `lorelake run`.")
        index = readings[0].index(len(document.pages))
        return correct_book(document, index, readings[0].answers, self._corrections)[0]

    def propose(self, request: Request) -> Correction:
        """The entry for this request. Raises InputError if it would be stale from the start."""
        request = request | self._identity
        if "object" in request:
            return self._of_object(request)
        return validated(request) if "dispute" in request else resolve_request(self.draft, request)

    def _of_object(self, request: Request) -> Correction:
        file = self._job.file
        if not file.is_as_scanned():
            raise InputError(f"{file.path} has changed or gone since it was read. Use `lorelake run` first.")
        measured, catalog = measured_map_from_rows(self._job.rows), load_catalog(file.exact["catalog"])
        canvas = Repainting(measured.pixels, catalog)
        ref = object_ref(canvas, _pixel(request["object"], measured, catalog))
        if request.get("class_name") == ref.class_name:
            raise InputError(f"That object is a {ref.class_name} already. Give another class.")
        correction = validated(request | {"object": ref.model_dump()})
        repaint(canvas, ref, correction.class_name)
        return correction


def _pixel(text: str, measured: MeasuredMap, catalog: Catalog) -> Any:
    """`X,Y` as it stands, or a pixel well inside the object with this id."""
    ids = [instance.instance_id for instance in measured.scene.instances]
    if text in ids:
        patches = object_patches(measured.pixels, catalog)
        runs = patches.runs.take(np.flatnonzero(patches.patch == ids.index(text)))
        middle = len(runs) // 2
        return int(runs.x0[middle] + runs.x1[middle] - 1) // 2, int(runs.y[middle])
    parts = [part.strip() for part in text.split(",")]
    if len(parts) != 2 or not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise InputError(f"{text!r} names no object. Give a pixel in it as X,Y, such as 120,45, or its instance_id.")
    return int(parts[0]), int(parts[1])
