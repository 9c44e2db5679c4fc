"""Generated counting questions. Boxes and points are in the pixels of the question's picture."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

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
    ),
)
