"""What an engine puts where. World x runs east and z south from the map's centre, and y is up."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

_POSITION = (
    Column("x_m", "double", "East of the world's centre."),
    Column("y_m", "double", "Its height."),
    Column("z_m", "double", "South of the world's centre."),
)

PLACEMENTS = Table(
    "placements",
    "One row per object after its class's strategy.",
    key=("source_id", "placement_id"),
    columns=(
        SOURCE_ID,
        Column("placement_id", "varchar", "Its variant or class, and a number. Unique in its map."),
        Column("class_name", "varchar", "The class, as the catalog names it."),
        Column("variant", "varchar", "The `def` of its variant bucket, if it has one."),
        Column("instance_id", "varchar", "The object in the pixels, where it stands for exactly one."),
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
    columns=(SOURCE_ID, Column("level_m", "double", "The 85th percentile of the ground's height under the water.")),
)

PLAN_TABLES = (PLACEMENTS, ROAD_NODES, ROAD_LINKS, WATER_LEVELS)
