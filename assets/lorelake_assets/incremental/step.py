"""How a step is declared. A step fills some tables together, and is named after the first."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from lorelake_assets.incremental.code_versions import module_version, query_version
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.scan import Kind
from lorelake_assets.library.settings import Settings
from lorelake_core.workers.collector import importing
from lorelake_sql import Query
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.snapshot import Snapshot


@dataclass(frozen=True)
class LazyFunction:
    """A function that is imported when it is first called, or by the worker that it is sent to.

    So a run that reads one book never loads the code for maps, and its main process never loads MuPDF.
    """

    module: str
    name: str

    def __call__(self, *arguments: Any) -> Any:
        return self._function(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, (f"{self.module}:{self.name}",)

    @cached_property
    def _function(self) -> Any:
        with importing():
            return resolve_name(f"{self.module}:{self.name}")


@dataclass(frozen=True)
class Attachments:
    """Input that some sources have outside the tables of earlier steps. A job finds its own in `attached`."""

    digests: Mapping[str, str] = field(default_factory=dict)  # by source; a new one redoes the step
    load: Callable[[Collection[str]], Mapping[str, Any]] = lambda source_ids: {}
    is_provisional: bool = False  # the rows that the step is about to write may change them


@dataclass(frozen=True, kw_only=True, eq=False)
class Step:
    tables: tuple[Table, ...]
    reads: tuple[Table, ...] = ()
    after: tuple[Table, ...] = ()  # it also runs whenever the step of one of these does

    @property
    def name(self) -> str:
        return self.tables[0].name


@dataclass(frozen=True, kw_only=True, eq=False)
class SourceStep(Step):
    """A step that works source by source, from that source's rows in `reads`, or from its file if it reads none."""

    # For each kind of source, a function from a `Job` to an `Output`, or a query that fills the step's one table.
    compute: Mapping[Kind, LazyFunction | Query]
    activity: str | None = None  # how progress names it, such as "Reading"; a quick step has none
    settings: tuple[str, ...] = ()  # those that change its rows
    attach: Callable[[Snapshot], Attachments] = lambda snapshot: Attachments()
    uses_workers: bool = False
    is_partitioned: bool = False
    # Whether this run can give a source what its last result said it was waiting for.
    can_supply: Callable[[str, Settings], bool] = lambda need, settings: False
    # Whether a run with `text_first` reads only new sources, and leaves the rest to the next.
    defers_rework: bool = False
    only_with: Table | None = None  # it skips the sources that this table's step found `empty`
    also_reads_file: bool = False
    # Whether a source is finished, and later steps go on, even while this one has failed or is still to come.
    is_optional: bool = False

    @property
    def reads_file(self) -> bool:
        return self.also_reads_file or not self.reads

    @cached_property
    def code_versions(self) -> dict[Kind, str]:
        schemas = [(table.name, [column[:2] for column in table.columns]) for table in self.tables]
        return {
            kind: short_digest(schemas, query_version(code) if isinstance(code, Query) else module_version(code.module))
            for kind, code in self.compute.items()
        }

    def recipes(self, settings: Settings) -> dict[Kind, str]:
        """A digest of the code and settings behind its rows, for each kind of source."""
        values = [getattr(settings, name) for name in self.settings]
        return {kind: short_digest(version, values) for kind, version in self.code_versions.items()}
