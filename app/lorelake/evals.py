"""A task for Inspect, which needs the `inspect` extra: `inspect eval lorelake/counting -T questions=FOLDER`."""

from collections.abc import Iterator
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate

from lorelake._grading.row_files import read_rows
from lorelake_core.errors import InputError
from lorelake_core.maps.villages.grading import Grade, score
from lorelake_core.maps.villages.replies import read_reply
from lorelake_core.maps.villages.truth import TRUTH_COLUMNS, Truth

__all__ = ["counting"]


@task
def counting(questions: str, split: str = "test", answer_only: bool = False, lenient: bool = False) -> Task:
    """Asks one split of the trace export in the folder `questions`, and scores each reply as `grade` does.

    With `answer_only`, the prompt asks for no annotation, and only the `answer` score means anything.
    """
    samples = list(_samples(Path(questions).expanduser(), split, answer_only))
    if not samples:
        raise InputError(f"{questions} has no {split}-*.jsonl. Give the folder of `export --to trace`, and its split.")
    return Task(dataset=MemoryDataset(samples, name=split), solver=generate(), scorer=_trace_rules(lenient))


def _samples(folder: Path, split: str, answer_only: bool) -> Iterator[Sample]:
    for shard in sorted(folder.glob(f"{split}-*.jsonl")):
        for _, row in read_rows(shard):
            prompt = row["prompt_answer_only" if answer_only else "prompt"].removeprefix("<image>")
            picture = (folder / row["images"][0]["path"]).absolute()
            kept = (*TRUTH_COLUMNS, "task", "difficulty_bin", "pair_id")
            yield Sample(
                id=row["uid"],
                input=[ChatMessageUser(content=[ContentImage(image=str(picture)), ContentText(text=prompt)])],
                target=str(Truth.of(row).answer),
                metadata={name: row[name] for name in kept if name in row},
            )


@scorer(name="trace_rules", metrics={name: [mean(), stderr()] for name in Grade._fields})
def _trace_rules(lenient: bool) -> Scorer:
    async def score_reply(state: TaskState, target: Target) -> Score:
        claim = read_reply(state.output.completion, lenient)
        answer = None if claim.answer is None else f"{claim.answer:g}"
        return Score(value=score(claim, Truth.of(state.metadata))._asdict(), answer=answer)

    return score_reply
