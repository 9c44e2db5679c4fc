import os
import struct
import zlib

import pytest
from PIL import Image

from lorelake.scenes import extract_scene
from lorelake_core.errors import InputError
from support.maps import catalog, draw_map, draw_tilted_house, save_image


def refusal(image, **options):
    with pytest.raises(InputError) as caught:
        extract_scene(image, catalog(), **options)
    (line,) = str(caught.value).splitlines()
    return line


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b"<html>404</html>", "is not a readable PNG")])
def test_a_file_that_is_no_image(tmp_path, content, cause):
    (tmp_path / "map.png").write_bytes(content)

    assert refusal(tmp_path / "map.png").startswith(f"map.png {cause}")


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "tif", "bmp"])
def test_half_a_file_is_never_read_as_half_a_map(tmp_path, suffix):
    path = save_image(tmp_path / f"map.{suffix}", draw_tilted_house(30))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])

    assert refusal(path) == f"map.{suffix} is cut short or damaged. Copy or export it again."


def test_a_missing_file_is_named_on_one_line(tmp_path):
    assert refusal(tmp_path / "two\nlines.png").startswith("two\ufffdlines.png cannot be opened")


def test_a_huge_image_is_refused_from_its_header(tmp_path):
    path = save_image(tmp_path / "map.png", draw_map())
    png = bytearray(path.read_bytes())
    png[16:24] = struct.pack(">II", 50_000, 50_000)  # the header's width and height
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    path.write_bytes(png)

    assert "50,000 by 50,000 is over the limit of 300 megapixels" in refusal(path)


def test_the_pixel_limit_is_ours_and_not_pillows(tmp_path, monkeypatch):
    path = save_image(tmp_path / "map.tif", draw_map())
    large = save_image(tmp_path / "large.tif", draw_map((1000, 1000)))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 400_000)

    assert extract_scene(large, catalog()).width_px == 1000
    assert Image.MAX_IMAGE_PIXELS == 400_000
    assert extract_scene(path, catalog(), max_megapixels=0.01).width_px == 100
    assert "raise max_megapixels" in refusal(path, max_megapixels=0.009)


@pytest.mark.parametrize("compression", ["tiff_lzw", "tiff_adobe_deflate"])
def test_a_corrupt_tiff_prints_nothing(tmp_path, capfd, compression):
    path = save_image(tmp_path / "map.tif", draw_tilted_house(30), compression=compression)
    path.write_bytes(path.read_bytes()[:20] + b"\xff" * 200 + path.read_bytes()[220:])

    assert "damaged" in refusal(path)
    os.write(2, b"still open")
    assert capfd.readouterr().err == "still open"


def test_numbers_beyond_any_colour_are_not_clipped(tmp_path):
    assert "outside 0 to 255" in refusal(save_image(tmp_path / "map.tif", Image.new("I", (8, 8), 300)))


def test_a_bad_heightmap_is_the_file_blamed(tmp_path):
    heightmap = save_image(tmp_path / "heightmap.tif", Image.new("F", (8, 8), 12.5))

    message = refusal(save_image(tmp_path / "map.png", draw_map()), heightmap=heightmap)

    assert message.startswith("heightmap.tif is not an 8 or 16-bit heightmap")


@pytest.mark.parametrize("size", [(0, 80), (80, -1), (80,), "80x80", (float("inf"), 80)])
def test_an_impossible_world_size(tmp_path, size):
    assert refusal(save_image(tmp_path / "map.png", draw_map()), world_size=size).startswith("The world size is")


def test_an_image_with_the_wrong_suffix_is_read(tmp_path):
    path = save_image(tmp_path / "map.jpg", draw_tilted_house(0), format="PNG")

    assert [row.instance_id for row in extract_scene(path, catalog()).instances] == ["house_001"]
