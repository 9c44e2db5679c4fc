"""One lake of small maps, each drawn to hold the cases of one rule."""

import pytest
from PIL import Image

import lorelake
from support.lakes import refresh
from support.maps import save_json

GROUND = {"grass": "#a0d870", "orchard": "#d0f020", "cemetery": "#909090", "path": "#d8c090", "river": "#3070c0"}
OBJECTS = {"bridge": "#603810", "house": "#a04020", "inn": "#f02020", "windmill": "#ffffff", "lamp_post": "#f040e0"}

LOOP = [(10, 0, 15, 60), (10, 55, 45, 60), (40, 20, 45, 60), (40, 20, 75, 25), (70, 20, 75, 100)]  # down, up, down
ROUND_AN_ISLAND = [(70, 70, 95, 74), (91, 70, 95, 94), (70, 90, 95, 94)]

# Half-open boxes on 100 by 100 px, painted in order.
MAPS = {
    "straight": {
        "river": [(40, 0, 60, 100)],
        "bridge": [(36, 40, 64, 60)],
        "house": [(30, 0, 40, 8), (31, 12, 41, 20), (35, 25, 65, 33), (42, 46, 48, 54), (40, 70, 46, 76)],
        "inn": [(5, 5, 15, 15), (60, 0, 70, 8)],
        "windmill": [(5, 50, 15, 60)],
    },
    "winding": {
        "river": [(20, 0, 30, 40), (20, 40, 70, 50), (60, 50, 70, 70), (60, 80, 70, 100)],
        "house": [
            (0, 0, 10, 8),
            (30, 10, 40, 18),
            (45, 55, 60, 63),
            (40, 72, 50, 78),
            (62, 72, 68, 78),
            (80, 0, 90, 8),
        ],
    },
    "looping": {
        "river": [*LOOP, *ROUND_AN_ISLAND],
        "house": [(22, 40, 32, 48), (52, 30, 62, 38), (79, 78, 87, 86)],
    },
    "diagonal": {"river": [(at, at, at + 10, at + 10) for at in range(0, 95, 5)], "house": [(5, 70, 15, 80)]},
    "paths": {
        "path": [(0, 40, 100, 50)],
        "bridge": [(70, 36, 100, 54)],
        "house": [
            (2, 42, 8, 48),
            (12, 30, 20, 40),
            (24, 36, 32, 54),
            (36, 46, 44, 56),
            (50, 5, 58, 13),
            (80, 42, 86, 48),
        ],
    },
    "territories": {
        "orchard": [(0, 0, 40, 50), (60, 0, 100, 50)],
        "cemetery": [(0, 60, 40, 100)],
        "path": [(55, 20, 100, 30)],
        "house": [
            (0, 0, 8, 8),
            (15, 12, 23, 20),
            (70, 22, 76, 28),
            (35, 32, 45, 40),
            (46, 42, 54, 48),
            (10, 70, 18, 78),
        ],
    },
}


def paint(boxes_by_class):
    image = Image.new("RGB", (100, 100), GROUND["grass"])
    for name, boxes in boxes_by_class.items():
        for box in boxes:
            image.paste((GROUND | OBJECTS)[name], box)
    return image


@pytest.fixture(scope="session")
def drawn_folder(tmp_path_factory):
    """Each map lies in maps/, and again in maps/turned/ as `NAME-turned`, with x and y swapped."""
    folder = tmp_path_factory.mktemp("counting")
    classes = [{"name": name, "hex": colour, "intent_type": "terrain_shader"} for name, colour in GROUND.items()]
    for name, colour in OBJECTS.items():
        family = {"family": "building"} if name in ("house", "inn") else {}
        classes.append({"name": name, "hex": colour, "intent_type": "object_placement"} | family)
    maps, turned = folder / "maps", folder / "maps" / "turned"
    turned.mkdir(parents=True)
    for each in (maps, turned):
        save_json(each / "catalog.json", {"classes": classes})
    for name, boxes in MAPS.items():
        paint(boxes).save(maps / f"{name}.png")
        paint(boxes).transpose(Image.Transpose.TRANSPOSE).save(turned / f"{name}-turned.png")
    paint({"house": [(0, 0, 9, 9)]}).save(maps / "twin.png")
    paint({}).save(turned / "twin.png")
    (maps / "broken.png").write_bytes(b"not an image")
    refresh(folder / "lake", maps)
    return folder


@pytest.fixture
def drawn(drawn_folder):
    return lorelake.open(drawn_folder / "lake")
