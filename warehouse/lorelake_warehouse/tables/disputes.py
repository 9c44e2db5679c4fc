"""Where independent readings disagree."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

DISPUTES = Table(
    "disputes",
    "One row per disagreement. Columns that give its place are null where they do not apply.",
    key=("dispute_id",),
    columns=(
        Column("dispute_id", "varchar", "An id that stays the same from run to run."),
        SOURCE_ID,
        Column("kind", "varchar", "What sort of disagreement it is."),
        Column("checked_against", "varchar", "`census`, `page`, `layout`, `catalog` or `generator`."),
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
        Column("fix", "varchar", "What `lorelake correct fix` does about it; null if it suggests nothing."),
    ),
)
