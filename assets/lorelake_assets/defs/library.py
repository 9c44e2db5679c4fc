"""The library: the files that a lake is made from."""

import dagster as dg

from lorelake_assets.defs.checks import table_checks
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps import pipeline

GROUP = "library"

CHECKS = [*table_checks(pipeline.FILES_STEP)]


def library_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(**lake.declare(pipeline.FILES_STEP, GROUP, deps=[]))
    def files(context: Context) -> Outputs:
        """Lists the PDFs and maps in the library's folders, and names each by its content."""
        yield from lake.materialize(context, pipeline.FILES_STEP)

    return [files]
