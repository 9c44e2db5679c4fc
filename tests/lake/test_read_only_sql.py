import os

import duckdb
import polars as pl
import pytest

import lorelake
from lorelake_warehouse.store import Store
from support.commits import commit_levels, files_of


@pytest.fixture
def connection(lake, tmp_path, monkeypatch):
    """To a lake named `lake` in the working folder, which is also the home folder."""
    commit_levels(Store(lake), "a", 2)
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "out").mkdir()
    before = {path: path.read_bytes() for path in files_of(Store(lake))}
    with lorelake.open(lake).connect() as connection:
        yield connection
    assert {path: path.read_bytes() for path in files_of(Store(lake))} == before


def assert_refused(run, *arguments, **options):
    with pytest.raises(lorelake.LakeError, match=r"inside the lake|would delete the lake"):
        run(*arguments, **options)


def test_no_spelling_of_a_path_gets_in(connection, lake):
    [file] = lake.glob("data/levels/*")
    spellings = [file, file.as_uri(), "lake/new.csv", "./out/../lake//a.csv", "~/lake/a.csv", "lake", "lake/a/b/c"]
    if os.name != "nt":  # there, links need a privilege
        (lake.parent / "shortcut").symlink_to(lake / "data")
        (lake.parent / "alias.parquet").symlink_to(file)
        (lake / "audits").symlink_to(lake.parent / "out")
        spellings += ["shortcut/a.csv", "shortcut/../a.csv", "alias.parquet", "lake/audits/a.csv"]
    for path in spellings:
        assert_refused(connection.sql, f"copy levels to '{path}'")


def test_no_statement_gets_in(connection):
    for statement in [
        "COPY (select 'Höhle', 'to' from levels) /* to 'out/a' */ TO -- here\n $$lake/a.csv$$",
        'copy levels (level) to "lake/a.csv"',
        "copy levels to ('la' || 'ke/a.csv') (format csv)",
        "copy levels to 'la'\n'ke/a.csv'",
        r"copy levels to e'\x6cake/a.csv'",
        "copy levels to lake (partition_by level, overwrite_or_ignore)",
        "copy levels to '.' (partition_by level, overwrite)",
        "copy levels to 'out' (per_thread_output, filename_pattern '../lake/a{i}')",
        "select 1; set variable place = 'lake/a.csv'; copy levels to (getvariable('place')); select 2",
        "explain analyze copy levels to 'lake/a.csv'",
        "with done as (copy levels to 'lake/a.csv') select 1",
        "prepare later as copy levels to 'lake/a.csv'",
        "prepare later as copy levels to $1",
        "export database 'lake/dump'",
        "export database memory to 'lake' (format parquet)",
        "attach 'lake/a.db'",
        "attach or replace database 'duckdb:lake/a.db' as a (read_only false)",
        "set temp_directory = 'lake/spill'",
        "set global log_query_path to 'lake/corrections.toml'",
        "pragma profiling_output = 'lake/a.json'",
        "set extension_directories = ['out', 'lake']",
        "set secret_directory = lake",
        "call enable_logging(storage = 'file', storage_path = 'lake/logs')",
        "from enable_profiling(save_location := 'lake/a.json', format := 'json')",
    ]:
        assert_refused(connection.execute, statement)


def test_no_way_of_calling_gets_in(connection, lake):
    statement = "copy levels to 'lake/a.csv'"
    for run in (connection.query, connection.from_query, connection.cursor().execute, lorelake.open(lake).sql):
        assert_refused(run, statement)
    assert_refused(connection.execute, connection.extract_statements(statement)[0])
    assert_refused(connection.execute, "copy (select ?) to ?", ["out/a.csv", "lake/a.csv"])
    assert_refused(connection.sql, "copy levels to ($folder || '/a.csv')", params={"folder": "lake"})
    assert_refused(connection.executemany, "copy levels to $1", [["out/a.csv"], ["lake/a.csv"]])


def test_other_places_can_be_written_and_the_lake_can_be_read(connection, lake, tmp_path):
    connection.execute("copy levels to 'beside.csv'; copy levels to 'lake.csv'; copy levels to 'lake/../up.csv'")
    connection.execute("copy (select ? as place) to ?", ["lake/a.csv", "out/bound.csv"])
    connection.sql("copy (from 'lake/data/levels/*.parquet') to 'lakes' (partition_by level, overwrite)")
    connection.sql("attach 'out/mine.db'; create table mine.levels as from levels; detach mine; attach ':memory:' as m")
    connection.sql("set temp_directory = 'out/spill'; create table copy as from levels; export database 'dump'")
    assert connection.sql("copy copy from 'beside.csv'; select count(*) from copy").fetchall() == [(4,)]
    assert all((tmp_path / name).exists() for name in ("lake.csv", "up.csv", "lakes/level=1", "dump/load.sql"))
    assert (tmp_path / "out" / "bound.csv").read_text().split() == ["place", "lake/a.csv"]


def test_other_libraries_take_the_connection_for_duckdbs_own(connection):
    assert len(duckdb.sql("from levels", connection=connection).fetchall()) == 2
    assert len(pl.read_database("from levels", connection)) == 2


def test_a_column_may_have_the_name_of_a_statement(connection, monkeypatch):
    monkeypatch.chdir("lake")
    for name in ("attach", "copy", "export", "set", "pragma"):
        for rest in ("", "from levels"):
            assert connection.sql(f"select 1 as {name} {rest}").columns == [name]
