"""Text folded for searching."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

SEARCH_ENTRIES = Table(
    "search_entries",
    "Bookkeeping: one row per area, and one per dungeon, with words folded for `search`. Its columns may change.",
    key=("source_id", "dungeon_id", "position"),
    columns=(
        SOURCE_ID,
        Column("dungeon_id", "varchar", "The dungeon."),
        Column("position", "integer", "The area's place in its dungeon, from 1; 0 for the dungeon's own row."),
        Column("area_id", "varchar", "The area; null in the dungeon's own row."),
        Column("name_words", "varchar", "The area's name, or the dungeon's name with the book's title."),
        Column("words", "varchar", "That name, followed by the entry or by the book's pitch."),
        Column("monster_words", "varchar", "The names and types of the creatures there."),
        Column("system_words", "varchar", "In the dungeon's own row, the book's game system."),
    ),
)
