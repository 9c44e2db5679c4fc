"""The library: the files that a lake is made from."""

import dagster as dg

from lorelake_assets.defs.checks import unique_keys
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps.pipeline import FILES_STEP

CHECKS = unique_keys(FILES_STEP)


def library_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(**lake.declare(FILES_STEP, "library", deps=[]))
    def files(context: Context) -> Outputs:
        """Lists the PDFs and maps in the library's folders, and names each by its content."""
        yield from lake.materialize(context, FILES_STEP)

    return [files]
