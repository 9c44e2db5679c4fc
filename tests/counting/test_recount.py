import json
import shutil

import pytest
from PIL import Image

import lorelake
from lorelake.villages import generate
from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.record import load_record
from support.lakes import refresh, rows, statuses

COUNT = 32


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recount")
    generate(folder / "villages", COUNT, seed=3, tasks=["all"], zero_answers=True, winding_rivers=True, workers=1)
    assert not refresh(folder / "lake", folder / "villages").failed_checks
    return folder


def records(villages):
    return [json.loads(path.read_bytes()) for path in sorted((villages / "maps").glob("*.question.json"))]


def test_the_recount_confirms_every_task(generated):
    lake = lorelake.open(generated / "lake")
    questions = {row["question_id"]: row for row in lake.table("questions").iter_rows(named=True)}

    assert len({row["task"] for row in questions.values()}) == 4
    assert (len(lake.table("sources")), len(questions), len(lake.table("disputes"))) == (COUNT, COUNT, 0)
    for record in records(generated / "villages"):
        row = questions[record["question_id"]]
        assert (row["answer"], row["prompt"], row["is_confirmed"]) == (
            record["answer"],
            record["prompts"]["boxes"],
            True,
        )
        assert (sorted(row["boxes"]), sorted(row["points"])) == (sorted(record["boxes"]), sorted(record["points"]))
        trace = json.loads(row["trace"])
        assert (trace["seed"], trace["river_bounds"]) == (3, record["trace"]["river"]["bounds"])
        assert trace["generator"]["season"] == record["trace"]["season"]


def test_the_audit_shows_the_spread_of_answers(generated):
    audit = lorelake.open(generated / "lake").audit("questions")
    answers = [record["answer"] for record in records(generated / "villages") if record["task"] == "person_path_count"]
    [row] = audit.filter(task="person_path_count").to_dicts()

    assert (audit["questions"].sum(), audit["disputed"].sum()) == (COUNT, 0)
    assert row["by_answer"] == {answer: answers.count(answer) for answer in answers}
    assert row["best_guess_pct"] == round(100 * max(map(answers.count, answers)) / len(answers), 1)


def test_each_change_to_a_map_or_a_record_gets_one_dispute(generated, tmp_path, lake):
    villages = shutil.copytree(generated / "villages", tmp_path / "villages")
    maps = villages / "maps"
    classes = {entry["name"]: entry["hex"] for entry in json.loads((maps / "catalog.json").read_bytes())["classes"]}
    repainted, moved, drained, miscounted, broken = [r for r in records(villages) if r["side"] and r["answer"]][:5]

    def paint_over(record, box):
        path = maps / f"{record['question_id']}.png"
        image = Image.open(path).convert("RGB")
        image.paste(classes["grass"], [edge // record["map"]["scale"] for edge in box])
        image.save(path)

    def rewrite(record, **fields):
        (maps / f"{record['question_id']}.question.json").write_text(json.dumps(record | fields), encoding="utf-16")

    refresh(lake, villages)
    paint_over(repainted, repainted["boxes"][0])
    paint_over(drained, drained["trace"]["river"]["bounds"])
    rewrite(moved, boxes=[[edge + 48 for edge in moved["boxes"][0]], *moved["boxes"][1:]])
    rewrite(miscounted, answer=miscounted["answer"] + 1)
    rewrite(broken, boxes="none")
    run = refresh(lake)

    assert run.read["scenes"] == 5
    query = (
        "select question_id, kind, checked_against, status, is_confirmed from disputes join questions using (source_id)"
    )
    kinds = zip(
        (repainted, moved, drained, miscounted),
        ("answer_differs", "witnesses_differ", "not_countable", "answer_differs"),
        strict=True,
    )
    assert rows(lake, f"{query} order by all") == [
        (r["question_id"], kind, "generator", "open", False) for r, kind in kinds
    ]
    assert any(
        f"Only the record has {repainted['boxes'][0]}" in text for (text,) in rows(lake, "select message from disputes")
    )
    assert [name for name, status in statuses(lake).items() if status != "ok"] == [f"{broken['question_id']}.png"]
    assert rows(lake, "select count(*) from questions where is_confirmed") == [(COUNT - 5,)]


def test_a_generated_map_is_placed_only_by_a_strategy_file(generated, library, lake):
    maps, name = generated / "villages" / "maps", records(generated / "villages")[0]["question_id"]
    for file in ("catalog.json", f"{name}.png", f"{name}.question.json"):
        shutil.copy(maps / file, library)
    (library / "strategies.json").write_text('{"classes": {}}', encoding="utf-8")
    refresh(lake, library)

    assert rows(generated / "lake", "select count(*) from placements") == [(0,)]
    assert rows(lake, "select count(*) > 0 from placements") == [(True,)]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format_version": 2}, "Upgrade lorelake"),
        ({"format_version": None}, "has no format_version"),
        ({"answer": "three"}, '"three" as its answer'),
        ({"side": "north"}, "as its side"),
        ({"boxes": [[1, 2, 3]]}, "as its boxes"),
        ({"map": {"scale": 10**9, "margin_px": 2}}, "as its map.scale"),
        ({"trace": {"seed": 1, "note": float("nan")}}, "as its trace"),
    ],
)
def test_a_broken_record_names_its_fault(generated, tmp_path, fields, message):
    path = tmp_path / "a.question.json"
    path.write_text(json.dumps(records(generated / "villages")[0] | fields), encoding="utf-8")

    with pytest.raises(InputError, match=f"^a.question.json .*{message}"):
        load_record(path)
