"""A slip in a file gets the hint that fits it, and a misspelt key is named."""

import pytest

from lorelake_assets.library.settings_file import load_settings
from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.catalog import parse_catalog
from lorelake_core.maps.scenes.json_files import read_json
from lorelake_core.maps.side_warnings import side_file_warnings
from lorelake_warehouse.store import Store
from support.maps import catalog, save_json


def refusal(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as caught:
        read_json(folder / name) if name.endswith(".json") else load_settings(Store(folder))
    [line] = str(caught.value).splitlines()
    assert name in line
    return line


@pytest.mark.parametrize("name", ["lorelake.toml", "creatures.toml", "corrections.toml"])
@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("ocr = False", "Write true or false."),
        ("ocr = no  # for now", "Write true or false."),
        (r'paths = ["C:\Users\me"]', "a Windows path needs 'single quotes'."),
        (r"paths = [C:\Users\me]", "needs 'single quotes' round it."),
        ("reader = auto", "Put text in quotes."),
        ("reader = “auto”", "not curly ones."),
        ('reader = "auto”', "not curly ones."),
        ("reader = 'Dragon's Den'", "use the other kind round the text."),
        ('reader = "auto', "use the other kind round the text."),
        ("workers: 2", "not a colon."),
        ("workers\xa0= 2", "Retype the spaces of that line."),
        ("workers = None", "or delete the line."),
        ("max_usd = 2,50", "as in 2.5."),
        ("max_usd = $5", "as in 2.5."),
        ("max usd = 5", "Join the words of a key with _."),
        ("// mine", "A comment starts with #."),
        ("version = 1", "Keep one."),
        ('exclude = "a", "b"', 'as in ["one", "two"].'),
        ('exclude = ["a" "b"]', "close it with ]."),
        ("```toml", "start with backticks."),
        ("<<<<<<< HEAD", "delete the marks."),
        ("o\0c\0r\0", "Retype those in an editor."),
    ],
)
def test_toml(tmp_path, name, line, hint):
    message = refusal(tmp_path, name, f"version = 1\n{line}\n")
    assert "line 2: " in message and message.endswith(hint)


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ('"split_elongated": True', "Write true or false."),
        ("'name': 'house'", "not single ones."),
        ("“name”: “house”", "not curly ones."),
        ('name: "house"', "Put each key in double quotes."),
        ('"hex": #a04020', "Put text in double quotes."),
        ('"role": None', "Write null, not None."),
        (r'"mesh": "C:\models\hut.glb"', "Double each backslash."),
        ('"name": "a" "role": "b"', "or a bracket is not closed."),
    ],
)
def test_json(tmp_path, line, hint):
    message = refusal(tmp_path, "catalog.json", f"{{\n{line}\n}}")
    assert "line 2," in message and message.endswith(hint)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("lorelake.toml", "max-usd = 5", "`max-usd` is not a setting. Did you mean `max_usd`?"),
        ("lorelake.toml", "[claude]\nmax_usd = 5", "Move it above the first [heading]"),
        ("lorelake.toml", "effort = 'low'", "Put it under a line that reads [claude]."),
        ("corrections.toml", "verison = 1", "`verison` is out of place. Did you mean `version`?"),
    ],
)
def test_a_refused_key_is_named(tmp_path, name, text, words):
    assert words in refusal(tmp_path, name, text)


@pytest.mark.parametrize(
    ("role", "document", "meant"),
    [
        ("catalog", catalog() | {"world_size_metres": [9, 9]}, "world_size_meters"),
        ("catalog", catalog() | {"worldSize": [9, 9]}, "world_size_meters"),
        ("catalog", catalog() | {"heightmap_hints": {"elevation_range": [0, 9]}}, "elevation_range_estimate_meters"),
        ("strategies", {"classes": {}, "class_alias": {}}, "class_aliases"),
        ("strategies", {"classes": {"house": {"y_ancor": "constant"}}}, "y_anchor"),
        ("scene_config", {"terain": {}}, "terrain"),
        ("scene_config", {"world": {"size": [9, 9]}}, "size_m"),
    ],
)
def test_an_ignored_key_is_named(tmp_path, role, document, meant):
    files = {"catalog": save_json(tmp_path / "a.json", catalog()), "strategies": None, "scene_config": None}
    [warning] = side_file_warnings(**files | {role: save_json(tmp_path / "b.json", document)})
    assert warning.startswith("b.json") and warning.endswith(f"if you meant {meant}.")


def test_misspelt_classes_are_named():
    with pytest.raises(InputError, match=r'has "Classes".*meant classes'):
        parse_catalog({"Classes": catalog()["classes"]})
