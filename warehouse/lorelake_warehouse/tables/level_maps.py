"""The tables of the maps that books print: where each is drawn, its grid, and the keys on it."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

_MAP_ID = Column("map_id", "varchar", "`p3-1` for the first map on page 3. Unique in its book.")
_PAGE = Column("page", "integer", "The PDF page, from 1.")
_X = Column("x_pt", "double", "The label's centre, in points from the left of the page as displayed.")
_Y = Column("y_pt", "double", "The label's centre, in points from the top.")
_PLACE = (
    _PAGE,
    Column("box", "double[]", "Its `[x0, y0, x1, y1]`, in points from the top left of the page as displayed."),
    Column("grid_pt", "double", "The side of a square of its grid; null if none was found."),
    Column("grid_origin", "double[]", "The `[x, y]` on the page of a corner of that grid."),
    Column("pixels_per_pt", "double", "The picture's own resolution; null for vector art or characters."),
)

DRAWINGS = Table(
    "drawings",
    "Bookkeeping: one row per map or illustration in a book with a keyed site. Its columns may change.",
    key=("source_id", "position"),
    columns=(
        SOURCE_ID,
        Column("position", "integer", "Its place in the book, from 1."),
        Column("kind", "varchar", "`picture`, `vector`, `characters`, or `labels` with no art found under them."),
        *_PLACE,
        Column("labels", "varchar", "What may be keys in its text layer, as JSON."),
        Column("marks", "varchar", "What may be keys in its pixels, as JSON."),
    ),
)

MAP_EDITS = Table(
    "map_edits",
    "Bookkeeping: one row per correction of a pin or a map, with its area found. Its columns may change.",
    key=("source_id", "position"),
    columns=(
        SOURCE_ID,
        Column("position", "integer", "Its place among the book's corrections of this kind, from 1."),
        Column("action", "varchar", "`place-pin`, `drop-pin` or `set-map`."),
        Column("area_id", "varchar", "The area whose pin it is, or one of the map's level."),
        Column("page", "integer", "The map's page; null for every page."),
        Column("page_box", "double[]", "That whole page, as a box."),
        Column("point", "double[]", "Where the pin goes, or a point on the map that is meant."),
        Column("box", "double[]", "The map's new box."),
        Column("grid_pt", "double", "The new side of a square; 0 for no grid."),
        Column("grid_origin", "double[]", "The new corner of a square."),
    ),
)

LEVEL_MAPS = Table(
    "level_maps",
    "One row per drawn map of a level.",
    key=("source_id", "map_id"),
    columns=(
        SOURCE_ID,
        _MAP_ID,
        Column("dungeon_id", "varchar", "The dungeon whose keys it mostly shows."),
        Column("level", "integer", "The level whose keys it mostly shows. Its pins may be of other levels too."),
        *_PLACE,
    ),
)

AREA_PINS = Table(
    "area_pins",
    "One row per place where an area's key is printed on a map. A key printed twice has two.",
    key=("source_id", "area_id", "map_id", "x_pt", "y_pt"),
    columns=(
        SOURCE_ID,
        Column("area_id", "varchar", "The area. Joins to `areas`."),
        _MAP_ID,
        _PAGE,
        _X,
        _Y,
        Column("origin", "varchar", "`text` if the PDF holds the label as text, `pixels`, or `correction`."),
        Column("box", "double[]", "The label's `[x0, y0, x1, y1]` on the page; null if a correction placed it."),
    ),
)

MAP_LABELS = Table(
    "map_labels",
    "One row per label on a map that is surely read and looks like a key, whether or not an area has that key.",
    key=("source_id", "map_id", "label", "x_pt", "y_pt"),
    columns=(
        SOURCE_ID,
        _MAP_ID,
        Column("label", "varchar", "The key as a slug, as in `areas.key`."),
        _PAGE,
        _X,
        _Y,
        Column("origin", "varchar", "`text` if the PDF holds the label as text, or `pixels`."),
    ),
)

MAP_MISMATCHES = Table(
    "map_mismatches",
    "One row per key on which a well-read map and its level's entries differ. `disputes` holds the verdict.",
    key=("source_id", "map_id", "kind", "key"),
    columns=(
        SOURCE_ID,
        _MAP_ID,
        Column("kind", "varchar", "`map_key_without_entry`, `entry_not_on_map` or `key_twice_on_map`."),
        Column("key", "varchar", "The key as a slug."),
        Column("dungeon_id", "varchar", "The map's dungeon."),
        Column("level", "integer", "The map's level."),
        _PAGE,
        Column("x_pt", "double", "Where the map prints it, from the left; null if it does not."),
        Column("y_pt", "double", "The same, from the top."),
    ),
)
