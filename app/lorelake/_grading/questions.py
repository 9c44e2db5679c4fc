"""Reads the questions that replies are graded against."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lorelake._grading.row_files import read_rows
from lorelake._values import Row
from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.record import load_record
from lorelake_core.maps.villages.recipe import SPLITS
from lorelake_core.maps.villages.truth import Truth, as_mapping

ID_COLUMNS = ("uid", "question_id", "instance_id", "id")


class Question(NamedTuple):
    truth: Truth
    task: str | None
    target: str | None
    side: str | None
    difficulty: int
    pair_id: str | None


def read_questions(path: Path) -> dict[str, Question]:
    """By id. `path` is a trace export or one of its shards, a folder of villages, or a file of `questions` rows."""
    questions: dict[str, Question] = {}
    for place, row in _rows(path):
        if not (question_id := id_of(row)):
            raise InputError(f"{place} has no uid or question_id. Give the questions first, and the replies second.")
        try:
            questions[question_id] = _question(row)
        except (InputError, TypeError, ValueError) as error:
            raise InputError(
                f"{place} has no answer with its boxes, as a row of a trace export or of `questions` has. "
                "Give the questions first, and the replies second."
            ) from error
    if not questions:
        raise InputError(f"{path} holds no questions. Give the --out folder of `export --to trace` or of `generate`.")
    return questions


def id_of(row: Row) -> str | None:
    """Without the apostrophe that `export --to csv` puts before an id that looks like a number."""
    ids = (str(row[name]).strip() for name in ID_COLUMNS if row.get(name) not in (None, ""))
    return next(ids, "").removeprefix("'") or None


def _question(row: Row) -> Question:
    # CSV holds every value as text: a list as JSON, and null as nothing.
    row = {name: json.loads(value) if _is_json_text(name, value) else value for name, value in row.items()}
    task, target, side, pair_id = (row.get(name) or None for name in ("task", "target", "side", "pair_id"))
    task = task and str(task).rpartition("__")[2]
    return Question(Truth.of(row), task, target, side, int(row.get("difficulty_bin") or 0), pair_id)


def _is_json_text(column: str, value: Any) -> bool:
    return column in ("boxes", "image_sizes_exported") and isinstance(value, str)


def _shards(folder: Path) -> list[Path]:
    """The shards of a trace export, in the one of its two formats that it still has."""
    for suffix in ("jsonl", "parquet"):
        if shards := [path for name in SPLITS for path in sorted(folder.glob(f"{name}-*.{suffix}"))]:
            return shards
    return []


def _rows(path: Path) -> Iterator[tuple[str, Row]]:
    if not path.is_dir():
        yield from _with_subjects(path)
        return
    for shard in _shards(path):
        yield from _with_subjects(shard)
    for record in sorted(path.glob("maps/*.question.json")):
        yield str(record), load_record(record)


def _with_subjects(shard: Path) -> Iterator[tuple[str, Row]]:
    """Trace's columns do not say what is counted, or on which side. The traces beside a shard do."""
    subjects: dict[str, dict[Any, Row]] = {}
    for place, row in read_rows(shard, without=["images"]):
        try:
            name = Path(as_mapping(row["trace_ref"])["shard_id"]).name
        except (LookupError, TypeError, ValueError):
            yield place, row
            continue
        if name not in subjects:
            subjects[name] = _subjects(shard.parent / "traces" / name)
        yield place, subjects[name].get(row.get("instance_id"), {}) | row


def _subjects(traces: Path) -> dict[Any, Row]:
    import pyarrow as pa

    try:
        with traces.open("rb") as file, pa.CompressedInputStream(file, "zstd") as stream:
            found = map(json.loads, stream.read().splitlines())
            return {trace["instance_id"]: {key: trace.get(key) for key in ("target", "side")} for trace in found}
    except (OSError, LookupError, ValueError):  # the scores are still right, only not broken down so far
        return {}
