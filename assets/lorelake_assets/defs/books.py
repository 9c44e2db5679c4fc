"""Books: from a PDF's pages, through each reader's answers, to the index and its search words."""

import dagster as dg

from lorelake_assets.defs.checks import check, table_checks
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps import pipeline
from lorelake_warehouse.tables.books import (
    AREA_MONSTERS,
    AREAS,
    CLAUDE_ANSWERS,
    DOCUMENTS,
    DUNGEONS,
    LAYOUT_ANSWERS,
    MERGED_INDEXES,
    MODULES,
    MONSTERS,
    PAGE_LINES,
    PAGES,
    SURVEY_ANSWERS,
)
from lorelake_warehouse.tables.library import FILES

GROUP = "books"

CHECKS = [
    *table_checks(pipeline.PAGES_STEP),
    *table_checks(pipeline.LAYOUT_ANSWERS_STEP),
    *table_checks(pipeline.SURVEY_ANSWERS_STEP),
    check(SURVEY_ANSWERS, "pages_in_one_window"),
    *table_checks(pipeline.MERGED_INDEXES_STEP),
    *table_checks(pipeline.MODULES_STEP),
    check(AREAS, "areas_have_levels"),
    *table_checks(pipeline.SEARCH_ENTRIES_STEP),
]


def book_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(**lake.declare(pipeline.PAGES_STEP, GROUP, deps=[FILES]))
    def pages(context: Context) -> Outputs:
        """Reads each PDF into pages of styled lines, with OCR where a page has no text."""
        yield from lake.materialize(context, pipeline.PAGES_STEP)

    @dg.multi_asset(**lake.declare(pipeline.LAYOUT_ANSWERS_STEP, GROUP, deps=[PAGES, PAGE_LINES, DOCUMENTS]))
    def layout_answers(context: Context) -> Outputs:
        """Surveys each book offline from its typesetting, and takes a separate census of its keys."""
        yield from lake.materialize(context, pipeline.LAYOUT_ANSWERS_STEP)

    @dg.multi_asset(**lake.declare(pipeline.SURVEY_ANSWERS_STEP, GROUP, deps=[LAYOUT_ANSWERS, CLAUDE_ANSWERS]))
    def survey_answers(context: Context) -> Outputs:
        """Gathers the answers of every reader."""
        yield from lake.materialize(context, pipeline.SURVEY_ANSWERS_STEP)

    @dg.multi_asset(**lake.declare(pipeline.MERGED_INDEXES_STEP, GROUP, deps=[SURVEY_ANSWERS]))
    def merged_indexes(context: Context) -> Outputs:
        """Merges each reader's windows of pages into one survey and one census of the book."""
        yield from lake.materialize(context, pipeline.MERGED_INDEXES_STEP)

    @dg.multi_asset(**lake.declare(pipeline.MODULES_STEP, GROUP, deps=[MERGED_INDEXES]))
    def modules(context: Context) -> Outputs:
        """Builds the index in force, finds each entry's text and monsters, and applies the user's corrections."""
        yield from lake.materialize(context, pipeline.MODULES_STEP)

    @dg.multi_asset(
        **lake.declare(pipeline.SEARCH_ENTRIES_STEP, GROUP, deps=[MODULES, DUNGEONS, AREAS, MONSTERS, AREA_MONSTERS])
    )
    def search_entries(context: Context) -> Outputs:
        """Folds the words of each dungeon and area for `search`."""
        yield from lake.materialize(context, pipeline.SEARCH_ENTRIES_STEP)

    return [pages, layout_answers, survey_answers, merged_indexes, modules, search_entries]
