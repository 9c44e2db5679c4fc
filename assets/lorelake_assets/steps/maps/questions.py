"""Each generated question as its record has it, then recounted from its map."""

from pathlib import Path

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.step import Step
from lorelake_core.maps.scenes.record import load_record
from lorelake_sql.counting import counting_query
from lorelake_warehouse.tables.questions import GENERATOR_RECORDS, QUESTIONS
from lorelake_warehouse.tables.scenes import COUNTED_TABLES, SCENES


def read_record(job: Job) -> Output:
    path = job.file.exact.get("record")
    return Output({GENERATOR_RECORDS: [load_record(Path(path))] if path else []})


RECORDS_STEP = Step(
    tables=(GENERATOR_RECORDS,),
    kinds=("scene",),
    after=(SCENES,),
    compute=read_record,
    code=(
        "lorelake_core.maps.scenes.json_files",
        "lorelake_core.maps.scenes.record",
        "lorelake_core.text.decoding",
        "lorelake_core.text.display",
    ),
)
STEP = Step(
    tables=(QUESTIONS,),
    kinds=("scene",),
    reads=(*COUNTED_TABLES, GENERATOR_RECORDS),
    compute=counting_query("questions"),
)
