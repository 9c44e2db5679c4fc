"""The `sql` and `audit` commands."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

import lorelake_sql
from lorelake._audits import audit_descriptions, running_audit
from lorelake._cli.options import Format, FormatOption, LakeOption
from lorelake._cli.output import print_json, print_lines, print_rows, say
from lorelake._wording import plural
from lorelake_assets.library.own_audits import own_audits
from lorelake_core.errors import InputError
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.store import Store

if TYPE_CHECKING:
    from lorelake_warehouse.connection import Rows

USUAL_AUDITS = ("disputes", "failures", "coverage")
OCCASIONAL_AUDITS = ("missing", "stale")  # shown only when they have rows, as the user's own are


def sql(
    query: Annotated[str, typer.Argument(help="A query in DuckDB's SQL.")],
    lake: LakeOption = None,
    row_format: FormatOption = Format.TABLE,
) -> None:
    """Run any query over the tables.

    \b
    Examples:
      lorelake sql "show tables"
      lorelake sql "select key, name from areas where kind = 'cave'" --format csv
    """
    from lorelake_warehouse.connection import connect, fetch

    with connect(Store(lake)) as connection:
        print_rows(*fetch(connection, query), row_format)


def audit(
    name: Annotated[str | None, typer.Argument(help="One audit. Default: disputes, failures and coverage.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 1 on an open dispute, a failed source or a row in your audits.")
    ] = False,
    list_audits: Annotated[bool, typer.Option("--list", help="List the audits.")] = False,
    lake: LakeOption = None,
    row_format: FormatOption = Format.TABLE,
) -> None:
    """Show what needs a look: open disputes, failed files and coverage.

    Each SQL file in LAKE/audits is an audit too.

    \b
    Examples:
      lorelake audit
      lorelake audit changes
      lorelake audit failures --format json
      lorelake audit --check
    """
    from lorelake_warehouse.connection import connect, fetch

    store = Store(lake)
    descriptions = audit_descriptions(store)
    if list_audits:
        print_rows(["name", "description"], list(descriptions.items()), row_format)
        return
    if name is None and row_format is Format.CSV:
        raise InputError(f"A CSV holds one table. Name one audit: {', '.join(descriptions)}.")
    manifest = read_existing(store)
    own = own_audits(store) if check or not name else {}
    results: dict[str, Rows] = {}
    errors = []
    with connect(store, manifest) as shared:
        [totals] = fetch(shared, lorelake_sql.load("views", "totals").text).records()
        for each in dict.fromkeys([*([name] if name else USUAL_AUDITS + OCCASIONAL_AUDITS), *own]):
            try:
                # A user's file may create or drop things, so it gets a connection of its own.
                opened = connect(store, manifest) if each in own else nullcontext(shared)
                with opened as connection, running_audit(store, each) as query:
                    results[each] = fetch(connection, query)
            except LakeError as error:
                if each == name or each not in own:
                    raise
                errors.append(f"warning: {error}")
        blocks = None
        if row_format is Format.TABLE and "disputes" in results and "disputes" not in own_audits(store):
            blocks = fetch(shared, lorelake_sql.load("views", "open_disputes").text).records()

    def print_audit(each: str) -> None:
        if each == "disputes" and blocks:
            from lorelake._cli.disputes import print_disputes

            print_disputes(blocks, lake)
        else:
            print_rows(*results[each], row_format)

    if name:
        print_audit(name)
    else:
        _print_audits(results, descriptions, row_format, print_audit)
    for message in errors:
        say(message)
    failed_own = [each for each in own if each not in results or results[each].values]
    if check and (totals["open_disputes"] or totals["failed"] or failed_own):
        counts = f"{plural(totals['open_disputes'], 'open dispute')}, {plural(totals['failed'], 'failed source')}."
        say(counts + (f" Your audits that do not pass: {', '.join(failed_own)}." if failed_own else ""))
        raise typer.Exit(1)


def _print_audits(
    results: Mapping[str, "Rows"],
    descriptions: Mapping[str, str],
    row_format: Format,
    print_audit: Callable[[str], None],
) -> None:
    if row_format is Format.JSON:
        print_json([{"audit": name, **row} for name, rows in results.items() for row in rows.records()])
        return
    for name, rows in results.items():
        if rows.values or name in USUAL_AUDITS:
            print_lines([f"{name.upper()}: {descriptions[name]}" + ("" if rows.values else " None.")])
            if rows.values:
                print_audit(name)
            print()
