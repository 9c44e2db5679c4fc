import hashlib
import json
import re
import shutil
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
from filelock import FileLock
from PIL import Image
from scipy import ndimage

import lorelake
from lorelake_core.maps.scenes.catalog import load_catalog
from lorelake_core.maps.villages import question_files
from lorelake_core.maps.villages.model import KINDS, SEASONS
from lorelake_core.maps.villages.recipe import TASKS, Recipe
from support.lakes import command

COUNT = 72
OPTIONS = {"seed": 3, "tasks": "all", "zero_answers": True, "winding_rivers": True}
FLAGS = ["--seed", "3", "--task", "all", "--zero-answers", "--winding-rivers"]


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lorelake-generating")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("villages")
    assert lorelake.villages.generate(folder, COUNT, **OPTIONS) == (COUNT, 0)
    return folder


@pytest.fixture(scope="module")
def records(dataset):
    found = [json.loads(path.read_bytes()) for path in sorted(dataset.glob("maps/*.question.json"))]
    assert len(found) == COUNT
    return found


def test_each_question_has_a_picture_a_map_and_a_record(dataset, records):
    patterns = ("images/{}.png", "maps/{}.png", "maps/{}.question.json")
    names = {pattern.format(record["question_id"]) for record in records for pattern in patterns}
    assert set(files(dataset)) == names | {"generation.json", "maps/catalog.json"}
    assert load_catalog(dataset / "maps/catalog.json").warnings == ()
    assert {record["task"] for record in records} == set(TASKS.values())
    for index, record in enumerate(records):
        image, path = record["image"], dataset / "maps" / record["image"]["path"]
        assert hashlib.sha256(path.read_bytes()).hexdigest() == image["sha256"]
        with Image.open(path) as picture:
            assert picture.size == (image["width"], image["height"])
            assert picture.size in ((1296, 864), (864, 1296), (1008, 1008))
        assert record["answer"] == Recipe(**OPTIONS).question(index).answer
        assert (record["trace"]["seed"], record["trace"]["index"]) == (3, index)
        assert record["trace"]["renderer"]


def counted_in_pixels(dataset, record):
    """The annotation that the map's pixels give, by the rules in docs/villages.md."""
    with Image.open(dataset / "maps" / f"{record['question_id']}.png") as image:
        pixels = np.asarray(image.convert("RGB")) @ [1 << 16, 1 << 8, 1]
    colours = {each.name: int(each.hex[1:], 16) for each in load_catalog(dataset / "maps/catalog.json").classes}
    water_y, water_x = np.nonzero(pixels == colours["river"])
    ground = "path" if record["task"] == "person_path_count" else record["territory"]
    margin, scale = record["map"]["margin_px"], record["map"]["scale"]
    for rows, columns in ndimage.find_objects(ndimage.label(pixels == colours[record["target"]])[0]):
        x0, y0, x1, y1 = columns.start - margin, rows.start - margin, columns.stop + margin, rows.stop + margin
        is_on = {"left": x1 <= water_x.min(), "right": x0 > water_x.max(), None: True}
        is_on |= {"above": y1 <= water_y.min(), "below": y0 > water_y.max()}
        if is_on[record["side"]] and (ground is None or pixels[y0, x0] == colours[ground]):
            yield [edge * scale for edge in (x0, y0, x1, y1)]


def test_the_annotation_holds_the_counted_objects_and_nothing_else(dataset, records):
    assert any(record["answer"] == 0 for record in records)
    for record in records:
        assert record["boxes"] == list(counted_in_pixels(dataset, record))
        assert record["points"] == [[(x0 + x1) / 2, (y0 + y1) / 2] for x0, y0, x1, y1 in record["boxes"]]
        box_by_id = {entity["id"]: entity["box"] for entity in record["trace"]["entities"]}
        assert [box_by_id[each] for each in record["counted_ids"]] == record["boxes"]
        assert record["answer"] == len(record["boxes"])


def test_prompts_ask_in_ordinary_words_and_never_about_looks(records):
    looks = {*SEASONS, *KINDS["person"].variants, *KINDS["tree"].variants, "colour", "red", "roof"}
    for record in records:
        prompts, sentence = record["prompts"], record["trace"]["prompt"]["sentence"]
        assert record["trace"]["target_name"] in sentence
        assert record["side"] is None or re.search(rf"{record['side']} (of )?the river", sentence)
        assert record["territory"] is None or record["territory"] in sentence
        for prompt in prompts.values():
            assert sentence in prompt and '{"answer": N' in prompt
            assert not re.search(r"[$_]", prompt) and not looks & set(re.findall(r"\w+", prompt))
        assert "annotation" not in prompts["answer_only"]
        assert "[x0, y0, x1, y1]" in prompts["boxes"] and "[x, y]" in prompts["points"]
        assert f"{record['image']['width']} wide" in prompts["boxes"]
        assert "0 to 1000" in prompts["points_1000"] and "pixels" not in prompts["boxes_1000"]
    assert len({record["prompts"]["answer_only"] for record in records}) > COUNT * 3 / 4


