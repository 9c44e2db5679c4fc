"""The files of the library, and how far each has been read."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

_KIND = Column("kind", "varchar", "`module` for a PDF, `scene` for a map.")

FILES = Table(
    "files",
    "One row per PDF or map path in the library, and per archive that cannot be read.",
    key=("path",),
    columns=(
        Column(
            "path",
            "varchar",
            "The absolute path, which may lead into an archive. Bytes that are not UTF-8 appear as `\\xNN`.",
        ),
        Column("source_id", "varchar", "The id of its content; null only if its bytes cannot be read."),
        _KIND,
        Column("size_bytes", "bigint", "The file's size."),
        Column("error", "varchar", "Why it cannot be read just now. With a `source_id`, the lake keeps its rows."),
        Column("stamp", "varchar", "Bookkeeping: sizes and times. While it holds, the file is not hashed again."),
        Column("inputs", "varchar", "Bookkeeping: the exact paths of the file and its side files, as JSON."),
    ),
)

SOURCES = Table(
    "sources",
    "One row per distinct book or map. Two copies of a file are one source.",
    key=("source_id",),
    columns=(
        Column("source_id", "varchar", "A digest of a book's bytes, or of a map with its side files and world size."),
        Column("name", "varchar", "The file's name."),
        Column("path", "varchar", "Its path; of several copies, the first in alphabetical order, loose before packed."),
        _KIND,
        Column(
            "status",
            "varchar",
            "`ok` once every table holds its current rows, `empty` for a book with no keyed site, "
            "`failed`, or `pending` while a step has yet to read it.",
        ),
        Column("error", "varchar", "Why it failed, and the remedy."),
        Column("is_last_good", "boolean", "Whether its path now holds a file that is broken, and so these rows stay."),
    ),
)

LEDGER = Table(
    "ledger",
    "Bookkeeping: one row per step and source, committed with that step's rows. Its columns may change.",
    key=("step", "source_id"),
    columns=(
        Column("step", "varchar", "The step, named after its first table."),
        SOURCE_ID,
        Column("input_digest", "varchar", "Of the code, settings and upstream rows used. A new one means a redo."),
        Column("output_digest", "varchar", "Of the rows written. While it holds, later steps are not redone."),
        Column("size_bytes", "bigint", "The size of those rows in memory."),
        Column("status", "varchar", "`ok`, `empty` or `failed`."),
        Column("error", "varchar", "Why the step failed."),
        Column("waiting_for", "varchar", "What would let the step do better, such as `ocr`."),
        Column("row_counts", "bigint[]", "How many rows it has in each of the step's tables."),
    ),
)
