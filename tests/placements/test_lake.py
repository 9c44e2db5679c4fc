import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.world import load_scene_config
from support.lakes import REPOSITORY, refresh, rows, write_map
from support.maps import save_image, save_json


def test_side_files_take_effect_and_a_broken_one_fails_only_its_map(library, lake):
    write_map(library / "town.png", river=[(45, 0, 55, 100)], house=[(70, 5, 81, 16)])
    save_image(library / "town.heightmap.png", Image.fromarray(np.array([[0, 65535]], dtype=np.uint16)))
    save_json(library / "strategies.json", {"classes": {"house": {"rotation_rule": "random_seeded"}}})
    write_map(library / "wrong.png")
    save_json(library / "wrong.strategies.json", {"classes": {"house": {"extraction_method": "magic"}}})
    query = "select p.y_m, i.y_m, level_m, yaw_rad from placements p join instances i using (source_id, instance_id)"
    query += " join water_levels using (source_id)"

    refresh(lake, library)
    ((*heights, yaw),) = rows(lake, query)
    save_json(
        library / "scene_config.json", {"terrain": {"height_scale": 10, "height_offset": 0}, "world": {"rng_seed": 1}}
    )
    refresh(lake)
    ((*new_heights, new_yaw),) = rows(lake, query)

    assert (heights, new_heights) == (approx([0.75, 0.75, 0.09]), approx([7.5, 7.5, 5.3]))
    assert new_yaw != yaw
    ((name, error),) = rows(lake, "select name, error from sources where status = 'failed'")
    assert name == "wrong.png"
    assert error.startswith('wrong.strategies.json: class "house" has extraction_method "magic". Give one of')


def test_the_example_town_is_placed_by_the_shipped_strategies(example_lake):
    unmatched = "from instances full join placements using (source_id, instance_id) where x0 is null or yaw_rad is null"

    assert rows(example_lake, unmatched) == []
    assert rows(example_lake, "select count(*) from road_nodes where degree = 1") == [(6,)]
    assert rows(example_lake, "from disputes where kind like 'placement%'") == []


@pytest.mark.parametrize(
    ("document", "cause"),
    [({"terrain": {"height_scale": "tall"}}, 'height_scale is "tall"'), ({"world": {"rng_seed": 1.5}}, "whole number")],
)
def test_a_wrong_scene_setting_is_refused(tmp_path, document, cause):
    with pytest.raises(InputError, match=rf"^scene_config\.json.*{cause}"):
        load_scene_config(save_json(tmp_path / "scene_config.json", document))


def test_a_small_map_without_roads_imports_neither_scipy_nor_scikit_image():
    script = (
        "import sys; from support.plans import disputes, town; disputes(town(house=[(0, 0, 9, 9), (20, 0, 29, 9)]));"
        "print(sorted({'scipy', 'skimage'} & sys.modules.keys()))"
    )

    done = subprocess.run([sys.executable, "-c", script], cwd=REPOSITORY / "tests", capture_output=True, text=True)

    assert done.stdout.strip() == "[]", done.stderr
