"""scene.glb, as Khronos's validator and another library read it, and the terrain files beside it."""

import io
import json
import math
import shutil
import subprocess

import numpy as np
import pytest
import trimesh
from PIL import Image, ImageColor
from pytest import approx

from lorelake._exports import export
from lorelake._map import finish_map
from lorelake_core.maps.outputs.gltf import scene_glb
from lorelake_core.maps.outputs.meshes import unit_mesh
from lorelake_core.maps.outputs.scene_files import scene_files
from lorelake_core.maps.placements.model import PRIMITIVES
from lorelake_warehouse.store import Store
from support.engine import run_steps
from support.lakes import EXAMPLES, REPOSITORY, write_map
from support.maps import catalog, save_json

VALIDATOR = REPOSITORY / ".venv/node-tools/node_modules/gltf-validator"
VALIDATE = """
const [validator, file] = process.argv.slice(1);
require(validator).validateBytes(new Uint8Array(require("fs").readFileSync(file)))
    .then(report => console.log(JSON.stringify(report.issues.messages)));
"""
INFORMATION = 2


def extracted(image, out, shapes_ground=False):
    out.mkdir()
    for name, content in scene_files(finish_map(image, *[None] * 5, 300, shapes_ground)[0]):
        (out / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return out


def read(path):
    return json.loads(path.read_bytes())


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    return extracted(EXAMPLES / "maps/town.png", tmp_path_factory.mktemp("glb") / "town")


@pytest.fixture(scope="module")
def scene(town):
    return trimesh.load_scene(town / "scene.glb", process=False)


def test_every_placement_is_a_node_with_its_position_yaw_size_and_class(town, scene):
    placements = read(town / "placements.json")["instances"]
    extras = {node: data.get("metadata") for _, node, data in scene.graph.to_edgelist()}
    assert set(scene.graph.nodes_geometry) == {"terrain", "water", *(one["id"] for one in placements)}
    for placement in placements:
        matrix, mesh = scene.graph[placement["id"]]
        (width, height, depth), cos, sin = placement["size"], math.cos(placement["yaw"]), math.sin(placement["yaw"])
        assert matrix[:3, 3] == approx(placement["position"])
        assert matrix[:3, :3].T.ravel() == approx(
            [cos * width, 0, -sin * width, 0, height, 0, sin * depth, 0, cos * depth]
        )
        assert mesh == extras[placement["id"]]["class"] == placement["class"]
    assert len(scene.geometry) == 2 + len({one["class"] for one in placements})


def test_the_terrain_has_the_exported_heights_and_the_colour_under_each_object(town, scene):
    terrain, scale = scene.geometry["terrain"], read(town / "terrain.json")
    levels = np.asarray(Image.open(town / scale["heightmap"]))
    assert np.array_equal(levels, np.asarray(Image.open(EXAMPLES / "maps/town.heightmap.png")))
    heights = scale["black_m"] + levels / 65535 * (scale["white_m"] - scale["black_m"])
    assert np.allclose(terrain.vertices[:, 1], heights.ravel(), atol=1e-5) and terrain.face_normals[:, 1].min() > 0
    assert terrain.bounds[:, ::2].tolist() == [[-80, -60], [80, 60]]

    colours = {entry["name"]: entry["hex"] for entry in read(EXAMPLES / "maps/town.catalog.json")["classes"]}
    painted = trimesh.visual.uv_to_color(terrain.visual.uv, terrain.visual.material.baseColorTexture)
    places = {one["id"]: one["position"][::2] for one in read(town / "placements.json")["instances"]}
    for place, name in [(places["bridge_001"], "river"), (places["well_001"], "road"), ((-79, -50), "forest")]:
        nearest = np.hypot(*(terrain.vertices[:, ::2] - place).T).argmin()
        assert tuple(painted[nearest][:3]) == ImageColor.getrgb(colours[name])


def test_the_water_covers_the_river_at_its_level(town, scene):
    river = next(entry for entry in read(town / "extracted.json")["classes"] if entry["name"] == "river")
    assert scene.graph["water"][0][1, 3] == read(town / "placements.json")["water_level_m"]
    assert scene.geometry["water"].area == approx(160 * 120 * river["coverage_pct"] / 100, rel=0.05)
    assert scene.geometry["water"].face_normals[:, 1].min() == approx(1)


def test_water_lies_clear_of_a_bed_that_is_painted_flat(tmp_path):
    image = write_map(tmp_path / "a.png", river=[(0, 0, 40, 100)])
    Image.fromarray(np.array([[0, 0, 0, 200]], np.uint8)).save(tmp_path / "a.heightmap.png")
    finished, _ = finish_map(image, *[None] * 5, 300)
    sea = trimesh.load_scene(io.BytesIO(scene_glb(finished.measured, finished.plan)), "glb")
    assert sea.graph["water"][0][1, 3] == approx(-1.48)


@pytest.mark.parametrize(("primitive", "volume"), list(zip(PRIMITIVES, [1, math.pi / 4, math.pi / 6], strict=True)))
def test_a_unit_shape_stands_on_the_origin_with_its_faces_outward(primitive, volume):
    points, _, triangles, *_ = unit_mesh(primitive, "-Z")
    shape = trimesh.Trimesh(points, triangles)
    assert shape.bounds.ravel() == approx([-0.5, 0, -0.5, 0.5, 1, 0.5]) and shape.volume == approx(volume, rel=0.07)


def test_a_shaped_map_is_exported_from_the_lake_alone(library, lake, tmp_path):
    image = write_map(library / "a.png", river=[(40, 0, 60, 100)], house=[(70, 5, 81, 16)])
    save_json(library / "strategies.json", {"shape_ground": True})
    expected = extracted(image, tmp_path / "one")
    run_steps(lake, library)
    shutil.rmtree(library)
    export(Store(lake), "extracted", tmp_path / "all")
    assert read(expected / "terrain.json")["black_m"] == approx(-1.5)
    for name in ("scene.glb", "terrain.json", "terrain_heightmap.png"):
        assert (tmp_path / "all/a" / name).read_bytes() == (expected / name).read_bytes()


@pytest.mark.slow
@pytest.mark.skipif(not VALIDATOR.exists(), reason="needs the validator that `make test-slow` installs")
def test_the_validator_finds_no_error_or_warning(town, tmp_path):
    odd = catalog(house={"name": 'é "森"', "strategy": {"albedo": "wood.png", "primitive": "prim_unit_sphere"}})
    folders = [
        town,
        extracted(EXAMPLES / "maps/town.png", tmp_path / "shaped", shapes_ground=True),
        extracted(write_map(tmp_path / "dot.png", size=(1, 1), river=[(0, 0, 1, 1)]), tmp_path / "dot", True),
        extracted(write_map(tmp_path / "odd.png", odd, house=[(0, 0, 100, 100)]), tmp_path / "odd"),
    ]
    for folder in folders:
        report = subprocess.check_output(["node", "-e", VALIDATE, VALIDATOR, folder / "scene.glb"])
        assert [issue for issue in json.loads(report) if issue["severity"] < INFORMATION] == []
