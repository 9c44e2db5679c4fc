"""Recognises Ctrl-C and a full disk, which libraries wrap in errors of their own."""

import errno
from collections.abc import Iterator

_NO_ROOM = {errno.ENOSPC, errno.EDQUOT}
# SQLite, which holds Dagster's history, reports the last when it has no room for a database's index.
_SQLITE_NO_ROOM = {"SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"}


def is_interrupt(error: BaseException) -> bool:
    """Whether Ctrl-C caused the error. Dagster has its own class for that, which is not an `Exception` either."""
    return any(not isinstance(cause, Exception | SystemExit | GeneratorExit) for cause in _chain(error))


def is_full_disk(error: BaseException) -> bool:
    return any(
        getattr(cause, "errno", None) in _NO_ROOM or getattr(cause, "sqlite_errorname", None) in _SQLITE_NO_ROOM
        for cause in _chain(error)
    )


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
