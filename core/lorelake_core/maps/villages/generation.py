"""Generates a dataset, in one process or several. Files appear whole, so a run can stop anywhere and resume."""

import json
import os
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from lorelake_core.errors import InputError
from lorelake_core.maps.villages.art.picture import RENDERER_VERSION
from lorelake_core.maps.villages.question_files import QuestionFiles, catalog_text, make_question
from lorelake_core.maps.villages.recipe import (
    DEFAULT_CAP,
    DEFAULT_SPLITS,
    GENERATOR_VERSION,
    OPTIONAL_SWITCHES,
    Recipe,
    check_whole,
)
from lorelake_core.saving.folder import make_folder
from lorelake_core.saving.json_text import json_text
from lorelake_core.saving.windows_disks import once_free
from lorelake_core.workers.processes import pool_size, spawn_pool

MAX_COUNT = 10_000_000
_MAX_WORKERS = 10_000
_BATCH = 16  # questions in one job: enough to outweigh the cost of sending it to a worker

RECIPE_NAME = "generation.json"
_CATALOG_NAME = "maps/catalog.json"
_FOLDERS = ("images", "maps")
_LOCK_NAME = ".lorelake-generating"
_PARTIAL_NAME = ".lorelake-partial"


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
    pairs: bool = False,
    clutter: bool = False,
    look_alikes: bool = False,
    near_bank: bool = False,
    workers: int | None = 1,
    progress: Callable[[int], object] | None = None,
) -> Generated:
    """Writes `count` villages to the folder `out`, each with its picture, semantic map and question.

    Those that an earlier call with the same options left there are kept. `tasks` are river-side, object-type, path,
    territory or all. `splits` are the shares of train, validation and test. `pairs` makes the villages in twos
    that differ by one object. `clutter`, `look_alikes` and `near_bank` make them harder. `workers=None` uses every
    core. `progress` is told how many of the `count` are finished.
    """
    check_whole("count", count, 1, MAX_COUNT)
    if workers is not None:
        check_whole("number of workers", workers, 1, _MAX_WORKERS)
    if pairs and count % 2:
        raise InputError(f"The count is of questions, and a pair holds two, so it cannot be {count}. Give {count + 1}.")
    switches = map(bool, (pairs, clutter, look_alikes, near_bank))
    recipe = Recipe(seed, tasks, cap, bool(zero_answers), bool(winding_rivers), splits, *switches)
    root = Path(out).expanduser()
    make_folder(root)
    try:
        lock = FileLock(root / _LOCK_NAME).acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another run is generating into {root}. Wait for it, or choose another --out.") from error
    with lock:
        dataset = Dataset(root, recipe)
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


class Dataset:
    """A new dataset's folder, or one of the same recipe to resume. Nothing in it is overwritten or removed."""

    def __init__(self, root: Path, recipe: Recipe) -> None:
        self._root = root
        versions = {"generator_version": GENERATOR_VERSION, "renderer_version": RENDERER_VERSION}
        text = json_text(versions | recipe.options)
        if self._is_written(RECIPE_NAME):
            self._check_same(json.loads(text))
        else:
            self._check_unused()
        self._write_if_missing(RECIPE_NAME, text.encode())
        for folder in _FOLDERS:
            (self._root / folder).mkdir(exist_ok=True)
        self._write_if_missing(_CATALOG_NAME, catalog_text().encode())

    def has(self, question_id: str) -> bool:
        return all(map(self._is_written, _file_names(question_id)))

    def add(self, files: QuestionFiles) -> None:
        contents = files.picture, files.record, files.semantic_map
        for name, content in zip(_file_names(files.question_id), contents, strict=True):
            self._write_if_missing(name, content)

    def _check_same(self, wanted: dict[str, Any]) -> None:
        path = self._root / RECIPE_NAME
        try:
            off = dict.fromkeys(OPTIONAL_SWITCHES, False)
            stored, wanted = off | json.loads(path.read_bytes()), off | wanted
            changed = {name: stored[name] for name in wanted if stored[name] != wanted[name]}
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not as lorelake writes it. Restore it, or choose another --out.") from error
        if any(name.endswith("_version") for name in changed):
            raise InputError(f"{self._root} holds villages from another version of lorelake. Choose another --out.")
        if changed:
            options = ", ".join(f"{name} {json.dumps(value)}" for name, value in changed.items())
            raise InputError(
                f"{self._root} holds villages made with {options}. Give the same to add to them, or another --out."
            )

    def _check_unused(self) -> None:
        """Refuse a folder that holds the user's own files, since our catalog would turn their images into maps."""
        for path in (self._root / folder for folder in _FOLDERS):
            if path.exists() and (not path.is_dir() or any(not each.name.startswith(".") for each in path.iterdir())):
                raise InputError(f"{path} is in the way, with no {RECIPE_NAME} beside it. Choose another --out.")

    def _is_written(self, name: str) -> bool:
        try:
            return (self._root / name).stat().st_size > 0  # a power cut can leave a renamed file empty
        except FileNotFoundError:
            return False

    def _write_if_missing(self, name: str, content: bytes) -> None:
        if not self._is_written(name):
            partial = self._root / _PARTIAL_NAME
            partial.write_bytes(content)
            once_free(partial.replace, self._root / name)


def _file_names(question_id: str) -> tuple[str, str, str]:
    """Return a question's files in writing order. The map is last, so `run` never finds it without its question."""
    return f"images/{question_id}.png", f"maps/{question_id}.question.json", f"maps/{question_id}.png"
