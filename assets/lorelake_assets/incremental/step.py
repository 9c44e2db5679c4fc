"""How a step is declared."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lorelake_assets.incremental.jobs import Compute
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.scan import Kind
from lorelake_assets.library.settings import Settings
from lorelake_sql import Query
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.snapshot import Snapshot


@dataclass(frozen=True)
class Attachments:
    """Input that some sources have outside the tables of earlier steps. A job finds its own in `attached`."""

    digests: Mapping[str, str] = field(default_factory=dict)  # by source; a new one redoes the step
    load: Callable[[Collection[str]], Mapping[str, Any]] = lambda source_ids: {}
    is_provisional: bool = False  # the rows that the step is about to write may change them


@dataclass(frozen=True, kw_only=True, eq=False)
class Step:
    """Fills some tables, source by source, from that source's file or its rows in other tables."""

    tables: tuple[Table, ...]
    kinds: tuple[Kind, ...]
    reads: tuple[Table, ...] = ()  # a step that reads no table reads the file
    compute: Compute | Query  # a query fills the step's one table for many sources at once
    code: tuple[str, ...] = ()  # the modules and packages behind `compute`; editing one redoes the step
    settings: tuple[str, ...] = ()  # likewise, the settings that change its rows
    attach: Callable[[Snapshot, Settings], Attachments] = lambda snapshot, settings: Attachments()
    after: tuple[Table, ...] = ()  # tables to be filled first, besides those that it reads
    uses_workers: bool = False
    is_partitioned: bool = False
    # Whether this run can give a source what its last result said it was waiting for.
    can_supply: Callable[[str, Settings], bool] = lambda need, settings: False
    # Whether this run reads new sources alone, and leaves the rest to the next.
    is_hurried: Callable[[Settings], bool] = lambda settings: False

    @property
    def name(self) -> str:
        return self.tables[0].name

    @cached_property
    def code_version(self) -> str:
        schemas = [(table.name, [column[:2] for column in table.columns]) for table in self.tables]
        if isinstance(self.compute, Query):
            return short_digest(schemas, self.compute.text)
        return short_digest(schemas, [code_digest(module) for module in (self.compute.__module__, *self.code)])

    def recipe(self, settings: Settings) -> str:
        return short_digest(self.code_version, [getattr(settings, name) for name in self.settings])


def code_digest(module: str) -> str:
    """Of a module, or of a package with its data files."""
    spec = find_spec(module)
    if spec is None:
        raise ModuleNotFoundError(module)
    location = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))
    digest = hashlib.sha256()
    for path in sorted(location.rglob("*")) if location.is_dir() else [location]:
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
