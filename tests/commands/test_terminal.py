"""What a terminal of 80 columns is shown."""

import shlex
import shutil

import pytest
from typer.testing import CliRunner

from lorelake._cli import app, disputes, output
from support.lakes import rows


@pytest.fixture
def printed(monkeypatch):
    for module in (output, disputes):
        monkeypatch.setattr(module, "text_width", lambda: 80)

    def run(*arguments):
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return [line.rstrip() for line in done.stdout.splitlines()]

    return run


def test_the_examples_dispute_is_a_short_block_whose_first_command_settles_it(printed, example_lake, tmp_path):
    lake = shutil.copytree(example_lake, tmp_path / "my lake")
    lines = printed("audit", "disputes", "--lake", lake)
    assert lines[0] == "the-salt-stair.pdf, page 2: key gap" and len(lines) <= 8
    command = next(line for line in lines if line.startswith("    lorelake "))
    printed(*shlex.split(command)[1:])
    assert rows(lake, "select count(*) from disputes where status = 'open'") == [(0,)]


def test_rows_that_do_not_fit_print_as_records(printed, example_lake):
    lines = printed("sql", "from placements order by all limit 2", "--lake", example_lake)
    [(source_id,)] = rows(example_lake, "select distinct source_id from placements")
    assert [line.split() for line in lines if line.startswith("source_id")] == [["source_id", source_id]] * 2
    assert max(map(len, lines)) <= 80


def test_a_long_text_wraps_and_an_id_beside_it_stays_whole(printed, example_lake):
    lines = printed("sql", "select '0123456789abcdef' as id, repeat('魔 word ', 40) as text", "--lake", example_lake)
    assert lines[0].split() == ["id", "text"] and lines[2].startswith("0123456789abcdef ")
