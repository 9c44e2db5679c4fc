"""A book's drawn maps with their pins, and pictures of them, for the report and the exports."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import lorelake_sql
from lorelake_assets.library.identity import LibraryFile
from lorelake_assets.library.placeholders import IN_CLOUD
from lorelake_core.errors import InputError
from lorelake_warehouse.connection import Connection

if TYPE_CHECKING:
    import pymupdf
    from PIL import Image

# The largest texture that nearly every graphics card takes, with room for a poster map at print resolution.
MAX_SIDE_PX = 8192
_MAX_PIXELS = 36_000_000
_VECTOR_PIXELS_PER_PT = 300 / 72

Box = tuple[float, ...]  # x0, y0, x1, y1, in points from the top left of the page as displayed


class Pin(NamedTuple):
    area_id: str
    x_pt: float
    y_pt: float
    box: Box | None  # of its label; None if a correction placed it


class MapView(NamedTuple):
    """A box of a page, as a picture of an exact size."""

    page: int
    box: Box
    width: int
    height: int
    erased: tuple[Box, ...] = ()  # labels whose text is left out, of this view and of later ones of the page

    def pixel(self, x_pt: float, y_pt: float) -> tuple[float, float]:
        """Where a point of the page lies in the picture."""
        left, top, right, bottom = self.box
        return (x_pt - left) / (right - left) * self.width, (y_pt - top) / (bottom - top) * self.height

    def fraction(self, pin: Pin) -> tuple[float, float]:
        """How far across and down the picture a pin lies, from 0 to 1. One outside it is moved to the edge."""
        x, y = self.pixel(pin.x_pt, pin.y_pt)
        return min(max(x / self.width, 0), 1), min(max(y / self.height, 0), 1)


class LevelMap(NamedTuple):
    """A row of `level_maps`, with its pins."""

    map_id: str
    dungeon_id: str
    level: int
    page: int
    box: Box
    grid_pt: float | None
    grid_origin: tuple[float, ...] | None
    pixels_per_pt: float | None
    pins: list[Pin]

    def view(self, max_side_px: int = MAX_SIDE_PX) -> MapView:
        """The whole map at its own resolution, or at 300 dpi if it has none, made smaller where that is too large."""
        width, height = self.box[2] - self.box[0], self.box[3] - self.box[1]
        scale = min(self.pixels_per_pt or _VECTOR_PIXELS_PER_PT, largest_scale(width, height, max_side_px))
        return MapView(self.page, self.box, max(round(width * scale), 1), max(round(height * scale), 1))


def largest_scale(width: float, height: float, max_side_px: int = MAX_SIDE_PX) -> float:
    """The most pixels to a unit at which a picture of this size may be drawn."""
    return min(max_side_px / max(width, height), math.sqrt(_MAX_PIXELS / (width * height)))


def book_maps(connection: Connection, source_id: str) -> list[LevelMap]:
    query = lorelake_sql.load("views", "book_maps").text
    maps = []
    for row in connection.sql(query, params={"source_id": source_id}).to_arrow_table().to_pylist():
        pins = [Pin(**pin | {"box": pin["box"] and tuple(pin["box"])}) for pin in row["pins"]]
        origin = row["grid_origin"] and tuple(row["grid_origin"])
        maps.append(LevelMap(**row | {"box": tuple(row["box"]), "grid_origin": origin, "pins": pins}))
    return maps


def draw_maps(file: LibraryFile | None, views: Iterable[MapView]) -> Iterator["Image.Image"]:
    """Yield a picture of each view, white where it overhangs the page. Raises InputError as `unchanged_pdf` does."""
    import pymupdf  # a command with nothing to draw never pays for these
    from PIL import Image

    with unchanged_pdf(file) as pdf:
        for view in views:
            page, box = pdf[view.page - 1], pymupdf.Rect(view.box)
            _erase_text(page, view.erased)
            picture = Image.new("RGB", (view.width, view.height), "white")
            if box.intersects(page.rect):
                matrix = box.torect(pymupdf.Rect(0, 0, view.width, view.height))
                drawn = page.get_pixmap(matrix=matrix, colorspace=pymupdf.csRGB, clip=box & page.rect, annots=False)
                picture.paste(Image.frombytes("RGB", (drawn.width, drawn.height), drawn.samples), (drawn.x, drawn.y))
            yield picture


def _erase_text(page: "pymupdf.Page", boxes: Sequence[Box]) -> None:
    import pymupdf

    for left, top, right, bottom in boxes:
        # Every character that touches the box goes, so it is drawn in from the label's neighbours.
        across, down = min(right - left, bottom - top) / 4, (bottom - top) * 0.45
        middle = pymupdf.Rect(left + across, top + down, right - across, bottom - down)
        page.add_redact_annot(middle * page.derotation_matrix, fill=())
    if boxes:
        page.apply_redactions(images=0, graphics=0)  # pictures and lines stay


@contextmanager
def unchanged_pdf(file: LibraryFile | None) -> Iterator["pymupdf.Document"]:
    """Open a book. Raises InputError if it is away, only in the cloud, or no longer what the lake read."""
    from lorelake_core.books.documents.opening import open_pdf

    if file and file.is_in_cloud():
        raise InputError(IN_CLOUD)
    if file is None or not (file.is_as_scanned() or file.has_same_bytes()):
        raise InputError("The file is away, or has changed since it was read. Bring it back, or use `lorelake run`.")
    with open_pdf(Path(file.exact["path"])) as pdf:
        yield pdf
