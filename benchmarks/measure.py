"""What the benchmarks share. Each figure is a ratio of two measurements made in one run."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

EXAMPLES = Path(__file__).parents[1] / "examples"
LORELAKE = [sys.executable, "-m", "lorelake"]

Command = Sequence[object]


def wall_seconds(command: Command) -> float:
    started_at = time.perf_counter()
    subprocess.run([str(part) for part in command], check=True, capture_output=True)
    return time.perf_counter() - started_at


def median_wall_seconds(*commands: Command, repeats: int = 11) -> list[float]:
    """The commands take turns, so that a change in the machine's load falls on all alike."""
    rounds = [[wall_seconds(command) for command in commands] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def report(name: str, measured: float, baseline: float, limit: float) -> bool:
    ratio = measured / baseline
    verdict = "within" if ratio <= limit else "OVER"
    print(f"{name}: {measured:.3g} / {baseline:.3g} = {ratio:.2f}, {verdict} the limit of {limit:g}")
    return ratio <= limit


class Usage(NamedTuple):
    wall_seconds: float
    cpu_seconds: float  # of the process and its workers
    peak_mb: float  # of the largest of them


def usage(command: Command) -> Usage:
    started_at = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, process.args)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak_mb = used.ru_maxrss * bytes_per_unit / 2**20
    return Usage(time.perf_counter() - started_at, used.ru_utime + used.ru_stime, peak_mb)
