"""`run`."""

import time
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lorelake._cli.options import (
    BatchOption,
    EffortOption,
    LakeOption,
    MaxUsdOption,
    ModelOption,
    WindowPagesOption,
    WorkersOption,
    WorldSizeOption,
    given,
    parse_world_size,
)
from lorelake._cli.output import Notices, is_attended, say
from lorelake_core.errors import InputError
from lorelake_core.workers.collector import collect_seldom, importing
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.store import Store

if TYPE_CHECKING:
    from lorelake_assets.library.settings import Settings


class Reader(StrEnum):
    LAYOUT = "layout"
    AUTO = "auto"
    CLAUDE = "claude"


def run(
    paths: Annotated[list[Path] | None, typer.Argument(help="Folders or files to add to the library.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave out matching files and folders, from now on.")
    ] = None,
    no_ocr: Annotated[
        bool, typer.Option("--no-ocr", help="Leave scans and the pixels of drawn maps for later.")
    ] = False,
    reader: Annotated[
        Reader | None,
        typer.Option(help="layout, the default, is offline and free. auto sends Claude the books that it doubts."),
    ] = None,
    max_usd: MaxUsdOption = None,
    batch: BatchOption = None,
    model: ModelOption = None,
    effort: EffortOption = None,
    redo: Annotated[bool, typer.Option("--redo", help="Buy Claude's answers again.")] = False,
    retry: Annotated[
        bool, typer.Option("--retry", help="Try again the files that failed, and the books that Claude gave up.")
    ] = False,
    download: Annotated[
        bool, typer.Option("--download", help="Fetch the files that are only in the cloud, under the paths given.")
    ] = False,
    drop_lost_answers: Annotated[
        bool, typer.Option("--drop-lost-answers", help="Go on without paid answers of which no copy is left.")
    ] = False,
    buckets: Annotated[
        str | None,
        typer.Option(metavar="0-3,a", help="Read only the sources whose ids start with these digits, from 0 to f."),
    ] = None,
    window_pages: WindowPagesOption = None,
    world_size: WorldSizeOption = None,
    workers: WorkersOption = None,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read the files on the Dask cluster with this scheduler.")
    ] = None,
    lake: LakeOption = None,
) -> None:
    """Add folders or files to the lake's library, and read whatever is new or changed.

    Paths and --exclude are remembered in LAKE/lorelake.toml. The other options last one run.
    Claude is sent only the books under the paths given, or the whole library if none is.

    \b
    Examples:
      lorelake run ~/adventures ~/maps --exclude drafts
      lorelake run
      lorelake run ~/adventures/scans --reader claude --max-usd 5
    """
    with importing():
        from lorelake._cli.progress import ConsoleProgress, print_summary
        from lorelake_assets.incremental.buckets import parse_buckets
        from lorelake_assets.launch.refreshing import prepare_lake, refresh_lake
        from lorelake_assets.library.own_files import keep_own_files
        from lorelake_assets.library.paths import absolute
        from lorelake_assets.library.settings_file import add_to_library, load_settings

    started_at = time.monotonic()
    store = Store(lake)
    overrides = given(
        ocr=False if no_ocr else None,
        reader=reader,
        max_usd=max_usd,
        batch=batch,
        claude=given(model=model, effort=effort),
        redo=redo,
        retry=retry,
        download=download or None,
        dask=dask,
        named_paths=tuple(str(absolute(path.expanduser())) for path in paths or []),
        window_pages=window_pages,
        world_size=parse_world_size(world_size),
        workers=workers,
    )
    chosen_buckets = None if buckets is None else parse_buckets(buckets)
    for notice in prepare_lake(store, drop_lost_answers):
        say(notice)
    settings = load_settings(store, overrides)
    keep_own_files(store, Notices())
    _check_claude(settings, is_asked_for=bool(batch or model or effort))
    add_to_library(store, paths or [], exclude or [])

    collect_seldom()
    progress = ConsoleProgress()
    try:
        with progress:
            failed_checks = refresh_lake(store, overrides, progress, chosen_buckets)
    finally:
        for notice in progress.notices:
            say(notice)
    print_summary(store, progress.read_counts(), time.monotonic() - started_at)
    if progress.error:
        raise progress.error
    if failed_checks:
        raise LakeError(f"These checks failed: {', '.join(failed_checks)}. Run again; if they still fail, report it.")


def _check_claude(settings: "Settings", is_asked_for: bool) -> None:
    """Report now what would otherwise stop the run after it had read every page."""
    from lorelake_core.books.claude.key import find_key

    if settings.reader == "layout":
        if is_asked_for:
            raise InputError("--batch, --model and --effort are for Claude. Add --reader claude or --reader auto.")
        if settings.redo:
            say("--redo buys Claude's answers again, so it does nothing without --reader claude or --reader auto.")
        return
    if settings.max_usd is None and not is_attended():
        raise InputError(
            "An unattended run with Claude needs a cap. Give --max-usd, or set `max_usd` in lorelake.toml; "
            "`lorelake estimate` shows what to expect."
        )
    _ = settings.claude.price
    find_key()
