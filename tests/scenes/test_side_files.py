import pytest

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.catalog import parse_catalog
from lorelake_core.maps.scenes.side_files import find_side_files, is_heightmap
from lorelake_core.maps.scenes.world import resolve_world_size
from support.maps import catalog, save_json

FOLDER_WIDE = ("catalog.json", "heightmap.png", "strategies.json", "scene_config.json", "scene.json")


def side_files(image_name, *names):
    return find_side_files(image_name, {name.casefold(): name for name in names})


def test_an_images_own_files_beat_the_folders_in_any_letter_case():
    own = ("town.v2.Catalog.JSON", "TOWN.V2.heightmap.tif", "town.v2.strategies.json")

    assert side_files("Town.v2.PNG", *FOLDER_WIDE, *own, "town.v2.question.json") == (
        *own,
        "scene_config.json",
        "scene.json",
        "town.v2.question.json",
    )
    assert side_files("town.png", *FOLDER_WIDE, *own, "_class_catalog.json") == (*FOLDER_WIDE, None)


def test_yumes_catalog_name_is_found():
    assert side_files("map.png", "_class_catalog.json") == ("_class_catalog.json", None, None, None, None, None)


def test_an_image_without_a_catalog_is_no_scene():
    assert side_files("cover.jpg", "town.catalog.json", "heightmap.png") is None


def test_a_lossless_heightmap_is_preferred():
    assert side_files("map.png", "catalog.json", "heightmap.jpg", "heightmap.png").heightmap == "heightmap.png"


def test_heightmaps_are_known_by_name():
    names = ["Heightmap.PNG", "town.heightmap.tif", "town.png", "heightmap-valley.png"]

    assert [is_heightmap(name) for name in names] == [True, True, False, False]


def test_world_size_order(tmp_path):
    sized, unsized = parse_catalog(catalog() | {"world_size_meters": [3, 4]}), parse_catalog(catalog())
    config = save_json(tmp_path / "scene_config.json", {"world": {"size_m": [5, 6]}})
    silent_config = save_json(tmp_path / "silent.json", {"world": {"rng_seed": 1}})
    scene = save_json(tmp_path / "scene.json", {"ground": {"mesh": {"size": [7, 8]}}})

    assert resolve_world_size((1, 2), sized, config, scene) == (1, 2)
    assert resolve_world_size(None, sized, config, scene) == (3, 4)
    assert resolve_world_size(None, unsized, config, scene) == (5, 6)
    assert resolve_world_size(None, unsized, silent_config, scene) == (7, 8)
    assert resolve_world_size(None, unsized, silent_config, None) == (80, 80)


@pytest.mark.parametrize(
    ("document", "cause"), [({"world": {"size_m": "big"}}, 'world.size_m is "big"'), ([], "not hold a JSON object")]
)
def test_a_wrong_world_size_is_not_passed_over(tmp_path, document, cause):
    config = save_json(tmp_path / "scene_config.json", document)

    with pytest.raises(InputError, match=rf"^scene_config\.json.*{cause}"):
        resolve_world_size(None, parse_catalog(catalog()), config, None)
