"""The class of every pixel of a map."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lorelake_core.maps.scenes.runs import Ints, Runs, runs_from_starts

_STORED = np.dtype("<u4")


@dataclass(frozen=True, slots=True, eq=False)
class ClassMap:
    """Every pixel's label, as runs. A label indexes `names`, and unassigned pixels have `len(names)`."""

    width: int
    height: int
    names: tuple[str, ...]
    runs: Runs  # they cover every pixel

    def runs_of(self, *names: str) -> Runs:
        return self.runs.with_labels(self._labels_of(names))

    def mask(self, *names: str) -> NDArray[np.bool_]:
        """Return a 2D mask that is true where a pixel has one of these classes."""
        is_chosen = np.isin(self.runs.label, self._labels_of(names))
        return is_chosen.repeat(self.runs.length).reshape(self.height, self.width)

    def labels(self) -> NDArray[np.unsignedinteger]:
        """Return every pixel's label as a 2D array of the smallest type that holds them."""
        labels = self.runs.label.astype(np.min_scalar_type(len(self.names)))
        return labels.repeat(self.runs.length).reshape(self.height, self.width)

    def labels_at(self, x: Ints, y: Ints) -> Ints:
        """Return the labels at these pixels, which must lie inside the map."""
        starts = self.runs.y * self.width + self.runs.x0
        return self.runs.label[np.searchsorted(starts, y * self.width + x, side="right") - 1]

    def to_bytes(self) -> bytes:
        """Serialize as every run's label, then every run's length, deflated."""
        return zlib.compress(np.concatenate([self.runs.label, self.runs.length]).astype(_STORED).tobytes(), level=1)

    @classmethod
    def from_bytes(cls, data: bytes, width: int, height: int, names: Sequence[str]) -> Self:
        labels, lengths = np.frombuffer(zlib.decompress(data), _STORED).astype(np.int64).reshape(2, -1)
        return cls(width, height, tuple(names), runs_from_starts(np.cumsum(lengths) - lengths, labels, width, height))

    def _labels_of(self, names: Sequence[str]) -> list[int]:
        return [label for label, name in enumerate(self.names) if name in names]
