"""`run`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from lorelake._cli.options import LakeOption, WorkersOption, WorldSizeOption, parse_world_size
from lorelake._cli.output import say
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.store import Store


def run(
    paths: Annotated[list[Path] | None, typer.Argument(help="Folders or files to add to the library.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave out matching files and folders, from now on.")
    ] = None,
    no_ocr: Annotated[bool, typer.Option("--no-ocr", help="Leave scanned pages unread until a later run.")] = False,
    window_pages: Annotated[int | None, typer.Option(min=1, help="Pages in one reading window. Default: 50.")] = None,
    world_size: WorldSizeOption = None,
    workers: WorkersOption = None,
    lake: LakeOption = None,
) -> None:
    """Add folders or files to the lake's library, and read whatever is new or changed.

    Paths and --exclude are remembered in LAKE/lorelake.toml. The other options last one run.

    \b
    Examples:
      lorelake run ~/adventures ~/maps --exclude drafts
      lorelake run
    """
    from lorelake._cli.progress import ConsoleProgress
    from lorelake._cli.summary import print_summary
    from lorelake_assets.library.additions import add_to_library

    started_at = time.monotonic()
    store = Store(lake)
    flags = {"window_pages": window_pages, "world_size": parse_world_size(world_size), "workers": workers}
    overrides = {name: value for name, value in flags.items() if value is not None}
    if no_ocr:
        overrides["ocr"] = False
    add_to_library(store, paths or [], exclude or [])

    from lorelake_assets.materialize import (
        materialize,
    )  # Dagster takes a second to import, so mistakes are caught first

    with ConsoleProgress() as progress:
        failed_checks = materialize(store, overrides, progress)
    for notice in progress.notices:
        say(notice)
    print_summary(store, len(progress.source_ids), time.monotonic() - started_at)
    if failed_checks:
        raise LakeError(f"These checks failed: {', '.join(failed_checks)}. Run again; if they still fail, report it.")
