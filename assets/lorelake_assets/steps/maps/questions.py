"""Each generated question as its generator recorded it."""

from pathlib import Path

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_core.maps.scenes.record import load_record
from lorelake_warehouse.tables.maps import GENERATOR_RECORDS


def read_record(job: Job) -> Output:
    path = job.file.exact.get("record")
    return Output({GENERATOR_RECORDS: [load_record(Path(path))] if path else []})
