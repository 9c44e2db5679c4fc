"""Draws what was read from a map: boxes, ids and footprints over its classes, with a legend below."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from lorelake_core.maps.outputs.drawing import INK, PAPER, Box, Colour, Pen, Point, ascii_label, blend, font
from lorelake_core.maps.scenes.catalog import OBJECT
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.model import Instance, Scene, SceneClass

# The picture's longer side grows between these until a typical object has room for its id.
MIN_SIDE_PX, MAX_SIDE_PX = 1200, 4096
_PX_FOR_EACH_OBJECT = 110**2
_CROWDED_PX_FOR_EACH_OBJECT = 75**2  # with less room than this, whole ids would hide the map
_GROUND_FADE = 0.62
_VIVID_FADE = 0.45  # fades a fully saturated object, which would otherwise glare
_LEAST_OBJECT_BRIGHTNESS, _MOST_LABEL_BRIGHTNESS = 125, 70  # of 255, so that boxes and labels stand out on objects
_LARGE_PX = 150  # a box this large is mostly filled by other things
_CLEAR: Colour = (236, 236, 236)
_ROAD: Colour = (105, 95, 85)
_FOOTPRINT: Colour = (0, 70, 220)
_OVERLAP: Colour = (230, 0, 0)
_TINT_ALPHA = 36
_TEXT_PX = 12
_CELL_PX = 2  # cell size of the grid that keeps labels apart

MAX_CLASSES_LISTED = 60
_MIN_LEGEND_WIDTH_PX = 900
_FULL_SIZE_WIDTH_PX = 1200  # the legend grows with a wider picture, to stay readable when all of it is in view
_LONGEST_NAME = 22
_GREY: Colour = (100, 100, 108)


class Footprint(NamedTuple):
    """Where a placement stands, the way its front points and the ground that it covers, in the map's pixels."""

    x_px: float
    y_px: float
    east: float
    south: float
    reach_px: float  # from its centre to its front
    outline: Sequence[Point]
    is_overlapping: bool


def draw_overlay(
    scene: Scene, pixels: ClassMap, title: str, footprints: Sequence[Footprint], roads: Sequence[Sequence[Point]]
) -> Image.Image:
    zoom = fitting_zoom(scene)
    labels = pixels.labels()
    picture = faded_map(scene, labels, zoom)
    colours = {row.class_name: ImageColor.getrgb(row.hex)[:3] for row in scene.classes if row.hex}
    boxes = [(each.x0 * zoom, each.y0 * zoom, each.x1 * zoom, each.y1 * zoom) for each in scene.instances]
    pen = Pen(picture)
    for road in roads:
        ImageDraw.Draw(picture).line([((x + 0.5) * zoom, (y + 0.5) * zoom) for x, y in road], fill=_ROAD, width=1)
    for instance, box in zip(scene.instances, boxes, strict=True):
        pen.box(box, _dark(colours[instance.class_name]))
    tint = ImageDraw.Draw(picture, "RGBA")
    for each in footprints:
        outline = [((x + 0.5) * zoom, (y + 0.5) * zoom) for x, y in each.outline]
        # Where two overlap, the tint is laid twice.
        colour = _OVERLAP if each.is_overlapping else _FOOTPRINT
        tint.polygon(outline, fill=(*colour, _TINT_ALPHA), outline=colour)
    for each in footprints:
        start = (each.x_px + 0.5) * zoom, (each.y_px + 0.5) * zoom
        pen.arrow(start, math.atan2(each.south, each.east), min(max(each.reach_px * zoom, 9), 28))
    label_of = {name: label for label, name in enumerate(pixels.names)}
    anchors = [
        _label_anchor(each, box, labels[each.y0, each.x0 : each.x1] == label_of[each.class_name], zoom)
        for each, box in zip(scene.instances, boxes, strict=True)
    ]
    unlabelled = _draw_labels(pen, scene.instances, anchors, colours)
    return with_legend(picture, scene, title, unlabelled)


