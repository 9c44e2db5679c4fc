"""Draws one count: the objects counted, those left out, and the river's bounds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from PIL import Image, ImageDraw

from lorelake_core.maps.outputs.drawing import INK, PAPER, Box, Colour, Pen, ascii_label, blend, font
from lorelake_core.maps.outputs.overlay import LabelSpace, faded_map, fitting_zoom
from lorelake_core.maps.scenes.count_words import REASONS, what_was_counted
from lorelake_core.maps.scenes.model import MeasuredMap

# Blue and orange stay apart in the common kinds of colour blindness.
COUNTED: Colour = (0, 70, 200)
NEITHER_SIDE: Colour = (205, 85, 0)
ELSEWHERE: Colour = (110, 110, 118)
_PLAINLY_ELSEWHERE = ("other_side", "off_path", "outside_territory")
_MIN_WIDTH_PX = 900
_TEXT_PX = 15
_DASH_PX = 10


def draw_count(measured: MeasuredMap, title: str, count: Mapping[str, Any]) -> Image.Image:
    """Draw the map with a count marked on it. `count` is the row that the counting query returned."""
    trace, zoom = count["trace"], fitting_zoom(measured.scene)
    picture = faded_map(measured.scene, measured.pixels.labels(), zoom)
    draw = ImageDraw.Draw(picture, "RGBA")

    def zoomed(box: Sequence[int]) -> Box:
        return box[0] * zoom, box[1] * zoom, box[2] * zoom, box[3] * zoom

    has_bounds = trace["side"] and not trace["along_bank"]
    if has_bounds:
        _dashed_box(draw, zoomed(trace["river_bounds"]))
    marks = [(zoomed(box), COUNTED, str(number)) for number, box in enumerate(count["boxes"], start=1)]
    for other in trace["left_out"]:
        colour = _colour(other["reason"])
        marks.append((zoomed(other["box"]), colour, REASONS[other["reason"]] if colour == NEITHER_SIDE else ""))
    for (x0, y0, x1, y1), colour, _ in reversed(marks):
        draw.rectangle((x0 - 2, y0 - 2, x1 + 1, y1 + 1), outline=colour, width=2 if colour == ELSEWHERE else 3)
    for x, y in count["points"]:
        draw.ellipse((x * zoom - 4, y * zoom - 4, x * zoom + 4, y * zoom + 4), fill=COUNTED, outline=PAPER)
    pen, space = Pen(picture), LabelSpace(picture.size, [box for box, _, _ in marks])
    for box, colour, text in marks:
        size = pen.tag_size(text, _TEXT_PX)
        if text and (corner := space.claim(box, size, False) or space.claim(box, size, True)):
            pen.tag(corner, text, _TEXT_PX, colour)

    reasons = Counter(other["reason"] for other in trace["left_out"])
    key = [(COUNTED, f"counted: {count['answer']:,}")]
    key += [(_colour(reason), f"{words}: {reasons[reason]:,}") for reason, words in REASONS.items() if reasons[reason]]
    heading = f"{ascii_label(what_was_counted(trace)) or 'Answer'}: {count['answer']:,}"
    note = (ascii_label(title) or "Map") + ("   |   The dashed box is the river's bounds." if has_bounds else "")
    return _with_key(picture, heading, note, key)


def _colour(reason: str) -> Colour:
    return ELSEWHERE if reason in _PLAINLY_ELSEWHERE else NEITHER_SIDE


def _dashed_box(draw: ImageDraw.ImageDraw, box: Box) -> None:
    x0, y0, x1, y1 = map(round, box)
    draw.rectangle(box, fill=(*INK, 18))
    for x in range(x0, x1, 2 * _DASH_PX):
        for y in (y0, y1 - 1):
            draw.line((x, y, min(x + _DASH_PX, x1), y), fill=INK, width=2)
    for y in range(y0, y1, 2 * _DASH_PX):
        for x in (x0, x1 - 1):
            draw.line((x, y, x, min(y + _DASH_PX, y1)), fill=INK, width=2)


def _with_key(picture: Image.Image, heading: str, note: str, key: Sequence[tuple[Colour, str]]) -> Image.Image:
    width = max(picture.width, _MIN_WIDTH_PX)
    em = max(_TEXT_PX, width // 80)
    columns = (width - 2 * em) // (14 * em)
    page = Image.new("RGB", (width, picture.height + (6 + 2 * -(-len(key) // columns)) * em), PAPER)
    page.paste(picture, ((width - picture.width) // 2, 0))
    draw, top = ImageDraw.Draw(page), picture.height + em
    draw.text((em, top), heading, fill=INK, font=font(round(1.5 * em)))
    draw.text((em, top + 2.2 * em), note, fill=ELSEWHERE, font=font(em))
    for position, (colour, text) in enumerate(key):
        x, y = em + position % columns * 14 * em, top + (4 + position // columns * 2) * em
        draw.rectangle((x, y, x + em, y + em), fill=blend(colour, PAPER, 0.85), outline=colour, width=3)
        draw.text((x + 1.5 * em, y - em // 8), text, fill=INK, font=font(em))
    return page
