"""Masks that hold a class's number in each pixel."""

import numpy as np
import pytest
from PIL import Image

from lorelake.scenes import extract_scene
from lorelake_core.errors import InputError
from support.maps import save_image

GREYS = {"grass": 0, "house": 1, "tree": 2, "unknown": 255}
CATALOG = {
    "classes": [
        {"name": name, "hex": "#" + f"{grey:02x}" * 3, "intent_type": "object_placement" if grey else "terrain_shader"}
        for name, grey in GREYS.items()
    ]
}


def numbers():
    mask = np.zeros((40, 40), np.uint16)
    mask[2:9, 2:9], mask[12:19, 2:9], mask[22:29, 2:9], mask[32:39, 2:9] = 1, 2, 1, 255
    return mask


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("unknown", [255, 65535])
@pytest.mark.parametrize("scale", [1, 256, 257])
def test_16_bits_read_as_8_do(tmp_path, suffix, unknown, scale):
    expected = extract_scene(save_image(tmp_path / "8.png", Image.fromarray(numbers().astype(np.uint8))), CATALOG)
    wide = np.where(numbers() == 255, unknown if scale == 1 else 255 * scale, numbers() * scale).astype(np.uint16)
    assert extract_scene(save_image(tmp_path / f"16{suffix}", Image.fromarray(wide)), CATALOG) == expected
    assert [one.class_name for one in expected.instances] == ["house", "house", "tree", "unknown"]


def test_a_transparent_number_is_unassigned(tmp_path):
    Image.fromarray(numbers()).save(tmp_path / "16.png", transparency=2)
    assert "tree" not in [one.class_name for one in extract_scene(tmp_path / "16.png", CATALOG).instances]


def test_numbers_that_no_grey_stands_for_are_refused(tmp_path):
    with pytest.raises(InputError, match="Number its classes from 0 to 255"):
        extract_scene(save_image(tmp_path / "16.png", Image.fromarray(numbers() * 3)), CATALOG)
