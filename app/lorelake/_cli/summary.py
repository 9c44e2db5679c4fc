"""What a run says when it ends."""

from collections.abc import Mapping

import lorelake_sql
from lorelake._cli.output import print_lines
from lorelake._cli.progress import counted_nouns
from lorelake._wording import plural
from lorelake_warehouse.connection import connect, fetch
from lorelake_warehouse.store import Store

MAX_FAILURES_LISTED = 20


def print_summary(store: Store, read_counts: Mapping[str, int], seconds: float) -> None:
    with connect(store) as connection:
        [totals] = fetch(connection, lorelake_sql.load("views", "totals").text).records()
        failures = fetch(connection, lorelake_sql.load("audits", "failures").text).values
        changes: dict[str, int] = dict(fetch(connection, lorelake_sql.load("views", "change_counts").text).values)

    def counted(*nouns: str) -> str:
        return ", ".join(plural(totals[f"{noun}s"], noun) for noun in nouns)

    work = f"Read {counted_nouns(read_counts)}" if read_counts else "Nothing new to read; checked"
    lines = [f"{work} in {seconds:.1f} s. The lake at {store} holds:"]
    if totals["books"]:
        empty = f"; {totals['empty']:,} with no keyed site" if totals["empty"] else ""
        lines.append(f"  {counted('book')}: {counted('page', 'dungeon', 'area')}{empty}")
    if totals["maps"]:
        lines.append(f"  {counted('map')}: {counted('object')}")
    if not totals["books"] and not totals["maps"]:
        lines.append("  nothing. A book is a PDF, and a map is an image with a catalog beside it.")
    if totals["open_disputes"]:
        lines.append(f"  {plural(totals['open_disputes'], 'open dispute')}: see `lorelake audit`")
    if totals["corrections"]:
        lines.append(f"  {counted('correction')} applied")
    if totals["stale_corrections"]:
        lines.append(f"  {plural(totals['stale_corrections'], 'stale correction')}: see `lorelake audit stale`")
    if totals["pending"]:
        lines.append(f"  {plural(totals['pending'], 'file')} still to read: run again")
    if changes:
        counts = [f"{changes[kind]:,} {kind}" for kind in ("added", "changed", "removed") if kind in changes]
        counts += [plural(changes["disputed"], "new dispute")] if "disputed" in changes else []
        lines.append(f"Since the run before: {', '.join(counts)}. See `lorelake audit changes`.")
    if failures:
        lines.append(f"{plural(len(failures), 'file')} failed:")
        lines += [f"  {path}: {error}" for path, error in failures[:MAX_FAILURES_LISTED]]
    if len(failures) > MAX_FAILURES_LISTED:
        lines.append("  `lorelake audit failures` lists the rest.")
    print_lines(lines)
