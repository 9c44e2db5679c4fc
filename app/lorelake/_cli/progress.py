"""A run's progress on standard error: bars in a terminal, plain lines in a log."""

import sys
from collections import Counter
from collections.abc import Mapping
from types import TracebackType

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from lorelake._cli.output import confirm, say
from lorelake._wording import plural
from lorelake_assets.library.progress import Progress


def counted_nouns(counts: Mapping[str, int]) -> str:
    """Such as "3 books and 1 map"."""
    return " and ".join(plural(count, noun) for noun, count in sorted(counts.items()) if count)


class ConsoleProgress(Progress):
    def __init__(self) -> None:
        self._nouns: dict[str, str] = {}  # of each source that was read
        self.notices: dict[str, None] = {}  # in order, without repeats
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
