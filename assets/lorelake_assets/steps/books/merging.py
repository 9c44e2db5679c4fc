"""Each reader's windows, merged into one raw survey and one raw census."""

import json
from typing import Any

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.step import Step
from lorelake_assets.steps.books.answer_rows import to_json
from lorelake_core.books.survey.merge import merge_census_answers, merge_survey_answers
from lorelake_warehouse.tables.readings import MERGED_INDEXES, SURVEY_ANSWERS


def merge_windows(job: Job) -> Output:
    rows = sorted(job.rows(SURVEY_ANSWERS), key=lambda row: row["first_page"])

    def answers(reader: str, reading: str) -> list[dict[str, Any]]:
        return [json.loads(row["answer"]) for row in rows if (row["reader"], row["reading"]) == (reader, reading)]

    merged = [
        {
            "reader": reader,
            "survey": to_json(merge_survey_answers(answers(reader, "survey"))),
            "census": to_json(merge_census_answers(answers(reader, "census"))),
        }
        for reader in sorted({row["reader"] for row in rows})
    ]
    return Output({MERGED_INDEXES: merged})


STEP = Step(
    tables=(MERGED_INDEXES,),
    kinds=("module",),
    reads=(SURVEY_ANSWERS,),
    compute=merge_windows,
    code=("lorelake_assets.steps.books.answer_rows", "lorelake_core.books.survey"),
)
