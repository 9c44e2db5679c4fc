import csv
import io
import json
import subprocess
import sys

import duckdb
import polars as pl
import pytest

import lorelake
from support.lakes import command, command_json, rows, write_book


def assert_one_line(done, exit_code, *words):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (exit_code, "", 1), done.stderr
    assert all(word in done.stderr for word in words), done.stderr


def test_the_examples_are_read_as_they_were_written(example_lake):
    query = """select s.name, count(distinct dungeon_id), max(level), count(*)
        from areas join sources s using (source_id) group by all order by all"""
    assert rows(example_lake, query) == [
        ("the-bell-under-harrow-hill.pdf", 1, 2, 11),
        ("the-salt-stair.pdf", 1, 1, 8),
        ("trouble-at-wickerford.pdf", 3, 1, 11),
    ]
    assert rows(example_lake, "select kind, key from disputes where status = 'open'") == [("key_gap", "6")]


def test_a_stock_duckdb_and_polars_read_current(example_lake):
    files = f"{example_lake}/current/areas/*.parquet"
    assert duckdb.sql(f"from '{files}' order by all").fetchall() == rows(example_lake, "from areas order by all")
    assert pl.read_parquet(files).sort("source_id", "area_id").equals(lorelake.open(example_lake).table("areas"))


@pytest.mark.slow
def test_run_lists_failures_and_still_exits_0(library, tmp_path):
    write_book(library / "keep.pdf")
    (library / "empty.pdf").touch()
    done = command("run", "library", "--workers", 1, cwd=tmp_path)
    assert done.returncode == 0
    assert "1 dungeon, 5 areas" in done.stdout and "1 file failed" in done.stdout and "empty.pdf" in done.stdout
    assert "Reading 2 books" in done.stderr
    assert command("audit", "--check", cwd=tmp_path).returncode == 1


def test_json_is_plain(example_lake):
    query = "select 1.50 as d, sum(2) as n, date '2020-01-02' as day, [{'a': 'é'}] as l, 'nan'::double as f, 3 as f"
    expected = {"d": 1.5, "n": 2, "day": "2020-01-02", "l": [{"a": "é"}], "f": None, "f_1": 3}
    assert command_json("sql", query, "--lake", example_lake) == [expected]
    assert command_json("sql", "select now() as t", "--lake", example_lake)[0]["t"].startswith("2")


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(example_lake):
    query = "select '=1+1' as formula, -4 as number, '[red]洞' || chr(27) || '[2J' as code"
    as_csv = command("sql", query, "--lake", example_lake, "--format", "csv", PYTHONIOENCODING="ascii").stdout
    assert list(csv.reader(io.StringIO(as_csv)))[1] == ["'=1+1", "-4", "[red]洞\\x1b[2J"]
    assert "[red]洞\\x1b[2J" in command("sql", query, "--lake", example_lake).stdout


def test_audit_shows_disputes_failures_and_coverage(example_lake):
    done = command("audit", "--check", "--lake", example_lake)
    assert done.returncode == 1 and "1 open dispute" in done.stderr
    assert all(word in done.stdout for word in ("page 2: key gap", "FAILURES", "3 of 3 pages"))
    assert command_json("audit", "failures", "--lake", example_lake) == []


@pytest.mark.slow
def test_mistakes_get_one_line(example_lake, lake, tmp_path):
    assert_one_line(command("sql", "select nme from areas", "--lake", example_lake), 1, "nme", "name")
    assert_one_line(command("sql", "select 1 // (page - 1) from pages", "--lake", example_lake), 1, "query failed")
    assert_one_line(command("audit", "nothing", "--lake", example_lake), 2, "coverage")
    assert_one_line(command("sql", "select 1", "--lake", lake), 1, "no lake", "lorelake run")
    assert_one_line(command("run", tmp_path / "typo", "--lake", lake), 2, "typo", "does not exist")
    assert_one_line(command("run", "--lake", lake), 2, "no library")
    assert_one_line(command("run", tmp_path, "--world-size", "big", "--lake", lake), 2, "120x80")
    assert not lake.exists()


def test_a_lake_from_a_newer_version_is_left_alone(library, lake):
    (lake / "manifests").mkdir(parents=True)
    (lake / "manifests" / "000000000001.json").write_text(json.dumps({"format_version": 99}))
    assert_one_line(command("run", library, "--lake", lake), 1, "newer version")
    assert [path.name for path in lake.iterdir()] == ["manifests"]


@pytest.mark.parametrize(
    ("text", "words"), [("paths = [", "not valid TOML"), ("window = 3", "window_pages"), ("workers = 0", "`workers`")]
)
def test_wrong_settings_are_named_and_kept(library, lake, text, words):
    lake.mkdir()
    (lake / "lorelake.toml").write_text(text)
    assert_one_line(command("run", library, "--lake", lake), 2, "lorelake.toml", words)
    assert (lake / "lorelake.toml").read_text() == text


def test_sql_imports_nothing_heavy(example_lake):
    arguments = [sys.executable, "-X", "importtime", "-m", "lorelake", "sql", "select 1", "--lake", example_lake]
    log = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "duckdb" in imported and imported.isdisjoint({"dagster", "polars", "pyarrow", "numpy", "anthropic"})


def test_version():
    assert command("--version").stdout.startswith("lorelake 0.")


def test_the_python_api(example_lake):
    lake = lorelake.open(example_lake)
    assert lake.sql("select count(*) as n from areas where key = ?", ["x' or 1=1 --"])["n"].to_list() == [0]
    assert lake.audit("disputes")["file"].to_list() == ["the-salt-stair.pdf"]
    with pytest.raises(lorelake.LakeError, match="areas"):
        lake.table("rooms")
