"""Drawings as rows of `drawings`, and back."""

import json
from collections.abc import Iterator, Sequence

from lorelake_assets.incremental.jobs import Job, Row
from lorelake_core.books.level_maps.model import Drawing, Grid, Label
from lorelake_warehouse.tables.level_maps import DRAWINGS


def drawing_rows(drawings: Sequence[Drawing]) -> Iterator[Row]:
    for position, drawing in enumerate(drawings, 1):
        found = {"labels": json.dumps(drawing.labels), "marks": json.dumps(drawing.marks)}
        yield {"position": position, "kind": drawing.kind, **place_columns(drawing), **found}


def place_columns(drawing: Drawing) -> Row:
    """The columns that `drawings` and `level_maps` share."""
    side, origin = drawing.grid or (None, None)
    return {
        "page": drawing.page,
        "box": drawing.box,
        "grid_pt": side,
        "grid_origin": origin,
        "pixels_per_pt": drawing.pixels_per_pt,
    }


def load_drawings(job: Job) -> list[Drawing]:
    return [_drawing(row) for row in job.rows(DRAWINGS)]


def _drawing(row: Row) -> Drawing:
    grid = Grid(row["grid_pt"], tuple(row["grid_origin"])) if row["grid_pt"] else None
    labels = tuple(Label(text, tuple(box), origin) for text, box, origin in json.loads(row["labels"]))
    drawing = Drawing(row["page"], row["kind"], tuple(row["box"]), row["pixels_per_pt"], grid, labels)
    if not (marks := json.loads(row["marks"])):
        return drawing
    from lorelake_core.books.level_maps.pixel_keys import Mark  # numpy loads only for this

    return drawing._replace(marks=tuple(map(Mark.from_json, marks)))
