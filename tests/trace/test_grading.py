import itertools
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lorelake import InputError
from lorelake.villages import grade

BOXES = [[0, 0, 100, 100], [400, 200, 500, 400]]
CENTRES = [[50, 50], [450, 300]]
QUESTION = {"answer": 2, "boxes": BOXES, "image_width_px": 800, "image_height_px": 600}
NOTHING = {**QUESTION, "answer": 0, "boxes": []}
RIGHT = json.dumps({"annotation": BOXES, "answer": 2})


def reply(annotation, answer=2):
    return json.dumps({"annotation": annotation, "answer": answer})


def test_the_answer_gates_the_total():
    assert grade(RIGHT, QUESTION)._asdict() == {"total": 1, "answer": 1, "annotation": 1}
    assert grade(reply(BOXES, 3), QUESTION) == (0, 0, 1)
    assert grade(reply(BOXES[:1]), QUESTION) == (0.75, 1, 0.5)
    assert grade('{"answer": 2}', QUESTION) == grade(" 2\n", QUESTION) == (0.5, 1, 0)


@pytest.mark.parametrize(
    ("answer", "score"),
    [(1, 1), (1.0, 1), ("1", 1), (" 1.0 ", 1), (1.5, 0), (True, 0), ("one", 0), ([1], 0), (None, 0), (-1, 0)],
)
def test_an_answer_is_compared_as_a_number(answer, score):
    assert grade(reply([], answer), {**QUESTION, "answer": 1}).answer == score


@pytest.mark.parametrize(
    "text",
    [
        f"I see two.\n{RIGHT}",
        f"```json\n{json.dumps(json.loads(RIGHT), indent=2)}\n```\n",
        f"<think>{{'answer': 7}}?</think><answer>{RIGHT}</answer>",
        f'First {{"answer": 9}}, but no: {RIGHT} Done. {{"mood": "sure"}}',
        f'A 5" tree {{" and \\frac{{1}}{{2}} {RIGHT}',
        json.dumps({"why": 'a } and a "{"', "draft": {"answer": 9}, "answer": 2, "annotation": BOXES}),
        "{'answer': 2, 'note': None, 'annotation': [(0, 0, 100, 100), (400, 200, 500, 400),],}",
        reply(json.dumps(BOXES)),
        reply({"bboxes": BOXES}),
        reply([[500, 400, 400, 200], [0.0, 100, 100, 0]]),
    ],
)
def test_the_closing_object_is_found_however_it_is_written(text):
    assert grade(text, QUESTION) == (1, 1, 1)


@pytest.mark.parametrize(
    ("annotation", "score"),
    [
        ([[0, 0, 100, 10], BOXES[1]], 1.1 / 2),
        ([[50, 0, 150, 100]], 1 / 3 / 2),
        ([[100, 0, 200, 100]], 0),
        ([*BOXES, [700, 0, 800, 50]], 2 / 3),
        ([BOXES[0]] * 2, 1 / 2),
        (BOXES[0], 1 / 2),
        ([], 0),
        (CENTRES[::-1], 1),
        (CENTRES[0], 1 / 2),
        ([CENTRES[0]] * 4, 1 / 4),
        ([[85, 50], [450, 370]], (1 / 2 + 1 / 16) / 2),  # the diagonal is 1,000 px, so a half at 35
    ],
)
def test_shapes_are_matched_one_to_one_with_no_threshold(annotation, score):
    assert grade(reply(annotation), QUESTION).annotation == pytest.approx(score, abs=1e-9)


def overlap(one, other):
    first, second = (set(itertools.product(range(x0, x1), range(y0, y1))) for x0, y0, x1, y1 in (one, other))
    return len(first & second) / len(first | second)


small_boxes = st.lists(
    st.builds(lambda x, y, w, h: [x, y, x + w, y + h], *[st.integers(1, 6)] * 4), min_size=1, max_size=4
)


@given(small_boxes, small_boxes)
def test_the_matching_is_the_best_of_all(expected, offered):
    few, many = sorted((expected, offered), key=len)
    best = max(sum(map(overlap, few, order)) for order in itertools.permutations(many, len(few)))
    assert grade(reply(offered), {**QUESTION, "boxes": expected}).annotation == pytest.approx(best / len(many))


