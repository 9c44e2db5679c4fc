import os
import time

import pytest

import lorelake
from lorelake_warehouse import commits
from lorelake_warehouse.arrow import from_rows
from lorelake_warehouse.cleanup import clean_up
from lorelake_warehouse.commits import MAX_SMALL_SEGMENTS, create_lake
from lorelake_warehouse.current import publish
from lorelake_warehouse.manifest import GRACE_SECONDS, manifest_numbers, read_latest, read_manifest
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.books import LEVELS, PAID_ANSWERS
from support.commits import answer_ids, commit_answer, commit_levels, files_of, let_pass, level_counts

HOUR = 60 * 60


@pytest.fixture
def store(lake, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    create_lake(Store(lake))
    return Store(lake)


def is_whole(store, manifest):
    return all(store.path(segment.key(name)).exists() for segment in manifest.all_segments() for name in segment.rows)


@pytest.mark.slow
def test_a_year_of_nights_stays_small_and_loses_nothing(store):
    expected, file_counts = {}, []
    for night in range(365):
        held_by_a_reader = read_latest(store)
        for source_id in (f"book {night}", f"book {night // 2}"):
            expected[source_id] = 1 + night % 5
            commit_levels(store, source_id, expected[source_id])
        commit_answer(store, f"{night:03}")
        publish(store, [LEVELS])
        let_pass(store, 23 * HOUR)
        clean_up(store)
        assert is_whole(store, held_by_a_reader)
        let_pass(store, HOUR)
        file_counts.append(len(files_of(store)))
    assert level_counts(store) == expected
    assert answer_ids(store) == [f"{night:03}" for night in range(365)]
    assert len(read_latest(store).segments("claude_calls")) <= MAX_SMALL_SEGMENTS
    assert max(file_counts) < 70


def test_few_manifests_are_read_however_many_are_in_their_grace_period(store, monkeypatch):
    for number in range(100):
        commit_answer(store, str(number))
        if number == 20:
            let_pass(store, 2 * GRACE_SECONDS)
    keys, read = [], store.read
    monkeypatch.setattr(store, "read", lambda key: keys.append(key) or read(key))
    clean_up(store)
    assert len(keys) <= 2
    numbers = manifest_numbers(store)
    assert numbers[0] > 20 and len(numbers) > 80
    assert all(is_whole(store, read_manifest(store, number)) for number in numbers)


def test_a_restored_lake_whose_files_have_any_dates_keeps_its_rows(store):
    for count in (1, 2, 3):
        commit_levels(store, "a", count)
    for path in store.path("data").rglob("*.parquet"):
        os.utime(path, (10**9, 10**9))
    clean_up(store)
    assert level_counts(store) == {"a": 3}


def test_a_users_own_files_stay(store):
    own = ["data/maps/town.png", "data/levels/mine.parquet", "data/notes.txt", "staging/draft.pdf"]
    for key in own:
        store.write(key, b"mine")
    let_pass(store, 10 * GRACE_SECONDS)
    clean_up(store)
    assert all(store.read(key) == b"mine" for key in own)


def test_a_writer_that_slept_through_a_clean_up_still_commits(store, monkeypatch):
    write_segment, woke_at = commits.write_segment, time.time() + 3 * GRACE_SECONDS

    def write_then_sleep(*arguments):
        monkeypatch.setattr(commits, "write_segment", write_segment)
        segment = write_segment(*arguments)
        for name in ("b", "c"):
            commit_answer(Store(store.root), name)
        monkeypatch.setattr(time, "time", lambda: woke_at)
        clean_up(store)
        return segment

    monkeypatch.setattr(commits, "write_segment", write_then_sleep)
    commit_answer(store, "a")
    assert answer_ids(store) == ["a", "b", "c"]


def test_columns_from_a_newer_version_are_never_compacted_away(store):
    wider = from_rows(PAID_ANSWERS, [{"call_id": "new", "answer": "{}"}]).append_column("later", [["kept"]])
    commits.append_rows(store, "claude_calls", {PAID_ANSWERS.name: wider})
    with pytest.raises(lorelake.LakeError, match="Upgrade lorelake"):
        for number in range(MAX_SMALL_SEGMENTS):
            commit_answer(store, str(number))
    assert lorelake.open(store.root).sql("select max(later) from paid_answers").item() == "kept"
