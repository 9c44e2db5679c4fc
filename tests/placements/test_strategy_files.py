import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lorelake_core.errors import InputError
from lorelake_core.maps.placements.strategy import ANCHOR_SOURCES, MIN_AREA_BY_METHOD, ROTATION_RULES, Y_ANCHORS
from lorelake_core.maps.placements.strategy_file import load_strategies, parse_strategies
from lorelake_core.maps.scenes.catalog import parse_catalog
from support.maps import save_json
from support.plans import place, town, town_catalog

FILE = {
    "_comment": "Notes may stand anywhere.",
    "classes": {"_comment": "Here too.", "hut": {"mesh": "hut_kit", "_flatten_pad": True}, "Stone Wall": {"mesh": "w"}},
    "class_aliases": {"_comment": "And here.", "house": "hut", "shed": "house", "stone_wall": "hut"},
    "default_strategy": {"mesh": "crate"},
}


def look_up(**fields):
    entry = {"name": "thing", "hex": "#000000", "intent_type": "object_placement"} | fields
    strategy, origin = parse_strategies(FILE).of(parse_catalog({"classes": [entry]}).classes[0])
    return strategy.mesh, origin


def test_a_name_beats_an_alias_which_beats_the_default():
    assert look_up(name="stone_wall") == ("w", "lib_exact_match")
    assert look_up(name="house") == look_up(family="hut") == ("hut_kit", "lib_alias_match:hut")
    assert look_up(name="shed") == ("crate", "default_with_override")


def test_a_catalogs_own_strategy_amends_or_replaces_the_files():
    assert look_up(name="hut", strategy={"min_area_px": 5}) == ("hut_kit", "inline")
    assert look_up(name="hut", strategy={"extraction_method": "cluster_extract"}) == (None, "inline")


@pytest.mark.parametrize(
    ("key", "known"),
    [
        ("extraction_method", MIN_AREA_BY_METHOD),
        ("rotation_rule", ROTATION_RULES),
        ("y_anchor", Y_ANCHORS),
        ("anchor_source", ANCHOR_SOURCES),
    ],
)
def test_an_unknown_name_is_refused_with_the_known_ones(tmp_path, key, known):
    path = save_json(tmp_path / "strategies.json", {"classes": {"unpainted": {key: "guess"}}})

    with pytest.raises(InputError) as refusal:
        load_strategies(path)

    assert (
        str(refusal.value) == f'strategies.json: class "unpainted" has {key} "guess". Give one of {", ".join(known)}.'
    )


@pytest.mark.parametrize(
    ("document", "fault"),
    [
        ([], 'has no "classes"'),
        (town_catalog(), "classes is .* Give an object"),
        ({"classes": {"hut": 3}}, 'class "hut" is 3'),
        ({"classes": {"hut": {"min_area_px": -1}}}, "min_area_px -1. Give a number from 0"),
        ({"classes": {"hut": {"canonical_size_meters": [1, 2]}}}, "a width, height and depth"),
        ({"classes": {"hut": {"pca_oriented": "maybe"}}}, "true or false"),
        ({"classes": {"hut": {"variant_buckets": [{}]}}}, 'each with a "def"'),
        ({"classes": {}, "class_aliases": {"hut": []}}, 'alias "hut"'),
    ],
)
def test_a_wrong_file_names_its_fault(document, fault):
    with pytest.raises(InputError, match=fault):
        parse_strategies(document)


def test_a_file_reads_the_same_however_it_was_typed_and_saved(tmp_path):
    clean = {"extraction_method": "cluster_extract", "min_area_px": 9, "pca_oriented": False}
    typed = {"extraction_method": "Cluster Extract ", "min_area_px": "9", "pca_oriented": "False", "mesh": None}
    path = tmp_path / "strategies.json"
    path.write_text("// mine\r\n" + json.dumps({"classes": {"hut": typed}}), encoding="utf-16")

    assert load_strategies(path) == parse_strategies({"classes": {"hut": clean}})


boxes = st.lists(st.tuples(*[st.integers(0, 23)] * 2, *[st.integers(1, 24)] * 2), max_size=3).map(
    lambda found: [(x, y, x + width, y + height) for x, y, width, height in found]
)


@pytest.mark.parametrize("method", MIN_AREA_BY_METHOD)
@pytest.mark.filterwarnings("error")
@settings(max_examples=20)
@given(
    st.fixed_dictionaries(dict.fromkeys(("river", "road", "wall", "house"), boxes)),
    st.fixed_dictionaries(
        {
            "rotation_rule": st.sampled_from(ROTATION_RULES),
            "y_anchor": st.sampled_from(Y_ANCHORS),
            "anchor_source": st.sampled_from(ANCHOR_SOURCES),
            "pca_oriented": st.booleans(),
            "enclose_around": st.sampled_from([[], ["wall"]]),
            **dict.fromkeys(
                ("min_area_px", "min_elongation_for_pca", "simplify_tolerance_px", "simplify_tolerance_meters"),
                st.sampled_from([0, 2]),
            ),
        }
    ),
)
def test_any_strategy_on_any_map_gives_sound_placements(method, painted, strategy):
    placements = place(town((24, 24), **painted), house=strategy | {"extraction_method": method})

    json.dumps(placements, allow_nan=False)
    assert len({placement.placement_id for placement in placements}) == len(placements)
    assert all(abs(placement.yaw_rad) <= 3.1416 and min(placement.scale_m) > 0 for placement in placements)
