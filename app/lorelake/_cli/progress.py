"""What a run says: progress on standard error, as bars or plain lines, and a summary when it ends."""

import sys
from collections import Counter
from collections.abc import Mapping
from types import TracebackType

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

import lorelake_sql
from lorelake._cli.output import confirm, print_lines, say
from lorelake._wording import plural
from lorelake_assets.library.progress import Progress
from lorelake_warehouse.connection import connect, fetch
from lorelake_warehouse.store import Store

MAX_FAILURES_LISTED = 20
_SUMMARY_QUERIES = (("views", "totals"), ("audits", "failures"), ("views", "change_counts"))


def counted_nouns(counts: Mapping[str, int]) -> str:
    """Such as "3 books and 1 map"."""
    return " and ".join(plural(count, noun) for noun, count in sorted(counts.items()) if count)


class ConsoleProgress(Progress):
    def __init__(self) -> None:
        self._nouns: dict[str, str] = {}  # of each source that was read
        self.notices: dict[str, None] = {}  # in order, without repeats
        self.error: Exception | None = None  # to raise once the run has done all that it can
        self._tasks: dict[str, TaskID] = {}
        self._is_terminal = sys.stderr.isatty()
        columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
        self._bars = Bars(*columns, console=Console(stderr=True), redirect_stdout=False)

    def __enter__(self) -> "ConsoleProgress":
        if self._is_terminal:
            self._bars.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        if self._is_terminal:
            self._bars.stop()

    def start(self, step: str, activity: str | None, counts: Mapping[str, int]) -> None:
        if activity:
            description = f"{activity} {counted_nouns(counts)}"
            self._tasks[step] = self._bars.add_task(description, total=sum(counts.values()))
            if not self._is_terminal:
                say(description)

    def advance(self, step: str, source_id: str, noun: str) -> None:
        self._nouns[source_id] = noun
        if step in self._tasks:
            self._bars.advance(self._tasks[step])

    def read_counts(self) -> Counter[str]:
        return Counter(self._nouns.values())

    def confirm(self, question: str) -> bool | None:
        self.__exit__(None, None, None)  # the bars would draw over the question
        is_agreed = confirm(question)
        self.__enter__()
        return is_agreed

    def notice(self, message: str) -> None:
        self.notices[message] = None

    def fail_at_end(self, error: Exception) -> None:
        self.error = self.error or error


def print_summary(store: Store, read_counts: Mapping[str, int], seconds: float) -> None:
    queries = [lorelake_sql.load(*name).text for name in _SUMMARY_QUERIES]
    with connect(store, for_sql="".join(queries)) as connection:
        total_rows, failure_rows, change_rows = (fetch(connection, query) for query in queries)
    [totals], failures, changes = total_rows.records(), failure_rows.values, dict(change_rows.values)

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
