"""The `sources` step: how far each book and map has been read, and what became of each correction."""

import os

import polars as pl
import pyarrow as pa

from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.run import Run
from lorelake_assets.library.corrections_file import read_entries
from lorelake_assets.library.identity import short_digest
from lorelake_assets.steps.matching import Matcher
from lorelake_io.frames import as_frame, as_table, read_frame
from lorelake_io.writer import Batches, WholeTables
from lorelake_warehouse.arrow import empty_table
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.audit import CORRECTION_OUTCOMES, CORRECTIONS
from lorelake_warehouse.tables.library import FILES, SOURCES

# A source has the first of these that any of its steps has.
_STATUS = pl.Enum(["failed", "pending", "empty", "ok"])
_UNREAD = "Its file is still to be read. Use `lorelake run`."
_NO_SUCH_NAME = "The lake has no one file of that name and kind. Mend `file`, or give its `fingerprint`."
_NO_SUCH_CONTENT = (
    "No file in the lake has the content that it was made for. To try it on `file`, delete its `fingerprint`."
)


def list_statuses(run: Run) -> Batches:
    tables = _status_tables(run.plan(), is_real_run=run.only is None)
    yield WholeTables({table.name: data for table, data in tables.items()})


def have_statuses_changed(plan: Plan) -> bool:
    return any(not plan.snapshot.read(table).equals(data) for table, data in _status_tables(plan, True).items())


def _status_tables(plan: Plan, is_real_run: bool) -> dict[Table, pa.Table]:
    # A scan that this run left for the next is pending.
    sources = _source_statuses(plan.with_settings(text_first=False), is_real_run)
    corrections = _correction_statuses(plan.snapshot, sources)
    return {SOURCES: as_table(SOURCES, sources), CORRECTIONS: as_table(CORRECTIONS, corrections)}


def _source_statuses(plan: Plan, is_real_run: bool) -> pl.DataFrame:
    # Newer code or settings make a source pending only if a run could have applied them, and did not.
    finished = read_frame(plan.snapshot, SOURCES, "source_id", "status").filter(pl.col("status") != "pending")
    excused = plan.sources.filter(pl.col("error").is_not_null() | (not is_real_run))
    is_current = (
        pl.when(pl.col("source_id").is_in(excused.join(finished, on="source_id")["source_id"].implode()))
        .then("has_same_rows")
        .when(pl.col("error").is_not_null() & (pl.col("input_digest") == pl.col("wanted_digest")))
        .then(True)  # that a failure may be tried again does not make it pending
        .otherwise(pl.col("input_digest").is_not_null() & ~pl.col("is_stale"))
    )
    statuses = (
        pl.concat(plan.tasks(step) for step in plan.steps if not step.is_optional)
        .with_columns(status=pl.when(is_current).then("status").otherwise(pl.lit("pending")).cast(_STATUS))
        .sort("status", maintain_order=True)
        .unique("source_id", keep="first")
        .select("source_id", pl.col("status").cast(pl.String), error=pl.when(status="failed").then("error"))
    )
    readable = plan.sources.drop("error").join(statuses, on="source_id", how="left", maintain_order="left")
    # A file with no readable bytes has no content to be named by, but must still be seen to have failed.
    unreadable = read_frame(plan.snapshot, FILES).filter(pl.col("source_id").is_null())
    ids = pl.Series([short_digest(path) for path in unreadable["path"]], dtype=pl.String)
    unreadable = unreadable.with_columns(source_id=ids, status=pl.lit("failed"), is_last_good=False)
    name = pl.col("path").str.normalize("NFC").str.split(by=os.sep).list.last()
    return pl.concat([readable, unreadable], how="diagonal").with_columns(name=name)


def _correction_statuses(snapshot: Snapshot, sources: pl.DataFrame) -> pl.DataFrame:
    """The entries of corrections.toml, each with its sources and what became of it there."""
    if not (entries := read_entries(snapshot.store)):
        return as_frame(empty_table(CORRECTIONS))
    written = pl.DataFrame(
        [
            (key, lines.start, one.action, one.summary, one.reason, one.file, bool(one.fingerprint))
            for key, one, lines in entries
        ],
        schema=["correction_id", "line", "action", "summary", "reason", "file", "has_fingerprint"],
        schema_overrides={"file": pl.String},
        orient="row",
    )
    outcomes = read_frame(snapshot, CORRECTION_OUTCOMES).with_columns(was_tried=True)
    matcher = Matcher(snapshot)
    pairs = matcher.pairs(entries)
    unread = sources.filter(status="pending").join(matcher.sources, on="source_id", how="anti")
    awaited = _awaited_pairs(written.join(pairs, on="correction_id", how="anti"), unread, outcomes)
    found = (
        pl.concat([pairs, awaited])
        .join(sources, on="source_id")
        .join(outcomes, on=["source_id", "correction_id"], how="left")
    )
    is_lost = pl.col("source_id").is_null()
    is_pending = pl.col("status").is_in(["pending", "failed"]) | pl.col("was_tried").is_null()
    return (
        written.join(found, on="correction_id", how="left")
        .sort("line", "path", "source_id")
        .with_columns(
            file=pl.coalesce("name", "file"),
            status=pl.when(~is_lost & is_pending)
            .then(pl.lit("pending"))
            .when(is_lost | pl.col("fault").is_not_null())
            .then(pl.lit("stale"))
            .otherwise(pl.lit("applied")),
            message=pl.when(is_lost)
            .then(pl.when("has_fingerprint").then(pl.lit(_NO_SUCH_CONTENT)).otherwise(pl.lit(_NO_SUCH_NAME)))
            .when(is_pending)
            .then(pl.col("error").fill_null(_UNREAD))
            .otherwise("fault"),
        )
    )


def _awaited_pairs(unmatched: pl.DataFrame, unread: pl.DataFrame, outcomes: pl.DataFrame) -> pl.DataFrame:
    """Pair entries with the sources that have no fingerprint just now, as after damage, and had them or their name."""
    earlier = outcomes.join(unmatched, on="correction_id", how="semi").join(unread, on="source_id", how="semi")
    named = unmatched.join(unread, left_on="file", right_on="name")
    return pl.concat(each.select("correction_id", "source_id") for each in (earlier, named)).unique()
