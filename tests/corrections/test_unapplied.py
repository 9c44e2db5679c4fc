"""Between an edit of corrections.toml and the next run."""

import csv

import pytest
from typer.testing import CliRunner

from lorelake._cli import app
from support.corrections import column, correct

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
