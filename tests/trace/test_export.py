import hashlib
import io
import json
import os
import shutil
import subprocess
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

import lorelake
from lorelake._exports import export
from lorelake.villages import generate, grade
from lorelake_warehouse.store import Store
from support.lakes import REPOSITORY, command, refresh, write_map

COLUMNS = [
    *("uid", "instance_id", "domain", "task", "scene_id", "query_id", "scene_variant", "prompt", "prompt_active"),
    *("prompt_answer", "prompt_answer_only", "prompt_answer_and_annotation", "prompt_mode", "images"),
    *("image_sizes_original", "image_sizes_exported", "answer_gt", "annotation_gt", "reward_contract", "trace_ref"),
    *("difficulty_bin", "bucket_id_str"),
]
RECIPE = {"count": 26, "seed": 5, "tasks": ["all"], "cap": 2, "zero_answers": True, "splits": (2, 1, 1)}


def edit_record(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A lake of generated questions, of which one is disputed and one has a broken map, and of one ordinary map."""
    root = tmp_path_factory.mktemp("trace")
    villages = root / "l'île [1]"
    generate(villages, **RECIPE)
    records = {record["question_id"]: record for record in read_records(villages)}
    disputed, broken = list(records)[:2]
    edit_record(villages / "maps" / f"{disputed}.question.json", answer=records[disputed]["answer"] + 1)
    (villages / "maps" / f"{broken}.png").write_bytes(b"not a picture")
    del records[disputed], records[broken]
    refresh(root / "lake", villages, write_map(root / "other" / "town.png"))
    return SimpleNamespace(villages=villages, lake=root / "lake", records=records, disputed=disputed, broken=broken)


@pytest.fixture(scope="module")
def out(made):
    export(Store(made.lake), "trace", made.lake.parent / "out", shard_size=5)
    return made.lake.parent / "out"


@pytest.fixture
def pictures(made, tmp_path):
    """The generated pictures, put back after the test."""
    shutil.copytree(made.villages / "images", tmp_path / "spare")
    yield made.villages / "images"
    shutil.rmtree(made.villages / "images", ignore_errors=True)
    shutil.copytree(tmp_path / "spare", made.villages / "images")


def read_records(villages):
    return [json.loads(path.read_bytes()) for path in sorted(villages.glob("maps/*.question.json"))]


def jsonl_rows(out, split="*"):
    return [json.loads(line) for path in sorted(out.glob(f"{split}-*.jsonl")) for line in path.read_text().splitlines()]


def parquet_rows(out):
    return [row for path in sorted(out.glob("*.parquet")) for row in pq.read_table(path).to_pylist()]


def files(out):
    return {path.relative_to(out): path.read_bytes() for path in out.rglob("*") if path.is_file()}


def test_the_command_exports_only_undisputed_questions(made, tmp_path):
    done = command("export", "--to", "trace", "--out", tmp_path, "--lake", made.lake)
    assert (done.returncode, done.stdout) == (0, f"Wrote 24 questions to {tmp_path}.\n")
    disputed, broken = done.stderr.splitlines()
    assert f"{made.disputed}.png: It is disputed" in disputed
    assert f"{made.broken}.png: " in broken
    assert sorted(row["uid"] for row in jsonl_rows(tmp_path)) == sorted(made.records)
    assert sorted(path.stem for path in tmp_path.rglob("*.png")) == sorted(made.records)


def test_rows_have_traces_columns_and_the_generators_values(made, out):
    rows = jsonl_rows(out)
    assert len({row["task"] for row in rows}) == 4
    assert {row["answer_gt"]["value"] for row in rows} == {0, 1, 2}
    for row in rows:
        record = made.records[row["uid"]]
        assert list(row) == COLUMNS
        assert row["task"] == f"task_illustrations__pixel_village__{record['task']}"
        assert row["scene_variant"] == record["trace"]["season"]
        assert row["prompt"] == row["prompt_answer_and_annotation"] == "<image>" + record["prompts"]["boxes"]
        assert row["prompt_answer"] == row["prompt_answer_only"] == "<image>" + record["prompts"]["answer_only"]
        assert row["answer_gt"] == {"type": "integer", "value": record["answer"]}
        assert row["annotation_gt"] == {"type": "bbox_set", "value": record["boxes"]}
        assert row["reward_contract"]["annotation"] == {"id": "bbox_set_soft_iou_v0", "type": "bbox_set"}


def test_parquet_holds_the_same_rows_with_their_pictures(made, out):
    for line, row in zip(jsonl_rows(out), parquet_rows(out), strict=True):
        assert list(row) == COLUMNS
        picture = row["images"][0].pop("bytes")
        assert picture == (out / line["images"][0]["path"]).read_bytes()
        assert picture == (made.villages / "images" / f"{row['uid']}.png").read_bytes()
        width, height = Image.open(io.BytesIO(picture)).size
        assert row["image_sizes_exported"] == row["image_sizes_original"] == [{"width": width, "height": height}]
        assert row | {name: json.loads(row[name]) for name in COLUMNS[16:20]} == line


def test_shards_are_full_and_keep_the_splits_apart(made, out):
    for split in ("train", "validation", "test"):
        wanted = [name for name, record in made.records.items() if record["split"] == split]
        assert wanted
        assert [row["uid"] for row in jsonl_rows(out, split)] == wanted
        sizes = [pq.read_metadata(path).num_rows for path in sorted(out.glob(f"{split}-*.parquet"))]
        assert sizes == [len(wanted[start : start + 5]) for start in range(0, len(wanted), 5)]


def test_each_row_refers_to_its_own_trace(out):
    for row in jsonl_rows(out):
        reference = row["trace_ref"]
        with pa.input_stream(out / "traces" / reference["shard_id"]) as stream:
            line = stream.read().splitlines()[reference["line_index"]]
        assert reference["trace_record_hash"] == f"sha256:{hashlib.sha256(line).hexdigest()}"
        assert (json.loads(line)["instance_id"], json.loads(line)["seed"]) == (row["uid"], RECIPE["seed"])


def test_another_lake_of_the_same_questions_gives_the_same_bytes(made, out, tmp_path):
    for name in ("a", "b"):
        shutil.copytree(made.villages, tmp_path / "library" / name)
    shutil.rmtree(tmp_path / "library" / "a" / "images")  # the second copy still has them
    # The same picture under another split, which must not leak into it.
    name = next(name for name, record in made.records.items() if record["split"] == "train")
    edit_record(shutil.copytree(made.villages, tmp_path / "library" / "c") / f"maps/{name}.question.json", split="test")
    refresh(tmp_path / "lake", tmp_path / "library")
    exported = export(Store(tmp_path / "lake"), "trace", tmp_path / "out", shard_size=5)
    assert files(tmp_path / "out") == files(out)
    assert sum("already exported" in line for line in exported.skipped) == 1


def test_edited_records_cannot_choose_where_files_go(tmp_path):
    generate(tmp_path / "villages", 5, splits=(1, 0, 0))
    records = sorted(tmp_path.glob("villages/maps/*.question.json"))
    edit_record(records[0], question_id="../Same")
    edit_record(records[1], question_id="twin")
    edit_record(records[2], question_id="TWIN")
    edit_record(records[3], split="../train")
    edit_record(records[4], image=json.loads(records[4].read_bytes())["image"] | {"path": "a\0.png"})
    refresh(tmp_path / "lake", tmp_path / "villages")
    exported = export(Store(tmp_path / "lake"), "trace", tmp_path / "out")
    assert (exported.total, len(exported.skipped)) == (3, 2)
    assert len({path.stem.casefold() for path in tmp_path.glob("out/images/train-00000/*.png")}) == 3


def test_a_new_export_leaves_no_stale_shard_or_header(made, out, tmp_path):
    export(Store(made.lake), "trace", tmp_path, shard_size=1, annotation="points")
    assert (tmp_path / "README.md").read_text().split("---")[1] != (out / "README.md").read_text().split("---")[1]
    export(Store(made.lake), "trace", tmp_path, shard_size=5)
    assert files(tmp_path) == files(out)


def on_scale(record, annotation, coordinates):
    sides = [record["image"]["width"], record["image"]["height"]] * 2
    scaled = [[round(1000 * v / side) for v, side in zip(shape, sides, strict=False)] for shape in record[annotation]]
    return record[annotation] if coordinates == "pixels" else scaled


@pytest.mark.parametrize("annotation", ["boxes", "points"])
@pytest.mark.parametrize("coordinates", ["pixels", "0-1000"])
def test_every_form_asks_for_what_it_holds_and_grades_any_form(made, tmp_path, annotation, coordinates):
    export(Store(made.lake), "trace", tmp_path, annotation=annotation, coordinates=coordinates)
    stored = {row["question_id"]: row for row in lorelake.open(made.lake).table("questions").iter_rows(named=True)}
    for line, row in zip(jsonl_rows(tmp_path), parquet_rows(tmp_path), strict=True):
        record = made.records[line["uid"]]
        assert line["annotation_gt"]["value"] == on_scale(record, annotation, coordinates)
        assert line["annotation_gt"]["type"] == {"boxes": "bbox_set", "points": "point_set"}[annotation]
        assert line["prompt"].endswith(record["prompts"][annotation + ("" if coordinates == "pixels" else "_1000")])
        asked = json.dumps({"answer": record["answer"], "annotation": line["annotation_gt"]["value"]})
        assert grade(asked, line) == grade(asked, row) == (1, 1, 1)
        for kind, scale in [(kind, scale) for kind in ("boxes", "points") for scale in ("pixels", "0-1000")]:
            reply = json.dumps({"answer": record["answer"], "annotation": on_scale(record, kind, scale)})
            assert {grade(reply, truth, coordinates=scale).total for truth in (line, row, stored[line["uid"]])} == {1}


def test_a_missing_or_changed_picture_is_named_and_the_remedy_works(made, pictures, tmp_path):
    missing, changed = (pictures / f"{name}.png" for name in list(made.records)[:2])
    changed.write_bytes(missing.read_bytes())
    missing.unlink()
    exported = export(Store(made.lake), "trace", tmp_path / "out")
    assert exported.total == len(jsonl_rows(tmp_path / "out")) == 22
    assert any(line.startswith(f"{missing}: The picture is missing.") for line in exported.skipped)
    assert any(line.startswith(f"{changed}: The picture was changed.") for line in exported.skipped)
    changed.unlink()
    generate(made.villages, **RECIPE)
    assert export(Store(made.lake), "trace", tmp_path / "out").total == 24


def test_many_lost_pictures_are_summed_up(made, pictures, tmp_path):
    for name in list(made.records)[1:]:
        (pictures / f"{name}.png").unlink()
    done = command("export", "--to", "trace", "--out", tmp_path / "out", "--lake", made.lake)
    assert done.stderr.splitlines()[20:] == ["Left out 5 more, 25 in all."]
    assert done.stdout.startswith("Wrote 1 question to")


def test_with_nothing_to_export_the_earlier_export_stays(made, out, pictures, tmp_path):
    earlier = shutil.copytree(out, tmp_path / "out")
    shutil.rmtree(pictures)
    with pytest.raises(lorelake.LakeError, match="No question can be exported: 26 left out"):
        export(Store(made.lake), "trace", earlier)
    assert files(earlier) == files(out)


@pytest.mark.parametrize(
    ("arguments", "exit_code", "message"),
    [
        (["trace"], 1, "has no questions. Use `lorelake generate`"),
        (["extracted", "--shard-size", 5], 2, "--shard-size does not apply to --to extracted"),
        (["trace", "--coordinates", "percent"], 2, "0-1000"),
    ],
)
def test_a_wrong_call_is_explained(example_lake, tmp_path, arguments, exit_code, message):
    done = command("export", "--out", tmp_path, "--lake", example_lake, "--to", *arguments)
    assert done.returncode == exit_code
    assert message in done.stderr.splitlines()[-1]


DATASETS_PYTHON = next(REPOSITORY.glob(".venv/datasets/[bS]*/python*"), None)
LOAD = """
import json, sys
import numpy
from datasets import load_dataset

splits, namesake = map(load_dataset, sys.argv[1:])
lines = load_dataset("json", data_files=sys.argv[1] + "/*.jsonl")["train"]
shapes = {name: {row["uid"]: numpy.array(row["images"][0]).shape for row in rows} for name, rows in splits.items()}
print(json.dumps([shapes, splits["train"].column_names, lines[0], namesake["train"][0]["annotation_gt"]]))
"""


@pytest.mark.slow
@pytest.mark.skipif(not DATASETS_PYTHON, reason="needs the environment that `make test-slow` installs")
def test_datasets_loads_it_offline_with_pictures_decoded(made, out, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HOME": str(tmp_path / "cache")}
    moved = shutil.copytree(out, tmp_path / "moved")
    namesake = tmp_path / "points" / "moved"
    export(Store(made.lake), "trace", namesake, annotation="points", shard_size=5)
    load = [DATASETS_PYTHON, "-c", LOAD, moved, namesake]
    done = subprocess.run(load, capture_output=True, text=True, env=os.environ | offline)
    assert done.returncode == 0, done.stderr
    shapes, columns, line, points = json.loads(done.stdout)
    assert json.loads(points)["type"] == "point_set", "another export came from the cache"
    assert columns == COLUMNS
    assert {(split, uid, *shape) for split, rows in shapes.items() for uid, shape in rows.items()} == {
        (each["split"], uid, each["image"]["height"], each["image"]["width"], 3) for uid, each in made.records.items()
    }
    record = made.records[line["uid"]]
    assert grade(json.dumps({"answer": record["answer"], "annotation": record["boxes"]}), line).total == 1
