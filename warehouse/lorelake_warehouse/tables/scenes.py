"""What is in each map. Pixel boxes are half-open, with the origin at the top left."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

_CLASS_NAME = Column("class_name", "varchar", "The class, as the catalog names it.")
_FAMILY = Column("family", "varchar", "The family that the catalog puts the class in, if any.")
_PIXEL_BOX = (
    Column("x0", "integer", "The first pixel column inside its box."),
    Column("y0", "integer", "The first pixel row inside its box."),
    Column("x1", "integer", "The first column past its box."),
    Column("y1", "integer", "The first row past its box."),
)

SCENES = Table(
    "scenes",
    "One row per semantic map.",
    key=("source_id",),
    columns=(
        SOURCE_ID,
        Column("width_px", "integer", "The image's width."),
        Column("height_px", "integer", "The image's height."),
        Column("width_m", "double", "The world's size from west to east."),
        Column("depth_m", "double", "The world's size from north to south."),
        Column("elevation_low_m", "double", "The lowest ground, if the catalog estimates it."),
        Column("elevation_high_m", "double", "The highest ground, likewise."),
        Column("coverage_pct", "double", "Pixels that have a class."),
        Column(
            "unassigned_pct", "double", "Pixels that have none, being transparent or outside their class's tolerance."
        ),
        Column("off_palette_pct", "double", "Pixels whose colour is far from every class, and is no blend of two."),
        Column("repaired_pct", "double", "Pixels that repair moved out of the class of the nearest catalog colour."),
        Column("fingerprint", "varchar", "Names its pixels as read. Moving it or saving it without loss keeps it."),
    ),
)

SCENE_CLASSES = Table(
    "scene_classes",
    "One row per map and catalog class. The box is round all its pixels, and null if it has none.",
    key=("source_id", "class_name"),
    columns=(
        SOURCE_ID,
        _CLASS_NAME,
        Column("position", "integer", "Its place in the catalog, from 0."),
        Column("intent_type", "varchar", "`terrain_shader`, `object_placement` or `terrain_displacement`."),
        Column("role", "varchar", "`river`, `path` or `territory`, if it has one."),
        Column("hex", "varchar", "Its colour."),
        Column("area_px", "bigint", "How many pixels it has."),
        Column("coverage_pct", "double", "Its share of the image."),
        Column("expected_coverage_pct", "double", "The share that the catalog expects."),
        Column("instance_count", "integer", "How many objects were found; null for terrain."),
        Column("expected_count", "integer", "How many the catalog expects."),
        *_PIXEL_BOX,
        Column("painted_hex", "varchar", "Its colour as the map has it, after any drift; null if it has no pixels."),
        Column("speck_count", "integer", "How many patches were too small to be objects; null for terrain."),
        Column("speck_px", "bigint", "How many pixels those have."),
        _FAMILY,
        Column("min_area_px", "integer", "The least area of an object."),
        Column("min_count", "integer", "How many objects the catalog requires."),
        Column("warning", "varchar", "Says so if fewer were found."),
    ),
)

TERRAIN_BOXES = Table(
    "terrain_boxes",
    "One row per rectangle. A class with a role is covered exactly by its rectangles, which never overlap.",
    key=("source_id", "class_name", "x0", "y0"),
    columns=(SOURCE_ID, _CLASS_NAME, *_PIXEL_BOX),
)

INSTANCES = Table(
    "instances",
    "One row per object in the pixels.",
    key=("source_id", "instance_id"),
    columns=(
        SOURCE_ID,
        Column("instance_id", "varchar", "Its class and number, unique in its map."),
        _CLASS_NAME,
        *_PIXEL_BOX,
        Column("area_px", "bigint", "How many pixels it has."),
        Column("x_px", "double", "Its centroid's column."),
        Column("y_px", "double", "Its centroid's row."),
        Column("x_m", "double", "East of the world's centre."),
        Column("y_m", "double", "The ground's height there; 0 without a heightmap."),
        Column("z_m", "double", "South of the world's centre."),
        Column("rotation_deg", "double", "Its long axis, clockwise from the top of the image, from -90 to 90."),
        Column("rotation_confidence", "double", "From 0 for a round shape to 1 for a line."),
        _FAMILY,
        Column("family_member", "varchar", "Its class, if that is in a family."),
    ),
)

OFF_PALETTE_COLOURS = Table(
    "off_palette_colours",
    "One row per map and colour that is far from every class: at most the ten commonest.",
    key=("source_id", "hex"),
    columns=(
        SOURCE_ID,
        Column("hex", "varchar", "The colour."),
        Column("area_px", "bigint", "How many pixels have it, or a shade near it."),
        Column("coverage_pct", "double", "Their share of the image."),
        Column("x_px", "integer", "The column of a pixel in its largest patch."),
        Column("y_px", "integer", "That pixel's row."),
        Column("nearest_class", "varchar", "The class with the least distant colour."),
    ),
)

SCENE_PIXELS = Table(
    "scene_pixels",
    "Bookkeeping: one row per map, with every pixel's class after repair. Its columns may change.",
    key=("source_id",),
    columns=(
        SOURCE_ID,
        Column("class_names", "varchar[]", "The class of each label."),
        Column("runs", "blob", "The label and length of each stretch of one class along a row, compressed."),
        Column("runs_as_read", "blob", "The same before the user's corrections; null if they changed nothing."),
    ),
)

COUNTED_TABLES = (SCENES, SCENE_CLASSES, TERRAIN_BOXES, INSTANCES)  # what the counting rules read

SIDE_COUNTS = Table(
    "side_counts",
    "One row per map with a river, object class or family, and side of that river.",
    key=("source_id", "target", "side"),
    columns=(
        SOURCE_ID,
        Column("target", "varchar", "The class or family that is counted."),
        Column("side", "varchar", "`left` or `right` of a vertical river; `above` or `below` a horizontal one."),
        Column("answer", "integer", "How many lie wholly on that side of the box round all river pixels."),
        Column("instance_ids", "varchar[]", "Those objects."),
        Column("boxes", "integer[][]", "Their `[x0, y0, x1, y1]` boxes, in the same order."),
        Column("points", "double[][]", "The `[x, y]` centres of those boxes."),
    ),
)

SCENE_TABLES = (SCENES, SCENE_CLASSES, TERRAIN_BOXES, INSTANCES, OFF_PALETTE_COLOURS, SCENE_PIXELS)
