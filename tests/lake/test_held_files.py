"""Files that another program holds open, which Windows refuses to delete, rename or replace."""

import errno
import os
import time

import duckdb
import pytest

import lorelake
from lorelake_warehouse import held_files
from lorelake_warehouse.cleanup import clean_up
from lorelake_warehouse.current import publish
from lorelake_warehouse.manifest import manifest_key, manifest_numbers
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.books import LEVELS
from support.commits import commit_levels, files_of
from support.lakes import contents, published_contents, refresh, write_map


@pytest.fixture(params=[errno.EACCES, errno.EBUSY], ids=["Windows", "a mounted share"])
def held(request, monkeypatch):
    """A set of paths. While one is in it, the system treats it as Windows treats an open file."""
    paths = set()

    def refusing(function):
        def call(*arguments, **options):
            if not {os.fspath(path) for path in paths}.isdisjoint(map(os.fspath, arguments)):
                raise OSError(request.param, "The file is being used by another process", arguments[0])
            return function(*arguments, **options)

        return call

    for name in ("unlink", "replace"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    monkeypatch.setattr(held_files, "PAUSES_SECONDS", (0, 0))
    return paths


def test_a_file_that_is_held_for_a_moment_is_waited_for(lake, held, monkeypatch):
    held.add(lake / "corrections.toml")
    monkeypatch.setattr(time, "sleep", lambda _: held.clear())
    Store(lake).write("corrections.toml", b"new")
    assert (lake / "corrections.toml").read_bytes() == b"new"


def test_a_file_that_stays_held_is_named_and_left_whole(lake, held):
    Store(lake).write("corrections.toml", b"old")
    held.add(lake / "corrections.toml")
    with pytest.raises(lorelake.LakeError, match=r"corrections\.toml is open in another program"):
        Store(lake).write("corrections.toml", b"new")
    assert [path.read_bytes() for path in files_of(Store(lake))] == [b"old"]


@pytest.mark.parametrize("position", [0, 1])
def test_a_table_in_current_keeps_all_its_old_rows_until_its_file_is_closed(lake, held, position):
    def commit_both(count):
        for source_id in "ab":
            commit_levels(store, source_id, count)

    def row_count():
        return len(duckdb.sql(f"from '{lake}/current/levels/*.parquet'"))

    store = Store(lake)
    commit_both(1)
    publish(store, [LEVELS])
    held.add(sorted(lake.glob("current/levels/*"))[position])
    commit_both(3)
    assert (publish(store, [LEVELS]), row_count()) == ([LEVELS], 2)
    held.clear()
    assert (publish(store, [LEVELS]), row_count()) == ([], 6)


def test_clean_up_passes_over_a_held_file(lake, held):
    store = Store(lake)
    for count in (1, 2, 3):
        commit_levels(store, "a", count)
    held.add(lake / manifest_key(1))
    clean_up(store, grace_seconds=-1)
    assert manifest_numbers(store) == [1, 3]


@pytest.mark.slow
@pytest.mark.parametrize("held", [errno.EACCES], indirect=True)
def test_a_run_finishes_while_every_file_of_the_lake_is_held(library, lake, held):
    write_map(library / "town.png")
    refresh(lake, library)
    (lake / "code.json").write_text("{}")
    held.update(files_of(Store(lake)))
    write_map(library / "town.png", size=(120, 100))
    notices = refresh(lake).notices
    assert any(f"{lake / 'current' / 'scenes'} is out of date" in notice for notice in notices)
    held.clear()
    assert refresh(lake).notices == []
    assert published_contents(lake) == contents(lake)
