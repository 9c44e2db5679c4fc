"""Divides a page into drawings by where its pictures, shapes and labels lie. It looks at no pixel."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from lorelake_core.books.documents.model import Box, Page
from lorelake_core.books.level_maps.artwork import Artwork, Picture
from lorelake_core.books.level_maps.boxes import area, centre, common, gap, gather, grown, hull, share_under, size
from lorelake_core.books.level_maps.model import Drawing, Label
from lorelake_core.books.level_maps.text_labels import FEWEST_LABELS, is_full_of_words, is_lined_up

SHORTEST_SIDE_PT = 36
SMALLEST_SHARE = 0.012  # of the page; anything less is an ornament
SEAM_PT = 1.5  # strips of one picture overlap or part by no more
BACKDROP_PROSE_SHARE = 0.1
MOST_OF_A_PAGE = 0.8
SHAPE_GAP_PT = 8
FEWEST_SHAPES = 10
LABEL_REACH_PT = 18  # how far outside a drawing its label may stand
LABEL_GAP_SHARE = 0.2  # of the page's longer side, between the labels of one map
_CELL_PT = 6


class Regions(NamedTuple):
    pictures: list[Drawing]
    vectors: list[Drawing]
    backdrops: list[Drawing]  # pictures under the text or under other pictures; a map may be part of one


def find_regions(page: Page, artwork: Artwork, prose: Sequence[Box], recurring: Collection[int]) -> Regions:
    """`recurring` holds the identities of the pictures that decorate many pages."""
    own = [picture for picture in artwork.pictures if picture.placed.identity not in recurring]
    wholes = [one for one in _joined_strips(page, own) if is_large_enough(page, one.box)]
    backdrops = [one for one in wholes if _is_backdrop(page, one, wholes, prose)]
    pictures = _outermost([one for one in wholes if one not in backdrops])
    vectors = _vector_art(page, artwork.shapes, prose)
    kept = _outermost([*pictures, *vectors])
    return Regions([one for one in kept if one in pictures], [one for one in kept if one in vectors], backdrops)


def is_large_enough(page: Page, box: Box) -> bool:
    return min(size(box)) >= SHORTEST_SIDE_PT and area(box) >= SMALLEST_SHARE * page.width_pt * page.height_pt


def fills_page(page: Page, box: Box) -> bool:
    return area(box) > MOST_OF_A_PAGE * page.width_pt * page.height_pt


def with_labels(page: Page, drawings: Sequence[Drawing], labels: Sequence[Label]) -> list[Drawing]:
    """Give each label to the drawing that it stands on or beside. Scattered ones that have none make their own."""
    owned: list[list[Label]] = [[] for _ in drawings]
    strays: list[Label] = []
    for label in labels:
        distances = [(max(gap(one.box, label.box), 0), area(one.box), at) for at, one in enumerate(drawings)]
        distance, _, nearest = min(distances, default=(LABEL_REACH_PT, 0, 0))
        (owned[nearest] if distance < LABEL_REACH_PT else strays).append(label)
    labelled = [
        one._replace(box=hull([one.box, *(label.box for label in own)]), labels=(*one.labels, *own))
        for one, own in zip(drawings, owned, strict=True)
    ]
    reach = LABEL_GAP_SHARE * max(page.width_pt, page.height_pt)
    for box, group in gather(strays, lambda label: label.box, lambda one, other: gap(one, other) < reach):
        margin = size(group[0].box)[1]
        is_spread = min(size(box)) > 2 * margin and not is_lined_up([label.box for label in group])
        if is_spread and len({label.text for label in group}) > FEWEST_LABELS and not is_full_of_words(page, box):
            labelled.append(Drawing(page.page, "labels", grown(box, margin / 2), labels=tuple(group)))
    return labelled


def _joined_strips(page: Page, pictures: Sequence[Picture]) -> list[Drawing]:
    ordered = sorted(pictures, key=lambda picture: (round(picture.placed.box[1]), picture.placed.box[0]))
    return [
        Drawing(page.page, "picture", box, round(max(strips, key=lambda one: area(one.placed.box)).pixels_per_pt, 4))
        for box, strips in gather(ordered, lambda picture: picture.placed.box, _share_an_edge)
    ]


def _share_an_edge(one: Box, other: Box) -> bool:
    width, height = size(common(one, other))
    narrower, shorter = map(min, size(one), size(other))
    return (abs(height) <= SEAM_PT and width > 0.9 * narrower) or (abs(width) <= SEAM_PT and height > 0.9 * shorter)


def _is_backdrop(page: Page, picture: Drawing, pictures: Sequence[Drawing], prose: Sequence[Box]) -> bool:
    if share_under(picture.box, prose) > BACKDROP_PROSE_SHARE:
        return True
    return fills_page(page, picture.box) and any(0.2 < area(one.box) / area(picture.box) < 0.9 for one in pictures)


def _outermost(drawings: Sequence[Drawing]) -> list[Drawing]:
    """Without those that lie on a larger one, as a compass does. A mere frame yields to the picture in it."""
    kept: list[Drawing] = []
    for one in sorted(drawings, key=lambda one: -area(one.box) * (2 if one.kind == "picture" else 1)):
        if not any(area(common(one.box, other.box)) > 0.7 * min(area(one.box), area(other.box)) for other in kept):
            kept.append(one)
    return kept


def _vector_art(page: Page, shapes: Sequence[Box], prose: Sequence[Box]) -> list[Drawing]:
    if len(shapes) < FEWEST_SHAPES:
        return []
    written = {
        (column, row)
        for x0, y0, x1, y1 in prose
        for column in range(int(max(x0, 0) // _CELL_PT), int(min(x1, page.width_pt) // _CELL_PT) + 1)
        for row in range(int(max(y0, 0) // _CELL_PT), int(min(y1, page.height_pt) // _CELL_PT) + 1)
    }

    def is_art(box: Box) -> bool:
        """Not an underline or an outlined letter, nor a frame, shade or long rule."""
        if min(size(box)) > SHORTEST_SIDE_PT:
            return not fills_page(page, box) and share_under(box, prose) < BACKDROP_PROSE_SHARE
        x, y = centre(box)
        is_rule = size(box)[0] > MOST_OF_A_PAGE * page.width_pt or size(box)[1] > MOST_OF_A_PAGE * page.height_pt
        return not is_rule and (x // _CELL_PT, y // _CELL_PT) not in written

    groups = gather(filter(is_art, shapes), lambda box: box, lambda one, other: gap(one, other) < SHAPE_GAP_PT)
    return [
        Drawing(page.page, "vector", box)
        for box, members in groups
        if len(members) >= FEWEST_SHAPES and is_large_enough(page, box) and not is_full_of_words(page, box)
    ]
