import dagster as dg
import pytest

from lorelake_assets.definitions import build_definitions, defs
from lorelake_assets.defs.job import TEXT_FIRST_TAG, WHOLE_RUN_TAGS
from lorelake_assets.incremental.presence import present
from lorelake_assets.launch.history import PooledEventLog, dagster_home
from lorelake_assets.library.settings_file import add_to_library
from lorelake_core.books.documents.ocr import available_engine
from lorelake_warehouse.store import Store
from support.archives import zipped
from support.engine import scan
from support.lakes import rows, statuses, write_book
from support.pdfs import Sheet, Text, write_scan


class Daemon:
    """Evaluates a lake's schedule and sensors, and runs what they ask for."""

    def __init__(self, lake, instance):
        self.instance = instance
        self.definitions = build_definitions(lake)
        self.cursors = {}

    def sense(self, name="new_files"):
        context = dg.build_sensor_context(self.instance, self.cursors.get(name), definitions=self.definitions)
        tick = self.definitions.resolve_sensor_def(f"lorelake_{name}").evaluate_tick(context)
        self.cursors[name] = tick.cursor
        return tick.run_requests

    def night(self):
        context = dg.build_schedule_context(self.instance, repository_def=self.definitions.get_repository_def())
        return self.definitions.resolve_schedule_def("lorelake_nightly").evaluate_tick(context).run_requests

    def run(self, request):
        job = self.definitions.resolve_job_def("lorelake_refresh")
        assert job.execute_in_process(instance=self.instance, tags=request.tags).success


@pytest.fixture
def daemon(lake, library):
    add_to_library(Store(lake), [library], [])
    (lake / "lorelake.toml").write_text("workers = 1\n" + (lake / "lorelake.toml").read_text())
    home = str(dagster_home(Store(lake)))
    event_log = {"module": PooledEventLog.__module__, "class": "PooledEventLog", "config": {"base_dir": home}}
    with dg.DagsterInstance.local_temp(home, overrides={"event_log_storage": event_log}) as instance:
        yield Daemon(lake, instance)


@pytest.mark.slow
def test_the_sensor_asks_once_for_files_that_have_stopped_changing(daemon, library, lake):
    assert not daemon.sense() and not daemon.sense()
    (library / "keep.pdf").write_bytes(b"%PDF-1.7 half")
    assert not daemon.sense()
    write_book(library / "keep.pdf")
    assert not daemon.sense()
    [request] = daemon.sense()
    assert not daemon.sense()
    daemon.run(request)
    assert statuses(lake) == {"keep.pdf": "ok"}
    daemon.cursors.clear()
    assert not daemon.sense() and not daemon.sense() and not daemon.sense("ocr")


def test_the_sensor_sees_a_half_downloaded_zip_become_whole(daemon, library, lake):
    whole = zipped({"keep.pdf": b"%PDF"})
    for content in (whole[:40], whole):
        (library / "bundle.zip").write_bytes(content)
        assert not daemon.sense() and daemon.sense()
        scan(lake)
        daemon.cursors.clear()
        assert not daemon.sense() and not daemon.sense()


def test_runs_do_not_pile_up_and_a_killed_one_blocks_nothing(daemon, library, lake):
    write_book(library / "keep.pdf")
    daemon.sense()
    with present(Store(lake), "going"):
        assert not daemon.sense() and not daemon.night()
    daemon.instance.add_run(dg.DagsterRun("lorelake_refresh", "launched", status=dg.DagsterRunStatus.STARTING))
    assert not daemon.sense() and not daemon.night()
    daemon.instance.delete_run("launched")
    daemon.instance.add_run(dg.DagsterRun("lorelake_refresh", "killed", status=dg.DagsterRunStatus.STARTED))
    assert daemon.sense() and daemon.night()


@pytest.mark.skipif(available_engine() is None, reason="no OCR engine is installed")
@pytest.mark.slow
def test_a_night_reads_text_and_then_scans(daemon, library, lake):
    write_book(library / "text.pdf")
    write_scan(library / "scan.pdf", [Sheet([[Text("The cellar is dark.", 12)]], width=240, height=160)])
    [request] = daemon.night()
    daemon.run(request)
    assert statuses(lake) == {"text.pdf": "ok", "scan.pdf": "pending"}
    assert TEXT_FIRST_TAG not in daemon.night()[0].tags

    [request] = daemon.sense("ocr")
    assert not daemon.sense("ocr")
    daemon.run(request)
    assert rows(lake, "select text from pages where text_origin = 'ocr'") == [("The cellar is dark.",)]
    assert rows(lake, "select change, is_last_run from changes") == [("added", True)] * 2


def test_a_lake_with_no_library_is_left_alone(lake):
    with dg.DagsterInstance.ephemeral() as instance:
        daemon = Daemon(lake, instance)
        assert not daemon.night() and not daemon.sense() and not daemon.sense("ocr")
    assert not lake.exists()


def test_automation_starts_on_alone_and_off_in_a_host(lake):
    for definitions, status in ((defs, "RUNNING"), (build_definitions(lake), "STOPPED")):
        assert [each.default_status.name for each in (*definitions.schedules, *definitions.sensors)] == [status] * 4


@pytest.mark.slow
def test_two_lakes_merge_into_a_host_with_its_own_executor_and_io_manager(daemon, library, lake, tmp_path):
    write_book(library / "keep.pdf")
    stored = {}

    class HostStorage(dg.IOManager):
        def handle_output(self, context, obj):
            stored[context.asset_key.to_user_string()] = obj

        def load_input(self, context):
            raise AssertionError("lorelake's tables are loaded by its own IO manager")

    @dg.asset(ins={"table": dg.AssetIn(["games", "areas"])})
    def areas(table):
        return len(table)

    executor = dg.multiprocess_executor.configured({"max_concurrent": 3}, name="hosts")
    jobs = [dg.define_asset_job("host", [areas])]
    host = dg.Definitions([areas], jobs=jobs, resources={"io_manager": HostStorage()}, executor=executor)
    merged = dg.Definitions.merge(host, build_definitions(lake, "games"), build_definitions(tmp_path / "b", "others"))
    dg.Definitions.validate_loadable(merged)
    ours, theirs = merged.resolve_job_def("games_refresh"), merged.resolve_job_def("host")
    assert (ours.executor_def.name, theirs.executor_def.name) == ("in_process", "hosts")
    assert ours.execute_in_process(tags=WHOLE_RUN_TAGS).success
    assert theirs.execute_in_process().success
    assert stored == {"areas": 5}
