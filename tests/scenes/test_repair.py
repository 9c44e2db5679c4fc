"""Maps damaged here in known ways, compared with the same maps undamaged."""

import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageColor, ImageDraw
from PIL.Image import Resampling

from lorelake_core.maps.scenes.catalog import parse_catalog
from lorelake_core.maps.scenes.extract import measure_map
from support.maps import save_image

# Many of these lie between two others, so a blend of neighbours looks like a third class.
TERRAIN = {"grass": "#a0d870", "forest": "#2a5a2a", "road": "#c8a878", "track": "#8a6a40"}
OBJECTS = {"house": "#a04020", "wall": "#9a9080", "tower": "#707070", "bridge": "#704020"}
COLOURS = TERRAIN | OBJECTS


def catalog_of(terrain=TERRAIN, objects=OBJECTS):
    groups = (("terrain_shader", terrain), ("object_placement", objects))
    rows = [{"name": name, "hex": code, "intent_type": kind} for kind, group in groups for name, code in group.items()]
    return parse_catalog({"classes": rows})


def draw_town(colours=COLOURS):
    image = Image.new("RGB", (320, 320), colours["grass"])
    pen = ImageDraw.Draw(image)
    pen.ellipse((130, 90, 380, 300), fill=colours["forest"])
    pen.line((0, 157, 320, 163), fill=colours["road"], width=7)
    pen.line((157, 0, 163, 320), fill=colours["track"], width=7)
    for number, (row, column) in enumerate(np.ndindex(6, 6)):
        centre = (27 + 53 * column, 27 + 53 * row)
        name = ("house", "wall", "house", "tower", "house")[number % 5]
        pen.regular_polygon((centre, 14), 4, rotation=number * 13, fill=colours[name])
    return image


def shifted(code, shift):
    return tuple(np.clip(np.add(ImageColor.getrgb(code), shift), 0, 255).tolist())


def drifted_town(seed):
    chance = np.random.default_rng(seed)
    return draw_town({name: shifted(code, chance.integers(-16, 17, 3)) for name, code in COLOURS.items()})


def resampled(image, method, scale=0.7):
    return image.resize((round(image.width * scale), round(image.height * scale)), method).resize(image.size, method)


def noisy(image, sigma):
    noise = np.random.default_rng(0).normal(0, sigma, (image.height, image.width, 3))
    return Image.fromarray(np.clip(np.asarray(image) + noise, 0, 255).astype(np.uint8))


@pytest.fixture
def read(tmp_path):
    def save_and_measure(image, suffix="png", classes=None, **options):
        path = save_image(tmp_path / f"map.{suffix}", image, **options)
        return measure_map(path, classes or catalog_of(), None, (80, 80))

    return save_and_measure


def assert_same_objects(scene, original, scale=1):
    assert len(scene.instances) == len(original.instances) == 36
    for wanted in original.instances:
        place = np.multiply((wanted.x_px, wanted.y_px), scale)
        found = min(scene.instances, key=lambda row: np.hypot(*(place - (row.x_px, row.y_px))))
        assert found.class_name == wanted.class_name
        assert found.area_px == pytest.approx(wanted.area_px * scale**2, rel=0.25)
    assert scene.off_palette_colours == ()


@pytest.mark.parametrize(("suffix", "quality"), [("jpg", 95), ("jpg", 75), ("jpg", 50), ("webp", 80), ("webp", 50)])
def test_compression_makes_no_false_objects(read, suffix, quality):
    scene = read(draw_town(), suffix, quality=quality).scene

    assert_same_objects(scene, read(draw_town()).scene)
    assert 0 < scene.repaired_pct < 10


@pytest.mark.parametrize("method", [Resampling.BILINEAR, Resampling.BICUBIC, Resampling.LANCZOS])
@pytest.mark.parametrize("scale", [0.7, 3])
def test_nor_does_resizing(read, method, scale):
    scene = read(draw_town().resize((round(320 * scale),) * 2, method)).scene

    assert_same_objects(scene, read(draw_town()).scene, scale)


@pytest.mark.parametrize("seed", range(6))
def test_nor_do_an_image_models_faults_all_together(read, seed):
    image = noisy(resampled(drifted_town(seed), Resampling.BICUBIC), sigma=4)

    assert_same_objects(read(image, "jpg", quality=85).scene, read(draw_town()).scene)


def test_nor_does_heavy_noise(read):
    assert_same_objects(read(noisy(draw_town(), sigma=14)).scene, read(draw_town()).scene)


def test_nor_does_shading_across_the_map(read):
    shaded = np.asarray(draw_town()) + np.linspace(-12, 12, 320)[:, None, None]

    assert_same_objects(read(Image.fromarray(shaded.astype(np.uint8))).scene, read(draw_town()).scene)


def test_a_class_that_drifted_nearer_to_another_is_still_itself(read):
    repaired = read(draw_town(COLOURS | {"tower": "#888480"}))

    np.testing.assert_array_equal(repaired.pixels.labels(), read(draw_town()).pixels.labels())
    tower = repaired.scene.classes[6]
    assert (tower.painted_hex, tower.coverage_pct) == ("#888480", repaired.scene.repaired_pct)


