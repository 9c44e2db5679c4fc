import json

import numpy as np
import pytest
from PIL import Image, ImageColor

from lorelake.scenes import extract_scene
from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.draft import draft_catalog
from support.lakes import command
from support.maps import COLOURS, draw_map, save_image

TOWN = draw_map(
    (400, 400),
    river=[(180, 0, 220, 400)],
    house=[(21, 21, 53, 45), (301, 91, 333, 121), (91, 201, 117, 231)],
    tree=[(251, 301, 273, 323)],
)


def test_the_command_drafts_a_catalog_that_reads_the_map(tmp_path):
    image = save_image(tmp_path / "town.png", TOWN)
    draft = json.loads(command("catalog", image).stdout)

    assert [entry["hex"] for entry in draft["classes"]] == list(COLOURS.values())
    assert [entry["intent_type"] for entry in draft["classes"]] == 2 * ["terrain_shader"] + 2 * ["object_placement"]
    assert len(extract_scene(image, draft).instances) == 4


def test_the_command_never_overwrites_a_catalog(tmp_path):
    arguments = ("catalog", save_image(tmp_path / "town.png", TOWN), "--out", tmp_path / "catalog.json")
    assert command(*arguments).returncode == 0
    (tmp_path / "catalog.json").write_text("mine")

    assert (command(*arguments).returncode, (tmp_path / "catalog.json").read_text()) == (2, "mine")


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("a.jpg", TOWN),
        ("a.webp", TOWN),
        ("halved.png", TOWN.reduce(2)),
        ("bicubic.png", TOWN.resize((517, 517))),
        ("indexed.png", TOWN.quantize(8)),
    ],
)
def test_fringes_do_not_become_classes(tmp_path, name, image):
    drafted = [
        ImageColor.getrgb(entry["hex"]) for entry in draft_catalog(save_image(tmp_path / name, image))["classes"]
    ]

    assert np.array(drafted) == pytest.approx(np.array(list(map(ImageColor.getrgb, COLOURS.values()))), abs=5)


def test_a_thin_line_is_a_class_and_transparency_is_not(tmp_path):
    image = draw_map(river=[(50, 0, 51, 100)]).convert("RGBA")
    image.paste((9, 9, 9, 0), (0, 0, 30, 30))
    classes = draft_catalog(save_image(tmp_path / "a.png", image))["classes"]

    assert [entry["hex"] for entry in classes] == [COLOURS["grass"], COLOURS["river"]]


def test_a_picture_with_no_flat_colour_says_so(tmp_path):
    with pytest.raises(InputError, match=r"a\.png has no patch of flat colour"):
        draft_catalog(save_image(tmp_path / "a.png", Image.new("RGBA", (3, 3))))
