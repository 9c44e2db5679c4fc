import dagster as dg
import pytest

from lorelake_assets.defs import automation
from lorelake_assets.incremental.buckets import BUCKETS, parse_buckets, unbroken_ranges
from lorelake_assets.incremental.presence import present
from lorelake_assets.launch import history
from lorelake_assets.launch.history import open_instance
from lorelake_assets.launch.refreshing import refresh_lake
from lorelake_assets.library.settings_file import add_to_library
from lorelake_core.books.documents.ocr import available_engine
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store
from support.engine import RunRecord
from support.lakes import command, rows, write_book
from support.pdfs import Sheet, Text, write_scan


def test_buckets_become_unbroken_ranges():
    assert unbroken_ranges(parse_buckets("A, 0-2,3,e...f")) == [tuple("0123"), ("a",), ("e", "f")]


@pytest.mark.parametrize("text", ["", "g", "10", "3-1", "1,", "1-"])
def test_wrong_buckets_are_refused(text):
    with pytest.raises(InputError, match="such as 0-3,a"):
        parse_buckets(text)


@pytest.mark.slow
def test_a_backfill_reads_only_its_buckets_and_reports_once(library, lake):
    for number in range(8):
        write_book(library / f"{number}.pdf", f"Keep {number}")
    chosen = set(BUCKETS) - set("456789")
    done = command("run", library, "--buckets", "0-3,a-f", "--workers", 1, "--lake", lake)
    assert done.returncode == 0, done.stderr
    for source_id, status in rows(lake, "select source_id, status from sources"):
        assert status == ("ok" if source_id[0] in chosen else "pending")
    assert "Since the run before: 8 added." in done.stdout
    with open_instance(Store(lake)) as instance:
        assert instance.get_materialized_partitions(dg.AssetKey("pages")) == chosen


@pytest.mark.skipif(available_engine() is None, reason="no OCR engine is installed")
@pytest.mark.slow
def test_text_is_searchable_before_ocr_begins_and_old_runs_go(library, lake, monkeypatch):
    write_book(library / "text.pdf")
    write_scan(library / "scan.pdf", [Sheet([[Text("The cellar is dark.", 12)]], width=240, height=160)])
    states = []

    class Watcher(RunRecord):
        def start(self, step, activity, counts):
            if step == "pages":
                states.append(rows(lake, "select (from search_entries select count(*) > 0), count(*) from pages"))
                states.append(rows(lake, "select text from pages where text_origin = 'ocr'"))

    store = Store(lake)
    add_to_library(store, [library], [])
    monkeypatch.setattr(history, "KEPT_RUNS", 1)
    assert refresh_lake(store, {"workers": 1}, Watcher()) == []
    assert states == [[(False, 0)], [], [(True, 3)], []]
    assert rows(lake, "select text from pages where text_origin = 'ocr'") == [("The cellar is dark.",)]
    assert rows(lake, "select change, is_last_run from changes") == [("added", True)] * 2

    with open_instance(store) as instance, instance.event_log_storage.index_connection() as connection:
        [kept] = instance.get_run_ids()
        for table in ("event_logs", "asset_check_executions"):
            assert connection.exec_driver_sql(f"select distinct run_id from {table}").fetchall() == [(kept,)]


def test_a_killed_run_is_marked_failed_and_a_live_one_is_not(lake, monkeypatch):
    store = Store(lake)
    monkeypatch.setattr(automation, "LAUNCH_SECONDS", -1)
    with open_instance(store) as instance, present(store, "alive"):
        for run_id in ("alive", "killed"):
            instance.add_run(dg.DagsterRun("lorelake_refresh", run_id, status=dg.DagsterRunStatus.STARTED))
        history.tidy_history(store, instance)
        assert {run.run_id: run.status.name for run in instance.get_runs()} == {"alive": "STARTED", "killed": "FAILURE"}
