"""`lorelake grade`, lenient reading, and the reward function."""

import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from lorelake._cli import app
from lorelake._exports import export
from lorelake.villages import grade, reward
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store
from support.engine import table

TWO = {"answer": 2, "boxes": [[0, 0, 10, 10], [20, 0, 30, 10]]}
QWEN = '[{"bbox_2d": [0, 0, 10, 10], "label": "tree"}, {"bbox_2d": [20, 0, 30, 10], "label": "tree"}]'


def graded(questions, replies, *options):
    arguments = ["grade", str(questions), str(replies), "--format", "json", *options]
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    return {(row.pop("by"), row.pop("value")): row for row in json.loads(done.stdout)}, done.stderr


def jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def replies(paired):
    """The first pair is right. The others have one wrong, one boxed with no annotation, and one with no number."""
    texts = list(paired.right)
    texts[2], texts[4], texts[6] = '{"answer": 99}', rf"\boxed{{{paired.rows[4]['answer_gt']['value']}}}", "Many; é"
    return [{"uid": row["uid"], "reply": text} for row, text in zip(paired.rows, texts, strict=True)]


def test_pairs_and_difficulty_reach_the_lake_and_the_export(paired):
    questions = sorted(table(paired.root / "lake", "questions"), key=lambda row: row["question_id"])
    assert all(row["is_confirmed"] for row in questions) and not table(paired.root / "lake", "disputes")
    for rows in (questions, paired.rows):
        assert [row["difficulty_bin"] for row in rows] == [4, 4, 3, 3, 3, 3, 3, 3]
        assert [row["pair_id"] for row in rows[::2]] == [row["pair_id"] for row in rows[1::2]]
        assert len({row["pair_id"] for row in rows} - {None}) == 4


@pytest.mark.parametrize("questions", ["questions", "questions/test-00000.parquet", "villages"])
def test_scores_are_broken_down(paired, replies, tmp_path, questions):
    groups, said = graded(paired.root / questions, jsonl(tmp_path / "replies.jsonl", replies))
    expected = {"replies": 8, "unparsed": 2, "accuracy": 0.625, "annotation": 0.625, "total": 0.625}
    assert groups["all", None] == expected | {"pairs": 4, "both_right": 0.25}
    assert (groups["task", "river_side_object_count"]["both_right"], groups["difficulty", "3"]["accuracy"]) == (1, 0.5)
    for by, count in {"task": 8, "target": 8, "side": 2, "answer": 8, "difficulty": 8}.items():
        assert sum(row["replies"] for (name, _), row in groups.items() if name == by) == count
    assert "No answer was found in 2 of 8 replies" in said


def test_questions_read_alike_from_csv(paired, replies, tmp_path):
    export(Store(paired.root / "lake"), "csv", tmp_path)
    path = jsonl(tmp_path / "replies.jsonl", replies)
    questions, first = tmp_path / "questions.csv", replies[0]["uid"].encode()
    questions.write_bytes(questions.read_bytes().replace(b"," + first + b",", b",'" + first + b","))  # as digits get
    assert graded(questions, path) == graded(paired.questions, path)


def test_lenient_takes_the_boxed_one(paired, replies, tmp_path):
    whole = graded(paired.questions, jsonl(tmp_path / "replies.jsonl", replies), "--lenient")[0]["all", None]
    assert (whole["accuracy"], whole["total"], whole["unparsed"], whole["both_right"]) == (0.75, 0.6875, 1, 0.5)


def test_replies_read_alike_however_they_were_saved(paired, replies, tmp_path):
    expected = graded(paired.questions, jsonl(tmp_path / "plain.jsonl", replies))
    chats = [{"id": one["uid"], "completion": [{"role": "assistant", "content": one["reply"]}]} for one in replies]
    (tmp_path / "list.json").write_text(json.dumps(chats, indent=2), encoding="utf-16")
    pq.write_table(pa.Table.from_pylist(replies), tmp_path / "rows.parquet")
    with (tmp_path / "excel.csv").open("w", newline="", encoding="cp1252") as file:
        csv.writer(file, delimiter=";").writerows([["UID", "Response"], *map(dict.values, replies), ["", ""]])
    for name in ("list.json", "rows.parquet", "excel.csv"):
        assert graded(paired.questions, tmp_path / name) == expected


def test_missing_repeated_and_strange_replies_are_accounted_for(paired, replies, tmp_path):
    rows = [*replies[:3], replies[0] | {"reply": None}, {"uid": "other", "reply": "1"}]
    groups, said = graded(paired.questions, jsonl(tmp_path / "replies.jsonl", rows))
    assert [groups["all", None][name] for name in ("replies", "pairs", "both_right")] == [4, 1, 0.5]
    assert "Left out 5 questions of 8" in said and "first 'other'" in said


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "holds no replies"),
        ('{"uid": "a", "reply": "1"}', "answers none of the questions"),
        ('{"uid": "a", "reply": "1"}\n\n{"uid": "b"}', "line 3 has no reply"),
        ('{"uid": "a", "reply": "1"}\n{"uid": "b", "re', "line 2 is not valid JSON"),
        ("[1]", "item 1 is not an object"),
        ("PAR1", "cut short or damaged"),
    ],
)
def test_a_wrong_file_is_explained(paired, tmp_path, text, words):
    (tmp_path / "replies").write_text(text)
    with pytest.raises(InputError, match=words):
        graded(paired.questions, tmp_path / "replies")


def test_swapped_arguments_are_explained(paired, replies, tmp_path):
    with pytest.raises(InputError, match="Give the questions first"):
        graded(jsonl(tmp_path / "replies.jsonl", replies), paired.questions)


@pytest.mark.parametrize(
    ("reply", "strict", "lenient"),
    [
        (r"So \boxed{3}, no: $\boxed{\text{2}}$.", 0, 0.5),
        ("<think>3?</think><answer> 2 </answer>", 0, 0.5),
        (rf"<think>{QWEN}</think>```json {QWEN}``` <answer>\boxed{{2}}</answer>", 0, 1),
        (f'{{"answer": 2, "annotation": {QWEN}}}', 0.5, 1),
        ('[{"point_2d": [5, 5]}, {"point_2d": [25, 5]}] <answer>2</answer>', 0, 1),
        (r'\boxed{3} {"answer": 2}', 0.5, 0.5),
        (r"\boxed{2+1} <answer>2 or 3</answer> I count 2.", 0, 0),
    ],
)
def test_lenient_forms(reply, strict, lenient):
    assert (grade(reply, TWO).total, grade(reply, TWO, lenient=True).total) == (strict, lenient)


def test_the_reward_takes_what_a_trainer_passes(paired, replies):
    columns = pq.read_table(paired.questions / "test-00000.parquet").to_pydict()
    texts = [one["reply"] for one in replies]
    chats = [[{"role": "assistant", "content": text}] for text in texts]
    extras = {"prompts": columns.pop("prompt"), "completion_ids": [[1]] * 8, "trainer_state": object()}
    expected = [grade(text, row).total for text, row in zip(texts, paired.rows, strict=True)]
    assert (
        reward(completions=chats, **columns, **extras)
        == reward(texts, **columns)
        == expected
        == [1, 1, 0, 1] + [0, 1] * 2
    )
    assert reward(completions=["2", "3", r"\boxed{2}"], answer=[2, 2, 2], lenient=True) == [1, 0, 1]
