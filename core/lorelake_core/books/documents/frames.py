"""Finds the lines that stand in a box, on a shade or beside a bar, as read-aloud text and sidebars do."""

from collections.abc import Iterator

from lorelake_core.books.documents.fragments import WHITE
from lorelake_core.books.documents.layer import Layer
from lorelake_core.books.documents.model import Box

NARROWEST_PT, LOWEST_PT = 72.0, 8.0
WIDEST_BAR_PT = 6.0
BAR_REACH_PT = 24.0  # from a bar to the start of the text beside it
LARGEST_PAGE_SHARE = 0.55  # anything larger is the page's own background or border
MOST_FRAMES = 200  # a page with more is a drawing
SLACK_PT = 2.0


def mark_frames(layer: Layer) -> None:
    frames = _stacked(sorted(set(_pieces(layer)), key=lambda box: (round(box[0]), round(box[2]), box[1])))
    if len(frames) > MOST_FRAMES:
        return
    # The smallest has the last word, and a bar counts only where there is no box.
    frames.sort(key=lambda box: (not _is_bar(box), (box[0] - box[2]) * (box[3] - box[1])))
    for number, (x0, y0, x1, y1) in enumerate(frames, 1):
        if _is_page_sized((x0, y0, x1, y1), layer):
            continue
        lines = [line for line in layer.fragments if y0 < line.baseline < y1 + SLACK_PT and x0 - SLACK_PT < line.x0]
        if _is_bar((x0, y0, x1, y1)):
            lines = [line for line in lines if line.x0 < x1 + BAR_REACH_PT]
        else:
            lines = [line for line in lines if line.x1 < x1 + line.size]
        for line in lines:
            line.frame = number


def _is_page_sized(box: Box, layer: Layer) -> bool:
    if _is_bar(box):  # a border, or a rule between columns
        return box[3] - box[1] > LARGEST_PAGE_SHARE * layer.height
    return (box[2] - box[0]) * (box[3] - box[1]) > LARGEST_PAGE_SHARE * layer.width * layer.height


def _is_bar(box: Box) -> bool:
    return box[2] - box[0] <= WIDEST_BAR_PT


def _pieces(layer: Layer) -> Iterator[Box]:
    # Word processors put the page's own colour behind plain paragraphs.
    backgrounds = (shape for shape in layer.drawn if _is_page_sized(shape["bbox"], layer) and not shape["stroked"])
    paper = {WHITE, *(shape["color"] & WHITE for shape in backgrounds)}
    shapes = [shape["bbox"] for shape in layer.drawn if shape["color"] & WHITE not in paper]
    for box in (*shapes, *(image.box for image in layer.images)):
        if box[3] - box[1] >= LOWEST_PT and not WIDEST_BAR_PT < box[2] - box[0] < NARROWEST_PT:
            yield box


def _stacked(pieces: list[Box]) -> list[Box]:
    """Join pieces of one width that touch, since a shade is often painted line by line."""
    frames: list[Box] = []
    for x0, y0, x1, y1 in pieces:
        if frames and abs(frames[-1][0] - x0) + abs(frames[-1][2] - x1) < SLACK_PT and y0 < frames[-1][3] + SLACK_PT:
            frames[-1] = x0, frames[-1][1], x1, max(y1, frames[-1][3])
        else:
            frames.append((x0, y0, x1, y1))
    return frames
