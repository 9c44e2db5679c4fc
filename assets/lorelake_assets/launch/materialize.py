"""Runs a lake's job in this process, on the lake's own Dagster instance."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import dagster as dg

from lorelake_assets.defs.buckets import range_tags
from lorelake_assets.defs.names import Names
from lorelake_assets.defs.wiring import ALL_BUCKETS_TAGS, FIRST_RUN_TAG, MORE_BUCKETS_TAG, wire
from lorelake_assets.launch.history import open_instance
from lorelake_assets.launch.tidying import tidy_history
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings import load_settings
from lorelake_assets.steps.books.pages import awaits_ocr
from lorelake_core.books.claude.journal import now
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store

_SILENT_CONSOLE = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
# Without this the UI lists the run, but not on its job's page.
_UI_LOCATION_TAGS = {".dagster/repository": "__repository__@lorelake"}

Overrides = Mapping[str, Any]


def materialize(
    store: Store, overrides: Overrides, progress: Progress, buckets: Collection[str] | None = None
) -> list[str]:
    """Refreshes every table. Returns the checks that found a table to be wrong, as `table.check`."""
    names = Names()
    shared_tags = dict(_UI_LOCATION_TAGS)
    with open_instance(store) as instance:
        # One starting time, or a later pass would `redo` what an earlier one had bought.
        for settings, tags in _passes(
            store, {**overrides, "loaded_at": now(), "buckets": tuple(buckets or ())}, buckets
        ):
            job = wire(store, names, settings, progress).resolve_job_def(names.job)
            result = job.execute_in_process(run_config=_SILENT_CONSOLE, instance=instance, tags=tags | shared_tags)
            shared_tags.setdefault(FIRST_RUN_TAG, result.run_id)
        tidy_history(store, instance)
    return [
        f"{check.asset_key.path[-1]}.{check.check_name}"
        for check in result.get_asset_check_evaluations()
        if not check.passed and check.severity == dg.AssetCheckSeverity.ERROR
    ]


def _passes(
    store: Store, overrides: Overrides, buckets: Collection[str] | None
) -> Iterator[tuple[Overrides, dict[str, str]]]:
    """The settings and tags of each Dagster run, decided once the one before it has ended."""
    if buckets is not None:
        *earlier, last = range_tags(buckets)
        yield from ((overrides, tags | {MORE_BUCKETS_TAG: "true"}) for tags in earlier)
        yield overrides, last
        return
    yield {**overrides, "text_first": True}, ALL_BUCKETS_TAGS
    with_ocr = {**overrides, "retry": False}
    if awaits_ocr(Snapshot(store), load_settings(store, with_ocr)):
        yield with_ocr, ALL_BUCKETS_TAGS
