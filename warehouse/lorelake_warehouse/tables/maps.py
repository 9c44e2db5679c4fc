"""The tables of maps: their classes and objects, placements, and generated questions."""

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

_POSITION = (
    Column("x_m", "double", "East of the world's centre."),
    Column("y_m", "double", "Its height."),
    Column("z_m", "double", "South of the world's centre."),
)

PLACEMENTS = Table(
    "placements",
    "One row per object after its class's strategy. Its position is the middle of its base.",
    key=("source_id", "placement_id"),
    columns=(
        SOURCE_ID,
        Column("placement_id", "varchar", "Its variant or class, and a number. Unique in its map."),
        Column("class_name", "varchar", "The class, as the catalog names it."),
        Column("variant", "varchar", "The `def` of its variant bucket, if it has one."),
        Column(
            "instance_id", "varchar", "The object in the pixels, where it stands for exactly one or a piece of one."
        ),
        *_POSITION,
        Column("yaw_rad", "double", "Its turn, anticlockwise seen from above, from -pi to pi."),
        Column("scale_m", "double[]", "Its `[width, height, depth]` before it is turned."),
        Column("is_canonical_scale", "boolean", "Whether that is its model's own size, so that it needs no scaling."),
        Column("primitive", "varchar", "`prim_unit_box`, `prim_unit_cylinder` or `prim_unit_sphere`."),
        Column("front_axis", "varchar", "Its model's front: `+X`, `-X`, `+Z` or `-Z`."),
        Column("method", "varchar", "The extraction method that placed it, or `enclose_around`."),
        Column("strategy_origin", "varchar", "How its class's strategy was found."),
        Column("is_on_own_pixels", "boolean", "Whether its centre is on its class; null unless placed from patches."),
        Column("collision", "varchar", "`solid` or `none`."),
        Column("mesh", "varchar", "Its model, as the strategy names it."),
        Column("albedo", "varchar", "Its colour: the strategy's, else the class's."),
        Column("asset_source", "varchar", "Where its model comes from, such as `kit`."),
        Column("mesh_prompt", "varchar", "The strategy's prompt for making its model."),
        Column("mesh_reference_prompt", "varchar", "The strategy's prompt for a picture of its model."),
        Column("has_flat_pad", "boolean", "Whether the engine should level the ground under it."),
    ),
)

ROAD_NODES = Table(
    "road_nodes",
    "One row per junction or end of a road.",
    key=("source_id", "node_id"),
    columns=(
        SOURCE_ID,
        Column("node_id", "integer", "Its number in its map, from north to south."),
        *_POSITION,
        Column("degree", "integer", "How many links end here: 1 at a dead end, 3 or more at a junction."),
    ),
)

ROAD_LINKS = Table(
    "road_links",
    "One row per stretch of road between two nodes.",
    key=("source_id", "link_id"),
    columns=(
        SOURCE_ID,
        Column("link_id", "integer", "Its number in its map."),
        Column("from_node", "integer", "The node at its first point."),
        Column("to_node", "integer", "The node at its last point; the same one for a ring."),
        Column("length_m", "double", "Its length along its points."),
        Column("width_m", "double", "Its median width."),
        Column("points_m", "double[][]", "Its centre line, as `[x, z]` points."),
    ),
)

WATER_LEVELS = Table(
    "water_levels",
    "One row per map with water.",
    key=("source_id",),
    columns=(SOURCE_ID, Column("level_m", "double", "The 85th percentile of the heightmap under the water.")),
)

GROUND_HEIGHTS = Table(
    "ground_heights",
    "Bookkeeping: one row per map that is not flat, with the ground under its placements. Its columns may change.",
    key=("source_id",),
    columns=(
        SOURCE_ID,
        Column("width_px", "integer", "How many levels make a row."),
        Column("levels", "blob", "16-bit levels, row by row from the north-west, compressed."),
        Column("height_scale", "double", "A height is `(level / 65535 + height_offset) * height_scale` metres."),
        Column("height_offset", "double", "See `height_scale`."),
        Column("is_shaped", "boolean", "Whether it was lowered under paths and water, and levelled under pads."),
    ),
)

PLAN_TABLES = (PLACEMENTS, ROAD_NODES, ROAD_LINKS, WATER_LEVELS)

_QUESTION = (
    SOURCE_ID,
    Column("question_id", "varchar", "The generator's name for it."),
    Column("task", "varchar", "The kind of question, such as `river_side_object_count`."),
    Column("split", "varchar", "`train`, `validation` or `test`."),
    Column("seed", "bigint", "The seed that it was generated from."),
    Column("target", "varchar", "The class or family that is counted."),
    Column("side", "varchar", "The side of the river, if it asks for one."),
    Column("territory", "varchar", "The territory, if it asks for one."),
    Column("prompt", "varchar", "The prompt that asks for the answer with a box for each object."),
    Column("prompts", "varchar", "As JSON: it, and the prompts for the answer alone, points and 0-1000 coordinates."),
    Column("image_path", "varchar", "Its picture, from the folder of the map, with forward slashes."),
    Column("image_width_px", "integer", "The picture's width."),
    Column("image_height_px", "integer", "The picture's height."),
    Column("image_sha256", "varchar", "The digest of the picture's file, as it was generated."),
)
_PAIRING_AND_DIFFICULTY = (
    Column("pair_id", "varchar", "What the two questions of a pair share; null if it is in none."),
    Column("difficulty_bin", "integer", "How many of the options that make it harder it has, from 0 to 4."),
)

GENERATOR_RECORDS = Table(
    "generator_records",
    "Bookkeeping: one row per generated map, with what its record says. Its columns may change.",
    key=("source_id",),
    columns=(
        *_QUESTION,
        Column("margin_px", "integer", "How far inside its footprint the map paints an object."),
        Column("scale", "integer", "How many times wider than the map the picture is."),
        Column("answer", "integer", "The generator's answer."),
        Column("boxes", "integer[][]", "The generator's witnesses."),
        Column("trace", "varchar", "How it was made and drawn, as JSON."),
        *_PAIRING_AND_DIFFICULTY,
    ),
)

QUESTIONS = Table(
    "questions",
    "One row per generated question, recounted from its map. Boxes and points are in the pixels of its picture.",
    key=("source_id", "question_id"),
    columns=(
        *_QUESTION,
        Column("answer", "integer", "The recount; null if the map cannot answer the question."),
        Column("instance_ids", "varchar[]", "The objects counted."),
        Column("boxes", "integer[][]", "Their half-open `[x0, y0, x1, y1]` footprints, in the same order."),
        Column("points", "double[][]", "The `[x, y]` centres of those boxes."),
        Column("trace", "varchar", "As JSON: the recount's trace, the `seed`, and the `generator`'s own trace."),
        Column("fault", "varchar", "Why the map cannot answer it, such as `no_river`."),
        Column("generator_answer", "integer", "The answer in the generator's record."),
        Column("generator_boxes", "integer[][]", "The boxes in that record."),
        Column("is_confirmed", "boolean", "Whether both agree with the recount. If not, there is a dispute."),
        *_PAIRING_AND_DIFFICULTY,
    ),
)
