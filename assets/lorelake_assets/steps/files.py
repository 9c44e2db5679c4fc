"""The `files` step: the library as it is on disk."""

from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.run import Run
from lorelake_assets.library.files import scan_library
from lorelake_io.writer import Batches, WholeTables
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.library import FILES


def list_files(run: Run) -> Batches:
    yield WholeTables({FILES.name: scan_library(Snapshot(run.store), run.settings, run.progress, run.scanned).files})


def have_files_changed(plan: Plan) -> bool:
    """Whether the files that the plan is for differ from the stored ones."""
    return not plan.snapshot.read(FILES).equals(Snapshot(plan.snapshot.store).read(FILES))
