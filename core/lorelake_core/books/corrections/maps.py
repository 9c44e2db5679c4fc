"""Checks the corrections of a book's pins and maps, and ties each to its area. A later step makes them."""

from collections.abc import Iterator

from lorelake_core.books.corrections.draft import Draft
from lorelake_core.books.corrections.finding import check_page, find_area
from lorelake_core.books.level_maps.editing import MapEdit
from lorelake_core.corrections.model import Correction, StaleError

ACTIONS = ("place-pin", "drop-pin", "set-map")
SMALLEST_MAP_PT, SMALLEST_SQUARE_PT = 20, 1


def edit_map(draft: Draft, correction: Correction) -> None:
    check_page(draft, correction.page)
    if not draft.dungeons:
        raise StaleError("The book has no dungeon for a map to belong to.")
    area = find_area(draft, correction.area) if correction.area else None
    if correction.page:
        page, box = draft.book.document.pages[correction.page - 1], correction.box
        for x, y in filter(None, (correction.point, correction.grid_origin, box and box[2:])):
            if x > page.width_pt + 1 or y > page.height_pt + 1:
                size = f"{page.width_pt:.0f} by {page.height_pt:.0f} points"
                raise StaleError(f"{x:g},{y:g} is off page {page.page}, which is {size} from its top left.")
        if box and min(box[2] - box[0], box[3] - box[1]) < SMALLEST_MAP_PT:
            raise StaleError("That box holds no map. Give its left, top, right and bottom, in points.")
    if 0 < (correction.grid_pt or 0) < SMALLEST_SQUARE_PT:
        raise StaleError("That grid is too fine. Give a square's side in points, or 0 for none.")
    draft.map_edits.append((correction, area))


def map_edits(draft: Draft) -> Iterator[MapEdit]:
    """Those whose area is still in the index."""
    places = draft.places() if draft.map_edits else {}
    for one, area in draft.map_edits:
        page = draft.book.document.pages[one.page - 1] if one.page else None
        if not area or area in places:
            area_id = str(places[area]) if area else None
            page_box = (0, 0, page.width_pt, page.height_pt) if page else None
            yield MapEdit(one.action, area_id, one.page, page_box, one.point, one.box, one.grid_pt, one.grid_origin)
