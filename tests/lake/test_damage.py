"""Damage to a few committed rows, with no pipeline."""

import os
import random
import shutil

import pytest

import lorelake
from lorelake_warehouse.arrow import from_rows
from lorelake_warehouse.cleanup import clean_up
from lorelake_warehouse.commits import MAX_SMALL_SEGMENTS, append_rows
from lorelake_warehouse.current import publish
from lorelake_warehouse.errors import FileInUseError
from lorelake_warehouse.manifest import GRACE_SECONDS, manifest_key, read_latest
from lorelake_warehouse.repair import Repairs, repair_lake
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.books import CLAUDE_CALLS, LEVELS, PAID_ANSWERS
from support.commits import commit_answer, commit_levels, let_pass
from support.damage import HARMS, empty


@pytest.fixture
def store(lake, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    for source_id in "ab":
        commit_levels(Store(lake), source_id, 2)
    commit_answer(Store(lake), "paid")
    return Store(lake)


def stored(store, table=PAID_ANSWERS, column="call_id"):
    return sorted(Snapshot(Store(store.root)).read(table)[column].to_pylist())


def both_copies(store, key):
    return [store.path(key), store.path(f"spare/{key}")]


@pytest.mark.parametrize(("harm", "position"), [(harm, number % 2) for number, harm in enumerate(HARMS)])
def test_only_a_query_of_the_damaged_table_fails_and_it_says_to_run(store, harm, position):
    key = read_latest(store).segments("modules")[position].key("levels")
    harm(store.path(key), random.Random(0))
    lake = lorelake.open(store.root)
    assert lake.sql("select call_id from paid_answers").item() == "paid"
    with pytest.raises(lorelake.LakeError) as raised:
        lake.sql("from levels where level = 1")
    assert str(raised.value) == (
        f"The table `levels` cannot be read, since {store}/{key} is missing or damaged. "
        "Use `lorelake run` to repair it."
    )


def test_a_deleted_file_comes_back_from_its_link_in_current(store):
    publish(store, [LEVELS])
    key = read_latest(store).segments("modules")[0].key("levels")
    store.delete(key)
    assert repair_lake(store) == Repairs(restored=[key])
    assert stored(store, LEVELS, "source_id") == list("aabb")


def test_a_file_that_was_overwritten_with_other_rows_is_noticed(store):
    first, second = (segment.key("levels") for segment in read_latest(store).segments("modules"))
    repair_lake(store)
    shutil.copyfile(store.path(second.replace("levels", "ledger")), store.path(first))
    assert repair_lake(store) == Repairs(dropped=[first])


def test_a_file_that_may_not_be_read_is_not_taken_for_damaged(store, monkeypatch):
    def refuse(key, read=store.read):
        if "levels" in key:
            raise FileInUseError(key)
        return read(key)

    monkeypatch.setattr(store, "read", refuse)
    with pytest.raises(FileInUseError):
        repair_lake(store)
    assert stored(store, LEVELS, "source_id") == list("aabb")


def test_spares_outlive_compaction_and_clean_up(store):
    for number in range(MAX_SMALL_SEGMENTS + 2):
        commit_answer(store, str(number))
    answers = stored(store)
    let_pass(store, 10 * GRACE_SECONDS)
    clean_up(store)
    assert store.names("spare/data/paid_answers") == store.names("data/paid_answers")
    for path in [*store.root.glob("data/paid_answers/*"), *store.root.glob("manifests/*")]:
        empty(path, None)
    repair_lake(Store(store.root))
    assert stored(store) == answers


def test_a_commit_after_the_newest_manifest_was_deleted_builds_on_its_spare(store):
    store.delete(manifest_key(read_latest(store).number))
    commit_answer(Store(store.root), "next")
    assert stored(store) == ["next", "paid"]


@pytest.mark.parametrize("are_all_lost", [False, True])
def test_answers_outlive_a_manifest_and_its_spare(store, are_all_lost):
    for number in range(MAX_SMALL_SEGMENTS + 2):
        commit_answer(store, str(number))
    answers = stored(store)
    for path in both_copies(store, manifest_key(read_latest(store).number)):
        shutil.rmtree(path.parent) if are_all_lost else empty(path, None)
    assert repair_lake(Store(store.root)).has_lost_manifest
    assert stored(store) == answers
    assert stored(store, LEVELS, "source_id") == ([] if are_all_lost else list("aabb"))
    clean_up(Store(store.root))


def test_answers_with_no_copy_left_are_given_up_only_when_asked(store):
    calls = [dict.fromkeys(CLAUDE_CALLS.column_names) | {"call_id": "lost", "event": e} for e in ("sent", "answered")]
    answers = from_rows(PAID_ANSWERS, [{"call_id": "lost", "answer": "{}"}])
    append_rows(store, "claude_calls", {"claude_calls": from_rows(CLAUDE_CALLS, calls), "paid_answers": answers})
    key = read_latest(store).segments("claude_calls")[-1].key("paid_answers")
    for path in both_copies(store, key):
        path.unlink()
    with pytest.raises(lorelake.LakeError, match=f"{key} is missing.*--drop-lost-answers"):
        repair_lake(store)
    assert repair_lake(store, drop_lost_answers=True).has_lost_answers
    assert (stored(store), stored(store, CLAUDE_CALLS, "event")) == (["paid"], ["sent"])


def test_nothing_is_written_where_there_is_no_lake(lake):
    assert repair_lake(Store(lake)) == Repairs()
    assert not lake.exists()
