"""Pairs of villages, and the options that make a village harder."""

import hashlib
import io
import json
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from lorelake.villages import generate
from lorelake_core.errors import InputError
from lorelake_core.maps.villages.model import LOOK_ALIKES
from lorelake_core.maps.villages.planning import plan_village
from lorelake_core.maps.villages.question_files import counted_entities, make_question
from lorelake_core.maps.villages.recipe import OBJECT_TYPE, Recipe

HARDEST = {"cap": 30, "clutter": True, "look_alikes": True, "near_bank": True}


def things(village):
    return {(one.kind, one.variant, one.look, one.footprint) for one in village.entities}


def planned(count, **options):
    return [(question, plan_village(question)) for question in map(Recipe(**options).question, range(count))]


@pytest.mark.parametrize("options", [{"cap": 1, "zero_answers": True}, {"winding_rivers": True}, HARDEST])
def test_a_pair_differs_by_one_object_and_one_in_its_answers(options):
    made = planned(96, tasks=["all"], pairs=True, **options)
    for (first, one), (second, other) in zip(made[::2], made[1::2], strict=True):
        assert (first.pair_id, first.split, first.task, first.side) == (
            second.pair_id,
            second.split,
            second.task,
            second.side,
        )
        assert [len(counted_entities(*each)) for each in ((one, first), (other, second))] == [
            first.answer,
            second.answer,
        ]
        assert abs(first.answer - second.answer) == 1 and (one.paths, one.season) == (other.paths, other.season)
        changed = [thing[:3] for thing in things(one) ^ things(other)]
        assert len(set(changed)) == 1 and changed[0][0] == first.target
        assert len(changed) == (1 if first.task == OBJECT_TYPE else 2)
    assert len({question.pair_id for question, _ in made}) == 48


def test_their_pictures_differ_only_where_that_object_is():
    recipe = Recipe(tasks=["all"], pairs=True)
    for index in range(0, 16, 2):
        made = [make_question(recipe, index + place) for place in (0, 1)]
        records = [json.loads(files.record) for files in made]
        differs = np.not_equal(*(np.asarray(Image.open(io.BytesIO(files.picture))) for files in made))
        assert differs.any() and records[0]["prompts"] == records[1]["prompts"]
        one, other = ({tuple(entity["box"]) for entity in record["trace"]["entities"]} for record in records)
        for x0, y0, x1, y1 in one ^ other:
            differs[max(y0 - 24, 0) : y1 + 24, max(x0 - 24, 0) : x1 + 24] = False  # a doorway's path has soft edges
        assert not differs.any()


def test_answers_stay_even_and_either_may_come_first():
    asked = list(map(Recipe(pairs=True).question, range(192)))
    assert set(Counter((one.target, one.side, one.answer) for one in asked).values()) == {2}
    assert 30 < sum(one.answer < other.answer for one, other in zip(asked[::2], asked[1::2], strict=True)) < 66
    assert {one.answer for one in map(Recipe(pairs=True, cap=5).question, range(96))} == {1, 2, 3, 4, 5}


def test_each_option_does_its_part_and_raises_the_difficulty():
    def mean(count, **options):
        made = planned(48, **options)
        assert {question.difficulty_bin for question, _ in made} == {len(options)}
        return np.mean([sum(count(question, village, one) for one in village.entities) for question, village in made])

    def is_look_alike(question, _, entity):
        return entity.kind in LOOK_ALIKES[question.target]

    def is_at_bank(question, village, entity):
        (x0, y0, x1, y1), river = entity.footprint, village.river.bounds
        return entity.kind == question.target and max(river.x0 - x1, x0 - river.x1, river.y0 - y1, y0 - river.y1) <= 1

    assert mean(lambda *_: 1, clutter=True) > 1.8 * mean(lambda *_: 1)
    assert mean(is_look_alike, look_alikes=True) > 2.5 * mean(is_look_alike)
    assert mean(is_at_bank, near_bank=True) > 2 * mean(is_at_bank)
    assert Recipe(**HARDEST).question(0).difficulty_bin == 4
    assert Recipe(tasks=["all"], **HARDEST).question(1).difficulty_bin == 3  # it has no bank to be near


def test_every_subject_reaches_the_highest_answer():
    recipe = Recipe(tasks=["all"], winding_rivers=True, **HARDEST)
    highest = {(one.task, one.target, one.side): one for one in map(recipe.question, range(1440)) if one.answer == 30}
    assert len(highest) == 21
    assert {len(counted_entities(plan_village(one), one)) for one in highest.values()} == {30}


def test_without_the_options_a_seed_gives_the_villages_that_it_always_has():
    digest, recipe = hashlib.sha256(), Recipe(3, ["all"], 12, zero_answers=True, winding_rivers=True)
    for files in (make_question(recipe, index) for index in range(16)):
        record = json.loads(files.record)
        del record["image"]["sha256"]  # of the compressed bytes, which depend on zlib
        digest.update(json.dumps(record).encode() + Image.open(io.BytesIO(files.picture)).tobytes())
    assert digest.hexdigest()[:16] == "77d165c894fb8bbc"


@pytest.mark.parametrize(
    ("count", "options", "words"),
    [
        (3, {"pairs": True}, "Give 4"),
        (2, {"pairs": True, "cap": 1}, "A pair needs two answers"),
        (2, {"near_bank": True, "tasks": ["path"]}, "Only river-side"),
    ],
)
def test_options_that_cannot_hold_are_refused(tmp_path, count, options, words):
    with pytest.raises(InputError, match=words):
        generate(tmp_path, count, **options)


@pytest.mark.parametrize("first", [False, True])
def test_a_folder_keeps_to_its_options_and_half_a_pair_is_made_again(tmp_path, first):
    generate(tmp_path, 2, pairs=first)
    with pytest.raises(InputError, match=f"made with pairs {str(first).lower()}"):
        generate(tmp_path, 2, pairs=not first)
    picture = max(tmp_path.glob("images/*"))
    content = picture.read_bytes()
    picture.unlink()
    assert generate(tmp_path, 2, pairs=first) == (1, 1) and picture.read_bytes() == content
