import shutil
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

import lorelake
from support.faults import start_run
from support.lakes import TORN, contents, published_contents


@pytest.mark.slow
def test_overlapping_runs_and_backfills_end_right_and_queries_see_whole_states(undisturbed, lake):
    shutil.copytree(undisturbed.earlier_lake, lake)
    runs = [
        start_run("--lake", lake, "--workers", 1, *buckets)
        for buckets in (["--buckets", "0-9"], ["--buckets", "6-f"], [])
    ]
    states = set()
    with ThreadPoolExecutor(len(runs)) as threads:
        endings = [threads.submit(run.communicate) for run in runs]
        while wait(endings, timeout=0.2).not_done:
            with lorelake.open(lake).connect() as connection:
                assert connection.sql(TORN).fetchall() == []
                states.update(connection.sql("select count(*) from ledger").fetchall())
    assert [run.returncode for run in runs] == [0, 0, 0], [ending.result()[1] for ending in endings]
    assert len(states) > 2
    assert contents(lake) == published_contents(lake) == undisturbed.contents
