"""Decides which question each index of a dataset gets, from the options alone and not the dataset's size."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from math import gcd
from random import Random
from typing import NamedTuple

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.record import SIDES

GENERATOR_VERSION = 1  # raise it whenever the same recipe would give other files
DEFAULT_CAP = 8
MAX_CAP = 12  # no more buildings fit on one bank
SPLITS = ("train", "validation", "test")
DEFAULT_SPLITS = (8, 1, 1)
_MAX_SPLIT_SHARE = 1000
_MAX_SEED = 2**53 - 1  # the largest integer that every JSON reader keeps exactly

RIVER_SIDE = "river_side_object_count"
OBJECT_TYPE = "object_type_count"
ON_PATH = "person_path_count"
IN_TERRITORY = "territory_object_count"
TASKS = {"river-side": RIVER_SIDE, "object-type": OBJECT_TYPE, "path": ON_PATH, "territory": IN_TERRITORY}
TERRITORY_CONTENTS = {"orchard": "tree", "cemetery": "grave_marker"}


class Subject(NamedTuple):
    target: str
    side: str | None = None
    territory: str | None = None


SUBJECTS = {
    RIVER_SIDE: [Subject(target, side) for target in ("building", "person", "tree") for side in SIDES],
    OBJECT_TYPE: [Subject(target) for target in ("building", "person", "tree", "lamp_post", "well", "pond")],
    ON_PATH: [Subject("person")],
    IN_TERRITORY: [Subject(target, territory=territory) for territory, target in TERRITORY_CONTENTS.items()],
}


@dataclass(frozen=True, slots=True)
class Question:
    """What to ask, and the answer that its village is to have."""

    index: int
    scene_seed: int
    split: str
    task: str
    target: str
    side: str | None
    territory: str | None
    answer: int
    cap: int
    is_winding: bool

    @property
    def question_id(self) -> str:
        return f"{self.index:06d}-{self.scene_seed & 0xFFFFFFFF:08x}"

    def rng(self, *purpose: object) -> Random:
        return Random(_seed_of(self.scene_seed, *purpose))


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    tasks: Sequence[str] = ("river-side",)
    cap: int = DEFAULT_CAP
    zero_answers: bool = False
    winding_rivers: bool = False
    splits: Sequence[int] = DEFAULT_SPLITS

    def __post_init__(self) -> None:
        check_whole("seed", self.seed, 0, _MAX_SEED)
        check_whole("cap", self.cap, 1, MAX_CAP)
        # Options that mean the same are one recipe, however they were spelt.
        object.__setattr__(self, "tasks", _task_names(self.tasks))
        object.__setattr__(self, "splits", _lowest_terms(self.splits))

    def question(self, index: int) -> Question:
        """Return the question at an index. Tasks and subjects take turns, and each subject cycles through answers."""
        turn, task_number = divmod(index, len(self.tasks))
        task = TASKS[self.tasks[task_number]]
        subjects, answers = SUBJECTS[task], range(0 if self.zero_answers else 1, self.cap + 1)
        round_number, turn_in_round = divmod(turn, len(subjects))
        cycle, step = divmod(round_number, len(answers))
        subject_number = self._shuffled(len(subjects), "subjects", task, round_number)[turn_in_round]
        answer_number = self._shuffled(len(answers), "answers", task, subject_number, cycle)[step]
        # Each pair of subject and answer walks through the splits, so that they too are even.
        pair = subject_number * len(answers) + answer_number
        start = self._shuffled(len(subjects) * len(answers), "splits", task)[pair]
        return Question(
            index,
            _seed_of(self._key, index),
            self._split_turns[(start + cycle) % len(self._split_turns)],
            task,
            *subjects[subject_number],
            answer=answers[answer_number],
            cap=self.cap,
            is_winding=self.winding_rivers,
        )

    @cached_property
    def _key(self) -> str:
        """The text that seeds everything. It holds every option, so datasets with other options share no scene."""
        return json.dumps(asdict(self))

    @cached_property
    def _split_turns(self) -> list[str]:
        shares = zip(SPLITS, self.splits, strict=True)
        return [name for _, name in sorted(((n + 0.5) / share, name) for name, share in shares for n in range(share))]

    def _shuffled(self, length: int, *purpose: object) -> list[int]:
        return Random(_seed_of(self._key, *purpose)).sample(range(length), length)


def check_whole(name: str, value: object, least: int, most: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or not least <= value <= most:
        raise InputError(f"The {name} cannot be {value!r}. Give a whole number from {least} to {most:,}.")


def _task_names(given: Sequence[str]) -> tuple[str, ...]:
    meanings = {"all": set(TASKS)} | {name: {short} for short, full in TASKS.items() for name in (short, full)}
    meanings = {name.replace("_", "-"): meant for name, meant in meanings.items()}
    wanted: set[str] = set()
    for name in (given if isinstance(given, str) else ",".join(map(str, given))).split(","):
        meant = meanings.get(name.strip().casefold().replace("_", "-"))
        if meant is None:
            raise InputError(f"There is no task {name!r}. Choose from {', '.join(TASKS)} and all.")
        wanted |= meant
    return tuple(name for name in TASKS if name in wanted)


def _lowest_terms(shares: Sequence[int]) -> tuple[int, ...]:
    if not isinstance(shares, list | tuple) or len(shares) != len(SPLITS) or not any(shares):
        raise InputError(f"The splits cannot be {shares!r}. Give shares for train, validation and test, such as 8:1:1.")
    for share in shares:
        check_whole("share of a split", share, 0, _MAX_SPLIT_SHARE)
    return tuple(share // gcd(*shares) for share in shares)


def _seed_of(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8]) & _MAX_SEED
