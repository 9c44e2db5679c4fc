"""The `lorelake` command. Each command imports what it needs only when it runs."""

import io
import os
import sys
from collections.abc import Callable
from typing import Annotated, NoReturn

import typer

from lorelake._cli import (
    correct,
    count,
    estimate,
    export,
    forget,
    generate,
    grade,
    maps,
    queries,
    report,
    run,
    search,
    show,
    survey,
    ui,
)
from lorelake._cli.arguments import with_prepared_arguments
from lorelake._cli.output import say
from lorelake._cli.stops import plain_stops
from lorelake_core.errors import InputError, ProviderError, WorkerError
from lorelake_core.saving.windows_disks import ordinary_form
from lorelake_warehouse.errors import LakeError

COULD_NOT_FINISH = 1
WRONG_CALL = 2

_COMMANDS: tuple[Callable[..., None], ...] = (
    run.run,
    forget.forget,
    queries.sql,
    queries.audit,
    search.search,
    show.show,
    count.count,
    survey.survey,
    estimate.estimate,
    maps.extract,
    maps.catalog,
    generate.generate,
    grade.grade,
    report.report,
    export.export,
    ui.ui,
)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"lorelake {version('lorelake')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Turn adventure PDFs and semantic maps into Parquet tables, and question them in SQL.

    \b
    Examples:
      lorelake run ~/adventures
      lorelake sql "select name from dungeons"
      lorelake audit
    """


def _build_app(name: str = "") -> typer.Typer:
    """Every command, or only the one with this name. Typer inspects them all, which takes longer than a query."""
    built = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    built.callback()(_options)
    named = [command for command in _COMMANDS if command.__name__ == name]
    for command in named or _COMMANDS:
        built.command()(with_prepared_arguments(command))
    if not named:
        built.add_typer(correct.app, name="correct")
    return built


for _action in correct.app.registered_commands:
    _action.callback = _action.callback and with_prepared_arguments(_action.callback)

app = _build_app()


def main() -> None:
    # Work is shared among processes, so numpy's threads would only spin while it loads, here and in each worker.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with plain_stops():
            # On Windows, Typer would expand wildcards and variables in every argument, even a quoted one.
            _build_app(*sys.argv[1:2])(prog_name="lorelake", windows_expand_args=False)
    except InputError as error:
        _fail(str(error), WRONG_CALL)
    except (LakeError, ProviderError, WorkerError) as error:
        _fail(str(error), COULD_NOT_FINISH)
    except OSError as error:
        _fail(_disk_fault(error), COULD_NOT_FINISH)


def _disk_fault(error: OSError) -> str:
    name = error.filename2 or error.filename  # of a move, the second is the one that the user knows
    place = ordinary_form(os.fsdecode(name)) if name else ""
    if place and sys.platform == "win32" and isinstance(error, PermissionError):
        return f"{place} is open in another program, or protected. Close it or check its permissions, and try again."
    cause = (error.strerror or str(error)).rstrip(".")
    return f"{place}{': ' if place else ''}{cause}. Check the drive's space and permissions."


def _fail(message: str, exit_code: int) -> NoReturn:
    say(f"error: {' '.join(message.splitlines())}")
    sys.exit(exit_code)
