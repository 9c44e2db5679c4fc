"""Generating questions against saving their pictures, and what a picture's total says of its answer."""

import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from measure import LORELAKE, report, usage
from PIL import Image

import lorelake
from lorelake_core.maps.villages.planning import plan_village
from lorelake_core.maps.villages.recipe import Recipe

QUESTIONS = 400
PAIRED_QUESTIONS = 2000
HARDEST = "--pairs --task all --winding-rivers --cap 30 --clutter --look-alikes --near-bank"
PLANS = 9600


def saving_seconds(folder: Path) -> float:
    """The CPU time to save every picture as an RGB PNG with Pillow's defaults, once it is in memory."""
    seconds = 0.0
    for path in folder.glob("images/*.png"):
        with Image.open(path) as image:
            picture = image.convert("RGB")
        started_at = time.process_time()
        picture.save(folder / "saved.png")
        seconds += time.process_time() - started_at
    return seconds


def is_fast(name: str, *flags: str) -> bool:
    """The whole command is timed, start-up included."""
    with tempfile.TemporaryDirectory() as folder:
        used = usage([*LORELAKE, "generate", "--count", QUESTIONS, "--out", folder, "--workers", 1, *flags])
        generating, saving = (1000 * each / QUESTIONS for each in (used.cpu_seconds, saving_seconds(Path(folder))))
    return report(f"{name}: a question against saving its picture, CPU ms", generating, saving, limit=1.5)


def is_fast_when_hardest() -> bool:
    """Generating, recounting and exporting together, with no dispute."""
    with tempfile.TemporaryDirectory() as scratch:
        villages, lake = Path(scratch, "villages"), Path(scratch, "lake")
        commands = [
            ["generate", "--count", PAIRED_QUESTIONS, "--out", villages, *HARDEST.split()],
            ["run", villages, "--lake", lake],
            ["export", "--to", "trace", "--out", Path(scratch, "questions"), "--lake", lake],
        ]
        seconds = [usage([*LORELAKE, *command]).cpu_seconds for command in commands]
        exported = sum(len(shard.read_bytes().splitlines()) for shard in Path(scratch).glob("questions/*.jsonl"))
        disputes = len(lorelake.open(lake).table("disputes"))
        print(f"{exported} exported, {disputes} disputes; CPU seconds of each command: {[*map(round, seconds)]}")
        is_within = report("hardest pairs against saving, CPU seconds", sum(seconds), saving_seconds(villages), 1.5)
    return is_within and (exported, disputes) == (PAIRED_QUESTIONS, 0)


def is_blind(task: str) -> bool:
    """Learns the commonest answer for each target, side and total from half the villages, and tries it on the rest."""
    recipe, cases = Recipe(tasks=[task]), []
    for question in map(recipe.question, range(PLANS)):
        total = sum(entity.kind == question.target for entity in plan_village(question).entities)
        cases.append(((question.target, question.side, total), question.answer))
    seen: defaultdict[object, Counter[int]] = defaultdict(Counter)
    for clues, answer in cases[: PLANS // 2]:
        seen[clues][answer] += 1
    guesses = {clues: answers.most_common(1)[0][0] for clues, answers in seen.items()}
    right = sum(guesses.get(clues) == answer for clues, answer in cases[PLANS // 2 :]) / (PLANS // 2)
    return report(f"{task}: guessing from the total against chance", right, 1 / recipe.cap, limit=1.15)


if __name__ == "__main__":
    results = [
        is_fast("river-side"),
        is_fast("all tasks, winding", "--task", "all", "--zero-answers", "--winding-rivers"),
        is_fast_when_hardest(),
        *map(is_blind, ("river-side", "path", "territory")),
    ]
    sys.exit(not all(results))
