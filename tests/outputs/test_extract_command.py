import json
import shutil

import numpy as np
import pytest
from PIL import Image, ImageColor

from support.lakes import EXAMPLES, command, refresh, statuses, write_map
from support.maps import COLOURS, catalog, save_json


def extract(image, out, *options):
    done = command("extract", image, "--out", out, *options)
    assert done.returncode == 0, done.stderr
    return done


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.startswith(".")}


def read(path):
    return json.loads(path.read_bytes())


@pytest.fixture(scope="module")
def village(tmp_path_factory):
    folder = tmp_path_factory.mktemp("village")
    classes = catalog(house={"expected_count": 1}, river={"name": "road"})
    classes["classes"].insert(0, {"name": "hills", "hex": "#000000", "intent_type": "terrain_displacement"})
    image = write_map(folder / "v.png", classes, (200, 100), river=[(96, 0, 104, 100)], house=[(10, 20, 40, 30)])
    return image, folder / "out", extract(image, folder / "out", "--world-size", "100x25")


def test_extracted_json_has_the_fields_that_engines_read(village):
    document = read(village[1] / "extracted.json")
    grass, _, house, _, hills = document.pop("classes")

    assert document == {
        "source_semantic_map": "v.png",
        "source_catalog": "v.catalog.json",
        "source_heightmap": None,
        "image_size": [200, 100],
        "world_size_meters": [100, 25],
        "coverage_pct": 100,
        "unassigned_pct": 0,
    }
    assert grass == {
        "name": "grass",
        "hex": "#a0d870",
        "intent_type": "terrain_shader",
        "biome_mask_path": "biome_grass.png",
        "coverage_pct": 94.5,
        "expected_coverage_pct": None,
        "shader_slot_hint": 0,
    }
    assert house.pop("instances") == [
        {
            "id": "house_001",
            "position_px": [24, 24],
            "position_world": [-37.75, -6.375],
            "bbox_px": [10, 20, 39, 29],
            "size_px": [30, 10],
            "size_world": [15, 2.5],
            "rotation_deg": -90,
            "rotation_confidence": 1,
            "area_px": 300,
        }
    ]
    assert (house["instance_count"], house["expected_count"], "_warning" in house) == (1, 1, False)
    assert (hills["name"], hills["heightmap_ref"], hills["displacement_meters"]) == ("hills", None, [-1.5, 1.5])


def test_a_mask_holds_exactly_its_class(village):
    image, out, _ = village
    is_road = (np.asarray(Image.open(image)) == ImageColor.getrgb(COLOURS["river"])).all(axis=2)

    assert np.array_equal(np.asarray(Image.open(out / "biome_road.png")), is_road * 255)


def test_placements_are_a_flat_list_and_roads_a_graph(village):
    [house] = read(village[1] / "placements.json")["instances"]
    roads = read(village[1] / "road_graph.json")
    [link] = roads["links"]
    ends = {node["id"]: node["position"][::2] for node in roads["nodes"]}
    line = roads["polylines"][link["polyline"]]

    assert (house["class"], house["position"]) == ("house", [-37.75, 0, -6.375])
    assert {"id", "yaw", "primitive", "canonical_front_axis", "scale", "size"} <= house.keys()
    assert (roads["n_polylines"], line[0], line[-1]) == (1, ends[link["from"]], ends[link["to"]])


def test_a_clean_map_is_quiet(village):
    done = village[2]

    assert (done.stderr, "1 object, 1 placement, 1 road link" in done.stdout) == ("", True)
    assert "dispute" not in done.stdout and "repaired" not in done.stdout


def test_a_second_run_leaves_no_stale_mask_and_any_name_stays_inside(tmp_path):
    image, out = write_map(tmp_path / "maps" / "a.png"), tmp_path / "out"
    extract(image, out)
    save_json(image.with_suffix(".catalog.json"), catalog(grass={"name": "../森"}, river={"name": "..\\森"}))
    extract(image, out)
    masks = [entry["biome_mask_path"] for entry in read(out / "extracted.json")["classes"][:2]]

    assert masks == ["biome_.._森.png", "biome_.._森-2.png"]
    documents = [f"{name}.json" for name in ("extracted", "placements", "road_graph", "terrain")]
    assert files_in(out).keys() == {*masks, *documents, "scene.glb", "overlay.png"}


def test_families_minimums_and_warnings_reach_the_user(tmp_path):
    classes = catalog(house={"family": "thing", "min_count": 2}, tree={"family": "thing"}, river={"hex": "#a0d878"}) | {
        "heightmap_hints": {"elevation_range_estimate_meters": [-2, 9]}
    }
    classes["classes"].append({"name": "hills", "intent_type": "terrain_displacement"})
    image = write_map(tmp_path / "a.png", classes, house=[(0, 0, 9, 9)], tree=[(50, 50, 59, 59)])
    done = extract(image, tmp_path / "out")
    *_, family, hills = read(tmp_path / "out" / "extracted.json")["classes"]

    assert (family["name"], family["instance_count"], hills["displacement_meters"]) == ("thing", 2, [-2, 9])
    assert [each["family_member"] for each in family["instances"]] == ["house", "tree"]
    assert "house" in family["_warning"] and "expects at least 2" in done.stdout
    assert "warning: a.catalog.json: river (#a0d878) and grass (#a0d870)" in done.stderr


@pytest.mark.parametrize(("name", "words"), [("typo.png", "does not exist"), ("bare.png", "lorelake catalog")])
def test_a_mistake_gets_one_line_and_writes_nothing(tmp_path, name, words):
    Image.new("RGB", (9, 9)).save(tmp_path / "bare.png")
    done = command("extract", tmp_path / name, "--out", tmp_path / "out")

    assert (done.returncode, done.stderr.count("\n"), words in done.stderr) == (2, 1, True)
    assert not (tmp_path / "out").exists()


def test_export_writes_what_extract_does(example_lake, tmp_path):
    extract(EXAMPLES / "maps" / "town.png", tmp_path / "one")
    done = command("export", "--to", "extracted", "--out", tmp_path / "all", "--lake", example_lake)

    assert done.returncode == 0, done.stderr
    assert files_in(tmp_path / "all" / "town") == files_in(tmp_path / "one")


def test_export_names_its_kinds(example_lake, tmp_path):
    done = command("export", "--to", "godot", "--out", tmp_path, "--lake", example_lake)

    assert (done.returncode, "extracted" in done.stderr) == (2, True)


@pytest.mark.slow
def test_outputs_are_never_maps_and_export_needs_only_the_lake(library, lake, tmp_path):
    image = write_map(library / "north" / "map.png", catalog(river={"hex": "#a0d878"}), house=[(0, 0, 9, 9)])
    write_map(library / "south" / "map.png")
    write_map(library / "broken.png").write_bytes(b"")
    shutil.copy(image.with_suffix(".catalog.json"), image.with_name("catalog.json"))
    extract(image, image.parent)
    shutil.copy(image.with_name("overlay.png"), library / "moved.png")
    Image.new("L", (9, 9)).save(image.with_name("biome_from_yume.png"))
    [notice] = refresh(lake, library).notices
    shutil.rmtree(library)
    done = command("export", "--to", "extracted", "--out", tmp_path / "out", "--lake", lake)

    assert statuses(lake) == {"map.png": "ok", "broken.png": "failed"} and "too close" in notice
    assert sorted(path.parent.name for path in tmp_path.glob("out/*/extracted.json")) == ["north-map", "south-map"]
    assert "Wrote 2 maps" in done.stdout and "broken.png is empty" in done.stderr
