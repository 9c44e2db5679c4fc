"""What each section of the report is given: the lake to read, and ways to write only what has changed."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import lorelake_sql
from lorelake._report.cache import Cache
from lorelake._report.drawing import Drawing, DrawingJob, draw_pictures
from lorelake._report.rendering import environment
from lorelake._report.sources import Source
from lorelake_assets.library.files import files_by_source
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.scan import NOUNS
from lorelake_assets.library.settings import Settings
from lorelake_core.saving.folder import OutputFolder
from lorelake_core.workers.dispatch import Workers
from lorelake_core.workers.jobs import Failure
from lorelake_warehouse.connection import Connection, plain_errors
from lorelake_warehouse.snapshot import Snapshot

Row = dict[str, Any]

_CODE = ("lorelake._report", "lorelake._values", "lorelake._wording")  # editing one renders every page again
_ROWS_AT_ONCE = 64
_REPLACED = "Its path now holds another file, which cannot be read. Put the first one back, and use `lorelake run`."


class Site:
    def __init__(
        self,
        snapshot: Snapshot,
        connection: Connection,
        settings: Settings,
        sources: dict[str, Source],
        folder: OutputFolder,
        progress: Progress,
    ) -> None:
        self.snapshot = snapshot
        self.store = snapshot.store
        self.connection = connection
        self.sources = sources
        self.files = files_by_source(snapshot)
        self.cache = Cache(folder)
        self.progress = progress
        self.undrawn: dict[str, str] = {}  # why a source lacks some of its pictures
        self.version = short_digest(*map(_files_digest, _CODE))
        self._workers = Workers(settings.workers, settings.limits)
        self._templates = environment()
        self._has_maps = any(source.kind == "scene" for source in sources.values())

    def close(self) -> None:
        self._workers.close()

    def rows(self, query: str, **parameters: Any) -> list[Row]:
        """The rows of a query in `lorelake_sql/report`."""
        return list(self.each_row(query, **parameters))

    def each_row(self, query: str, **parameters: Any) -> Iterator[Row]:
        """The rows of such a query, with only a few in memory at once."""
        with self.connection.cursor() as cursor, plain_errors():
            cursor.execute(lorelake_sql.load("report", query).text, parameters)
            columns = [column[0] for column in cursor.description]
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                yield from (dict(zip(columns, row, strict=True)) for row in rows)

    def page(self, name: str, template: str, /, **context: Any) -> None:
        """Write a page. `context` is plain data, and the page is rendered again when its repr changes."""
        context |= {"root": "../" * name.count("/"), "has_maps": self._has_maps}
        recipe = short_digest(self.version, template, context)
        if not self.cache.keep(name, recipe):
            self.cache.write(name, recipe, self._templates.get_template(template).render(context))

    def data(self, name: str, value: Any, recipe: str | None = None) -> None:
        """Write a file for `lorelake.load`. It is a script, since a page on disk may not fetch."""
        script = f"lorelake.loaded({json.dumps(name)},{json.dumps(value, separators=(',', ':'))});\n"
        recipe = recipe or short_digest(script)
        if not self.cache.keep(name, recipe):
            self.cache.write(name, recipe, script)

    def draw(self, drawings: Iterable[Drawing]) -> dict[str, str]:
        """Draws the pictures that are not there yet, and says why for each source that failed. One drawing a source."""
        failures: dict[str, str] = {}
        recipes: dict[str, str] = {}
        jobs = []
        for source_id, draw, pictures in drawings:
            version = _files_digest(draw.__module__)
            recipes |= {name: short_digest(version, source_id, spec) for name, spec in pictures.items()}
            stale = {name: spec for name, spec in pictures.items() if not self.cache.keep(name, recipes[name])}
            if stale and source_id in self.files:
                jobs.append(DrawingJob(self.files[source_id], Drawing(source_id, draw, stale)))
            elif stale:
                failures[source_id] = _REPLACED
        if jobs:
            self.progress.start("pictures", "Drawing the pictures of", Counter(NOUNS[job.file.kind] for job in jobs))
        for (file, drawing), drawn in self._workers.map(draw_pictures, jobs):
            if isinstance(drawn, Failure):
                failures[drawing.source_id] = drawn.cause
            else:
                for name, content in drawn.items():
                    self.cache.write(name, recipes[name], content)
            self.progress.advance("pictures", drawing.source_id, NOUNS[file.kind])
        self.undrawn |= failures
        return failures

    def has(self, name: str) -> bool:
        return name in self.cache


@cache
def _files_digest(module: str) -> str:
    """A digest of a module's file, or of all the files of a package, templates included."""
    spec = find_spec(module)
    origin = Path(str(spec and spec.origin))
    paths = sorted(origin.parent.rglob("*")) if origin.stem == "__init__" else [origin]
    files = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return hashlib.sha256(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files)).hexdigest()
