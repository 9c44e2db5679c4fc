import json

import pytest

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.catalog import load_catalog, parse_catalog
from support.maps import COLOURS, catalog, save_json

DOCUMENT = catalog(house={"name": "café // bar, ]", "expected_count": 3})
TEXT = json.dumps(DOCUMENT, indent=2, ensure_ascii=False)
SAVED_FORMS = {
    "utf-8 with a mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 big-endian": TEXT.encode("utf-16-be"),
    "windows-1252": TEXT.encode("cp1252"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "comments and cr": f'// the "town"\n/* draft\n2 */{TEXT}'.replace("\n", "\r").encode(),
    "trailing commas": TEXT.replace("\n  ]", ", // last\n  ],").encode(),
    "code fence": f"```json\n{TEXT}\n```\n".encode(),
}


def house_of(**fields):
    return parse_catalog(catalog(house=fields)).classes[2]


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_catalog_reads_alike_however_it_was_saved(tmp_path, form):
    (tmp_path / "catalog.json").write_bytes(SAVED_FORMS[form])

    assert load_catalog(tmp_path / "catalog.json") == parse_catalog(DOCUMENT)


@pytest.mark.parametrize(
    ("field", "typed", "read"),
    [
        ("hex", " A04020", "#a04020"),
        ("hex", "#F0a", "#ff00aa"),
        ("intent_type", "Object Placement", "object_placement"),
        ("expected_count", "12", 12),
        ("expected_count", 12.0, 12),
        ("expected_count", "", None),
        ("expected_coverage_pct", "7.5 %", 7.5),
        ("min_area_px", "200", 200),
        ("connectivity", "8", 8),
        ("tolerance", 0, 0),
        ("family", " buildings", "buildings"),
        ("min_count", 3.0, 3),
        ("split_elongated", "TRUE", True),
        ("split_elongated", False, False),
        ("name", " inn ", "inn"),
        ("name", "studio \U0001f469\u200d\U0001f3a8", "studio \U0001f469\u200d\U0001f3a8"),
        ("name", "town\u00a0hall", "town\u00a0hall"),
    ],
)
def test_fields_are_read_as_people_type_them(field, typed, read):
    assert getattr(house_of(**{field: typed}), field) == read


@pytest.mark.parametrize(
    ("fields", "role"),
    [
        ({"name": "Water Surface"}, "river"),
        ({"name": "road"}, "path"),
        ({"name": "waterfall"}, None),
        ({"name": "lava", "role": "river"}, "river"),
        ({"name": "water", "role": "none"}, None),
    ],
)
def test_a_role_comes_from_the_catalog_else_from_the_name(fields, role):
    assert house_of(**fields).role == role


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ([], 'no "classes" list'),
        ({"classes": []}, "no class with a colour"),
        ({"classes": ["grass"]}, 'class 1 is "grass"'),
        (catalog(house={"name": None}), "class 3 has no name"),
        (catalog(house={"name": "two\nlines"}), "class 3 has name"),
        (catalog(house={"name": "two\u2028lines\ud800"}), "class 3 has name"),
        (catalog(house={"name": "tree"}), '"tree" is listed twice'),
        (catalog(house={"hex": None}), '"house" has no hex'),
        (catalog(house={"hex": "brown"}), '"house" has hex "brown"'),
        (catalog(house={"hex": "#A0D870"}), '"house" has the colour of "grass"'),
        (catalog(house={"intent_type": "object"}), "Give one of terrain_shader, object_placement"),
        (catalog(house={"role": "moat"}), 'role "moat"'),
        (catalog(house={"expected_count": 2.5}), "expected_count 2.5"),
        (catalog(house={"expected_count": True}), "expected_count true"),
        (catalog(house={"min_area_px": -1}), '"house" has min_area_px -1'),
        (catalog(house={"connectivity": 6}), '"house" has connectivity 6'),
        (catalog(house={"tolerance": 300}), "tolerance 300. Give a whole number from 0 to 255"),
        (catalog(house={"split_elongated": 5}), "split_elongated 5. Give true or false"),
        (catalog(house={"family": ["tree"]}), '"house" has family ["tree"]'),
        (catalog(house={"family": "tree"}), "names a class outside it"),
        (catalog(grass={"family": "ground"}), "only object_placement classes have families"),
        (catalog(grass={"expected_coverage_pct": 120}), "expected_coverage_pct 120"),
        (catalog() | {"world_size_meters": [80, float("nan")]}, "world_size_meters is [80, NaN]"),
    ],
)
def test_a_wrong_catalog_gets_one_line_with_the_file_and_the_fault(tmp_path, document, cause):
    with pytest.raises(InputError) as caught:
        load_catalog(save_json(tmp_path / "town.catalog.json", document))

    (line,) = str(caught.value).splitlines()
    assert line.startswith("town.catalog.json")
    assert cause in line


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (b'/* one\ntwo */\n{"classes": oops}', "line 3, column 13"),
        (TEXT.encode()[:60], "not valid JSON"),
        (b"\x89PNG\r\n\x1a\n\x00\xff", "not valid JSON"),
        (b"[" * 200_000, "JSON"),
    ],
    ids=["blank", "typo", "cut short", "an image", "nested too deep"],
)
def test_a_file_that_is_not_json_says_so(tmp_path, content, cause):
    (tmp_path / "catalog.json").write_bytes(content)

    with pytest.raises(InputError, match=rf"^catalog\.json .*{cause}"):
        load_catalog(tmp_path / "catalog.json")


def test_each_of_yumes_forms_reads_without_a_warning():
    document = catalog(
        house={"hex": "a04020", "description": "Homes", "design_origin": "convention", "strategy": {}},
        tree={"lib_origin": "base", "expected_size_pct": 0.5, "_comment": "the older form"},
    )
    document["classes"][:0] = [
        {"_comment": "ground first"},
        {"name": "hills", "intent_type": "terrain_displacement"},
        {"name": "craters", "hex": "#000000", "intent_type": "terrain_displacement"},
    ]
    document |= {"scene_brief": "A town", "image_size": [9, 9], "heightmap_hints": {"expected_topography": "flat"}}
    read = parse_catalog(document)

    assert (read.colours, read.elevation_range_m, read.warnings) == (list(COLOURS.values()), None, ())
    assert [entry.name for entry in read.classes] == [*COLOURS, "hills", "craters"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"hex": "#104805"}, "tree (#104818) and house (#104805) are only 19 apart"),
        ({"min_area": 5}, "if you meant min_area_px"),
        ({"expectedCount": 5}, "if you meant expected_count"),
    ],
)
def test_close_colours_and_misspelt_keys_get_a_warning(fields, words):
    (warning,) = parse_catalog(catalog(house=fields), "town.json").warnings

    assert warning.startswith("town.json: ") and words in warning


def test_colours_20_apart_get_no_warning():
    assert parse_catalog(catalog(house={"hex": "#104804"})).warnings == ()
