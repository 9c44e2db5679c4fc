"""The assets as Dagster sees them: their lineage, their selection, their storage and their row counts."""

import shutil
import subprocess
import sys
import tomllib
from collections import Counter

import dagster as dg
import pyarrow as pa
import pytest

from lorelake import _correct
from lorelake_assets.definitions import build_definitions
from lorelake_assets.launch import materialize
from lorelake_assets.launch.forgetting import forget_paths
from lorelake_assets.launch.history import open_instance
from lorelake_assets.launch.refreshing import refresh_lake
from lorelake_assets.library.settings_file import add_to_library
from lorelake_assets.steps.pipeline import MODULES_STEP, PIPELINE
from lorelake_io.manager import ParquetIOManager
from lorelake_warehouse.arrow import of_sources
from lorelake_warehouse.commits import replace_sources
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES
from support.engine import RunRecord
from support.lakes import REPOSITORY, command, execute_job, refresh, rows, write_book, write_map


@pytest.fixture(scope="module")
def parents():
    specs = build_definitions("unused").resolve_all_asset_specs()
    return {spec.key.path[-1]: {dep.asset_key.path[-1] for dep in spec.deps} for spec in specs}


def ancestors(parents, name):
    return parents[name].union(*(ancestors(parents, parent) for parent in parents[name]))


def test_each_asset_comes_after_every_step_that_it_reads(parents):
    step_of = {table.name: step for step in PIPELINE for table in step.tables}
    for step in PIPELINE:
        upstream = {step_of[name] for name in ancestors(parents, step.name)}
        assert {step_of[table.name] for table in (*step.reads, *step.after)} <= upstream, step.name


def test_the_lineage_has_direct_edges_and_two_branches(parents):
    implied = {
        (parent, name)
        for name in parents
        for parent in parents[name]
        if any(parent in ancestors(parents, other) for other in parents[name])
    }
    assert implied == {("layout_answers", "survey_answers")}  # the offline path, beside the one through Claude
    assert ancestors(parents, "search_entries") & ancestors(parents, "questions") == {"files"}
    groups = {spec.key.path[-1]: spec.group_name for spec in build_definitions("unused").resolve_all_asset_specs()}
    assert [groups[name] for name in ("files", "areas", "paid_answers", "placements", "disputes")] == [
        *("library", "books", "claude", "maps", "audit")
    ]


@pytest.mark.slow
def test_a_repeated_key_in_any_table_of_a_step_fails_every_run_until_it_is_gone(library, lake):
    store, book = Store(lake), write_book(library / "keep.pdf")
    write_book(library / "tower.pdf", "Tower")
    refresh(lake, library)
    snapshot = Snapshot(store)
    [(source_id,)] = rows(lake, "select source_id from sources where name = 'keep.pdf'")
    tables = {table.name: snapshot.read_sources(table, {source_id}) for table in MODULES_STEP.tables}
    tables["indexed_levels"] = pa.concat_tables([tables["indexed_levels"]] * 2)
    replace_sources(
        store, "modules", {source_id}, tables | {"ledger": of_sources(snapshot.ledger("modules"), [source_id])}
    )
    for _ in range(2):
        assert refresh_lake(store, {"workers": 1}, RunRecord()) == ["modules.unique_key"]
    book.unlink()
    run(lake)


@pytest.mark.parametrize("name", ["disputes", "areas"])
@pytest.mark.slow
def test_one_asset_can_be_materialized(library, lake, tmp_path, name):
    write_book(library / "keep.pdf", keys=(1, 2, 3, 5, 6))
    refresh(lake, library, steps=PIPELINE[: [name in (t.name for t in step.tables) for step in PIPELINE].index(True)])
    assert rows(lake, f"from {name}") == []
    arguments = ["asset", "materialize", "-m", "lorelake_assets.definitions", "--select", name]
    done = command(*arguments, module="dagster", cwd=tmp_path, LORELAKE_LAKE=lake)
    assert done.returncode == 0, done.stderr
    assert rows(lake, f"select count(*) from {name}") == [({"disputes": 1, "areas": 5}[name],)]


def test_nothing_is_stored_but_by_the_io_manager(library, lake, monkeypatch):
    add_to_library(Store(lake), [write_book(library / "keep.pdf")], [])
    monkeypatch.setattr(ParquetIOManager, "handle_output", lambda *_: None)
    assert execute_job(lake).success
    assert rows(lake, "select count(*) from files union all select count(*) from ledger") == [(0,), (0,)]


def run(lake):
    assert refresh_lake(Store(lake), {"workers": 1}, RunRecord()) == []


def recorded_count(instance, name, bucket=None):
    wanted = dg.AssetRecordsFilter(dg.AssetKey(name), asset_partitions=bucket and [bucket])
    [record] = instance.fetch_materializations(wanted, limit=1).records
    return record.asset_materialization.metadata["dagster/row_count"].value


