"""The steps between `files` and `sources`, each after those that it reads."""

from lorelake_assets.steps import claude_answers, disputes, side_counts, survey_answers
from lorelake_assets.steps.books import layout_answers, modules, pages, search_entries
from lorelake_assets.steps.books import merging as merged_indexes
from lorelake_assets.steps.maps import placements, questions, scenes

STEPS = (
    pages.STEP,
    layout_answers.STEP,
    claude_answers.STEP,
    survey_answers.STEP,
    merged_indexes.STEP,
    modules.STEP,
    search_entries.STEP,
    scenes.STEP,
    placements.STEP,
    side_counts.STEP,
    questions.RECORDS_STEP,
    questions.STEP,
    disputes.STEP,
)
