import errno

import pytest

from lorelake_io import writer as writer_module
from lorelake_io.writer import SourceRows, StepWriter
from lorelake_warehouse.segments import LedgerEntry
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from support.faults import wait_until


def put(writer, source_id):
    writer.write(SourceRows(LedgerEntry("pages", source_id, "in", "out", 0, "ok", None, None), {}))


def committed(store):
    return set(Snapshot(store).ledger("pages")["source_id"].to_pylist())


def test_finished_work_is_committed_while_the_next_result_is_awaited(lake, monkeypatch):
    monkeypatch.setattr(writer_module, "COMMIT_EVERY_SECONDS", 0.01)
    with StepWriter(Store(lake), "pages") as writer:
        put(writer, "a")
        assert wait_until(lambda: committed(writer.store), seconds=20) == {"a"}


def test_ctrl_c_keeps_finished_work(lake):
    with pytest.raises(KeyboardInterrupt), StepWriter(Store(lake), "pages") as writer:
        put(writer, "a")
        assert not committed(writer.store)
        raise KeyboardInterrupt
    assert committed(writer.store) == {"a"}


def test_a_commit_by_the_clock_that_fails_stops_the_run_and_loses_nothing(lake, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(writer_module, "COMMIT_EVERY_SECONDS", 0.01)
    with StepWriter(Store(lake), "pages") as writer, monkeypatch.context() as patch:
        patch.setattr(writer_module, "replace_sources", refuse)
        with pytest.raises(OSError, match="No space"):
            wait_until(lambda: put(writer, "a"), seconds=20)
    assert committed(writer.store) == {"a"}
