import os
import socket
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from lorelake_assets.steps.pipeline import pipeline_version
from lorelake_core.errors import InputError, WorkerError
from lorelake_core.workers import cluster as cluster_module
from lorelake_core.workers.cluster import ClusterOptions
from lorelake_core.workers.dispatch import Workers
from support.archives import zipped
from support.cluster import recording_relay, running_cluster
from support.engine import run_steps, states
from support.faults import LIMITS, act, descendants, have_ended, jobs_that, start_run, wait_until
from support.lakes import contents, write_book

pytest.importorskip("distributed", reason="needs the `dask` extra: pip install '.[dask]'")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The last tests kill it, piece by piece."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)  # for `act`
        with running_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
            yield cluster


def results(address, jobs, limits=LIMITS, code_version=pipeline_version):
    with closing(Workers(None, limits, ClusterOptions(address, code_version))) as workers:
        return {job.source_id: getattr(result, "cause", None) for job, result in workers.map(act, jobs)}


def test_the_cluster_of_these_tests_listens_on_loopback_alone(cluster):
    sockets = [s for p in (cluster.scheduler, *cluster.workers) for s in psutil.Process(p.pid).net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_crash_or_a_hang_fails_alone_and_costs_the_cluster_no_worker(cluster, tmp_path):
    errors = results(cluster.address, jobs_that("crash", "hang", "rest", folder=tmp_path), LIMITS._replace(seconds=1))
    assert "crashed" in errors["crash-0"] and "more than 1 s" in errors["hang-1"] and errors["rest-2"] is None
    assert [worker.poll() for worker in cluster.workers] == [None, None]


def test_a_library_that_the_workers_cannot_see_stops_the_run(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a relative path is here for the run, and not for the workers
    Path("keep.pdf").touch()
    with pytest.raises(WorkerError, match=r"cannot read keep\.pdf. Mount the library"):
        results(cluster.address, jobs_that("raise", path="keep.pdf"))
    Path("bundle.zip").touch()
    with pytest.raises(WorkerError, match="Mount the library"):
        results(cluster.address, jobs_that("raise", path="bundle.zip/keep.pdf"))


def test_the_books_in_a_zip_are_read_or_fail_on_their_own(cluster, library, lake, tmp_path):
    content = write_book(tmp_path / "keep.pdf").read_bytes()
    (library / "bundle.zip").write_bytes(zipped({"books/keep.pdf": content, "books/broken.pdf": b"%PDF"}))
    run_steps(lake, library, dask=cluster.address)
    assert states(lake) == {"keep.pdf": "ok", "broken.pdf": "failed"}


def test_workers_with_other_code_are_refused(cluster):
    with pytest.raises(WorkerError, match="another version of lorelake"):
        results(cluster.address, jobs_that("rest"), code_version=os.getpid)


def test_a_wrong_address_gets_a_plain_cause(monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        with pytest.raises(WorkerError, match="No Dask scheduler answers"):
            results(f"127.0.0.1:{port}", jobs_that("rest"))
        with pytest.raises(InputError, match="tcp://HOST:8786"):
            results(f"http://127.0.0.1:{port}", jobs_that("rest"))


def test_with_a_worker_killed_midway_the_tables_are_those_of_a_local_run(cluster, undisturbed, lake):
    from distributed import Client

    key, victim = "a-key-that-must-stay-here", cluster.workers[0]
    with recording_relay(cluster.address) as (address, sent), Client(cluster.address, set_as_default=False) as client:
        [name] = [name for name, pid in client.run(os.getpid).items() if pid == victim.pid]
        with start_run(undisturbed.library, "--lake", lake, "--dask", address, ANTHROPIC_API_KEY=key) as run:
            wait_until(lambda: client.processing()[name] or run.poll() is not None)
            children = descendants(victim)
            victim.kill()
            assert run.poll() is None, run.communicate()
            said = run.communicate()[1]
    assert run.returncode == 0, said
    assert contents(lake) == undisturbed.contents
    wait_until(lambda: have_ended(children), seconds=20)
    traffic = b"".join(sent)
    assert b"village.png" in traffic and key.encode() not in traffic


def test_a_cluster_that_loses_all_its_workers_stops_the_run(cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "MAX_SECONDS_WITHOUT_WORKERS", 0)
    for worker in cluster.workers:
        worker.kill()
    with pytest.raises(WorkerError, match="has no workers"):
        results(cluster.address, jobs_that("rest"))


def test_a_scheduler_that_dies_stops_the_run(cluster, monkeypatch):
    def jobs():
        yield from jobs_that("rest")
        cluster.scheduler.kill()

    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 1)
    with pytest.raises(WorkerError, match="stopped working"):
        results(cluster.address, jobs())
