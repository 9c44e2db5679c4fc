"""Small semantic maps and catalogs, drawn for tests."""

import json
import math

from PIL import Image, ImageDraw

COLOURS = {"grass": "#a0d870", "river": "#3070c0", "house": "#a04020", "tree": "#104818"}
OBJECT_NAMES = ("house", "tree")


def catalog(**fields_by_class):
    """A catalog of COLOURS. `catalog(house={"expected_count": 3})` adds or replaces fields of one class."""
    classes = []
    for name, colour in COLOURS.items():
        intent_type = "object_placement" if name in OBJECT_NAMES else "terrain_shader"
        classes.append({"name": name, "hex": colour, "intent_type": intent_type} | fields_by_class.get(name, {}))
    return {"classes": classes}


def draw_map(size=(100, 100), **boxes_by_class):
    """Grass with half-open boxes painted on it in order, as in `draw_map(house=[(0, 0, 5, 5)])`."""
    image = Image.new("RGB", size, COLOURS["grass"])
    for name, boxes in boxes_by_class.items():
        for box in boxes:
            image.paste(COLOURS[name], box)
    return image


def draw_tilted_house(clockwise_from_up_deg, length=160, depth=40):
    image = draw_map((201, 201))
    east, south = math.sin(math.radians(clockwise_from_up_deg)), -math.cos(math.radians(clockwise_from_up_deg))
    corners = [(-length, -depth), (length, -depth), (length, depth), (-length, depth)]
    outline = [
        (round(100 + (along * east - across * south) / 2), round(100 + (along * south + across * east) / 2))
        for along, across in corners
    ]
    ImageDraw.Draw(image).polygon(outline, fill=COLOURS["house"])
    return image


def save_image(path, image, **options):
    image.save(path, **options)
    return path


def save_json(path, document):
    path.write_text(json.dumps(document, indent=2), encoding="utf-8")
    return path
