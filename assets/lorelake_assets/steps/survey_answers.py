"""Every reader's answers in one table."""

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.step import Step
from lorelake_warehouse.arrow import concat
from lorelake_warehouse.tables.readings import CLAUDE_ANSWERS, LAYOUT_ANSWERS, SURVEY_ANSWERS

_READERS = (LAYOUT_ANSWERS, CLAUDE_ANSWERS)


def gather_answers(job: Job) -> Output:
    return Output({SURVEY_ANSWERS: concat(SURVEY_ANSWERS, map(job.data, _READERS)).combine_chunks()})


STEP = Step(tables=(SURVEY_ANSWERS,), kinds=("module",), reads=_READERS, compute=gather_answers)
