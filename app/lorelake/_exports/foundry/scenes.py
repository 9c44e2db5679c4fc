"""A map as a scene, with its grid, and a note on each pin."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

from lorelake._exports.foundry.documents import Documents
from lorelake._exports.foundry.text import name
from lorelake._exports.map_pictures import Battlemap
from lorelake._values import Row
from lorelake._wording import area_heading, printed_key

_GRIDLESS, _SQUARE = 0, 1
_LEVEL_ID = "defaultLevel0000"
# Foundry stretches a picture to its scene, so a small map gets a larger scene, where tokens and notes are sharp.
_MIN_SQUARE_PX = 50
_MIN_GRIDLESS_SIDE_PX = 2000
_GRIDLESS_SQUARE_PX = 100
_MIN_ICON_PX = 32


def scene(documents: Documents, battlemap: Battlemap, picture: str, areas: Mapping[str, Row]) -> Row:
    """`picture` is a path from Foundry's Data folder."""
    view = battlemap.view
    if battlemap.squares:
        columns, rows = battlemap.squares
        grid = {"type": _SQUARE, "size": max(view.width // columns, _MIN_SQUARE_PX)}
        width, height = columns * grid["size"], rows * grid["size"]
    else:
        grid = {"type": _GRIDLESS, "size": _GRIDLESS_SQUARE_PX}
        scale = math.ceil(_MIN_GRIDLESS_SIDE_PX / max(view.width, view.height))
        width, height = view.width * scale, view.height * scale
    background: Row = {"background": {"src": picture}}
    if documents.target.has_levels:
        background = {"initialLevel": _LEVEL_ID, "levels": [documents.new(_LEVEL_ID, battlemap.name, **background)]}
    return documents.new(
        documents.scene_id(battlemap.level_map.map_id),
        battlemap.name,
        width=width,
        height=height,
        padding=0,  # any would shift the notes
        grid=grid,
        tokenVision=False,  # there are no walls or lights to see by
        navigation=False,
        notes=list(_notes(documents, battlemap, areas, width, height)),
        **background,
    )


def _notes(
    documents: Documents, battlemap: Battlemap, areas: Mapping[str, Row], width: int, height: int
) -> Iterator[Row]:
    repeats: Counter[str] = Counter()
    for pin in battlemap.level_map.pins:
        area, (across, down) = areas[pin.area_id], battlemap.view.fraction(pin)
        repeats[pin.area_id] += 1
        yield {
            "_id": documents.id("note", battlemap.level_map.map_id, pin.area_id, repeats[pin.area_id]),
            "entryId": documents.journal_id(area),
            "pageId": documents.page_id(area),
            "x": round(across * width),
            "y": round(down * height),
            "text": name(area_heading(printed_key(area), area["name"])),
            "iconSize": max(max(width, height) // 60, _MIN_ICON_PX),
        }
