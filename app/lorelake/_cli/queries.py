"""`sql` and `audit`."""

from typing import Annotated

import typer

import lorelake_sql
from lorelake._audits import all_audits, find_audit
from lorelake._cli.options import Format, FormatOption, LakeOption
from lorelake._cli.output import plural, print_json, print_rows, say
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store

USUAL_AUDITS = ("disputes", "failures", "coverage")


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
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 on an open dispute or a failed source.")] = False,
    list_audits: Annotated[bool, typer.Option("--list", help="List the audits.")] = False,
    lake: LakeOption = None,
    row_format: FormatOption = Format.TABLE,
) -> None:
    """Show what needs a look: open disputes, failed files and coverage.

    \b
    Examples:
      lorelake audit
      lorelake audit failures --format json
      lorelake audit --check
    """
    from lorelake_warehouse.connection import connect, fetch

    if list_audits:
        print_rows(["name", "description"], [(q.name, q.description) for q in all_audits().values()], row_format)
        return
    if name is None and row_format is Format.CSV:
        raise InputError(f"A CSV holds one table. Name one audit: {', '.join(all_audits())}.")
    audits = [find_audit(each) for each in ([name] if name else USUAL_AUDITS)]
    with connect(Store(lake)) as connection:
        results = {query: fetch(connection, query.text) for query in audits}
        [totals] = fetch(connection, lorelake_sql.load("views", "totals").text).records()
    if name:
        print_rows(*results[audits[0]], row_format)
    elif row_format is Format.JSON:
        print_json([{"audit": query.name, **row} for query, rows in results.items() for row in rows.records()])
    else:
        for query, rows in results.items():
            print(f"{query.name.upper()}: {query.description}" + ("" if rows.values else " None."))
            if rows.values:
                print_rows(*rows, row_format)
            print()
    if check and (totals["open_disputes"] or totals["failed"]):
        say(f"{plural(totals['open_disputes'], 'open dispute')}, {plural(totals['failed'], 'failed source')}.")
        raise typer.Exit(1)
