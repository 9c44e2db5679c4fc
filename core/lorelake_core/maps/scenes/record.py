"""Reads the record that `generate` leaves beside a map: its question, and the answer that it claims."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.json_files import quote, read_json, value_at
from lorelake_core.text.display import display_name

FORMAT_VERSION = 1
SIDES = ("left", "right", "above", "below")
_PROMPTS = ("answer_only", "boxes", "points", "boxes_1000", "points_1000")
_MAX_PX, _MAX_SCALE = 2**20, 2**6  # so that a scaled box fits the tables' integers


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < _MAX_PX


def _is_size(value: Any) -> bool:
    return _is_count(value) and value > 0


def _is_boxes(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(box, list) and len(box) == 4 and all(map(_is_count, box)) for box in value
    )


# Each column's place in the record, and what it must hold.
_FIELDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "question_id": ("question_id", _is_text),
    "task": ("task", _is_text),
    "split": ("split", _is_text),
    "seed": ("trace.seed", lambda value: type(value) is int and abs(value) < 2**63),
    "target": ("target", _is_text),
    "side": ("side", lambda value: value is None or value in SIDES),
    "territory": ("territory", lambda value: value is None or _is_text(value)),
    "prompt": ("prompts.boxes", _is_text),
    "prompts": ("prompts", lambda value: all(_is_text(value_at(value, [name])) for name in _PROMPTS)),
    "image_path": ("image.path", _is_text),
    "image_width_px": ("image.width", _is_size),
    "image_height_px": ("image.height", _is_size),
    "image_sha256": ("image.sha256", _is_text),
    "margin_px": ("map.margin_px", _is_count),
    "scale": ("map.scale", lambda value: _is_size(value) and value <= _MAX_SCALE),
    "answer": ("answer", _is_count),
    "boxes": ("boxes", _is_boxes),
    "trace": ("trace", lambda value: isinstance(value, dict)),
    "pair_id": ("pair_id", lambda value: value is None or _is_text(value)),
    "difficulty_bin": ("difficulty_bin", lambda value: value is None or _is_count(value)),
}


def load_record(path: Path) -> dict[str, Any]:
    """Read and check a generator's record, and return it as a row of `generator_records`."""
    record = read_json(path)
    version = value_at(record, ["format_version"])
    if type(version) is int and version > FORMAT_VERSION:
        raise InputError(f"{display_name(path)} has version {version}, which is too new. Upgrade lorelake.")
    if version != FORMAT_VERSION:
        raise _broken(path, "format_version", version)
    row = {}
    for column, (place, is_valid) in _FIELDS.items():
        row[column] = value_at(record, place.split("."))
        if not is_valid(row[column]):
            raise _broken(path, place, row[column])
    row["difficulty_bin"] = row["difficulty_bin"] or 0
    for column in ("prompts", "trace"):
        try:
            row[column] = json.dumps(row[column], allow_nan=False, ensure_ascii=False).encode().decode()
        except ValueError as error:  # DuckDB would refuse it, and with it every other map of the batch
            raise _broken(path, column, row[column]) from error
    return row


def _broken(path: Path, place: str, value: Any) -> InputError:
    fault = f"has no {place}" if value is None else f"has {quote(value)} as its {place}"
    return InputError(f"{display_name(path)} {fault}. Generate it again, or delete it to keep the map alone.")
