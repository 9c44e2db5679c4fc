import subprocess
import sys
from contextlib import closing

import pytest

from lorelake_core.errors import WorkerError
from lorelake_core.workers.dispatch import Workers
from lorelake_core.workers.jobs import Failure
from lorelake_core.workers.process_pool import ProcessPool
from support.faults import LIMITS, act, have_ended, jobs_that, noted_pids, tries, wait_until
from support.lakes import REPOSITORY


@pytest.fixture(scope="module")
def workers():
    workers = Workers(2, LIMITS)
    yield workers
    workers.close()


def errors(workers, jobs):
    results = list(workers.map(act, jobs))
    assert sorted(job.source_id for job, _ in results) == sorted(job.source_id for job in jobs)
    return {job.source_id: result.cause for job, result in results if isinstance(result, Failure)}


def test_a_crash_or_a_bug_fails_alone_and_no_other_job_is_done_twice(workers, tmp_path):
    jobs = jobs_that(*["rest"] * 100, "crash", "raise", "print", *["rest"] * 100, folder=tmp_path)
    failed = errors(workers, jobs)
    assert failed.keys() == {"crash-100", "raise-101"}
    assert "crashed" in failed["crash-100"] and "ZeroDivisionError" in failed["raise-101"]
    assert [job.source_id for job in jobs if tries(tmp_path, job.source_id) != 1] == ["crash-100"]


def test_a_file_is_not_blamed_for_a_process_that_died_once(workers, tmp_path):
    assert not errors(workers, jobs_that("stumble", folder=tmp_path))
    assert tries(tmp_path, "stumble-0") == 2


@pytest.mark.slow
def test_a_hang_ends_with_its_child_while_long_work_that_gets_on_is_left_alone(tmp_path):
    with closing(Workers(2, LIMITS._replace(seconds=2))) as workers:
        failed = errors(workers, jobs_that("hang", "plod", "rest", folder=tmp_path))
    assert failed.keys() == {"hang-0"} and "more than 2 s" in failed["hang-0"]
    assert tries(tmp_path, "hang-0") == 1
    [hung], [child] = tmp_path.glob("hang-0.*"), tmp_path.glob("child.*")
    wait_until(lambda: have_ended([int(hung.suffix[1:]), int(child.suffix[1:])]))


@pytest.mark.slow
def test_a_memory_hog_fails_alone_even_if_it_is_the_workers_child():
    with closing(Workers(2, LIMITS._replace(memory_mb=500))) as workers:
        failed = errors(workers, jobs_that("hog", "delegate", "rest"))
    assert failed.keys() == {"hog-0", "delegate-1"}
    assert all("more than 500 MB" in error for error in failed.values())


def test_quick_jobs_travel_in_groups(workers, monkeypatch):
    sizes, real = [], ProcessPool.perform
    monkeypatch.setattr(ProcessPool, "perform", lambda *call: sizes.append(len(call[2])) or real(*call))
    assert not errors(workers, jobs_that(*["rest"] * 2000))
    assert len(sizes) < 400


@pytest.mark.slow
def test_a_group_that_proves_slow_hands_back_its_other_jobs():
    pool = ProcessPool()
    try:
        attempt = pool.perform(act, jobs_that("rest", "plod", "rest"), LIMITS)
    finally:
        pool.close()
    assert len(attempt.results) == 2
    assert have_ended(attempt.results)


def test_workers_that_cannot_start_stop_the_run_and_blame_no_file(monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "nowhere")
    workers = Workers(2, LIMITS)
    with pytest.raises(WorkerError, match="could not start"):
        list(workers.map(act, jobs_that("rest")))
    workers.close()


def test_ctrl_c_that_a_library_wrapped_blames_no_file():
    def interrupted(job):
        raise ImportError("initialization failed") from KeyboardInterrupt()

    with pytest.raises(KeyboardInterrupt):
        list(Workers(1, LIMITS).map(interrupted, jobs_that("rest")))


def test_a_hung_worker_and_its_child_do_not_outlive_a_killed_run(tmp_path):
    script = (
        "import pathlib, sys; from lorelake_core.workers.dispatch import Workers; from support.faults import *; "
        "list(Workers(2, LIMITS).map(act, jobs_that('hang', folder=pathlib.Path(sys.argv[1]))))"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], cwd=REPOSITORY / "tests") as run:
        try:
            wait_until(lambda: tries(tmp_path, "child"))
            assert not have_ended(noted_pids(tmp_path))
        finally:
            run.kill()
    wait_until(lambda: have_ended(noted_pids(tmp_path)), seconds=20)