def fitting_zoom(scene: Scene) -> float:
    longer = max(scene.width_px, scene.height_px)
    roomy = math.sqrt(len(scene.instances) * _PX_FOR_EACH_OBJECT / (scene.width_px * scene.height_px))
    zoom = max(MIN_SIDE_PX / longer, roomy, min(1, MAX_SIDE_PX / 2 / longer))
    return min(zoom, MAX_SIDE_PX / longer)


def faded_map(scene: Scene, labels: NDArray[np.unsignedinteger], zoom: float) -> Image.Image:
    colours = [(ImageColor.getrgb(row.hex), row.intent_type == OBJECT) for row in scene.classes if row.hex]
    palette = [_light(colour) if is_object else blend(colour, PAPER, _GROUND_FADE) for colour, is_object in colours]
    width, height = (max(1, round(size * zoom)) for size in (scene.width_px, scene.height_px))
    rows = ((np.arange(height) + 0.5) * scene.height_px / height).astype(np.int64)
    columns = ((np.arange(width) + 0.5) * scene.width_px / width).astype(np.int64)
    return Image.fromarray(np.array([*palette, _CLEAR], dtype=np.uint8)[labels[np.ix_(rows, columns)]])


def _brightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def _light(colour: Colour) -> Colour:
    vividness = ((max(colour) - min(colour)) / 255) ** 2
    least_fade = 1 - (255 - _LEAST_OBJECT_BRIGHTNESS) / max(255 - _brightness(colour), 1)
    return blend(colour, PAPER, max(_VIVID_FADE * vividness, least_fade))


def _dark(colour: Colour) -> Colour:
    return blend(colour, INK, max(0.25, 1 - _MOST_LABEL_BRIGHTNESS / max(_brightness(colour), 1)))


def _label_anchor(instance: Instance, box: Box, is_own_in_top_row: NDArray[np.bool_], zoom: float) -> Box:
    """Return the box that a label should touch: the object's top pixel if its own box is large and mostly empty."""
    if not _is_large(box) or not is_own_in_top_row.any():
        return box
    x = (instance.x0 + int(is_own_in_top_row.argmax())) * zoom
    return x, box[1], x, box[1]


def _draw_labels(pen: Pen, instances: Sequence[Instance], boxes: Sequence[Box], colours: Mapping[str, Colour]) -> int:
    """Label each box with its id, or its number if only that fits. Return how many got neither."""
    space = LabelSpace(pen.size, boxes)
    is_crowded = math.prod(pen.size) < len(instances) * _CROWDED_PX_FOR_EACH_OBJECT
    unlabelled = 0
    for index in sorted(range(len(instances)), key=lambda index: -instances[index].area_px):
        instance, box = instances[index], boxes[index]
        number = instance.instance_id.rpartition("_")[2]
        whole_id = None if is_crowded else ascii_label(instance.instance_id)
        # A label may lie on another object only as a last resort.
        for text, on_objects in ((whole_id, False), (number, False), (number, True)):
            if text and (corner := space.claim(box, pen.tag_size(text, _TEXT_PX), on_objects)):
                pen.tag(corner, text, _TEXT_PX, _dark(colours[instance.class_name]))
                break
        else:
            unlabelled += 1
    return unlabelled


