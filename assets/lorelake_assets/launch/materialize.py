"""Executes some steps as one Dagster run in this process, and records it in the lake's history."""

import uuid

import dagster as dg

from lorelake_assets.defs.job import WHOLE_RUN_TAGS, WHOLE_TAG, build_job, range_tags
from lorelake_assets.defs.lake import Lake, is_partitioned
from lorelake_assets.incremental.buckets import BUCKETS
from lorelake_assets.incremental.loop import Work
from lorelake_assets.incremental.presence import present
from lorelake_assets.incremental.run import Run
from lorelake_assets.launch.history import KEPT_RUNS, open_instance, tidy_history

_SILENT_CONSOLE = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
# Checks store nothing, and the default IO manager is slow to load.
_NO_FILES = dg.Definitions(resources={"io_manager": dg.mem_io_manager})
# Without this the UI lists the run, but not on its job's page.
_UI_LOCATION_TAGS = {".dagster/repository": "__repository__@lorelake"}


def materialize(run: Run, work: Work) -> list[str]:
    """Returns the checks that found a table to be wrong, as `table.check`."""
    lake = Lake(run.store)
    with open_instance(run.store, run.progress.notice) as instance:
        if run.buckets == BUCKETS and not _remembers_a_whole_run(instance):
            steps, tags = run.pipeline, WHOLE_RUN_TAGS
        else:
            steps, buckets = work.steps, sorted(work.buckets if run.buckets == BUCKETS else run.buckets)
            tags = range_tags(buckets) if any(map(is_partitioned, steps)) else {}
        # A job of only these steps, since a selection from the whole job would be recorded along with all of that.
        job = dg.Definitions.merge(build_job(lake, run, steps), _NO_FILES).resolve_job_def(lake.job)
        run_id = str(uuid.uuid4()) if instance.has_run(run.run_id) else run.run_id
        with present(run.store, run_id):
            result = job.execute_in_process(_SILENT_CONSOLE, instance, tags=tags | _UI_LOCATION_TAGS, run_id=run_id)
        tidy_history(run.store, instance)
    return [
        f"{check.asset_key.path[-1]}.{check.check_name}"
        for check in result.get_asset_check_evaluations()
        if not check.passed and check.severity == dg.AssetCheckSeverity.ERROR
    ]


def _remembers_a_whole_run(instance: dg.DagsterInstance) -> bool:
    """Whether a run of every asset will stay in the history. Without one, the UI would show some as never made."""
    whole = dg.RunsFilter(tags={WHOLE_TAG: "true"}, statuses=[dg.DagsterRunStatus.SUCCESS])
    return not set(instance.get_run_ids(whole, limit=1)).isdisjoint(instance.get_run_ids(limit=KEPT_RUNS - 1))
