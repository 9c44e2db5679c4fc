import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from lorelake_assets.launch.servers import _ProcessTree
from support.faults import have_ended, noted_pids, wait_until

# The run ends while a worker is stuck, and Windows will not tell of one of the machine's processes.
STOPPED_RUN = """
import pathlib, sys, psutil
from lorelake_core.workers.dispatch import Workers
from support.faults import LIMITS, act, jobs_that, tries, wait_until

def refuse(*_, **__):
    raise psutil.AccessDenied()

folder, workers = pathlib.Path(sys.argv[1]), Workers(2, LIMITS)
next(workers.map(act, jobs_that("hang", "rest", folder=folder)))
wait_until(lambda: tries(folder, "child"))
psutil.Process.children = refuse
workers.close()
"""


def test_a_run_ends_with_its_stuck_worker_even_if_that_ones_children_cannot_be_listed(tmp_path):
    run = subprocess.Popen([sys.executable, "-c", STOPPED_RUN, tmp_path], cwd=Path(__file__).parents[1])
    try:
        assert run.wait(120) == 0
        [stuck] = tmp_path.glob("hang-0.*")
        wait_until(lambda: have_ended([int(stuck.suffix[1:])]), seconds=20)
    finally:
        run.kill()
        for pid in noted_pids(tmp_path):
            with suppress(psutil.Error):
                psutil.Process(pid).kill()


def test_the_servers_of_the_ui_are_ended_even_with_no_console_to_signal_them_through():
    script = "import os, time; print(os.getpid(), flush=True); time.sleep(600)"
    flags = subprocess.CREATE_NEW_PROCESS_GROUP
    server = subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, creationflags=flags)

    with _ProcessTree(server):
        pid = int(server.stdout.readline())

    assert have_ended([pid])
