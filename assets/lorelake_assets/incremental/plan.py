"""Compares the ledgers with the library, to find the rows that are out of date."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from typing import Literal

import polars as pl

from lorelake_assets.incremental.step import Attachments, SourceStep, Step
from lorelake_assets.library.identity import ID_LENGTH, LibraryFile, short_digest
from lorelake_assets.library.scan import is_under
from lorelake_assets.library.settings import Settings
from lorelake_io.frames import as_frame, read_frame
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.manifest import Manifest, Segment
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.library import FILES, SOURCES

_WAS_READ = pl.col("status") != "failed"
_PATH_KEY = pl.col("path").str.normalize("NFC").alias("path_key")


class Plan:
    """What each step has to do in one snapshot of a lake."""

    def __init__(self, pipeline: Sequence[Step], snapshot: Snapshot, settings: Settings) -> None:
        self.steps = [step for step in pipeline if isinstance(step, SourceStep)]
        self.snapshot = snapshot
        self.settings = settings
        self._attachments: dict[SourceStep, Attachments] = {}
        self._tasks: dict[SourceStep, pl.DataFrame] = {}

    def with_settings(self, **changes: object) -> "Plan":
        plan = Plan(self.steps, self.snapshot, self.settings.model_copy(update=changes))
        plan.sources = self.sources
        return plan

    def step_of(self, table: Table) -> SourceStep:
        return next(step for step in self.steps if table in step.tables)

    def ledger(self, step: Step) -> pl.DataFrame:
        return _ledger_frame(self.snapshot.store, step.name, self.snapshot.manifest.segments(step.name))

    def attachments(self, step: SourceStep) -> Attachments:
        if step not in self._attachments:
            self._attachments[step] = step.attach(self.snapshot)
        return self._attachments[step]

    @cached_property
    def sources(self) -> pl.DataFrame:
        """A row of `files` for each source, with `is_last_good`. Of several copies it is the first within reach."""
        files = read_frame(self.snapshot, FILES)
        present = (
            files.drop_nulls("source_id")
            .sort(pl.col("error").is_not_null(), maintain_order=True)
            .unique("source_id", keep="first", maintain_order=True)
            .sort("path")
            .with_columns(is_last_good=False)
        )
        gone = read_frame(self.snapshot, SOURCES, "source_id", "path").join(present, on="source_id", how="anti")
        return present if gone.is_empty() else pl.concat([present, self._last_good(gone, files)])

    def _last_good(self, gone: pl.DataFrame, files: pl.DataFrame) -> pl.DataFrame:
        """The sources that keep their rows because the file that took their path is broken, or not yet read."""
        # The first step of a kind is the one that finds out whether a file can be read.
        first_steps = {kind: step for step in reversed(self.steps) for kind in step.compute}
        read = pl.concat(
            self.ledger(step).filter(_WAS_READ).select("source_id", kind=pl.lit(kind))
            for kind, step in first_steps.items()
        )
        unread = files.join(read, on=["source_id", "kind"], how="anti").drop("source_id").with_columns(_PATH_KEY)
        return (
            gone.select("source_id", _PATH_KEY)
            .join(unread.sort("path").unique("path_key", keep="last"), on="path_key")
            .join(read, on=["source_id", "kind"], how="semi")
            .select(*files.columns, is_last_good=True)
            .sort("path", "source_id")
        )

    def files(self, source_ids: Collection[str]) -> dict[str, LibraryFile]:
        """Map each of these sources to its file, in the order of their paths."""
        chosen = self.sources.filter(is_among(source_ids))
        return dict(zip(chosen["source_id"], map(LibraryFile._make, chosen[LibraryFile._fields].rows()), strict=True))

    def tasks(self, step: SourceStep) -> pl.DataFrame:
        """A row for each source that should have rows in the step: one of its kind that earlier steps have read.

        It has the step's ledger entry, null if there is none, and:

        - `wanted_digest`, the `input_digest` that a result would have now;
        - `has_same_rows`, whether the entry was made from the same input, whatever the code and settings;
        - `is_stale`, whether the source should be read again;
        - `input_bytes`, the size of its input.

        Rows come in the order that their input is stored, so that neighbours are read from the same files.
        """
        if step not in self._tasks:
            ledger, digest = self.ledger(step), pl.col("input_digest")
            due = pl.concat(self._due(step, kind, recipe) for kind, recipe in step.recipes(self.settings).items())
            tasks = due.join(ledger.lazy(), on="source_id", how="left", maintain_order="left").with_columns(
                has_same_rows=digest.str.slice(ID_LENGTH).eq_missing(pl.col("wanted_digest").str.slice(ID_LENGTH)),
                is_stale=self._is_stale(step, ledger),
            )
            self._tasks[step] = tasks.collect(engine="in-memory")
        return self._tasks[step]

    def _due(self, step: SourceStep, kind: str, recipe: str) -> pl.LazyFrame:
        attached = pl.col("source_id").replace_strict(self.attachments(step).digests, default="")
        due = (
            self.sources.lazy()
            .filter(kind=kind)
            .select(
                "source_id", "kind", "is_last_good", wanted_digest=recipe + attached, input_bytes=pl.lit(0, pl.Int64)
            )
        )
        if step.only_with:
            found = self.ledger(self.step_of(step.only_with)).lazy().filter(status="ok")
            due = due.join(found, on="source_id", how="semi", maintain_order="left")
        upstream = (other for other in self.steps if kind in other.compute and set(other.tables) & set(step.reads))
        for position, other in enumerate(upstream):
            read = self.ledger(other).lazy().filter(_WAS_READ)
            how: Literal["left", "inner"] = "left" if other.is_optional else "inner"
            due = due.join(read, on="source_id", how=how, maintain_order="left" if position else "right").select(
                "source_id",
                "kind",
                "is_last_good",
                pl.col("wanted_digest") + pl.col("output_digest").fill_null(""),
                pl.col("input_bytes") + pl.col("size_bytes").fill_null(0),
            )
        return due

    def _is_stale(self, step: SourceStep, ledger: pl.DataFrame) -> pl.Expr:
        waiting_for = pl.col("waiting_for")
        needs = set(ledger["waiting_for"].filter(ledger["error"].is_null())) - {None}
        # Its files hold something else now. A book's later steps read only tables, but a map's open its catalog.
        is_replaced = pl.col("is_last_good") & ((pl.col("kind") == "scene") | step.reads_file)
        return ~is_replaced & (
            pl.when(pl.col("input_digest").ne_missing(pl.col("wanted_digest")))
            .then(True)
            .when(pl.col("error").is_not_null())
            .then(waiting_for.ne_missing(self.limits_digest) | is_among(self._retried(ledger)))
            .otherwise(is_among([need for need in needs if step.can_supply(need, self.settings)], "waiting_for"))
        )

    def _retried(self, ledger: pl.DataFrame) -> list[str]:
        """The failed sources that `--retry` asks for."""
        if not self.settings.retry:
            return []
        paths, failed = self.settings.named_paths, self.files(ledger.drop_nulls("error")["source_id"].to_list())
        return [source_id for source_id, file in failed.items() if not paths or is_under(file.exact["path"], paths)]

    @cached_property
    def limits_digest(self) -> str:
        """A digest of the limits. Failures are retried when it changes."""
        limits = [(name, value) for name, value in self.settings if name.startswith("max_") and name != "max_usd"]
        return f"limits other than {short_digest(limits)}"

    def stale(self, step: SourceStep) -> pl.DataFrame:
        """The tasks that a run should compute. Rows whose file is out of reach stay as they are."""
        stale = self.tasks(step).filter("is_stale")
        if step.defers_rework and self.settings.text_first:
            stale = stale.filter(pl.col("input_digest").is_null() | pl.col("error").is_not_null())
        if stale.is_empty():
            return stale
        if step.reads_file:
            files = self.files(stale["source_id"].to_list())
            return stale.filter(is_among([source_id for source_id, file in files.items() if file.is_as_scanned()]))
        # A map's later steps open its catalog, which must not start a download.
        away = self.files(self.sources.filter(pl.col("error").is_not_null(), kind="scene")["source_id"].to_list())
        return stale.filter(~is_among([source_id for source_id, file in away.items() if file.is_in_cloud()]))

    def obsolete(self, step: SourceStep) -> pl.DataFrame:
        """The ledger entries of sources that should no longer have rows in the step."""
        obsolete = self.ledger(step).join(self.tasks(step), on="source_id", how="anti")
        return obsolete if obsolete.is_empty() else obsolete.filter(~is_among(self._stranded(step)))

    def _stranded(self, step: SourceStep) -> list[str]:
        """The sources that keep their rows in the step, because damage took earlier ones and they are out of reach."""
        away = self.sources.drop_nulls("error")
        if away.is_empty():
            return []
        undone = pl.concat(
            self.tasks(other).filter(pl.col("input_digest").is_null()) for other in self.steps if not other.is_optional
        )
        stranded = away.join(undone, on="source_id", how="semi")
        # Rows can outlast the pages and pixels that they came from, but a level cannot outlast its dungeon.
        for other in self.steps:
            if not other.reads_file and set(other.tables) & set(step.reads):
                has_rows = is_among(self.ledger(other)["source_id"].to_list())
                stranded = stranded.filter(has_rows | ~is_among(list(other.compute), "kind"))
        return stranded["source_id"].to_list()

    @cached_property
    def awaits_ocr(self) -> bool:
        """Whether a run with `text_first` has left the text of some books for one without."""
        return any(not step.is_optional for step in self.deferred_steps)

    @cached_property
    def deferred_steps(self) -> list[SourceStep]:
        """The steps in which a run with `text_first` has left work for one without."""
        later = self.with_settings(text_first=False, retry=False)
        return [step for step in self.steps if step.defers_rework and len(later.stale(step))]


# Each step of a run makes a new plan, and finds most ledgers as they were.
@lru_cache(maxsize=32)
def _ledger_frame(store: Store, step: str, segments: tuple[Segment, ...]) -> pl.DataFrame:
    return as_frame(Snapshot(store, Manifest(steps={step: segments})).ledger(step))


def is_among(values: Collection[str], column: str = "source_id") -> pl.Expr:
    if not values:
        return pl.lit(False)
    return pl.col(column).is_in(pl.Series(list(values), dtype=pl.String).implode()).fill_null(False)
