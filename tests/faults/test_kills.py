"""Runs stopped at seeded random moments. FAULT_KILLS=50 makes it the long test."""

import os
import random
import shutil
import sys
import time

import pytest

from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.store import Store
from support.faults import descendants, have_ended, press_ctrl_c, start_run, wait_until
from support.lakes import TORN, contents, rows

KILLS = int(os.environ.get("FAULT_KILLS", 3))
pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs signals")]


def commits(lake):
    return read_latest(Store(lake)).number


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_stopped_run_leaves_a_readable_lake_and_the_next_one_finishes_it(undisturbed, finish, lake, seed):
    chance = random.Random(seed)
    commit_count, seconds = commits(undisturbed.lake), undisturbed.seconds
    is_ctrl_c = seed % 3 == 2
    while True:
        shutil.rmtree(lake, ignore_errors=True)
        if seed % 2:
            shutil.copytree(undisturbed.earlier_lake, lake)
        # By the clock alone, most moments would fall among the imports, and few among the commits.
        by_clock = chance.random() < 0.5
        commit = 0 if by_clock else commits(lake) + chance.randrange(1, commit_count - 2)
        with start_run(undisturbed.library, "--lake", lake, "--workers", 2) as run:
            wait_until(lambda: commits(lake) >= commit or run.poll() is not None)  # noqa: B023
            time.sleep(chance.uniform(0, seconds if by_clock else seconds / commit_count))
            children = descendants(run)
            press_ctrl_c(run) if is_ctrl_c else run.kill()
            said = run.communicate(timeout=60)[1]
        if run.returncode:  # else it had finished, and another moment is drawn
            break
    print(f"stopped with {run.returncode} at commit {commits(lake)}, with {len(children)} children")
    wait_until(lambda: have_ended(children), seconds=20)
    # Until its own modules are imported, Ctrl-C is Python's to answer.
    assert "Traceback" not in said or (is_ctrl_c and ", in main\n" not in said), said
    left = {source_id for source_id, *_ in undisturbed.contents["sources"]}
    if commits(lake):
        assert rows(lake, TORN) == []
        # Ids are content's, so whatever was committed for a source must be what the undisturbed run has for it.
        found = contents(lake)
        for name in ("pages", "areas", "instances"):
            source_ids = left & {row[0] for row in found[name]}
            assert [row for row in found[name] if row[0] in source_ids] == [
                row for row in undisturbed.contents[name] if row[0] in source_ids
            ]
        left -= {source_id for (source_id,) in rows(lake, "select source_id from ledger where step = 'pages'")}
    left -= {source_id for source_id, *_ in undisturbed.contents["scenes"]}

    said = finish(lake)

    assert f"Reading {len(left)} book" in said if left else "Reading" not in said
