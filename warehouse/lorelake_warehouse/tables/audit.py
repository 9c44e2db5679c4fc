"""The tables that judge the others: disputes, the user's corrections, and what recent runs changed."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

DISPUTES = Table(
    "disputes",
    "One row per disagreement. Columns that give its place are null where they do not apply.",
    key=("dispute_id",),
    columns=(
        Column("dispute_id", "varchar", "An id that stays the same from run to run."),
        SOURCE_ID,
        Column("kind", "varchar", "What sort of disagreement it is."),
        Column("checked_against", "varchar", "`census`, `page`, `layout`, `map`, `catalog` or `generator`."),
        Column("dungeon_id", "varchar", "The dungeon in question."),
        Column("level", "integer", "The level in question."),
        Column("key", "varchar", "The key in question."),
        Column("page", "integer", "The page to look at."),
        Column("class_name", "varchar", "The map class in question."),
        Column("instance_id", "varchar", "The map object in question."),
        Column("reading", "varchar", "What the tables say."),
        Column("second_reading", "varchar", "What the other evidence says."),
        Column("message", "varchar", "Both in a sentence, with where to look."),
        Column("verdict", "varchar", "What the evidence makes of `reading`: `upheld`, `overturned` or `undecided`."),
        Column(
            "status", "varchar", "`open`; `explained` if the reading is upheld; `corrected` or `accepted` by the user."
        ),
        Column("fix", "varchar", "The edit that the page calls for, which `lorelake correct fix` makes; or null."),
        Column("other_fix", "varchar", "The edit that it makes if the evidence leaves the choice to you; or null."),
        Column("line", "integer", "The disputed line on `page`, as `page_lines.position`; null if it is no one line."),
    ),
)

_CORRECTION_ID = Column("correction_id", "varchar", "A digest of its entry, but for the reason.")

CORRECTIONS = Table(
    "corrections",
    "One row per entry of corrections.toml and source that it belongs to.",
    key=("correction_id", "source_id"),
    columns=(
        _CORRECTION_ID,
        Column("source_id", "varchar", "Its book or map; null if the lake has none that fits."),
        Column("file", "varchar", "That file's name."),
        Column("line", "integer", "Where its entry starts in corrections.toml."),
        Column("action", "varchar", "Such as `accept` or `add-area`."),
        Column("summary", "varchar", "What it does, in words."),
        Column("reason", "varchar", "Why the user made it."),
        Column("status", "varchar", "`applied`; `stale` if it no longer applies; `pending` until its file is read."),
        Column("message", "varchar", "Why it is stale or pending."),
    ),
)

CORRECTION_OUTCOMES = Table(
    "correction_outcomes",
    "Bookkeeping: one row per source and correction that was tried on it. Its columns may change.",
    key=("source_id", "correction_id"),
    columns=(SOURCE_ID, _CORRECTION_ID, Column("fault", "varchar", "Why it was not applied; null if it was.")),
)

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
