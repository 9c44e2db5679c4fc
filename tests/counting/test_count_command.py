import pytest
from PIL import Image

import lorelake
from lorelake_core.maps.outputs.count_picture import COUNTED, NEITHER_SIDE
from lorelake_core.maps.outputs.marks import is_marked
from support.lakes import command, command_json


@pytest.mark.parametrize(
    ("question", "conditions", "message"),
    [
        (("paths", "house", "left"), {}, "paths.png has no river"),
        (("straight", "house", "above"), {}, "vertical river.*Ask for left or right"),
        (("straight-turned", "house", "left"), {}, "horizontal river.*Ask for above or below"),
        (("straight", "house", "north"), {}, "no side named 'north'"),
        (("straight", "house", ""), {}, "no side named ''"),
        (("straight", "house"), {"along_bank": True}, "needs a side"),
        (("straight", "x' or 1=1 --", "left"), {}, "no object class.*It has: bridge, building, house"),
        (("straight", "grass"), {}, "no object class or family named 'grass'"),
        (("straight", "house"), {"on_path": True}, "has no path"),
        (("straight", "house"), {"within": "orchard"}, "no territory named 'orchard'"),
        (("territories", "house"), {"within": "path"}, "It has: cemetery, orchard"),
        (("nowhere", "house"), {}, "no map named 'nowhere'"),
        (("twin", "house"), {}, "2 maps are named 'twin'"),
        (("broken", "house"), {}, "broken.png cannot be counted"),
    ],
)
def test_a_question_with_no_answer_is_an_error_and_never_zero(drawn, question, conditions, message):
    with pytest.raises(lorelake.InputError, match=message):
        drawn.count(*question, **conditions)


def test_a_catalog_class_with_no_objects_is_zero_in_any_spelling(drawn):
    row = drawn.count("STRAIGHT.png", "Lamp post", "Left").row(0, named=True)

    assert (row["answer"], row["trace"]["target"], row["trace"]["target_public_name"]) == (0, "lamp_post", "lamp post")


def test_a_path_tells_namesakes_apart(drawn, drawn_folder):
    assert drawn.count(drawn_folder / "maps" / "twin.png", "house")["answer"][0] == 1
    assert drawn.count("turned/twin.png", "house")["answer"][0] == 0


def test_json_is_the_apis_row(drawn, drawn_folder):
    question = ("winding", "--target", "house", "--side", "left", "--along-bank")

    assert (
        command_json("count", *question, "--lake", drawn_folder / "lake")
        == drawn.count("winding", "house", "left", along_bank=True).to_dicts()
    )


def test_the_picture_marks_each_object_and_spares_the_users_files(drawn_folder, tmp_path):
    question = ("count", "winding", "--target", "house", "--side", "left", "--lake", drawn_folder / "lake")
    picture, own_file = tmp_path / "new" / "count.png", drawn_folder / "maps" / "winding.png"
    own_bytes = own_file.read_bytes()

    done = command(*question, "--picture", picture)
    refused = command(*question, "--picture", own_file)

    assert done.stdout.startswith("house, left of the river: 1\n"), done.stderr
    assert done.stdout.count("in a bend") == 3
    assert is_marked(str(picture))
    with Image.open(picture) as image:
        zoom = image.width // 100
        assert image.getpixel((5 * zoom, 4 * zoom)) == COUNTED
        assert image.getpixel((40 * zoom, 14 * zoom)) == NEITHER_SIDE
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)
    assert own_file.read_bytes() == own_bytes
