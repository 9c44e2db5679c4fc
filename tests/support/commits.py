"""Commits a few rows as a step would, with no pipeline."""

import os

from lorelake_io.writer import SourceRows, StepWriter
from lorelake_warehouse.arrow import from_rows
from lorelake_warehouse.commits import append_rows
from lorelake_warehouse.segments import LedgerEntry
from lorelake_warehouse.tables.books import LEVELS, PAID_ANSWERS
from support.lakes import rows


def commit_levels(store, source_id, count, without=(), step="modules"):
    levels = [{"source_id": source_id, "dungeon_id": "keep", "level": n, "map_pages": [n]} for n in range(count)]
    data = from_rows(LEVELS, levels).drop_columns(list(without))
    writer = StepWriter(store, step)
    writer.write(SourceRows(LedgerEntry(step, source_id, "in", "out", data.nbytes, "ok", None, None), {"levels": data}))
    writer.commit()


def level_counts(store):
    return dict(rows(str(store), "select source_id, count(*) from levels group by all"))


def commit_answer(store, call_id, answer="{}"):
    answers = from_rows(PAID_ANSWERS, [{"call_id": call_id, "answer": answer}])
    append_rows(store, "claude_calls", {PAID_ANSWERS.name: answers})


def answer_ids(store):
    return sorted(call_id for (call_id,) in rows(str(store), "select call_id from paid_answers"))


def files_of(store):
    return [path for path in store.root.rglob("*") if path.is_file()]


def let_pass(store, seconds):
    """Ages the files. Those in current/ may be links, which must not age twice."""
    for path in files_of(store):
        if not path.is_relative_to(store.path("current")):
            os.utime(path, (path.stat().st_mtime - seconds,) * 2)
