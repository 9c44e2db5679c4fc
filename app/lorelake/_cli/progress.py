"""A run's progress on standard error: bars in a terminal, plain lines in a log."""

import sys
from types import TracebackType

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from lorelake._cli.output import confirm, say
from lorelake._wording import plural
from lorelake_assets.library.progress import Progress


class ConsoleProgress(Progress):
    def __init__(self) -> None:
        self.source_ids: set[str] = set()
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

    def start(self, step: str, total: int) -> None:
        self._tasks[step] = self._bars.add_task(step, total=total)
        if not self._is_terminal:
            say(f"{step}: {plural(total, 'source')}")

    def advance(self, step: str, source_id: str) -> None:
        self.source_ids.add(source_id)
        self._bars.advance(self._tasks[step])

    def confirm(self, question: str) -> bool | None:
        self.__exit__(None, None, None)  # the bars would draw over the question
        is_agreed = confirm(question)
        self.__enter__()
        return is_agreed

    def notice(self, message: str) -> None:
        self.notices[message] = None
