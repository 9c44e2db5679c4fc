"""What a worker is given, and how a job's error becomes a result."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from lorelake_core.errors import InputError
from lorelake_core.workers.collector import collector_paused
from lorelake_core.workers.stops import is_interrupt


class FileJob(Protocol):
    """Work on one file. It must be picklable."""

    @property
    def path(self) -> str: ...


JobT = TypeVar("JobT", bound=FileJob)
ResultT = TypeVar("ResultT")
Work = Callable[[Any], Any]  # a picklable function of one job


class Limits(NamedTuple):
    """What one job may take."""

    seconds: float
    memory_mb: float


class Failure(NamedTuple):
    """The result of a job that raised an error or ended its process."""

    cause: str  # one line, with the remedy


@collector_paused()
def perform(work: Callable[[JobT], ResultT], job: JobT) -> ResultT | Failure:
    """Do one job in this process. An error becomes a `Failure`, so that the other jobs still run."""
    try:
        return work(job)
    except Exception as error:
        if is_interrupt(error):  # a library wrapped it, and the file is not to blame
            raise KeyboardInterrupt from error
        return Failure(" ".join(_cause(error).split()).encode(errors="backslashreplace").decode())


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The machine ran out of memory on it. Run with --retry and fewer --workers."
    if isinstance(error, OSError):
        return f"It could not be read: {error.strerror or error}. Check the file and its drive."
    return f"lorelake failed on it with {type(error).__name__}: {error}. Please report this."
