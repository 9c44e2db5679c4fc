from datetime import timedelta

import polars as pl
import pytest

import lorelake
from lorelake_assets.steps import changes as changes_module
from lorelake_assets.steps.pipeline import CHANGES_STEP
from support.engine import run_steps
from support.lakes import refresh, rows, write_book


def last_changes(lake):
    frame = lorelake.open(lake).audit("changes").select("change", "path", "detail")
    return [(change, path.replace("\\", "/").rpartition("/")[2], detail) for change, path, detail in frame.rows()]


def end_a_run(lake, run_id, backfill_id=None):
    run_steps(lake, steps=[CHANGES_STEP], run_fields={"run_id": run_id, "backfill_id": backfill_id})


@pytest.mark.slow
def test_a_night_of_every_kind_of_change(library, lake, monkeypatch):
    for name in ("broken", "deleted", "edited", "moved"):
        write_book(library / f"{name}.pdf", name.title())
    write_book(library / "untouched.pdf", "Untouched", keys=(1, 2, 3, 5, 6))
    refresh(lake, library)
    first = last_changes(lake)
    assert [change for change, *_ in first].count("added") == 5
    assert {name for change, name, _ in first if change == "disputed"} == {"untouched.pdf"}

    (library / "broken.pdf").write_bytes(b"not a book")
    (library / "deleted.pdf").unlink()
    write_book(library / "edited.pdf", "Second Edition")
    (library / "moved.pdf").rename(library / "renamed.pdf")
    write_book(library / "new.pdf", "New", keys=(1, 2, 3, 5, 6))
    refresh(lake)
    [(error,)] = rows(lake, "select error from sources where status = 'failed'")
    disputes = rows(lake, "select message from disputes join sources using (source_id) where name = 'new.pdf'")
    assert disputes
    assert last_changes(lake) == [
        ("added", "new.pdf", None),
        ("changed", "broken.pdf", f"failed: {error}"),
        ("changed", "edited.pdf", "new content"),
        ("changed", "renamed.pdf", f"moved from {library / 'moved.pdf'}"),
        ("removed", "deleted.pdf", None),
        *(("disputed", "new.pdf", message) for (message,) in disputes),
    ]

    end_a_run(lake, "idle")
    assert last_changes(lake) == []
    assert rows(lake, "select count(distinct run_id) from changes") == [(2,)]
    monkeypatch.setattr(changes_module, "KEPT_FOR", timedelta(0))
    end_a_run(lake, "a month on")
    assert rows(lake, "from changes") == []


def test_a_stopped_run_leaves_its_changes_to_the_next(library, lake, monkeypatch):
    write_book(library / "keep.pdf")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(changes_module, "read_frame", lambda *_: 1 / 0)
        refresh(lake, library)
    (lake / changes_module.STATE_FILE).write_bytes(b"torn")
    end_a_run(lake, "next", "a backfill")
    assert last_changes(lake) == [("added", "keep.pdf", None)]
    end_a_run(lake, "its second range", "a backfill")
    assert last_changes(lake) == [("added", "keep.pdf", None)]
    end_a_run(lake, "the night after")
    assert last_changes(lake) == []


def test_the_state_that_format_1_left_tells_no_false_change(library, lake):
    write_book(library / "keep.pdf", keys=(1, 2, 3, 5, 6))
    refresh(lake, library)
    state = lake / changes_module.STATE_FILE
    pl.read_parquet(state.read_bytes()).rename({"outputs": "digest"}).with_columns(digest=pl.lit("7")).write_parquet(
        state
    )
    end_a_run(lake, "upgraded")
    assert last_changes(lake) == []