def test_a_zero_answer_wants_an_empty_annotation():
    assert grade(reply([], 0), NOTHING) == (1, 1, 1)
    assert grade(reply(BOXES, 0), NOTHING) == grade('{"answer": 0}', NOTHING) == (0.5, 1, 0)
    assert grade("", NOTHING) == grade('{"answer": false}', NOTHING) == (0, 0, 0)


def test_each_axis_is_scaled_by_its_own_side():
    scaled = reply([[0, 0, 125, 167], [500, 333, 625, 667]])
    assert grade(scaled, QUESTION, coordinates="0-1000").total == 1
    assert grade(scaled, QUESTION).annotation < 0.3


@pytest.mark.parametrize("point", [[562 + 35, 500], [562, 500 + 35], [562 - 21, 500 + 28]])
def test_a_points_distance_is_in_the_replys_own_units_as_in_trace(point):
    assert grade(reply([[62, 83], point]), QUESTION, coordinates="0-1000").annotation == pytest.approx(0.75)


def test_a_row_of_traces_own_needs_no_picture_size():
    row = {"answer_gt": {"value": 2}, "annotation_gt": {"type": "bbox_set", "value": BOXES}, "image_sizes_exported": []}
    assert grade(RIGHT, row).total == 1
    assert grade(reply([[82, 50], CENTRES[1]]), row).annotation == 0.75
    with pytest.raises(InputError, match="needs the picture's size"):
        grade(RIGHT, row, coordinates="0-1000")


def test_a_row_may_come_from_pandas():
    assert grade(RIGHT, {**QUESTION, "answer": np.int32(2), "boxes": np.array(BOXES)}).total == 1


@pytest.mark.parametrize(
    "flaw", [[1, 2, 3], [5, 5, 5, 9], [1, 2], ["0", 0, 9, 9], [True, 0, 9, 9], [0, 0, 1e308, 1e308], [0, 0, 9, 10**400],
             [0, 0, 9, float("nan")], None, {}, []],
)  # fmt: skip
def test_one_malformed_box_costs_the_annotation_but_not_the_answer(flaw):
    assert grade(reply([*BOXES, flaw]), QUESTION) == (0.5, 1, 0)


@pytest.mark.parametrize(
    "text",
    [None, b"2", 2, "", RIGHT[:-1], "[" * 50_000, '{"a":' * 20_000, '{"' * 50_000, "9" * 10_000, "\0\ud800{'",
     '{"answer": ' + "9" * 10_000 + "}", '{"answer": NaN}', '{"answer": "' + "[" * 50_000 + '"}'],
    ids=lambda text: ascii(text)[:20],
)  # fmt: skip
def test_a_reply_with_no_readable_claim_scores_nothing(text):
    assert grade(text, QUESTION) == (0, 0, 0)


numbers = st.integers() | st.floats() | st.integers(0, 600)
values = st.recursive(
    st.none() | st.booleans() | numbers | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(["answer", "bboxes", "x"]), inner),
    max_leaves=10,
)
shapes = st.sampled_from([2, 4]).flatmap(lambda n: st.lists(st.lists(numbers, min_size=n, max_size=n), max_size=4))
objects = st.builds(reply, values | shapes, values | st.just(2))
splices = st.builds(
    lambda text, start, length, junk: text[:start] + junk + text[start + length :],
    objects | st.just(RIGHT),
    st.integers(0, 70),
    st.integers(0, 5),
    st.text("{}[]()\"'\\,:-.e09 \n", max_size=4),
)


@settings(max_examples=400)
@given(st.text() | objects | splices, st.sampled_from([QUESTION, NOTHING]), st.sampled_from(["pixels", "0-1000"]))
@pytest.mark.filterwarnings("error")
def test_any_reply_gets_scores_from_0_to_1(text, question, coordinates):
    total, answer, annotation = grade(text, question, coordinates=coordinates)
    assert answer in (0, 1)
    assert 0 <= annotation <= 1
    assert total == answer * (0.5 + 0.5 * annotation)
    assert grade(f"{text}\n{RIGHT}", QUESTION).total == 1


@pytest.mark.parametrize(
    ("question", "options", "message"),
    [
        ({"answer": 2}, {}, "has no 'boxes'"),
        (RIGHT, {}, "one whole row"),
        (None, {}, "one whole row"),
        (QUESTION, {"coordinates": "percent"}, "pixels, 0-1000"),
    ],
)
def test_the_callers_own_mistake_is_not_a_score(question, options, message):
    with pytest.raises(InputError, match=message):
        grade(RIGHT, question, **options)
