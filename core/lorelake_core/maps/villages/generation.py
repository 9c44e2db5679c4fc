"""Generates a dataset, in this process or in several."""

import os
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from lorelake_core.maps.villages.dataset import open_dataset
from lorelake_core.maps.villages.question_files import QuestionFiles, make_question
from lorelake_core.maps.villages.recipe import DEFAULT_CAP, DEFAULT_SPLITS, Recipe, check_whole
from lorelake_core.workers.processes import pool_size, spawn_pool

MAX_COUNT = 10_000_000
_MAX_WORKERS = 10_000
_BATCH = 16  # questions in one job: enough to outweigh the cost of sending it to a worker


class Generated(NamedTuple):
    made: int
    kept: int  # from an earlier run


def generate(
    out: str | os.PathLike[str],
    count: int,
    *,
    seed: int = 0,
    tasks: Sequence[str] = ("river-side",),
    cap: int = DEFAULT_CAP,
    zero_answers: bool = False,
    winding_rivers: bool = False,
    splits: Sequence[int] = DEFAULT_SPLITS,
    workers: int | None = 1,
    progress: Callable[[int], object] | None = None,
) -> Generated:
    """Writes `count` villages to the folder `out`, each with its picture, semantic map and question.

    Those that an earlier call with the same options left there are kept. `tasks` are river-side, object-type, path,
    territory or all. `splits` are the shares of train, validation and test. `workers=None` uses every core.
    `progress` is told how many of the `count` are finished.
    """
    check_whole("count", count, 1, MAX_COUNT)
    if workers is not None:
        check_whole("number of workers", workers, 1, _MAX_WORKERS)
    recipe = Recipe(seed, tasks, cap, bool(zero_answers), bool(winding_rivers), splits)
    with open_dataset(Path(out).expanduser(), recipe) as dataset:
        missing = [index for index in range(count) if not dataset.has(recipe.question(index).question_id)]
        kept = count - len(missing)
        with closing(_make_all(recipe, missing, workers)) as made:
            for finished, files in enumerate(made, start=kept + 1):
                dataset.add(files)
                if progress:
                    progress(finished)
    return Generated(len(missing), kept)


def _make_all(recipe: Recipe, indexes: list[int], workers: int | None) -> Generator[QuestionFiles, None, None]:
    starts = range(0, len(indexes), _BATCH)
    size = min(pool_size(workers), len(starts))
    if size <= 1:
        yield from (make_question(recipe, index) for index in indexes)
        return
    pool = spawn_pool(size)
    running: deque[Future[list[QuestionFiles]]] = deque()
    try:
        for start in starts:
            running.append(pool.submit(_make_batch, recipe, indexes[start : start + _BATCH]))
            if len(running) > 2 * size:  # bounds memory, and what an interruption loses
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _make_batch(recipe: Recipe, indexes: list[int]) -> list[QuestionFiles]:
    return [make_question(recipe, index) for index in indexes]
