import json
import os
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lorelake
from lorelake_assets.launch.refreshing import prepare_lake
from lorelake_io.writer import Dropped, StepWriter
from lorelake_warehouse.cleanup import clean_up
from lorelake_warehouse.commits import MAX_SMALL_SEGMENTS, create_lake
from lorelake_warehouse.current import publish
from lorelake_warehouse.manifest import FORMAT_VERSION, manifest_key, manifest_numbers, read_latest
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.books import LEVELS
from support.commits import commit_levels, level_counts
from support.lakes import rows


@pytest.fixture
def store(lake):
    create_lake(Store(lake))
    return Store(lake)


def stock_read(store):
    return duckdb.sql(f"from '{store.root}/current/levels/*.parquet' order by all").fetchall()


@given(st.lists(st.tuples(st.sampled_from("abcdefghijkl"), st.none() | st.integers(0, 3)), max_size=14))
def test_any_sequence_of_replacements_and_drops_ends_with_the_last_word_on_each_source(tmp_path_factory, changes):
    store, expected = Store(tmp_path_factory.mktemp("lake")), {}
    for source_id, count in changes:
        if count is None:
            writer = StepWriter(store, "modules")
            writer.write(Dropped([source_id]))
            writer.commit()
            expected.pop(source_id, None)
        else:
            commit_levels(store, source_id, count)
            expected[source_id] = count
    snapshot = Snapshot(store)
    assert set(snapshot.ledger("modules")["source_id"].to_pylist()) == expected.keys()
    stored = snapshot.read(LEVELS)["source_id"].to_pylist()
    assert sorted(stored) == sorted(source_id for source_id, count in expected.items() for _ in range(count))


def test_rival_writers_lose_no_commit(store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: commit_levels(Store(store.root), f"s{n}", 2), range(40)))
    assert level_counts(store) == {f"s{n}": 2 for n in range(40)}


def test_many_commits_leave_few_files(store):
    for number in range(30):
        commit_levels(store, f"s{number}", 1)
    assert len(read_latest(store).segments_with("levels")) <= MAX_SMALL_SEGMENTS
    assert len(level_counts(store)) == 30


def test_a_connection_keeps_the_state_that_it_started_with(store):
    commit_levels(store, "a", 1)
    connection = lorelake.open(store.root).connect()
    commit_levels(store, "a", 3)
    clean_up(store)
    assert connection.sql("select count(*) from levels").fetchall() == [(1,)]
    assert level_counts(store) == {"a": 3}


def test_clean_up_removes_only_what_the_newest_manifest_does_not_list(store):
    for count in (1, 2, 3):
        commit_levels(store, "a", count)
    store.write(f"data/levels/{'0' * 32}.parquet", b"left by a killed run")
    clean_up(store, grace_seconds=-1)
    assert len(manifest_numbers(store)) == len(store.names("data/levels")) == 1
    assert level_counts(store) == {"a": 3}


def test_current_holds_exactly_the_live_rows_even_where_there_are_no_links(store, monkeypatch):
    def refuse(*_):
        raise PermissionError("this file system has no links")

    monkeypatch.setattr(os, "link", refuse)
    publish(store, [LEVELS])
    assert stock_read(store) == []
    for count in (3, 1):
        commit_levels(store, "a", count)
        publish(store, [LEVELS])
    assert stock_read(store) == [("a", "keep", 0, [0])]


def test_rows_stored_before_a_column_was_declared_read_it_as_null(store):
    commit_levels(store, "old", 1, without=["map_pages"])
    commit_levels(store, "new", 1)
    publish(store, [LEVELS])
    expected = [("new", "keep", 0, [0]), ("old", "keep", 0, None)]
    assert rows(store.root, "from levels order by all") == stock_read(store) == expected


@pytest.mark.parametrize("folder", ["it's [1]", "level=7", "Höhle 洞窟", "50% {x} #1"])
def test_a_lake_can_have_any_folder_name(tmp_path, folder):
    store = Store(tmp_path / folder)
    commit_levels(store, "a", 2)
    assert rows(store.root, "select level from levels order by all") == [(0,), (1,)]


@pytest.mark.parametrize(
    ("folder", "cause"), [("a%20b", "Dagster takes"), ("H\udcf6hle", r"H\\xf6hle, which is not UTF-8")]
)
def test_a_folder_name_that_cannot_work_is_refused_before_anything_is_made(tmp_path, folder, cause):
    with pytest.raises(lorelake.LakeError, match=cause):
        prepare_lake(Store(tmp_path / folder))
    assert not any(tmp_path.iterdir())


def test_a_newer_format_is_refused(store):
    store.write(manifest_key(2), json.dumps({"format_version": FORMAT_VERSION + 1, "other": "shape"}).encode())
    with pytest.raises(lorelake.LakeError, match="Upgrade lorelake"):
        lorelake.open(store.root)


def test_a_damaged_manifest_is_named(store):
    store.write(manifest_key(2), b"{")
    with pytest.raises(lorelake.LakeError, match=r"000000000002\.json is damaged"):
        lorelake.open(store.root)
