"""Where a map disagrees with its catalog or its generator, and what the user's corrections make of that."""

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.steps.dispute_rows import dispute_rows, disputes_output
from lorelake_assets.steps.maps.map_rows import plan_from_rows, scene_from_rows
from lorelake_assets.steps.maps.placements import is_placed, plan_map
from lorelake_assets.steps.maps.scenes import load_ground
from lorelake_core.corrections.model import Outcomes
from lorelake_core.maps.corrections import correct_map, settle_map
from lorelake_core.maps.disputes.questions import question_dispute
from lorelake_core.maps.disputes.scenes import map_disputes, scene_disputes
from lorelake_core.maps.scenes.catalog import load_catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.extract import remeasure
from lorelake_warehouse.tables.maps import QUESTIONS


def find_disputes(job: Job) -> Output:
    corrections, stored = job.attached or ({}, None)
    recounts = [question_dispute(row) for row in job.rows(QUESTIONS) if not row["is_confirmed"]]
    scene, placed = scene_from_rows(job.rows), is_placed(job)
    rows = dispute_rows(
        job, (map_disputes(scene, plan_from_rows(job.rows).placements) if placed else scene_disputes(scene)) + recounts
    )
    if stored is None or not any(correction.object for correction in corrections.values()):
        return disputes_output(rows, rows, corrections, Outcomes())
    catalog, runs = load_catalog(job.file.exact["catalog"]), stored["runs_as_read"] or stored["runs"]
    pixels = ClassMap.from_bytes(runs, scene.width_px, scene.height_px, stored["class_names"])
    read = remeasure(scene, pixels, catalog, load_ground(job))
    found = map_disputes(read.scene, plan_map(job, read).placements) if placed else scene_disputes(read.scene)
    as_read = dispute_rows(job, found)
    return disputes_output(
        settle_map(as_read, rows), as_read, corrections, correct_map(pixels, catalog, corrections)[1]
    )
