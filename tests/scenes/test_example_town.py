import runpy
from pathlib import Path

import pytest

from lorelake.scenes import extract_scene
from lorelake_core.maps.disputes.scenes import scene_disputes

EXAMPLES = Path(__file__).parents[2] / "examples"


def extract_town(folder):
    return extract_scene(folder / "town.png", folder / "town.catalog.json", folder / "town.heightmap.png")


@pytest.fixture(scope="module")
def town():
    return extract_town(EXAMPLES / "maps")


def test_every_object_drawn_is_found(town):
    assert [row.instance_count for row in town.classes] == [row.expected_count for row in town.classes]
    assert scene_disputes(town) == []
    assert town.off_palette_pct == 0


def test_houses_stand_on_both_banks_above_the_river_bed(town):
    (river,) = (row for row in town.classes if row.role == "river")
    (bridge,) = (row for row in town.instances if row.class_name == "bridge")
    houses = [row for row in town.instances if row.class_name == "house"]

    assert any(house.x1 <= river.x0 for house in houses)
    assert any(house.x0 >= river.x1 for house in houses)
    assert min(house.y_m for house in houses) > bridge.y_m


def test_the_script_draws_the_committed_town(town, tmp_path):
    runpy.run_path(str(EXAMPLES / "build_town.py"))["build"](tmp_path)

    assert extract_town(tmp_path) == town
