import json
from pathlib import Path

import pytest

from lorelake_core.errors import InputError
from lorelake_core.saving.folder import RECORD_NAME, output_folder
from lorelake_core.saving.names import distinct_names, safe_name


def write(root, files, writer="test"):
    with output_folder(root, writer) as folder:
        for name, text in files.items():
            folder.write(name, text)
    return folder


def visible(root):
    files = (path for path in root.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(root).as_posix(): path.read_text() for path in files}


def test_a_second_run_replaces_its_outputs_and_leaves_the_rest(tmp_path):
    write(tmp_path, {"a": "1", "old/b": "1", "edited": "1"})
    write(tmp_path, {"theirs": "1"}, writer="another")
    (tmp_path / "notes").write_text("mine")
    (tmp_path / "edited").write_text("mine")
    write(tmp_path, {"a": "2"})

    assert visible(tmp_path) == {"a": "2", "theirs": "1", "notes": "mine", "edited": "mine"}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("name", ["notes", "notes/inside"])
def test_a_users_file_in_the_way_stops_everything(tmp_path, name):
    write(tmp_path, {"a": "1"})
    (tmp_path / "notes").write_text("mine")

    with pytest.raises(InputError, match="notes is in the way"):
        write(tmp_path, {"a": "2", name: "2"})
    assert visible(tmp_path) == {"a": "1", "notes": "mine"}


def test_a_failure_part_way_keeps_the_last_outputs(tmp_path):
    write(tmp_path, {"a": "1", "b": "1"})

    with pytest.raises(KeyboardInterrupt), output_folder(tmp_path, "test") as folder:
        folder.write("a", "2")
        raise KeyboardInterrupt
    assert visible(tmp_path) == {"a": "1", "b": "1"}


def test_a_lost_record_is_rebuilt_from_files_that_are_the_same(tmp_path):
    write(tmp_path, {"a": "1"})
    (tmp_path / RECORD_NAME).write_text("<<<<<<< a merge")
    write(tmp_path, {"a": "1"})
    write(tmp_path, {"b": "1"})

    assert visible(tmp_path) == {"b": "1"}


def test_nothing_outside_the_folder_is_written_or_removed(tmp_path):
    write(tmp_path, {"outside": "1"})
    digest = json.loads((tmp_path / RECORD_NAME).read_text())["test"]["outside"]
    write(tmp_path / "out", {})
    (tmp_path / "out" / RECORD_NAME).write_text(json.dumps({"test": {"../outside": digest}}))
    write(tmp_path / "out", {})

    with pytest.raises(ValueError, match="inside the output folder"):
        write(tmp_path / "out", {"../outside": "2"})
    assert visible(tmp_path) == {"outside": "1"}


def test_a_file_cannot_be_the_folder(tmp_path):
    (tmp_path / "out").touch()

    with pytest.raises(InputError, match="Choose another --out"):
        write(tmp_path / "out", {})


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../up", "_up"),
        ("..", "_"),
        ('a:b\\c?"\n', "a_b_c___"),
        ("NUL.txt", "_NUL.txt"),
        ("console. ", "console"),
        ("森" * 99, "森" * 26),
    ],
)
def test_any_text_makes_a_legal_name(text, name):
    assert safe_name(text) == name


def test_names_stay_apart_where_letter_case_is_ignored():
    assert distinct_names(["a/b", "A:B", "a_b-2", "c"]) == ["a_b", "A_B-3", "a_b-2", "c"]


def test_an_edited_output_stays_until_it_is_deleted(tmp_path):
    write(tmp_path, {"a": "1", "b": "1"})
    (tmp_path / "a").write_text("mine")
    write(tmp_path, {"b": "1"})
    for text in "23":
        assert write(tmp_path, {"a": text, "b": text}).edited == [tmp_path / "a"]
    assert visible(tmp_path) == {"a": "mine", "b": "3"}

    (tmp_path / "a").unlink()
    write(tmp_path, {"a": "4"})
    assert visible(tmp_path) == {"a": "4"}


def test_files_left_by_a_crash_are_not_taken_for_edits(tmp_path, monkeypatch):
    write(tmp_path, {"a": "1", "b": "1", "c": "1"})
    replace = Path.replace
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Path, "replace", lambda path, target: 1 / 0 if target.name == "b" else replace(path, target))
        write(tmp_path, {"a": "2", "b": "2", "c": "2"})
    (tmp_path / "c").write_text("")

    assert write(tmp_path, {"a": "3", "b": "3", "c": "3"}).edited == []
    assert visible(tmp_path) == {"a": "3", "b": "3", "c": "3"}


def test_only_its_own_earlier_files_can_be_kept(tmp_path):
    write(tmp_path, {"a": "1", "gone": "1", "dropped": "1"})
    (tmp_path / "gone").rename(tmp_path / "theirs")
    with output_folder(tmp_path, "test") as folder:
        assert [folder.keep(name) for name in ("a", "gone", "theirs")] == [True, False, False]
    assert visible(tmp_path) == {"a": "1", "theirs": "1"}

    write(tmp_path, {})
    assert visible(tmp_path) == {"theirs": "1"}
