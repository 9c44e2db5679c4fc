import json
from concurrent.futures import ThreadPoolExecutor

import polars as pl
from typer.testing import CliRunner

from lorelake._cli import app
from lorelake_warehouse.store import Store
from support.lakes import EXAMPLES, command, contents, rows
from support.stand_in import StandIn
from support.stand_in_books import readers, write_named_book


def succeed(*arguments, **options):
    done = command(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def output_of(*arguments):
    """In this process, which saves the seconds of starting one."""
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_tables_and_answers_are_those_of_a_lake_on_a_disk(s3_lake, example_lake, tmp_path):
    (work := tmp_path / "work").mkdir()
    assert s3_lake in succeed("run", EXAMPLES, "--lake", s3_lake, "--workers", 1, cwd=work)
    assert not list(work.iterdir())
    assert contents(s3_lake) == contents(example_lake)

    for arguments in (
        ["sql", "from areas order by all"],
        ["audit", "disputes"],
        ["search", "goblin"],
        ["show", "quarry"],
        ["count", "town.png", "--target", "house", "--side", "left"],
        ["estimate", "--workers", 1],
    ):
        in_s3, on_disk = (output_of(*arguments, "--format", "json", "--lake", lake) for lake in (s3_lake, example_lake))
        assert json.loads(in_s3) and in_s3 == on_disk
    for name, lake in (("s3", s3_lake), ("disk", example_lake)):
        output_of("export", "--to", "extracted", "--out", tmp_path / name, "--lake", lake)
    assert files_in(tmp_path / "s3") == files_in(tmp_path / "disk") != {}

    store = Store(s3_lake)
    current = pl.concat(pl.read_parquet(store.read(f"current/areas/{name}")) for name in store.names("current/areas"))
    assert sorted(current["text"]) == sorted(text for (text,) in rows(example_lake, "select text from areas"))


def test_two_machines_at_once_pay_for_a_book_once(s3_lake, library, tmp_path):
    write_named_book(library, "Ash")
    arguments = ["run", library, "--lake", s3_lake, "--workers", 1, "--reader", "claude", "--max-usd", 5]
    with StandIn() as api, ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda name: succeed(*arguments, LORELAKE_HOME=tmp_path / name, **api.environment), "ab"))
    assert sorted(request.reading for request in api.requests) == ["census", "survey"]
    assert readers(s3_lake) == {"Ash": "claude"}
