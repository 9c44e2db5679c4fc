"""The steps between `files` and `sources`, each after those that it reads."""

from lorelake_assets.steps import (
    claude_answers,
    disputes,
    layout_answers,
    merged_indexes,
    modules,
    pages,
    placements,
    questions,
    scenes,
    search_entries,
    side_counts,
    survey_answers,
)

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