def assert_counts_are_right(lake):
    pages = Counter(bucket for (bucket,) in rows(lake, "select source_id[1] from pages"))
    with open_instance(Store(lake)) as instance:
        assert {bucket: recorded_count(instance, "pages", bucket) for bucket in "0123456789abcdef"} == {
            bucket: pages[bucket] for bucket in "0123456789abcdef"
        }
        for name in ("areas", "sources", "corrections"):
            assert rows(lake, f"select count(*) from {name}") == [(recorded_count(instance, name),)]


def last_run(lake):
    """How many runs are recorded, and the assets and partitions of the newest."""
    with open_instance(Store(lake)) as instance:
        run_ids = instance.get_run_ids()
        events = instance.all_logs(run_ids[0], dg.DagsterEventType.ASSET_MATERIALIZATION)
    made = [event.asset_materialization for event in events]
    return len(run_ids), {each.asset_key.path[-1] for each in made}, {each.partition for each in made} - {None}


@pytest.mark.slow
def test_a_run_materializes_only_what_is_stale_and_counts_each_partition(library, lake, monkeypatch):
    write_book(library / "keep.pdf")
    write_map(library / "town.png")
    add_to_library(Store(lake), [library], [])
    run(lake)
    run(lake)
    count, assets, buckets = last_run(lake)
    assert (count, len(assets), len(buckets)) == (1, len(TABLES) - 1, 16)  # the ledger is no asset

    write_book(library / "tower.pdf", "Tower")
    run(lake)
    count, assets, buckets = last_run(lake)
    assert {"files", "pages", "areas", "disputes", "changes"} <= assets and not assets & {"scenes", "claude_calls"}
    assert [tuple(buckets)] == rows(lake, "select source_id[1] from sources where name = 'tower.pdf'")
    assert_counts_are_right(lake)

    (library / "shelf").mkdir()
    (library / "tower.pdf").rename(library / "shelf" / "tower.pdf")
    run(lake)
    assert last_run(lake) == (3, {"files", "sources", "corrections", "changes"}, set())
    assert rows(lake, "select change from changes where is_last_run") == [("changed",)]

    monkeypatch.setattr(materialize, "KEPT_RUNS", 3)  # so the first run is about to leave the history
    (library / "shelf" / "tower.pdf").unlink()
    run(lake)
    assert len(last_run(lake)[1]) == len(TABLES) - 1


@pytest.mark.slow
def test_row_counts_follow_a_correction_and_a_forgotten_book(example_lake, lake):
    store = Store(shutil.copytree(example_lake, lake))
    definitions, cursor = build_definitions(lake), None

    def sense():
        nonlocal cursor
        with open_instance(store) as instance:
            context = dg.build_sensor_context(instance, cursor, definitions=definitions)
            tick = definitions.resolve_sensor_def("lorelake_row_counts").evaluate_tick(context)
            cursor = tick.cursor
            for event in tick.asset_events:  # as the daemon does
                instance.report_runless_asset_event(event)
        return {event.asset_key.path[-1] for event in tick.asset_events}

    assert not sense()
    _correct.correct(store, "the-salt-stair", {"action": "drop-area", "area": "2", "reason": "A trial"})
    assert "areas" in sense() and not sense()
    assert_counts_are_right(lake)
    forget_paths(store, [REPOSITORY / "examples/adventures/trouble-at-wickerford.pdf"])
    run(lake)
    assert_counts_are_right(lake)
    assert not sense()


def test_commands_load_only_the_libraries_that_they_need(example_lake, lake):
    shutil.copytree(example_lake, lake)
    script = (
        "import sys; from lorelake._cli import app; app(sys.argv[1:], standalone_mode=False); "
        "print([name for name in ('polars', 'dagster', 'pymupdf', 'scipy') if name in sys.modules])"
    )
    for arguments, loaded in ((["sql", "select 1"], "[]"), (["run"], "['polars']")):
        done = subprocess.run(
            [sys.executable, "-c", script, *arguments, "--lake", lake], capture_output=True, text=True
        )
        assert done.stdout.splitlines()[-1] == loaded, done.stderr


def test_dagsters_own_event_log_reads_what_ours_wrote(example_lake, monkeypatch):
    """Ours overrides private methods, which only a pinned minor version keeps still."""
    dependencies = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    major, minor, _ = dg.__version__.split(".", 2)
    assert any(line.startswith("dagster>") and line.endswith(f"<{major}.{int(minor) + 1}") for line in dependencies)
    monkeypatch.setenv("DAGSTER_HOME", str(example_lake / "dagster"))
    with dg.DagsterInstance.get() as plain:
        assert type(plain.event_log_storage).__module__.startswith("dagster.")
        *_, run_id = plain.get_run_ids()  # the first; a second reads the pixels of maps
        assert {step.status.name for step in plain.get_run_step_stats(run_id)} == {"SUCCESS"}
        kinds = Counter(event.dagster_event_type and event.dagster_event_type.name for event in plain.all_logs(run_id))
        assert (
            kinds["STEP_START"] == kinds["STEP_SUCCESS"] == len(PIPELINE) + 1
            and kinds["HANDLED_OUTPUT"] == len(TABLES) - 1
        )
        assert recorded_count(plain, "areas") == 30
