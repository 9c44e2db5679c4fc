"""Books: from a PDF's pages, through each reader's answers, to the index and its search words."""

import dagster as dg

from lorelake_assets.defs.checks import check, unique_keys
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps import pipeline

CHECKS = [
    *unique_keys(pipeline.PAGES_STEP, pipeline.LAYOUT_ANSWERS_STEP, pipeline.SURVEY_ANSWERS_STEP),
    *unique_keys(pipeline.MERGED_INDEXES_STEP, pipeline.MODULES_STEP, pipeline.SEARCH_ENTRIES_STEP),
    check("survey_answers", "pages_in_one_window"),
    check("areas", "areas_have_levels"),
    check("passages", "lines_in_one_passage"),
]


def book_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(**lake.declare(pipeline.PAGES_STEP, "books", deps=["files"]))
    def pages(context: Context) -> Outputs:
        """Reads each PDF into pages of styled lines, with OCR where a page has no text."""
        yield from lake.materialize(context, pipeline.PAGES_STEP)

    @dg.multi_asset(**lake.declare(pipeline.LAYOUT_ANSWERS_STEP, "books", deps=["pages", "page_lines", "documents"]))
    def layout_answers(context: Context) -> Outputs:
        """Surveys each book offline from its typesetting, and takes a separate census of its keys."""
        yield from lake.materialize(context, pipeline.LAYOUT_ANSWERS_STEP)

    @dg.multi_asset(**lake.declare(pipeline.SURVEY_ANSWERS_STEP, "books", deps=["layout_answers", "claude_answers"]))
    def survey_answers(context: Context) -> Outputs:
        """Gathers the answers of every reader."""
        yield from lake.materialize(context, pipeline.SURVEY_ANSWERS_STEP)

    @dg.multi_asset(**lake.declare(pipeline.MERGED_INDEXES_STEP, "books", deps=["survey_answers"]))
    def merged_indexes(context: Context) -> Outputs:
        """Merges each reader's windows of pages into one survey and one census of the book."""
        yield from lake.materialize(context, pipeline.MERGED_INDEXES_STEP)

    @dg.multi_asset(**lake.declare(pipeline.MODULES_STEP, "books", deps=["merged_indexes"]))
    def modules(context: Context) -> Outputs:
        """Builds the index in force, cuts the book into passages, finds its monsters, and makes the corrections."""
        yield from lake.materialize(context, pipeline.MODULES_STEP)

    @dg.multi_asset(
        **lake.declare(
            pipeline.SEARCH_ENTRIES_STEP,
            "books",
            deps=["modules", "dungeons", "areas", "passages", "monsters", "area_monsters"],
        )
    )
    def search_entries(context: Context) -> Outputs:
        """Folds and stems the words of each book for `search`."""
        yield from lake.materialize(context, pipeline.SEARCH_ENTRIES_STEP)

    return [pages, layout_answers, survey_answers, merged_indexes, modules, search_entries]
