"""Reads every short label on a map: finds places, settles which way up the map is, and spells each."""

from functools import cache

import numpy as np
from PIL import Image

from lorelake_core.books.level_maps.pixel_keys.finder import distinct, find_boxes
from lorelake_core.books.level_maps.pixel_keys.marks import Mark
from lorelake_core.books.level_maps.pixel_keys.network import Floats
from lorelake_core.books.level_maps.pixel_keys.speller import spell

MOST_PIXELS = 6_000_000
MOST_BOXES = 250
PIXELS_PER_BOX = 6_000
BOXES_TO_TELL_TURNS = 24
# A map is seldom printed on its side, so it must read this much better that way.
SIDEWAYS_ADVANTAGE = 1.5
LEAST_PROBABILITY = 0.05
LENGTH_ADVANTAGE = 0.5  # for each character after the first
SURELY_UPRIGHT = 8  # the legibility of about five clear keys


def read_marks(picture: Image.Image) -> list[Mark]:
    """The marks on a map of any size, the best first. They depend on nothing but its pixels."""
    if not picture.width or not picture.height:
        return []
    reduction = int(np.ceil((picture.width * picture.height / MOST_PIXELS) ** 0.5))
    picture = _on_white(picture).reduce(reduction)
    most = min(MOST_BOXES, max(80, picture.width * picture.height // PIXELS_PER_BOX))
    boxes = find_boxes(picture, most)
    if not len(boxes):
        return []
    turns = _turns_to_upright(picture, boxes[:BOXES_TO_TELL_TURNS])
    upright = picture.rotate(90 * turns, expand=True)
    first = spell(upright, _turned(boxes, picture.size, turns))
    boxes = first.boxes[first.confidences >= LEAST_PROBABILITY]
    if not len(boxes):
        return []
    # A second look, through the corrected boxes, reads better and measures better.
    second = spell(upright, boxes[distinct(boxes, most_overlap=0.8)])
    boxes = _turned(second.boxes, upright.size, -turns) * reduction
    marks = []
    for row in range(len(boxes)):
        readings = second.readings(row)
        if readings and readings[0][1] >= LEAST_PROBABILITY:
            x, y, width, height = boxes[row].tolist()
            left, top, right, bottom = (
                round(edge, 1) for edge in (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
            )
            style = (round(value, 2) for value in second.styles[row].tolist())
            marks.append(Mark((left, top, right, bottom), readings, turns, *style))
    return _without_rivals(marks)


def _without_rivals(marks: list[Mark]) -> list[Mark]:
    """One mark for each label. A whole label is preferred to a piece of it, which is often the easier to read."""

    def merit(mark: Mark) -> float:
        text, probability = mark.readings[0]
        return probability * (1 + LENGTH_ADVANTAGE * (len(text) - 1))

    kept: list[Mark] = []
    for mark in sorted(marks, key=merit, reverse=True):
        if not any(_are_rivals(mark, other) for other in kept):
            kept.append(mark)
    return kept


def _are_rivals(a: Mark, b: Mark) -> bool:
    """Whether they share much of the smaller box. An O and its hole differ in height, and are left to `choose_keys`."""
    shared = 1.0
    for start, end in ((0, 2), (1, 3)):
        length = min(a.box[end], b.box[end]) - max(a.box[start], b.box[start])
        if length <= 0:
            return False
        shared *= length / min(a.box[end] - a.box[start], b.box[end] - b.box[start])
    return shared > 0.4 and max(a.height, b.height) < 1.3 * min(a.height, b.height)


def _on_white(picture: Image.Image) -> Image.Image:
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")).convert("RGB")


def _turns_to_upright(picture: Image.Image, boxes: Floats) -> int:
    @cache
    def legibility(turns: int) -> float:
        spellings = spell(picture.rotate(90 * turns, expand=True), _turned(boxes, picture.size, turns))
        # Only different readings count, since a row of like symbols may pass for one character.
        best: dict[bytes, float] = {}
        for characters, confidence in zip(spellings.characters.argmax(axis=2), spellings.confidences, strict=True):
            best[characters.tobytes()] = max(best.get(characters.tobytes(), 0), float(confidence))
        total = sum(confidence**2 for confidence in best.values())
        return total if turns else SIDEWAYS_ADVANTAGE * total + 1

    return 0 if legibility(0) >= SURELY_UPRIGHT else max((0, 1, 3), key=legibility)


def _turned(boxes: Floats, size: tuple[int, int], turns: int) -> Floats:
    """Where boxes lie once their picture, of this size, has made quarter turns anticlockwise."""
    for _ in range(turns % 4):
        boxes = np.column_stack([boxes[:, 1], size[0] - boxes[:, 0], boxes[:, 3], boxes[:, 2]])
        size = size[1], size[0]
    return boxes
