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
MAX_CAP = 30
SMALL_VILLAGE_CAP = 12  # no more buildings fit on one bank, so a higher cap enlarges the village
SPLITS = ("train", "validation", "test")
DEFAULT_SPLITS = (8, 1, 1)
OPTIONAL_SWITCHES = ("pairs", "clutter", "look_alikes", "near_bank")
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
    is_cluttered: bool = False
    has_look_alikes: bool = False  # many, where every village has one
    is_near_bank: bool = False
    pair_answers: tuple[int, int] | None = None  # of both questions of its pair, in the order of their indexes

    @property
    def question_id(self) -> str:
        return f"{self.index:06d}-{self.scene_seed & 0xFFFFFFFF:08x}"

    @property
    def pair_id(self) -> str | None:
        return self.pair_answers and f"pair-{self.index // 2:06d}-{self.scene_seed & 0xFFFFFFFF:08x}"

    @property
    def roominess(self) -> float:
        """Its village's area, as a multiple of a small one's."""
        return max(1, self.cap / SMALL_VILLAGE_CAP)

    @property
    def difficulty_bin(self) -> int:
        return sum([self.is_cluttered, self.has_look_alikes, self.is_near_bank, self.cap > SMALL_VILLAGE_CAP])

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
    pairs: bool = False
    clutter: bool = False
    look_alikes: bool = False
    near_bank: bool = False

    def __post_init__(self) -> None:
        check_whole("seed", self.seed, 0, _MAX_SEED)
        check_whole("cap", self.cap, 1, MAX_CAP)
        # Options that mean the same are one recipe, however they were spelt.
        object.__setattr__(self, "tasks", _task_names(self.tasks))
        object.__setattr__(self, "splits", _lowest_terms(self.splits))
        if self.pairs and self.cap == 1 and not self.zero_answers:
            raise InputError("A pair needs two answers, and a cap of 1 leaves one. Raise it, or allow zero answers.")
        if self.near_bank and "river-side" not in self.tasks:
            raise InputError("Only river-side questions have objects near the bank. Add that task, or leave it out.")

    @property
    def options(self) -> dict[str, object]:
        """Those that are optional are left out unless they are on, so that they change nothing for other datasets."""
        return {name: value for name, value in asdict(self).items() if value or name not in OPTIONAL_SWITCHES}

    def question(self, index: int) -> Question:
        """Return the question at an index. Tasks and subjects take turns, and each subject cycles through answers."""
        scene, place = divmod(index, 2) if self.pairs else (index, 0)
        turn, task_number = divmod(scene, len(self.tasks))
        task = TASKS[self.tasks[task_number]]
        subjects, answers = SUBJECTS[task], self._lower_answers
        round_number, turn_in_round = divmod(turn, len(subjects))
        cycle, step = divmod(round_number, len(answers))
        subject_number = self._shuffled(len(subjects), "subjects", task, round_number)[turn_in_round]
        answer_number = self._shuffled(len(answers), "answers", task, subject_number, cycle)[step]
        # Each subject and answer walks through the splits, so that they too are even.
        case = subject_number * len(answers) + answer_number
        start = self._shuffled(len(subjects) * len(answers), "splits", task)[case]
        answer, pair_answers = answers[answer_number], None
        if self.pairs:
            first, second = self._shuffled(2, "order", scene)
            pair_answers = answer + first, answer + second
        return Question(
            index,
            _seed_of(self._key, scene),
            self._split_turns[(start + cycle) % len(self._split_turns)],
            task,
            *subjects[subject_number],
            answer=pair_answers[place] if pair_answers else answer,
            cap=self.cap,
            is_winding=self.winding_rivers,
            is_cluttered=self.clutter,
            has_look_alikes=self.look_alikes,
            is_near_bank=self.near_bank and task == RIVER_SIDE,
            pair_answers=pair_answers,
        )

    @cached_property
    def _lower_answers(self) -> range:
        """Every answer, or the lower of each pair. An odd number of answers cannot be paired off, so pairs overlap."""
        answers = range(0 if self.zero_answers else 1, self.cap + 1)
        return answers[: -1 : 1 if len(answers) % 2 else 2] if self.pairs else answers

    @cached_property
    def _key(self) -> str:
        """The text that seeds everything. It holds every option, so datasets with other options share no scene."""
        return json.dumps(self.options)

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
