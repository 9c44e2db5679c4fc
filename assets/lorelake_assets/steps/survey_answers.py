"""Every reader's answers in one table."""

from lorelake_assets.engine.jobs import Job, Output
from lorelake_assets.engine.step import Step
from lorelake_warehouse.tables.readings import LAYOUT_ANSWERS, SURVEY_ANSWERS


def gather_answers(job: Job) -> Output:
    return Output({SURVEY_ANSWERS: job.data(LAYOUT_ANSWERS)})


STEP = Step(tables=(SURVEY_ANSWERS,), kinds=("module",), reads=(LAYOUT_ANSWERS,), compute=gather_answers)
