"""Measures how much of a page is picture, which is the first sign of a map or a scan."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lorelake_core.books.documents.layer import Layer
from lorelake_core.books.documents.model import Box

GRID = 40  # cells along each side of the page
DECORATION_PAGES = 3
BACKDROP_TEXT_SHARE = 0.2  # an image with this much text on it is parchment or a scan of text, not a picture
SPARSE_TEXT_SHARE = 0.15
FEWEST_SHAPES = 8  # fewer are rules and frames
MOST_OF_A_PAGE = 0.5


def decorations(layers: Sequence[Layer]) -> set[int]:
    """Return the ids of images that recur on pages of text: borders, logos and backgrounds."""
    pages = Counter(identity for layer in layers for identity in {image.identity for image in layer.images})
    beside_text = {image.identity for layer in layers if not layer.has_few_chars for image in layer.images}
    return {identity for identity in beside_text if pages[identity] >= DECORATION_PAGES}


def has_room_for_drawing(layer: Layer) -> bool:
    """Whether shapes are worth looking for. On a page full of text they are tables and frames."""
    page = (0, 0, layer.width, layer.height)
    image_boxes = (image.box for image in layer.images)
    return _text_share(layer, page) < SPARSE_TEXT_SHARE and _covered(layer, image_boxes) < MOST_OF_A_PAGE


def picture_share(layer: Layer, decoration: set[int]) -> float:
    boxes = [image.box for image in layer.images if image.identity not in decoration]
    # Only the large ones are weighed, because some producers cut a picture into thousands of slivers.
    large = layer.width * layer.height / GRID
    boxes = [box for box in boxes if _area(box) < large or _text_share(layer, box) < BACKDROP_TEXT_SHARE]
    if len(layer.shapes) >= FEWEST_SHAPES:
        boxes += [box for box in layer.shapes if _area(box) < MOST_OF_A_PAGE * layer.width * layer.height]
    return round(_covered(layer, boxes), 3)


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _text_share(layer: Layer, box: Box) -> float:
    x0, y0, x1, y1 = box
    inked = sum(
        [(line.x1 - line.x0) * line.size for line in layer.fragments if x0 <= line.x0 < x1 and y0 <= line.baseline < y1]
    )
    return inked / max(_area(box), 1)


def _covered(layer: Layer, boxes: Iterable[Box]) -> float:
    """The share of the grid's cells that the boxes touch. Each row of cells is the bits of one integer."""
    rows = [0] * GRID
    across, down = GRID / max(layer.width, 1), GRID / max(layer.height, 1)
    corners = {(int(x0 * across), int(y0 * down), int(x1 * across), int(y1 * down)) for x0, y0, x1, y1 in boxes}
    for first_column, top, last_column, bottom in corners:
        left, right = max(first_column, 0), min(last_column + 1, GRID)
        if left < right:
            cells = (1 << right) - (1 << left)
            for row in range(max(top, 0), min(bottom + 1, GRID)):
                rows[row] |= cells
    return sum(map(int.bit_count, rows)) / GRID**2
