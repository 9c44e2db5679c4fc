"""Gathers every reader's answers, and merges each reader's windows into one survey and one census."""

import json
from typing import Any

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.steps.books.answer_rows import to_json
from lorelake_core.books.survey.merge import merge_census_answers, merge_survey_answers
from lorelake_warehouse.arrow import concat
from lorelake_warehouse.tables.books import CLAUDE_ANSWERS, LAYOUT_ANSWERS, MERGED_INDEXES, SURVEY_ANSWERS


def gather_answers(job: Job) -> Output:
    answers = concat(SURVEY_ANSWERS, map(job.data, (LAYOUT_ANSWERS, CLAUDE_ANSWERS)))
    return Output({SURVEY_ANSWERS: answers.combine_chunks()})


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
