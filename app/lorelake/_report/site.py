"""What each section of the report is given: the lake, its sources, and ways to write only what has changed."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path, PurePath
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

import lorelake_sql
from lorelake._passages.book import without_title
from lorelake._passages.html import to_html
from lorelake._report.drawing import Drawing, DrawingJob, draw_pictures
from lorelake._source_lookup import chosen_sources
from lorelake._values import Row, printable
from lorelake._wording import page_range, party_levels, plural
from lorelake_assets.library.files import files_by_source
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.scan import NOUNS
from lorelake_core.saving.folder import OutputFolder
from lorelake_core.saving.names import safe_name
from lorelake_core.text.search_words import folding_rules
from lorelake_core.workers.dispatch import Workers
from lorelake_core.workers.jobs import Failure
from lorelake_warehouse.connection import Connection, fetch, plain_errors
from lorelake_warehouse.snapshot import Snapshot

_FOLDERS = {"module": "books", "scene": "maps"}

_RECORD_NAME = ".lorelake-report.json"


# Editing one of these renders every page again.
_CODE = (
    *("lorelake._report", "lorelake._passages", "lorelake._values", "lorelake._wording"),
    *("lorelake_core.books.keys", "lorelake_core.books.passages.markdown", "lorelake_core.text.plurals"),
)
_ROWS_AT_ONCE = 64
_REPLACED = "Its path now holds another file, which cannot be read. Put the first one back, and use `lorelake run`."


class Source(NamedTuple):
    source_id: str
    kind: str
    name: str
    path: str
    status: str
    error: str | None
    title: str  # the printed title, else the file's name
    page: str  # its file in the report


def covered_sources(connection: Connection, names: Sequence[str]) -> dict[str, Source]:
    """Return the sources that match the names, or all, ordered by title. Also list them in the table `covered`."""
    rows = fetch(connection, lorelake_sql.load("report", "sources").text).records()
    stems = [f"{_FOLDERS[row['kind']]}/{safe_name(PurePath(row['name']).stem)}" for row in rows]
    uses = Counter(stem.casefold() for stem in stems)
    chosen = chosen_sources(connection, names) if names else None
    covered = {}
    for row, stem in zip(rows, stems, strict=True):
        if chosen is None or row["source_id"] in chosen:
            suffix = f"-{row['source_id']}" if uses[stem.casefold()] > 1 else ""
            covered[row["source_id"]] = Source(**row, page=f"{stem}{suffix}.html")
    connection.execute(lorelake_sql.load("report", "covered").text, {"source_ids": " ".join(covered)})
    return covered


class Cache:
    """Remembers what each file of the report was made from, so that a rebuild can leave it alone."""

    def __init__(self, folder: OutputFolder) -> None:
        self.made: list[str] = []
        self._folder = folder
        self.recipes: dict[str, str] = {}
        try:
            self._before: dict[str, str] = dict(json.loads((folder.root / _RECORD_NAME).read_bytes()))
        except (OSError, ValueError, TypeError):
            self._before = {}

    @property
    def kept(self) -> int:
        return len(self.recipes) - len(self.made)

    def keep(self, name: str, recipe: str) -> bool:
        """Carries the file over if it is there, and was made from the inputs whose digest is `recipe`."""
        if name not in self.recipes and self._before.get(name) == recipe and self._folder.keep(name):
            self.recipes[name] = recipe
        return name in self.recipes

    def write(self, name: str, recipe: str, content: bytes | str) -> None:
        if name not in self.recipes:
            self._folder.write(name, content)
            self.recipes[name] = recipe
            self.made.append(name)

    def provide(self, name: str, recipe: str, make: Callable[[], bytes | str]) -> None:
        if not self.keep(name, recipe):
            self.write(name, recipe, make())

    def keep_the_rest(self) -> None:
        for name, recipe in self._before.items():
            self.keep(name, recipe)

    def save(self) -> None:
        self._folder.write(_RECORD_NAME, json.dumps(self.recipes, sort_keys=True))


class SiteWriter:
    def __init__(
        self,
        snapshot: Snapshot,
        connection: Connection,
        workers: Workers,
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
        self._workers = workers
        self._templates = environment()
        self._has_maps = any(source.kind == "scene" for source in sources.values())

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
        self.cache.provide(name, recipe, lambda: self._templates.get_template(template).render(context))

    def data(self, name: str, value: Any, recipe: str | None = None) -> None:
        """Write a file for `lorelake.load`. It is a script, since a page on disk may not fetch."""
        script = f"lorelake.loaded({json.dumps(name)},{json.dumps(value, separators=(',', ':'))});\n"
        self.cache.provide(name, recipe or short_digest(script), lambda: script)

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
        return name in self.cache.recipes


@cache
def _files_digest(module: str) -> str:
    """A digest of a module's file, or of all the files of a package, templates included."""
    spec = find_spec(module)
    origin = Path(str(spec and spec.origin))
    paths = sorted(origin.parent.rglob("*")) if origin.stem == "__init__" else [origin]
    files = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return hashlib.sha256(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files)).hexdigest()


def environment() -> jinja2.Environment:
    """Set up Jinja to escape everything, so that a book's text is never read as HTML."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("lorelake._report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_without_control_codes,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters.update(link=_link, plural=plural, page_range=page_range, party_levels=party_levels)
    templates.filters.update(html=to_html, without_title=without_title)
    templates.globals.update(folding_rules=folding_rules)
    return templates


@jinja2.pass_context
def _link(context: Context, name: str) -> str:
    """Return the relative address of a report file, from the page being rendered."""
    return f"{context['root']}{quote(name)}"


def _without_control_codes(value: Any) -> Any:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
