"""lorelake for Dagster: on its own as `defs`, or merged into another deployment."""

import os
from collections.abc import Sequence

import dagster as dg

from lorelake_assets.defs.automation import NIGHTLY, SCHEDULE_VARIABLE, build_automation
from lorelake_assets.defs.job import build_job
from lorelake_assets.defs.lake import Lake
from lorelake_warehouse.store import Store

__all__ = ["build_definitions", "defs"]


def build_definitions(
    lake: str | os.PathLike[str] | None = None,
    key_prefix: str | Sequence[str] = (),
    *,
    schedule: str = NIGHTLY,
    automate: bool = False,
) -> dg.Definitions:
    """The definitions of one lake, for `Definitions.merge`. They leave the host's executor and IO manager alone.

    `lake` defaults to $LORELAKE_LAKE, else ./lake. `key_prefix` goes before every asset key. `schedule` is a cron
    line in local time. The schedule and sensors start switched on if `automate` is true.
    """
    ours = Lake(Store(lake), key_prefix)
    return dg.Definitions.merge(build_job(ours), build_automation(ours, schedule, is_on=automate))


defs = dg.Definitions.merge(
    build_definitions(schedule=os.environ.get(SCHEDULE_VARIABLE) or NIGHTLY, automate=True),
    dg.Definitions(executor=dg.in_process_executor),
)
