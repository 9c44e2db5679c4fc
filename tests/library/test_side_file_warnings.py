from support.engine import scan
from support.lakes import write_map
from support.maps import save_json


def test_a_misspelt_key_of_a_shared_side_file_is_named_once(library, lake):
    for name in ("a.png", "b.png"):
        write_map(library / name)
    save_json(library / "scene_config.json", {"terain": {}})
    [notice] = scan(lake, library).notices
    assert "scene_config.json" in notice and "terain" in notice
