import json

import pytest

from lorelake_core.errors import InputError
from lorelake_core.scenes.catalog import load_catalog, parse_catalog
from support.maps import catalog, save_json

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
