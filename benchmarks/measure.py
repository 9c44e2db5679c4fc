"""What the benchmarks share. Each figure is a ratio of two measurements made in one run."""

import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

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
