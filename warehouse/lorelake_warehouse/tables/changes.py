"""What recent runs did to the lake."""

from lorelake_warehouse.declaration import Column, Table

CHANGES = Table(
    "changes",
    "One row per source that a run added, changed or removed, and per dispute that it opened. Rows stay for 30 days.",
    key=("run_id", "source_id", "dispute_id"),
    columns=(
        Column("run_id", "varchar", "The run, as Dagster names it."),
        Column("finished_at", "timestamp", "When it ended, in UTC."),
        Column("is_last_run", "boolean", "Whether no run has ended since, other than those of its backfill."),
        Column("change", "varchar", "`added`, `changed`, `removed` or `disputed`."),
        Column("source_id", "varchar", "The book or map. Once removed, it is no longer in `sources`."),
        Column("path", "varchar", "Its path at the time."),
        Column("dispute_id", "varchar", "The new dispute; null in other rows."),
        Column("detail", "varchar", "What changed, why the file failed, or the dispute's message."),
        Column("backfill_id", "varchar", "The backfill in Dagster's UI that the run was part of, if any."),
    ),
)
