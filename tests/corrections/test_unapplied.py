"""Between an edit of corrections.toml and the next run."""

import csv

import pytest
from typer.testing import CliRunner

from lorelake._cli import app
from lorelake_assets.steps.pipeline import MODULES_STEP
from lorelake_warehouse.errors import LakeError
from support.corrections import column, correct
from support.engine import run_steps

ENTRY = '[[correction]]\naction = "rename-area"\nfile = "keep.pdf"\narea = "6"\nname = "{}"\nreason = "By hand"\n'


def write(lake, *names):
    (lake / "corrections.toml").write_text("\n".join(map(ENTRY.format, names)))


def listed(lake):
    rows = csv.DictReader(correct(lake, "list", "--format", "csv").splitlines())
    return [(row["summary"].split('"')[1], row["status"]) for row in rows]


def test_the_list_says_what_the_tables_lack(lake):
    write(lake, "One", "Two", "Three")
    correct(lake, "apply")
    write(lake, "Two", "New", "One")
    assert listed(lake) == [("Two", "applied"), ("New", "unapplied"), ("One", "moved"), ("Three", "deleted")]
    correct(lake, "apply")
    assert listed(lake) == [("Two", "applied"), ("New", "applied"), ("One", "applied")]


def test_undo_prints_the_entry_so_that_it_can_be_pasted_back(lake):
    write(lake, "One", "Two")
    printed = correct(lake, "undo")
    assert listed(lake) == [("One", "applied")]
    with (lake / "corrections.toml").open("a") as file:
        file.write(printed.partition("paste it back:")[2].partition("Undid")[0])
    correct(lake, "apply")
    assert "Two" in column(lake, "areas", "name")


@pytest.mark.parametrize("command", [["export", "--to", "csv"], pytest.param(["report"], marks=pytest.mark.slow)])
def test_what_is_written_meanwhile_comes_with_a_warning(lake, tmp_path, command):
    def printed():
        done = CliRunner().invoke(
            app, [*command, "--only", "keep", "--lake", str(lake), "--out", str(tmp_path / "out")]
        )
        assert done.exit_code == 0
        return done.stderr

    write(lake, "One")
    assert "warning: This was written without 1 edit to corrections.toml" in printed()
    correct(lake, "apply")
    assert "warning" not in printed()


def test_a_broken_file_warns_and_does_not_stop_an_export(lake, tmp_path):
    write(lake, '"')
    done = CliRunner().invoke(app, ["export", "--to", "csv", "--lake", str(lake), "--out", str(tmp_path / "out")])
    assert done.exit_code == 0 and "corrections.toml, line 6" in done.stderr


def test_correct_says_that_it_has_restored_a_lost_file(lake):
    correct(lake, "rename-area", "keep.pdf", "6", "--name", "Mine")
    (lake / "corrections.toml").unlink()
    assert correct(lake, "drop-area", "keep.pdf", "5").count("has been restored") == 1
    assert "Mine" in column(lake, "areas", "name")


def invoke(lake, *arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--lake", str(lake)])


def harm(lake, table_name):
    for path in lake.glob(f"data/{table_name}/*"):
        path.unlink()


@pytest.mark.slow
def test_undo_keeps_the_entries_that_a_cut_took_before_it(lake):
    write(lake, "One", "Two")
    correct(lake, "apply")
    write(lake, "One")
    assert "ends sooner" in correct(lake, "undo")
    assert "Two" in (lake / "spare" / "longer-corrections.toml").read_text()


@pytest.mark.parametrize("command", ["run", "forget"])
def test_settings_are_not_brought_back_in_silence_by_a_command_that_edits_them(lake, monkeypatch, command):
    monkeypatch.setattr("lorelake_assets.launch.refreshing.refresh_lake", lambda *_: [])
    [book] = [path for path in column(lake, "files", "path") if path.endswith("keep.pdf")]
    (lake / "lorelake.toml").unlink()
    assert "lorelake.toml was missing, and has been restored" in invoke(lake, command, book).stderr


@pytest.mark.parametrize("command", [["run"], ["forget", "."], ["correct", "undo"]])
def test_a_mistaken_setting_stops_a_command_before_it_spoils_a_spare_or_removes_an_entry(lake, command):
    write(lake, "One")
    spare = (lake / "spare" / "lorelake.toml").read_text()
    (lake / "lorelake.toml").write_text("worker = 2\n")
    assert "Did you mean `workers`?" in str(invoke(lake, *command).exception)
    assert (lake / "spare" / "lorelake.toml").read_text() == spare
    assert "One" in (lake / "corrections.toml").read_text()


@pytest.mark.parametrize("command", [["correct", "apply"], ["forget", "."]])
def test_no_command_drops_the_last_trace_of_corrections(lake, command):
    write(lake, "One")
    correct(lake, "apply")
    for folder in (lake, lake / "spare"):
        (folder / "corrections.toml").unlink()
    assert "has no spare" in str(invoke(lake, *command).exception)
    assert column(lake, "corrections", "status") == ["applied"]


@pytest.mark.slow
def test_an_edit_that_damage_keeps_from_the_tables_is_not_taken_for_undone(lake):
    harm(lake, "search_entries")
    with pytest.raises(LakeError, match=r"The correction is saved.*`lorelake run`"):
        correct(lake, "rename-area", "keep.pdf", "6", "--name", "Mine")
    assert "Mine" in column(lake, "areas", "name")
    harm(lake, "page_lines")
    done = invoke(lake, "correct", "undo")
    assert done.exit_code == 1 and 'name = "Mine"' in done.stderr


@pytest.mark.slow
def test_a_damaged_table_of_corrections_does_not_fail_an_export(lake, tmp_path):
    write(lake, "One")
    correct(lake, "apply")
    harm(lake, "corrections")
    done = invoke(lake, "export", "--to", "osr-forge", "--out", tmp_path / "out")
    assert done.exit_code == 0 and "`lorelake run` to repair" in done.stderr


@pytest.mark.slow
def test_undo_takes_back_a_correction_that_was_half_applied(lake):
    write(lake, "Half")
    run_steps(lake, steps=[MODULES_STEP])
    assert "Half" in column(lake, "areas", "name")
    correct(lake, "undo")
    assert "Half" not in column(lake, "areas", "name")
