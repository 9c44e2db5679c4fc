"""The `changes` step, which ends a run: how the lake differs from what the run before left."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

import polars as pl

from lorelake_assets.incremental.run import Run
from lorelake_io.frames import as_frame, as_table, read_frame
from lorelake_io.writer import Batches, WholeTables
from lorelake_warehouse.cleanup import clean_up
from lorelake_warehouse.segments import parquet_bytes
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.audit import CHANGES, DISPUTES
from lorelake_warehouse.tables.library import SOURCES

STATE_FILE = "last_run.parquet"
KEPT_FOR = timedelta(days=30)


def record_changes(run: Run) -> Batches:
    """A run that is killed, or that another pass follows, leaves its changes to the next one that ends."""
    plan = run.plan()
    if not run.is_last_range or (run.settings.text_first and plan.deferred_steps):
        return
    now = datetime.now(UTC).replace(tzinfo=None)
    disputes = read_frame(plan.snapshot, DISPUTES, "source_id", "dispute_id", "status", "message").filter(status="open")
    new = _state(plan.snapshot, disputes)
    old = _read_state(run.store, new)
    latest = pl.concat([_changed_sources(old, new), _new_disputes(old, new, disputes)], how="diagonal").with_columns(
        run_id=pl.lit(run.run_id), finished_at=now, is_last_run=True, backfill_id=pl.lit(run.backfill_id, pl.String)
    )
    is_this_backfill = (pl.col("backfill_id") == pl.lit(run.backfill_id, pl.String)).fill_null(False)
    earlier = (
        read_frame(plan.snapshot, CHANGES)
        .filter(pl.col("finished_at") > now - KEPT_FOR, pl.col("run_id") != run.run_id)
        .with_columns(pl.col("is_last_run") & is_this_backfill)
    )
    changes = pl.concat([earlier, latest], how="diagonal").sort("finished_at", *CHANGES.key, nulls_last=True)
    yield WholeTables({CHANGES.name: as_table(CHANGES, changes)})
    # In this order, a kill between the two repeats a change rather than losing it.
    if not (state := new.drop("error")).equals(old):
        with suppress(PermissionError):  # another program has it open, which also only repeats a change
            run.store.write(STATE_FILE, parquet_bytes(state.to_arrow()))
    clean_up(run.store)


def _state(snapshot: Snapshot, open_disputes: pl.DataFrame) -> pl.DataFrame:
    """Each source in just enough detail for the next run to tell what it changed."""
    outputs = as_frame(snapshot.ledger()).group_by("source_id").agg(outputs=pl.col("output_digest").sort().str.join())
    dispute_ids = open_disputes.group_by("source_id").agg(dispute_ids=pl.col("dispute_id").sort())
    return (
        read_frame(snapshot, SOURCES)
        .filter(pl.col("is_last_good").ne_missing(True))
        .select("source_id", "path", "status", "error")
        .join(outputs, on="source_id", how="left")
        .join(dispute_ids, on="source_id", how="left")
        .with_columns(pl.col("outputs").fill_null(""))
        .sort("source_id")
    )


def _read_state(store: Store, like: pl.DataFrame) -> pl.DataFrame:
    """The state that the last run left. One from a version without `outputs` has nulls there, which match anything."""
    empty = like.drop("error").clear()
    try:
        return pl.concat([empty, pl.read_parquet(store.read(STATE_FILE))], how="diagonal").select(empty.columns)
    except (FileNotFoundError, pl.exceptions.PolarsError):
        return empty


def _changed_sources(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    status, path = pl.col("status"), pl.col("path")
    arrived, departed = new.join(old, on="source_id", how="anti"), old.join(new, on="source_id", how="anti")
    is_replacement = path.is_in(departed["path"].implode())
    added = arrived.with_columns(
        change=pl.when(is_replacement).then(pl.lit("changed")).otherwise(pl.lit("added")),
        detail=pl.when(status != "ok").then(_with_error(status)).when(is_replacement).then(pl.lit("new content")),
    )
    move = pl.when(path != pl.col("path_old")).then("moved from " + pl.col("path_old"))
    rereading = (
        pl.when(status != pl.col("status_old"))
        .then(_with_error(pl.format("was {}, now {}", "status_old", status)))
        .when(pl.col("outputs") != pl.col("outputs_old"))
        .then(pl.lit("read again, with a new result"))
    )
    changed = (
        new.join(old, on="source_id", suffix="_old")
        .with_columns(
            change=pl.lit("changed"), detail=pl.concat_str(move, rereading, separator="; ", ignore_nulls=True)
        )
        .filter(pl.col("detail") != "")
    )
    removed = departed.join(arrived, on="path", how="anti").with_columns(change=pl.lit("removed"))
    return pl.concat([added, changed, removed], how="diagonal").select("change", "source_id", "path", "detail")


def _with_error(text: pl.Expr) -> pl.Expr:
    return pl.concat_str(text, "error", separator=": ", ignore_nulls=True)


def _new_disputes(old: pl.DataFrame, new: pl.DataFrame, open_disputes: pl.DataFrame) -> pl.DataFrame:
    known = old.select("source_id", dispute_id="dispute_ids").explode("dispute_id")
    return (
        open_disputes.join(known, on=["source_id", "dispute_id"], how="anti")
        .join(new, on="source_id")
        .select("source_id", "path", "dispute_id", change=pl.lit("disputed"), detail="message")
    )
