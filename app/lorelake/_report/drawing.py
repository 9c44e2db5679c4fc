"""Pictures to be drawn, as jobs for the pipeline's workers, where a harmful file can neither hang nor end the build."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.library.identity import LibraryFile
from lorelake_core.workers import heartbeat
from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

DRAWN = Table(
    "drawn",
    "One row per picture on its way back from a worker.",
    key=("name",),
    columns=(SOURCE_ID, Column("name", "varchar", "Its file in the report."), Column("content", "blob", "Its bytes.")),
)


class Drawing(NamedTuple):
    """Some pictures of one source. Each is drawn again only when its spec, or the module of `draw`, changes."""

    source_id: str
    draw: Callable[[LibraryFile, list[Any]], Iterable[bytes]]  # a module-level function: one picture for each spec
    pictures: Mapping[str, Any]  # specs, as plain data, by file name


def draw_job(job: Job) -> Output:
    drawing: Drawing = job.attached
    rows = []
    for name, content in zip(drawing.pictures, drawing.draw(job.file, list(drawing.pictures.values())), strict=True):
        rows.append({"name": name, "content": content})
        heartbeat.beat()
    return Output({DRAWN: rows})
