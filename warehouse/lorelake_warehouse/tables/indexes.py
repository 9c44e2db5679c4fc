"""What is in each book: its dungeons, levels, areas and monsters."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

_DUNGEON_ID = Column("dungeon_id", "varchar", "The dungeon's name as a slug, unique in its book.")
_LEVEL = Column("level", "integer", "The level's number in its dungeon.")
_AREA_ID = Column("area_id", "varchar", "`dungeon_id/level/key`, unique in its book.")
_MONSTER_SLUG = Column("slug", "varchar", "The creature's name as a slug, in the singular.")

MODULES = Table(
    "modules",
    "One row per book that was read, whether or not it has a keyed site.",
    key=("source_id",),
    columns=(
        SOURCE_ID,
        Column("reader", "varchar", "The reader whose index is in force: `layout` or `claude`."),
        Column("title", "varchar", "The printed title."),
        Column("description", "varchar", "The book's own pitch."),
        Column("hooks", "varchar[]", "Rumours, jobs and reasons to go."),
        Column("town_name", "varchar", "The home town; empty if none is printed."),
        Column("town_description", "varchar", "What the book says of that town."),
        Column("town_services", "varchar[]", "The services that it states."),
        Column("page_count", "integer", "How many pages the PDF has."),
        Column("system", "varchar", "The game system, where the book names one."),
    ),
)

DUNGEONS = Table(
    "dungeons",
    "One row per site with its own list of areas.",
    key=("source_id", "dungeon_id"),
    columns=(
        SOURCE_ID,
        _DUNGEON_ID,
        Column("position", "integer", "Its place in the book, from 1."),
        Column("name", "varchar", "The printed name."),
        Column("min_party_level", "integer", "The lowest party level that it is meant for, where printed."),
        Column("max_party_level", "integer", "The highest party level that it is meant for, where printed."),
    ),
)

LEVELS = Table(
    "levels",
    "One row per level of a dungeon.",
    key=("source_id", "dungeon_id", "level"),
    columns=(SOURCE_ID, _DUNGEON_ID, _LEVEL, Column("map_pages", "integer[]", "The pages that hold its map.")),
)

AREAS = Table(
    "areas",
    "One row per keyed or named area.",
    key=("source_id", "area_id"),
    columns=(
        SOURCE_ID,
        _AREA_ID,
        _DUNGEON_ID,
        _LEVEL,
        Column("position", "integer", "Its place in its level, from 1."),
        Column("key", "varchar", "The printed key as a slug, unique in its level."),
        Column("source_label", "varchar", "The key as printed, where that differs from `key`."),
        Column("name", "varchar", "The printed name; empty if it has none."),
        Column("kind", "varchar", "`room`, `corridor`, `cave`, `landmark` or `other`."),
        Column("source_pages", "integer[]", "The pages that its entry stands on."),
        Column("box", "double[]", "Its heading's `[x0, y0, x1, y1]` on the first page, in points from the top left."),
        Column("text", "varchar", "The whole entry. Null, like `box`, if it was not found on the page."),
    ),
)

MONSTERS = Table(
    "monsters",
    "One row per module and creature.",
    key=("source_id", "slug"),
    columns=(
        SOURCE_ID,
        Column("name", "varchar", "Its name."),
        _MONSTER_SLUG,
        Column("creature_type", "varchar", "Such as `undead`, `beast` or `humanoid`; null if it is not known."),
    ),
)

AREA_MONSTERS = Table(
    "area_monsters",
    "One row per area and creature that its entry names.",
    key=("source_id", "area_id", "slug"),
    columns=(
        SOURCE_ID,
        _AREA_ID,
        _MONSTER_SLUG,
        Column("count", "integer", "How many stand there; null if the entry gives no number, or gives dice."),
    ),
)
