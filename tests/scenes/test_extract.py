import numpy as np
import pytest
from PIL import Image

from lorelake.scenes import extract_scene
from support.maps import COLOURS, catalog, draw_map, draw_tilted_house, save_image, save_json

HOUSE = (10, 20, 20, 24)


@pytest.mark.parametrize("angle", [-90, -75, -45, -10, 0, 30, 45, 60, 85])
def test_the_angle_is_the_long_axis_clockwise_from_up(measure, angle):
    (house,) = measure(draw_tilted_house(angle)).instances

    assert house.rotation_deg == pytest.approx(angle, abs=0.5)
    assert house.rotation_confidence == 1


@pytest.mark.parametrize(
    ("box", "angle", "confidence"),
    [((0, 0, 20, 20), 0, 0), ((0, 0, 22, 20), 0, 0.1), ((0, 0, 25, 20), -90, 0.25), ((0, 5, 30, 6), -90, 1)],
)
def test_only_an_elongated_object_has_an_angle(measure, box, angle, confidence):
    (house,) = measure(draw_map(house=[box])).instances

    assert (house.rotation_deg, house.rotation_confidence) == (angle, confidence)


def test_an_angle_that_rounds_to_90_is_minus_90(measure):
    (house,) = measure(draw_map((400, 20), house=[(0, 5, 400, 15), (399, 4, 400, 5)])).instances

    assert house.rotation_deg == -90


def test_world_x_runs_east_and_z_south_each_at_its_own_scale(measure):
    image = draw_map((200, 100), house=[(148, 8, 153, 13), (18, 73, 23, 78)])

    north_east, south_west = measure(image, world_size=(40, 300)).instances

    assert (north_east.x_px, north_east.y_px, north_east.x_m, north_east.z_m) == (150, 10, 10, -120)
    assert (south_west.x_m, south_west.y_m, south_west.z_m) == (-16, 0, 75)


def test_a_centred_object_lands_half_a_pixel_north_west_in_an_80_m_world(measure):
    (house,) = measure(draw_map(house=[(45, 45, 55, 55)])).instances

    assert (house.x_m, house.z_m) == (-0.4, -0.4)


def test_ids_skip_patches_under_20_px_and_corners_do_not_join(measure):
    image = draw_map(tree=[(50, 0, 55, 5)], house=[(0, 0, 19, 1), (0, 10, 5, 14), (5, 14, 10, 18)])

    found = [(row.instance_id, row.y0) for row in measure(image).instances]

    assert found == [("house_001", 10), ("house_002", 14), ("tree_001", 0)]


def test_classes_are_measured_with_displacement_last(measure):
    classes = catalog()
    classes["classes"].insert(0, {"name": "hill", "hex": "#000000", "intent_type": "terrain_displacement"})

    scene = measure(draw_map(river=[(40, 0, 50, 100)], house=[HOUSE]), classes)

    assert [(row.class_name, row.coverage_pct, row.instance_count, row.x0, row.x1) for row in scene.classes] == [
        ("grass", 89.6, None, 0, 100),
        ("river", 10, None, 40, 50),
        ("house", 0.4, 1, 10, 20),
        ("tree", 0, 0, None, None),
        ("hill", 0, None, None, None),
    ]
    assert scene.terrain_boxes == (("river", 40, 0, 50, 100),)


def test_transparent_and_far_colours_are_measured(measure):
    image = draw_map().convert("RGBA")
    image.paste(COLOURS["house"] + "00", (0, 0, 100, 25))
    image.paste("#ff00ff", (0, 90, 100, 100))

    scene = measure(image)

    assert (scene.coverage_pct, scene.unassigned_pct, scene.off_palette_pct) == (75, 25, 10)
    assert all(row.y0 >= 25 for row in scene.instances)


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [("png", "P"), ("png", "RGBA"), ("bmp", "RGB"), ("bmp", "P"), ("tif", "RGB"), ("tif", "CMYK"), ("webp", "RGB")],
)
def test_every_lossless_form_reads_alike(measure, tmp_path, suffix, mode):
    image = draw_map(house=[HOUSE], river=[(40, 0, 50, 100)])
    path = save_image(tmp_path / f"map.{suffix}", image.convert(mode, palette=Image.Palette.ADAPTIVE), lossless=True)

    assert extract_scene(str(path), str(save_json(tmp_path / "catalog.json", catalog()))) == measure(image)


@pytest.mark.parametrize(("dtype", "mid_grey"), [(np.uint8, 0x80), (np.uint16, 0x8080)])
def test_grey_maps_keep_their_levels_and_transparency(tmp_path, dtype, mid_grey):
    levels = np.zeros((10, 10), dtype)
    levels[:3] = mid_grey
    path = save_image(tmp_path / "map.png", Image.fromarray(levels), transparency=0)

    scene = extract_scene(path, catalog(house={"hex": "#808080"}))

    assert [(row.instance_id, row.area_px) for row in scene.instances] == [("house_001", 30)]
    assert (scene.unassigned_pct, scene.off_palette_pct) == (70, 0)


def test_a_map_is_read_upright_as_a_viewer_shows_it(measure, tmp_path):
    upright = draw_map((60, 40), house=[HOUSE])
    exif = Image.Exif()
    exif[0x0112] = 6  # orientation: turn a quarter clockwise to display
    path = save_image(tmp_path / "map.png", upright.transpose(Image.Transpose.ROTATE_90), exif=exif)

    assert extract_scene(path, catalog()) == measure(upright)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_heights_are_bilinear_over_the_heightmaps_whole_range(measure, tmp_path, dtype):
    white = np.iinfo(dtype).max
    levels = np.array([[0, white // 5], [white // 5 * 2, white]], dtype)
    heightmap = save_image(tmp_path / "heightmap.png", Image.fromarray(levels))

    (house,) = measure(draw_map(house=[(23, 48, 28, 53)]), heightmap=heightmap, world_size=(10, 500)).instances

    # A quarter of the way east the rows are 0.05 and 0.55 bright, so half way south it is 0.3.
    assert house.y_m == pytest.approx((0.3 - 0.5) * 3)