def test_splits_share_no_scene(dataset, records):
    assert {record["split"] for record in records} == {"train", "validation", "test"}
    assert len({path.read_bytes() for path in dataset.glob("maps/*.png")}) == COUNT


def test_a_village_with_something_hidden_is_planned_again(monkeypatch):
    draw, drawn = question_files.draw_village, []

    def hiding_at_first(village, counted):
        drawn.append(draw(village, counted))
        picture, hidden = drawn[-1], {"hidden_ids": () if drawn[1:] else (counted[0].entity_id,)}
        return picture._replace(**hidden) if isinstance(picture, tuple) else replace(picture, **hidden)

    monkeypatch.setattr(question_files, "draw_village", hiding_at_first)
    made = question_files.make_question(Recipe(), 0)
    assert made.picture == drawn[1].png != drawn[0].png
    assert json.loads(made.record)["answer"] == Recipe().question(0).answer


@pytest.mark.slow
def test_the_command_with_several_workers_gives_the_same_bytes(dataset, tmp_path):
    done = command("generate", "--count", COUNT, *FLAGS, "--workers", 3, "--out", tmp_path, PYTHONHASHSEED=1)
    assert done.stdout == f"Wrote 72 questions to {tmp_path}.\n", done.stderr
    assert files(tmp_path) == files(dataset)


@pytest.mark.slow
def test_a_killed_run_resumes(dataset, tmp_path):
    call = [sys.executable, "-m", "lorelake", "generate", "--count", "5000", *FLAGS, "--workers", "2"]
    with subprocess.Popen([*call, "--out", tmp_path], stdout=subprocess.PIPE) as process:
        while process.poll() is None and len(list(tmp_path.glob("maps/*.png"))) < 3:
            time.sleep(0.005)
        process.kill()
        process.communicate(timeout=60)  # the pipe closes only when the workers have ended too
    made, kept = lorelake.villages.generate(tmp_path, COUNT, **OPTIONS)
    assert kept >= 3 and made + kept == COUNT
    assert files(tmp_path).items() >= files(dataset).items()


def test_a_rerun_makes_only_what_is_missing_or_empty_and_keeps_edits(dataset, tmp_path):
    folder = shutil.copytree(dataset, tmp_path / "copy")
    sorted(folder.glob("images/*"))[0].unlink()
    sorted(folder.glob("maps/*.question.json"))[1].write_bytes(b"")
    edited = sorted(folder.glob("maps/*.png"))[0]
    edited.write_bytes(b"edited")
    reported = []
    assert lorelake.villages.generate(folder, COUNT, **OPTIONS, progress=reported.append) == (2, COUNT - 2)
    assert reported == [COUNT - 1, COUNT]
    assert files(folder) == files(dataset) | {f"maps/{edited.name}": b"edited"}


def test_another_seed_is_not_mixed_in(dataset):
    before = files(dataset)
    with pytest.raises(lorelake.InputError, match="made with seed 3"):
        lorelake.villages.generate(dataset, 1, **OPTIONS | {"seed": 4})
    assert files(dataset) == before


@pytest.mark.parametrize(
    ("name", "message"),
    [("maps/mine.png", "in the way"), ("images", "in the way"), ("generation.json", "not as lorelake writes it")],
)
def test_a_users_files_are_left_alone(tmp_path, name, message):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(lorelake.InputError, match=message):
        lorelake.villages.generate(tmp_path, 1)
    assert files(tmp_path) == {name: b"mine"}


def test_two_runs_do_not_share_a_folder(tmp_path):
    with FileLock(tmp_path / ".lorelake-generating"), pytest.raises(lorelake.InputError, match="Another run"):
        lorelake.villages.generate(tmp_path, 1)


@pytest.mark.parametrize("flags", [("--count", "0"), ("--count", "1", "--splits", "0.8")])
def test_a_wrong_call_gets_one_line_and_writes_nothing(tmp_path, flags):
    done = command("generate", *flags, "--out", tmp_path / "out")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot be" in done.stderr and not (tmp_path / "out").exists()
