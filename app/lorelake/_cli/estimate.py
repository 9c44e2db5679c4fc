"""`estimate`."""

from pathlib import Path
from typing import Annotated

import typer

from lorelake._cli.options import (
    BatchOption,
    EffortOption,
    Format,
    FormatOption,
    LakeOption,
    ModelOption,
    WindowPagesOption,
    WorkersOption,
    given,
)
from lorelake._cli.output import print_rows, say
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store

COLUMNS = ("book", "pages", "input_tokens", "output_tokens", "usd", "most_usd", "note")


def estimate(
    paths: Annotated[list[Path] | None, typer.Argument(help="Folders or PDFs. Default: the lake's library.")] = None,
    model: ModelOption = None,
    effort: EffortOption = None,
    batch: BatchOption = None,
    redo: Annotated[bool, typer.Option("--redo", help="Count books that are paid for, too.")] = False,
    window_pages: WindowPagesOption = None,
    workers: WorkersOption = None,
    lake: LakeOption = None,
    row_format: FormatOption = Format.TABLE,
) -> None:
    """Show what Claude would cost, for each book and in all. Nothing is sent.

    most_usd is the upper bound, if no request has to be repeated. The last row is the total.

    \b
    Examples:
      lorelake estimate ~/adventures
      lorelake estimate --batch --model claude-haiku-5-5
    """
    from lorelake._cli.progress import ConsoleProgress
    from lorelake_assets.library.settings_file import checked_paths, load_settings
    from lorelake_assets.steps.claude.estimates import estimate_books
    from lorelake_core.books.claude.costs import total
    from lorelake_warehouse.snapshot import Snapshot

    store = Store(lake)
    flags = given(batch=batch, redo=redo, window_pages=window_pages, workers=workers)
    if paths:
        flags["paths"] = [str(path) for path in checked_paths(paths)]
    settings = load_settings(store, flags | {"claude": given(model=model, effort=effort)})
    if not settings.paths:
        raise InputError(f"The lake at {store} has no library yet. Name the books: `lorelake estimate FOLDER`.")
    progress = ConsoleProgress()
    books = estimate_books(Snapshot(store), settings, progress)
    for notice in progress.notices:
        say(notice)
    rows = [(book.file.name, book.page_count, book.estimate, book.note) for book in books]
    terms = settings.claude.model + (", in batches" if settings.batch else "")
    rows.append(("total", sum(book.page_count for book in books), total(book.estimate for book in books), terms))
    cells = [
        (name, pages, *cost[:2], round(cost.usd, 4), round(cost.most_usd, 4), note) for name, pages, cost, note in rows
    ]
    print_rows(COLUMNS, cells, row_format)
