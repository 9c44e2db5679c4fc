"""A file's stamp: the sizes and times that tell, without reading it, whether it has been touched."""

import os
import time
from collections.abc import Iterable

_SECOND_NS = 10**9
_COARSEST_TICK_NS = 2 * _SECOND_NS  # FAT's


def stat_all(paths: Iterable[str | None]) -> list[os.stat_result]:
    return [os.stat(path) for path in paths if path]  # noqa: PTH116 (twice as fast as pathlib)


def stamp_of(stats: Iterable[os.stat_result]) -> str:
    # The change time catches an edit whose tool put the modification time back.
    return ",".join([f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}" for stat in stats])


def was_written(before: Iterable[os.stat_result], after: Iterable[os.stat_result]) -> bool:
    """Whether a size or modification time differs. A cloud drive moves change times when it fetches a file."""
    pairs = zip(before, after, strict=True)
    return any((old.st_size, old.st_mtime_ns) != (new.st_size, new.st_mtime_ns) for old, new in pairs)


def may_change_unseen(stats: Iterable[os.stat_result]) -> bool:
    """Whether a copy could still be filling a file without moving its times, on a disk that counts whole seconds."""
    now_ns = time.time_ns()
    latest_times = (max(stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats)
    return any(ns % _SECOND_NS == 0 and abs(now_ns - ns) < _COARSEST_TICK_NS for ns in latest_times)
