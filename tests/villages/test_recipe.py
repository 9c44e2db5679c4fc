from collections import Counter, defaultdict

import pytest

from lorelake_core.errors import InputError
from lorelake_core.maps.villages.recipe import RIVER_SIDE, TASKS, Recipe


def questions(count, **options):
    recipe = Recipe(**options)
    return [recipe.question(index) for index in range(count)]


def answers_by_subject(asked):
    answers = defaultdict(Counter)
    for question in asked:
        answers[question.task, question.target, question.side, question.territory][question.answer] += 1
    return answers


def test_the_default_is_every_river_side_question_with_answers_from_one_to_eight():
    assert answers_by_subject(questions(96)) == {
        (RIVER_SIDE, target, side, None): Counter(range(1, 9))
        for target in ("building", "person", "tree")
        for side in ("left", "right", "above", "below")
    }


@pytest.mark.parametrize("count", [100, 777, 1501])
@pytest.mark.parametrize(
    ("options", "expected"), [({}, range(1, 9)), ({"cap": 3}, range(1, 4)), ({"zero_answers": True}, range(9))]
)
def test_answers_are_even_for_every_subject_wherever_the_dataset_ends(count, options, expected):
    by_subject = answers_by_subject(questions(count, seed=count, tasks="all", **options))
    assert len(by_subject) == 12 + 6 + 1 + 2
    for answers in by_subject.values():
        assert set(answers) <= set(expected)
        assert max(answers.values()) - min(answers[answer] for answer in expected) <= 1


def test_tasks_have_equal_shares():
    assert Counter(each.task for each in questions(40, tasks="all")) == dict.fromkeys(TASKS.values(), 10)


def test_each_split_has_its_share_and_even_answers():
    asked = questions(960, seed=4)
    for split, share in (("train", 8), ("validation", 1), ("test", 1)):
        by_subject = answers_by_subject(each for each in asked if each.split == split)
        assert list(by_subject.values()) == [dict.fromkeys(range(1, 9), share)] * 12
    assert {each.split for each in asked[:50]} == {"train", "validation", "test"}
    assert {each.split for each in questions(50, splits=(0, 0, 1))} == {"test"}


def test_other_seeds_and_options_give_other_scenes_and_ids():
    recipes = [{}, {"seed": 1}, {"cap": 7}, {"splits": (1, 1, 1)}, {"tasks": "all"}, {"winding_rivers": True}]
    asked = [question for options in recipes for question in questions(100, **options)]
    assert len({each.scene_seed for each in asked}) == len({each.question_id for each in asked}) == 600


def test_options_that_mean_the_same_are_one_recipe():
    spelt_out = Recipe(tasks=["Territory", "person_path_count", "object_type, river-side"], splits=[80, 10, 10])
    assert spelt_out.question(5) == Recipe(tasks="all").question(5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cap": 0}, "from 1 to 30"),
        ({"cap": 31}, "from 1 to 30"),
        ({"seed": -1}, "seed cannot be -1"),
        ({"seed": "7"}, "seed cannot be '7'"),
        ({"tasks": ["rivers"]}, "no task 'rivers'. Choose from river-side"),
        ({"tasks": []}, "no task"),
        ({"splits": (1, 1)}, "such as 8:1:1"),
        ({"splits": (0, 0, 0)}, "such as 8:1:1"),
        ({"splits": (0.8, 0.1, 0.1)}, "whole number"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        Recipe(**options)
