"""A book's maps in the vault: each cropped, with its pins ringed, and linked to their areas."""

import json
from collections.abc import Callable, Iterable, Iterator

from PIL import Image, ImageDraw

from lorelake._exports.map_pictures import jpeg, label_boxes
from lorelake._exports.markdown.text import label
from lorelake._exports.sources import BookRows
from lorelake._level_maps import LevelMap, MapView, draw_maps, unchanged_pdf
from lorelake._values import Row
from lorelake._wording import area_heading, printed_key
from lorelake_assets.library.identity import LibraryFile, short_digest
from lorelake_core.books.survey.pictures import picture_size
from lorelake_core.saving.folder import OutputFolder

_MAX_SIDE_PX = 2400
_PIN_COLOUR = (200, 30, 30)
# Folded, since without the plug-in it shows as code.
_PLUG_IN_BLOCK = "> [!tip]- Pins to click, with the plug-in TTRPG Tools: Maps\n> ```zoommap\n> image: {}\n> ```"


class BookMaps:
    def __init__(self, book: BookRows, maps: list[LevelMap]) -> None:
        source_id = book.source.source_id
        self._areas = {area["area_id"]: area for area in book.areas}
        # A picture is drawn only once, so its name holds a digest of all that it shows.
        self._maps = {
            f"Maps/{source_id}-{one.map_id}-{short_digest(_view(one), one.pins)[:6]}.jpg": one for one in maps
        }
        pages = {page for dungeon in book.dungeons for level in dungeon["levels"] for page in level["map_pages"]}
        self._whole_pages = {page: f"Maps/{source_id}-{page}.jpg" for page in sorted(pages - {m.page for m in maps})}
        self._present: set[str] = set()

    def write_pictures(self, folder: OutputFolder, file: LibraryFile | None) -> None:
        """Write the pictures that no earlier export has. Raises InputError if the book cannot be opened."""
        self._present = set(filter(folder.keep, [*self._maps, *self._whole_pages.values()]))
        for path, content in self._missing_pictures(file):
            folder.write(path, content)
            self._present.add(path)

    def write_markers(self, folder: OutputFolder, target: Callable[[str], str]) -> None:
        """Write the pins for the plug-in "TTRPG Tools: Maps". `target` gives an area's note and heading."""
        for path, level_map in self._maps.items():
            if path not in self._present or not level_map.pins:
                continue
            view, markers = _view(level_map), []
            for number, pin in enumerate(level_map.pins, start=1):
                x, y = view.fraction(pin)
                leads_to = {"link": target(pin.area_id), "tooltip": label(self._heading(pin.area_id))}
                markers.append(
                    {"id": f"pin{number}", "x": round(x, 4), "y": round(y, 4), "layer": "default"} | leads_to
                )
            document = {
                "image": path,
                "size": {"w": view.width, "h": view.height},
                "layers": [{"id": "default", "name": "Areas", "visible": True}],
                "markers": markers,
            }
            folder.write(f"{path}.markers.json", json.dumps(document, ensure_ascii=False, indent=2) + "\n")

    def blocks(self, level: Row, link: Callable[[str, str], str]) -> Iterator[str]:
        """The Markdown for the maps that are a level's, or that pin any of its areas."""
        own = {area["area_id"] for area in level["areas"]}
        for path, level_map in self._maps.items():
            pinned = dict.fromkeys(pin.area_id for pin in level_map.pins)
            is_own = (level_map.dungeon_id, level_map.level) == (level["dungeon_id"], level["level"])
            if path in self._present and (is_own or not own.isdisjoint(pinned)):
                yield f"![[{path}]]"
                if pinned:
                    yield " · ".join(link(area_id, self._heading(area_id)) for area_id in pinned)
                    yield _PLUG_IN_BLOCK.format(path)
        paths = (self._whole_pages.get(page) for page in level["map_pages"])
        yield from (f"![[{path}]]" for path in paths if path in self._present)

    def _missing_pictures(self, file: LibraryFile | None) -> Iterator[tuple[str, bytes]]:
        if maps := {path: one for path, one in self._maps.items() if path not in self._present}:
            for path, picture in zip(maps, draw_maps(file, map(_view, maps.values())), strict=True):
                _ring_pins(picture, maps[path])
                yield path, jpeg(picture)
        if pages := {path: page for page, path in self._whole_pages.items() if path not in self._present}:
            for path, picture in zip(pages, draw_maps(file, _page_views(file, pages.values())), strict=True):
                yield path, jpeg(picture)

    def _heading(self, area_id: str) -> str:
        return area_heading(printed_key(self._areas[area_id]), self._areas[area_id]["name"])


def _page_views(file: LibraryFile | None, pages: Iterable[int]) -> list[MapView]:
    with unchanged_pdf(file) as pdf:
        boxes = {page: pdf[page - 1].rect for page in pages}
    return [MapView(page, tuple(box), *picture_size(box.width, box.height)) for page, box in boxes.items()]


def _view(level_map: LevelMap) -> MapView:
    return level_map.view(_MAX_SIDE_PX)


def _ring_pins(picture: Image.Image, level_map: LevelMap) -> None:
    drawing = ImageDraw.Draw(picture)
    for left, top, right, bottom in label_boxes(level_map, _view(level_map)):
        height = bottom - top
        margin = 0.4 * height
        half_width, x = max(right - left, height) / 2 + margin, (left + right) / 2
        ring = (x - half_width, top - margin, x + half_width, bottom + margin)
        drawing.rounded_rectangle(ring, height / 2 + margin, outline=_PIN_COLOUR, width=max(round(height / 8), 1))
