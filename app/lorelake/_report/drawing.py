"""Pictures to be drawn, as jobs for the pipeline's workers, where a harmful file can neither hang nor end the build."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from lorelake_assets.library.identity import LibraryFile
from lorelake_core.workers import heartbeat


class Drawing(NamedTuple):
    """Some pictures of one source. Each is drawn again only when its spec, or the module of `draw`, changes."""

    source_id: str
    draw: Callable[[LibraryFile, list[Any]], Iterable[bytes]]  # a module-level function: one picture for each spec
    pictures: Mapping[str, Any]  # specs, as plain data, by file name


class DrawingJob(NamedTuple):
    file: LibraryFile
    drawing: Drawing

    @property
    def path(self) -> str:
        return self.file.path


def draw_pictures(job: DrawingJob) -> dict[str, bytes]:
    """Map each picture's file name to its content."""
    _, draw, specs = job.drawing
    pictures = {}
    for name, content in zip(specs, draw(job.file, list(specs.values())), strict=True):
        pictures[name] = content
        heartbeat.beat()
    return pictures
