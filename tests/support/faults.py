"""Steps that go wrong, in a module that a spawned worker can import."""

import os

from lorelake_assets.engine.jobs import Output


def crash_on_c(job):
    if job.source_id == "c":
        os._exit(1)
    if job.source_id == "d":
        raise ZeroDivisionError("a bug")
    return Output({})
