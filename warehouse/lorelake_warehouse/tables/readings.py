"""What the readers answered, before any normalization or correction."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

READER = Column("reader", "varchar", "`layout` or `claude`.")

_ANSWER_KEY = ("source_id", "reader", "reading", "first_page")
_ANSWER_COLUMNS = (
    SOURCE_ID,
    READER,
    Column("reading", "varchar", "`survey` for the full index, `census` for the independent second reading."),
    Column("first_page", "integer", "The window's first page."),
    Column("last_page", "integer", "The window's last page."),
    Column("answer", "varchar", "The raw answer, as JSON."),
    Column("evidence", "varchar", "What only this reader knows, as JSON. Its shape may change."),
    Column("model", "varchar", "The model that answered; null for the layout reader."),
    Column("input_tokens", "bigint", "Tokens sent."),
    Column("output_tokens", "bigint", "Tokens received."),
    Column("cost_usd", "double", "What the answer cost."),
)

LAYOUT_ANSWERS = Table(
    "layout_answers", "One row per reading and window of pages, from the offline reader.", _ANSWER_KEY, _ANSWER_COLUMNS
)

CLAUDE_ANSWERS = Table(
    "claude_answers",
    "One row per reading and window of pages, from the complete paid survey in force.",
    _ANSWER_KEY,
    _ANSWER_COLUMNS,
)

SURVEY_ANSWERS = Table(
    "survey_answers", "One row per reader, reading and window of pages.", _ANSWER_KEY, _ANSWER_COLUMNS
)

MERGED_INDEXES = Table(
    "merged_indexes",
    "One row per module and reader: its windows' answers, merged.",
    key=("source_id", "reader"),
    columns=(
        SOURCE_ID,
        READER,
        Column("survey", "varchar", "The merged survey answer, as JSON."),
        Column("census", "varchar", "The merged census answer, as JSON."),
    ),
)
