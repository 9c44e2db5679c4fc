"""Spells out the bullets that are drawn as shapes, as browsers print them."""

from bisect import bisect_left

from lorelake_core.books.documents.layer import Layer

SMALLEST_PT, LARGEST_PT = 1.5, 6.0
FARTHEST_EM = 2.0  # from a bullet to its text
MOST_DOTS = 150  # a page with more is a drawing


def spell_bullets(layer: Layer) -> None:
    boxes = (shape["bbox"] for shape in layer.drawn)
    dots = sorted(
        ((y0 + y1) / 2, x0, x1)
        for x0, y0, x1, y1 in boxes
        if SMALLEST_PT < x1 - x0 < LARGEST_PT and abs(x1 - x0 - y1 + y0) < 0.5
    )
    for line in layer.fragments if 1 < len(dots) <= MOST_DOTS else ():
        level = dots[bisect_left(dots, (line.baseline - 0.6 * line.size,)) : bisect_left(dots, (line.baseline,))]
        beside = [x0 for _, x0, x1 in level if line.size / 4 < line.x0 - x1 < FARTHEST_EM * line.size]
        # A dot beside a short label is a place on a map, and a row of them is a leader.
        if len(beside) == 1 and " " in line.text and sum(abs(x0 - beside[0]) < 0.5 for _, x0, _ in dots) > 1:
            bullet = line.spans[0].copy()
            bullet["text"] = "• "
            line.text, line.spans, line.x0 = f"• {line.text}", [bullet, *line.spans], beside[0]
