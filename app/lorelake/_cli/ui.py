"""`ui`."""

import os
from typing import Annotated

import typer

from lorelake._cli.options import LakeOption
from lorelake._cli.output import say
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.store import Store


def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 3000,
    schedule: Annotated[
        str | None, typer.Option(metavar="CRON", help="When to refresh, in local time. Default: '0 3 * * *'.")
    ] = None,
    lake: LakeOption = None,
) -> None:
    """Serve Dagster's web UI, refresh the lake every night, and read new files as they arrive.

    It runs until Ctrl-C, and can be reached from this machine only.

    \b
    Examples:
      lorelake ui
      lorelake ui --port 3001 --schedule "30 4 * * *"
    """
    from lorelake_assets.library.settings_file import load_settings

    store = Store(lake)
    read_existing(store)
    load_settings(store)  # a mistake there would otherwise come to light at night

    from lorelake_assets.defs.automation import NIGHTLY, SCHEDULE_VARIABLE
    from lorelake_assets.launch.history_files import set_aside_if_damaged
    from lorelake_assets.launch.servers import serve

    if notice := set_aside_if_damaged(store, is_thorough=True):
        say(notice)
    cron = schedule or os.environ.get(SCHEDULE_VARIABLE) or NIGHTLY

    def announce(address: str) -> None:
        print(address, flush=True)
        say(f"Watching the library of {store}, and refreshing it on the schedule {cron!r}. Ctrl-C stops.")

    serve(store, port, cron, announce)
    say("Stopped.")
