"""Corrections that look only round their object agree with measuring the whole map after each."""

import numpy as np
import pytest

from lorelake_core.corrections.model import Correction, ObjectRef
from lorelake_core.maps.corrections import correct_map
from lorelake_core.maps.scenes.catalog import parse_catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.instances import object_patches
from lorelake_core.maps.scenes.runs import run_starts, runs_from_starts

OPTIONS = {"house": {"min_area_px": 9}, "tree": {"connectivity": 8}, "wall": {"split_elongated": True}}
CATALOG = parse_catalog(
    {
        "classes": [
            {"name": "grass", "hex": "#00ff00", "intent_type": "terrain_shader"},
            *(
                {"name": name, "hex": f"#{number}00", "intent_type": "object_placement", "min_area_px": 1, **options}
                for number, (name, options) in enumerate(OPTIONS.items())
            ),
        ]
    }
)
NAMES = ("grass", *OPTIONS)


def class_map(labels):
    starts, (height, width) = run_starts(labels), labels.shape
    return ClassMap(width, height, NAMES, runs_from_starts(starts, labels.ravel()[starts], width, height))


@pytest.mark.parametrize("seed", range(4))
def test_objects_that_touch_join_and_are_cut_into_pieces(seed):
    random = np.random.default_rng(seed)
    labels = np.zeros((150, 200), np.int64)
    for _ in range(200):
        x, y, sides = random.integers(200), random.integers(150), random.integers(1, [4, 90] if _ % 5 == 0 else 9, 2)
        width, height = random.permutation(sides)
        labels[y : y + height, x : x + width] = random.integers(1, 4)
    original, corrections = class_map(labels), {}
    for number in range(40):
        patches = object_patches(class_map(labels), CATALOG)
        chosen = random.integers(len(patches.shapes.area))
        runs, name = patches.runs.take(np.flatnonzero(patches.patch == chosen)), random.choice([None, "tree", "wall"])
        exact = {"class_name": NAMES[runs.label[0]], "box": patches.shapes.box[chosen].tolist()} if number % 2 else {}
        ref = ObjectRef(pixel=(int(runs.x0[-1]), int(runs.y[-1])), **exact)
        corrections[number] = Correction(action="reclassify-object", object=ref, class_name=name, reason="Why")
        for y, x0, x1 in zip(runs.y, runs.x0, runs.x1, strict=True):
            labels[y, x0:x1] = NAMES.index(name or "grass")

    corrected, outcomes = correct_map(original, CATALOG, corrections)
    assert set(outcomes.values()) == {None}
    # An object with nothing but objects round it has no ground to take, and becomes unassigned.
    assert np.array_equal(corrected.labels() % len(NAMES), labels)
