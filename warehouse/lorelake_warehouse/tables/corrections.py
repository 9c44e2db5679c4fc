"""The user's corrections, and what became of them."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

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
