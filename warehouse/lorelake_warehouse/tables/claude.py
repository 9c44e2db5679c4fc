"""What was asked of Claude, and what it answered. No run removes a row of these."""

from lorelake_warehouse.declaration import Column, Table

_CALL_ID = Column("call_id", "varchar", "One attempt at one request.")

CLAUDE_CALLS = Table(
    "claude_calls",
    "One row per event in the life of a call to Claude. A call's last event holds its cost.",
    key=("call_id", "event"),
    columns=(
        _CALL_ID,
        Column(
            "event",
            "varchar",
            "`wanted` when a book is ordered, `sent` before a request leaves, and `submitted` once its batch exists. "
            "Then one of `answered`, `too_large`, `image_refused`, `invalid`, `broken`, `rejected`, `busy`, `account`.",
        ),
        Column("happened_at", "timestamp", "When, in UTC."),
        Column("run_id", "varchar", "The Dagster run that made the call."),
        Column("budget", "varchar", "Whose cap it counts against: a run's, a night's or a backfill's."),
        Column("fingerprint", "varchar", "The book, by its pages' content. Joins to `documents`."),
        Column("book", "varchar", "The book's file name at the time."),
        Column("page_count", "integer", "How many pages the book has."),
        Column("round", "integer", "1 for the book's first survey, and one more for each `--redo`."),
        Column("reading", "varchar", "`survey` or `census`."),
        Column("first_page", "integer", "The window's first page."),
        Column("last_page", "integer", "The window's last page."),
        Column("has_images", "boolean", "Whether the pages' pictures were sent."),
        Column("model", "varchar", "The model asked."),
        Column("submission_id", "varchar", "Shared by the requests of one batch, from before the API names it."),
        Column("batch_id", "varchar", "The API's id for that batch."),
        Column("input_tokens", "bigint", "Tokens sent, as the API counted them."),
        Column("output_tokens", "bigint", "Tokens received, thinking included."),
        Column("cost_usd", "double", "What those tokens cost."),
        Column("unconfirmed_usd", "double", "What more it may have cost, if no end of a reply was seen."),
        Column("area_count", "integer", "How many areas its answer lists."),
        Column("error", "varchar", "Why it gave no answer."),
    ),
)

PAID_ANSWERS = Table(
    "paid_answers",
    "One row per valid answer ever bought, in force or not.",
    key=("call_id",),
    columns=(_CALL_ID, Column("answer", "varchar", "The raw answer, as JSON.")),
)