@pytest.mark.parametrize(("width", "suffix", "share"), [(1, "png", 1), (1, "jpg", 0.8), (2, "jpg", 0.9)])
@pytest.mark.parametrize("name", ["track", "house"])
def test_thin_lines_are_kept(read, name, width, suffix, share):
    image = Image.new("RGB", (200, 200), COLOURS["grass"])
    ImageDraw.Draw(image).line([(5, 21), (190, 21), (150, 190), (10, 60)], fill=COLOURS[name], width=width)
    line = read(image).pixels.mask(name)

    found = read(noisy(image, sigma=2), suffix, quality=90).pixels.mask(name)

    assert (found & line).sum() / (found | line).sum() >= share


def test_one_stray_pixel_leaves_the_rest_of_a_map_alone(read):
    grid = np.random.default_rng(0).integers(0, len(COLOURS), (30, 30)).repeat(2, axis=0)
    grid[:20] = 0
    image = Image.fromarray(np.array([ImageColor.getrgb(code) for code in COLOURS.values()], np.uint8)[grid])
    image.putpixel((5, 5), shifted(COLOURS["grass"], 3))

    np.testing.assert_array_equal(read(image).pixels.labels(), grid)


@pytest.mark.parametrize("suffix", ["png", "webp"])
def test_transparent_pixels_stay_unassigned_in_a_damaged_map(read, suffix):
    image = resampled(draw_town(), Resampling.BILINEAR).convert("RGBA")
    image.paste("#ff00ff00", (0, 0, 320, 8))

    scene = read(image, suffix).scene

    assert_same_objects(scene, read(draw_town()).scene)
    assert (scene.unassigned_pct, scene.off_palette_pct) == (2.5, 0)


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_a_colour_that_the_catalog_lacks_is_reported_with_a_place(read, suffix):
    image = draw_town()
    image.paste("#2040ff", (40, 44, 100, 64))

    (colour,) = read(image, suffix, quality=85).scene.off_palette_colours

    assert ImageColor.getrgb(colour.hex) == pytest.approx((0x20, 0x40, 0xFF), abs=6)
    assert colour.area_px == pytest.approx(1200, rel=0.2)
    assert image.getpixel((colour.x_px, colour.y_px)) == (0x20, 0x40, 0xFF)


def test_so_is_a_crisp_line_of_one(read):
    image = draw_town()
    image.paste("#2040ff", (10, 3, 110, 4))

    assert read(image).scene.off_palette_colours == (("#2040ff", 100, 0.098, 60, 3, "tower"),)


def profile_with_red_and_blue_swapped():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    (tag_count,) = struct.unpack(">I", profile[128:132])
    end = 132 + 12 * tag_count
    tags = profile[:end].replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    return tags + profile[end:]


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_map_converted_to_another_colour_space_is_converted_back(read, mode):
    swapped = Image.merge("RGB", draw_town().split()[::-1]).convert(mode, palette=Image.Palette.ADAPTIVE)

    found = read(swapped, icc_profile=profile_with_red_and_blue_swapped())

    np.testing.assert_array_equal(found.pixels.labels(), read(draw_town()).pixels.labels())


@pytest.mark.parametrize("profile", [profile_with_red_and_blue_swapped(), b"not a profile"], ids=["unused", "broken"])
@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_a_profile_that_was_only_attached_is_ignored(read, profile, suffix):
    assert read(draw_town(), suffix, icc_profile=profile).scene == read(draw_town(), suffix).scene


def test_more_classes_than_a_word_has_bits(read):
    unused = {f"blue_{number}": f"#{number % 10 * 8:02x}{number // 10 * 20:02x}ff" for number in range(100)}

    scene = read(draw_town(), "jpg", catalog_of(unused | TERRAIN), quality=80).scene

    assert_same_objects(scene, read(draw_town()).scene)


@pytest.mark.parametrize("size", [(1, 1), (1, 40), (40, 1), (2, 2), (7, 5)])
def test_a_tiny_picture_of_noise_is_still_covered(read, size):
    pixels = np.random.default_rng(0).integers(0, 256, (*size, 3), dtype=np.uint8)

    assert read(Image.fromarray(pixels)).scene.coverage_pct == 100


@pytest.mark.parametrize(("box", "least_pct"), [((0, 0, 320, 320), 50), ((10, 10, 74, 74), 2)])
def test_a_texture_of_foreign_colours_is_measured_though_it_is_nowhere_flat(read, box, least_pct):
    image, size = draw_town(), box[2] - box[0]
    texture = np.random.default_rng(1).integers((150, 0, 170), (256, 90, 256), (size, size, 3), dtype=np.uint8)
    image.paste(Image.fromarray(texture), box)
    scene = read(image).scene
    assert scene.off_palette_pct >= least_pct
    assert scene.off_palette_colours
