"""A question's right answer, and its form in the rows of a Trace export."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from lorelake_core.errors import InputError

Annotation = Literal["boxes", "points"]
Coordinates = Literal["pixels", "0-1000"]

# What `Truth.of` reads of an export's row, and of a row of `questions`.
TRUTH_COLUMNS = (
    "answer_gt",
    "annotation_gt",
    "image_sizes_exported",
    "answer",
    "boxes",
    "image_width_px",
    "image_height_px",
)

_SCALE = 1000
# Trace's names for each kind of annotation, and for the rule that scores it.
_TRACE_NAMES = {"boxes": ("bbox_set", "bbox_set_soft_iou_v0"), "points": ("point_set", "point_set_soft_distance_v0")}


class Truth(NamedTuple):
    answer: int
    boxes_px: list[list[float]]
    size_px: tuple[int, int] | None  # None for Trace's own rows, unless they embed the picture
    coordinates: Coordinates = "pixels"  # the scale that the prompt asks for

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Truth":
        """Read the right answer from a row of `questions`, or of an export's JSONL or Parquet."""
        try:
            if "answer_gt" not in row:
                size = _size(row.get("image_width_px"), row.get("image_height_px"))
                return cls(int(row["answer"]), _boxes(row["boxes"]), size)
            annotation = as_mapping(row["annotation_gt"])
            return cls(
                int(as_mapping(row["answer_gt"])["value"]),
                _boxes(annotation.get("boxes_px", annotation["value"])),
                next((_size(**each) for each in row.get("image_sizes_exported", ())), None),
                annotation.get("coordinates", "pixels"),
            )
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            cause = f"has no {error}" if isinstance(error, KeyError) else f"cannot be read ({error})"
            raise InputError(
                f"The question {cause}. Give one whole row of `questions` or of a trace export, as a dict."
            ) from error

    def on_scale(self, coordinates: Coordinates) -> "Truth":
        if coordinates not in get_args(Coordinates):
            raise InputError(f"coordinates cannot be {coordinates!r}. Give one of: {', '.join(get_args(Coordinates))}.")
        if coordinates != "pixels" and not self.size_px:
            raise InputError("The 0-1000 scale needs the picture's size, which the question lacks. Give its whole row.")
        return self._replace(coordinates=coordinates)

    def shapes(self, annotation: Annotation) -> list[list[float]]:
        """Return the boxes or their centres, on the prompt's scale."""
        centres = [[(x0 + x1) / 2, (y0 + y1) / 2] for x0, y0, x1, y1 in self.boxes_px]
        return [self._scaled(shape) for shape in (self.boxes_px if annotation == "boxes" else centres)]

    def trace_columns(self, annotation: Annotation) -> dict[str, Any]:
        kind, rule = _TRACE_NAMES[annotation]
        is_exact = (annotation, self.coordinates) == ("boxes", "pixels")
        # Points and rounded boxes alone could not grade a reply of the other kind or scale.
        extras = {} if is_exact else {"coordinates": self.coordinates, "boxes_px": self.boxes_px}
        return {
            "answer_gt": {"type": "integer", "value": self.answer},
            "annotation_gt": {"type": kind, "value": self.shapes(annotation), **extras},
            "reward_contract": {
                "reward_contract_version": "v0",
                "answer": {"id": "answer_exact_match_v0", "type": "integer"},
                "annotation": {"id": rule, "type": kind},
            },
        }

    def _scaled(self, shape: Sequence[float]) -> list[float]:
        if self.coordinates == "pixels" or not self.size_px:
            return [_plain(value) for value in shape]
        return [round(value * _SCALE / self.size_px[index % 2]) for index, value in enumerate(shape)]


def as_mapping(value: Any) -> dict[str, Any]:
    return dict(json.loads(value) if isinstance(value, str) else value)


def _size(width: Any, height: Any) -> tuple[int, int] | None:
    return (int(width), int(height)) if width and height else None


def _boxes(boxes: Any) -> list[list[float]]:
    return [[_plain(x0), _plain(y0), _plain(x1), _plain(y1)] for x0, y0, x1, y1 in boxes]


def _plain(value: Any) -> float:
    number = float(value)
    return int(number) if number.is_integer() else number
