"""Runs and corrections stopped at seeded random moments. FAULT_KILLS=50 makes it the long test."""

import os
import random
import shutil
import signal
import sys
import time

import pytest

from lorelake._cli.stops import INTERRUPTED
from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.store import Store
from support.corrections import correct
from support.faults import descendants, have_ended, press_ctrl_c, start_command, start_run, wait_until
from support.lakes import TORN, contents, rows

KILLS = int(os.environ.get("FAULT_KILLS", 4))
CORRECTION_KILLS = max(1, KILLS * 3 // 10)
CORRECTIONS = [
    ("rename-area", "20.pdf", "2", "--name", "Höhle"),
    ("drop-object", "town.png", "10,10"),
    ("undo",),
]
pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs signals")]


def commits(lake):
    return read_latest(Store(lake)).number


@pytest.mark.parametrize("seed", range(KILLS - CORRECTION_KILLS))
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

    assert "damaged" not in said
    assert f"Reading {len(left)} book" in said if left else "Reading" not in said


@pytest.mark.parametrize("seed", range(CORRECTION_KILLS))
def test_a_stopped_correction_is_made_whole_or_not_at_all(undisturbed, finish, lake, tmp_path, seed):
    chance, arguments = random.Random(seed), CORRECTIONS[seed % len(CORRECTIONS)]
    before = shutil.copytree(undisturbed.lake, tmp_path / "before")
    correct(before, "drop-area", "21.pdf", "3")
    after = shutil.copytree(before, tmp_path / "after")
    correct(after, *arguments)
    outcomes = {(each / "corrections.toml").read_bytes(): contents(each) for each in (before, after)}
    assert len(outcomes) == 2
    why = [] if arguments == ("undo",) else ["--reason", "I looked"]
    while True:
        shutil.rmtree(lake, ignore_errors=True)
        shutil.copytree(before, lake, ignore=shutil.ignore_patterns("locks"))
        # With no commit to wait for, it is stopped while it edits the file, which it does under a lock.
        commit = chance.randrange(commits(before), commits(after))
        with start_command("correct", *arguments, *why, "--lake", lake) as command:
            wait_until(
                lambda: (
                    (commits(lake) >= commit and any(lake.glob("locks/corrections*")))  # noqa: B023
                    or command.poll() is not None
                )
            )
            time.sleep(chance.uniform(0, 0.05))
            press_ctrl_c(command) if seed % 4 == 3 else command.kill()
            said = command.communicate(timeout=60)[1]
        if command.returncode:
            break
    print(f"stopped with {command.returncode} at commit {commits(lake)}, of {commits(before)} to {commits(after)}")
    assert command.returncode in (-signal.SIGKILL, -signal.SIGINT, INTERRUPTED) and "Traceback" not in said, said
    assert rows(lake, TORN) == []
    written = (lake / "corrections.toml").read_bytes()

    assert "damaged" not in finish(lake, outcomes[written])

    assert (lake / "corrections.toml").read_bytes() == (lake / "spare" / "corrections.toml").read_bytes() == written
