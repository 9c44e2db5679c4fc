"""The `report` command."""

import webbrowser
from typing import Annotated

import typer

from lorelake._cli.options import LakeOption, OnlyOption, OutOption, WorkersOption
from lorelake._cli.output import print_lines, say, say_kept, warn_of_unapplied
from lorelake._wording import plural
from lorelake_warehouse.store import Store

# An unplugged drive would otherwise print a line for each of its books.
_MAX_UNDRAWN_LINES = 10


def report(
    out: OutOption,
    only: OnlyOption = None,
    opens: Annotated[bool, typer.Option("--open", help="Open it in your browser.")] = False,
    workers: WorkersOption = None,
    lake: LakeOption = None,
) -> None:
    """Write a site of the books, maps and disputes, which opens from disk.

    \b
    Examples:
      lorelake report --out report --open
      lorelake report --only "salt stair" --only ~/adventures/winter --out tonight
    """
    from lorelake._cli.progress import ConsoleProgress
    from lorelake._report.build import build_report

    store = Store(lake)
    with ConsoleProgress() as progress:
        built = build_report(store, out, only or (), workers, progress)
    for path, cause in sorted(built.undrawn.items())[:_MAX_UNDRAWN_LINES]:
        say(f"warning: Pictures of {path} are missing: {cause}")
    if len(built.undrawn) > _MAX_UNDRAWN_LINES:
        say(f"warning: So are those of {len(built.undrawn) - _MAX_UNDRAWN_LINES:,} more.")
    say_kept(built.edited)
    warn_of_unapplied(store)
    book_count = sum(source.kind == "module" for source in built.sources)
    covered = f"{plural(book_count, 'book')} and {plural(len(built.sources) - book_count, 'map')}"
    say(f"The report covers {covered}. Wrote {plural(len(built.made), 'file')}, and kept {built.kept:,}.")
    index = out / "index.html"
    print_lines([f"Open {index}"])
    if opens and not webbrowser.open(index.resolve().as_uri()):
        say("No browser was found, so open it by hand.")