class LabelSpace:
    """Tracks which parts of a picture are taken by objects and by labels."""

    _OBJECT, _LABEL = 1, 2

    def __init__(self, size: tuple[int, int], boxes: Sequence[Box]) -> None:
        self._width, self._height = size
        self._taken = np.zeros((self._height // _CELL_PX + 1, self._width // _CELL_PX + 1), dtype=np.uint8)
        for box in boxes:
            if not _is_large(box):
                self._taken[_cells(box)] = self._OBJECT

    def claim(self, box: Box, size: tuple[int, int], on_objects: bool) -> tuple[int, int] | None:
        """Reserve a free place for a label next to the box, and return its top left corner; None if there is none."""
        (x0, y0, x1, y1), (width, height) = map(round, box), size
        above_or_below = [(x, y) for y in (y0 - height, y1) for x in (x0, x1 - width)]
        for x, y in [*above_or_below, (x1, y0), (x0 - width, y0), (x0, y0), (x0, y0 + height + _CELL_PX)]:
            if 0 <= x <= self._width - width and 0 <= y <= self._height - height:
                cells = self._taken[_cells((x, y, x + width, y + height))]
                if cells[1:-1, 1:-1].max(initial=0) <= on_objects and cells.max() < self._LABEL:
                    cells[:] = self._LABEL
                    return x, y
        return None


def _is_large(box: Box) -> bool:
    return max(box[2] - box[0], box[3] - box[1]) >= _LARGE_PX


def _cells(box: Box) -> tuple[slice, slice]:
    x0, y0, x1, y1 = (edge / _CELL_PX for edge in box)
    return slice(int(y0), math.ceil(y1)), slice(int(x0), math.ceil(x1))


def with_legend(picture: Image.Image, scene: Scene, title: str, unlabelled: int) -> Image.Image:
    width = max(picture.width, _MIN_LEGEND_WIDTH_PX)
    em = round(14 * max(1, width / _FULL_SIZE_WIDTH_PX))
    line, column_width = round(1.7 * em), 16 * em
    columns = (width - 2 * em) // column_width
    coloured = sorted((row for row in scene.classes if row.hex), key=lambda row: row.instance_count is None)
    listed = coloured[:MAX_CLASSES_LISTED]
    lines = 3 + -(-len(listed) // columns)

    page = Image.new("RGB", (width, picture.height + lines * line + 2 * em), PAPER)
    page.paste(picture, ((width - picture.width) // 2, 0))
    draw = ImageDraw.Draw(page)
    draw.line((0, picture.height, width, picture.height), fill=_GREY)
    top = picture.height + em
    draw.text((em, top), ascii_label(title) or "Map", fill=INK, font=font(round(1.25 * em)))
    draw.text((em, top + line), "   |   ".join(scene_facts(scene)), fill=_GREY, font=font(em))
    for position, row in enumerate(listed):
        x, y = em + position % columns * column_width, top + (2 + position // columns) * line + em // 3
        draw.rectangle((x, y, x + em, y + em), fill=row.hex, outline=_GREY)
        name, figure = _legend_entry(row)
        draw.text((x + 1.5 * em, y - em // 8), name, fill=INK, font=font(em))
        draw.text((x + 2 * em + font(em).getlength(name), y - em // 8), figure, fill=_GREY, font=font(em))
    notes = (
        "Boxes are objects. Placements are blue, or red if they overlap; arrows are their fronts. Grey lines are roads."
    )
    if unlabelled:
        notes += f" Ids with no room: {unlabelled:,}."
    draw.text((em, top + (lines - 1) * line + em // 2), notes, fill=_GREY, font=font(round(0.9 * em)))
    return page


def scene_facts(scene: Scene) -> list[str]:
    """List the map's size, and the shares of its pixels that were repaired, off palette or unassigned."""
    shares = {"repaired": scene.repaired_pct, "off palette": scene.off_palette_pct, "unassigned": scene.unassigned_pct}
    sizes = [f"{scene.width_px} x {scene.height_px} px", f"{scene.width_m:g} x {scene.depth_m:g} m"]
    return sizes + [f"{share:g}% {word}" for word, share in shares.items() if share]


def _legend_entry(row: SceneClass) -> tuple[str, str]:
    name = ascii_label(row.class_name) or str(row.hex)
    figure = f"{row.coverage_pct:.3g}%" if row.instance_count is None else f"x {row.instance_count:,}"
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "...", figure
