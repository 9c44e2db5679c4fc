"""Finds the lines that a drawn rule, a box's edge or a filled bar sets off."""

from bisect import bisect_left

from lorelake_core.books.documents.fragments import WHITE
from lorelake_core.books.documents.layer import THICKEST_RULE_PT, Layer

# From a line's baseline, in ems. Any further, and a rule belongs to the next line.
ABOVE_EM, BELOW_EM = 1.5, 0.8
SHORTEST_RULE_PT = 12.0
COVERED_SHARE = 0.6  # of the line's width; an underlined word or two is no rule


def mark_ruled(layer: Layer) -> None:
    edges = set()
    for shape in layer.drawn:
        x0, y0, x1, y1 = shape["bbox"]
        is_straight = y1 - y0 <= THICKEST_RULE_PT or shape["isrect"]
        is_background = x1 - x0 >= layer.width - 1 and y1 - y0 >= layer.height / 2
        # Word processors put white behind plain paragraphs.
        if x1 - x0 >= SHORTEST_RULE_PT and is_straight and not is_background and shape["color"] & WHITE != WHITE:
            edges.update([(y0, x0, x1), (y1, x0, x1)])
    if not edges:
        return
    rules = sorted(edges)
    heights = [rule[0] for rule in rules]
    for line in layer.fragments:
        first = bisect_left(heights, line.baseline - ABOVE_EM * line.size)
        for _, x0, x1 in rules[first : bisect_left(heights, line.baseline + BELOW_EM * line.size, first)]:
            if min(x1, line.x1) - max(x0, line.x0) > COVERED_SHARE * (line.x1 - line.x0):
                line.is_ruled = line.is_level
                break
