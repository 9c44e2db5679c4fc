"""Exports the files of `extract` for each map of the lake, from its rows and without opening the image."""

from pathlib import Path

from lorelake._exports import Exported
from lorelake._exports.sources import Selection
from lorelake_assets.library.files import files_by_source
from lorelake_assets.library.identity import optional_path
from lorelake_assets.steps.maps.map_rows import measured_map_from_rows, plan_from_rows, with_stored_ground
from lorelake_core.maps.outputs.scene_files import FinishedMap, SourceNames, scene_files
from lorelake_core.maps.scenes.world import SceneConfig
from lorelake_core.saving.folder import OutputFolder
from lorelake_warehouse.tables.maps import GROUND_HEIGHTS, PLAN_TABLES, SCENE_TABLES


def write(selection: Selection, folder: OutputFolder) -> Exported:
    files = files_by_source(selection.snapshot)
    written, skipped = [], selection.unfinished()
    for source in selection.finished((*SCENE_TABLES, *PLAN_TABLES)):
        if source.source_id not in files:
            continue  # a run under way has found it gone
        # One at a time, since a ground can be tens of megabytes.
        source.rows[GROUND_HEIGHTS] = selection.snapshot.read_sources(GROUND_HEIGHTS, {source.source_id}).to_pylist()
        inputs, rows_of = files[source.source_id].exact, source.rows.__getitem__
        finished = FinishedMap(
            SourceNames.of(Path(inputs["path"]), Path(inputs["catalog"]), optional_path(inputs["heightmap"])),
            measured_map_from_rows(rows_of),
            with_stored_ground(plan_from_rows(rows_of), rows_of),
            SceneConfig(*inputs["terrain"]),
        )
        for name, content in scene_files(finished):
            folder.write(f"{source.output_name}/{name}", content)
        if not finished.has_ground:
            skipped.append(f"the terrain and scene.glb of {source.path}: Use `lorelake run`, which stores its ground.")
        written.append(source.output_name)
    selection.keep_unchosen(folder, written)
    return Exported({"map": len(written)}, skipped)
