"""Ground height from a grey image of any resolution."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.images import is_16_bit_grey, load_image
from lorelake_core.maps.scenes.runs import Floats
from lorelake_core.maps.scenes.side_files import MAX_MEGAPIXELS
from lorelake_core.maps.scenes.world import DEFAULT_CONFIG, SceneConfig
from lorelake_core.text.display import display_name

MAX_KEPT_SIDE = 4097  # the largest terrain that engines commonly take in one piece
_WHITE = 2**16 - 1


@dataclass(frozen=True, slots=True)
class Heightmap:
    levels: NDArray[np.unsignedinteger]  # 8 or 16 bits; the type's largest value is white
    config: SceneConfig = DEFAULT_CONFIG

    @classmethod
    def of_heights(cls, heights_m: Floats) -> "Heightmap":
        """The 16-bit heightmap whose black and white are the lowest and the highest of these."""
        low = float(heights_m.min())
        scale = float(heights_m.max()) - low or 1.0
        return cls(np.rint((heights_m - low) / scale * _WHITE).astype(np.uint16), SceneConfig(scale, low / scale))

    def kept(self) -> "Heightmap":
        """The same ground as the lake and the exports hold it: in 16 bits, and no larger than they allow."""
        rows, columns = self.levels.shape
        if max(rows, columns) > MAX_KEPT_SIDE:
            return self.of_heights(self.grid_m(min(rows, MAX_KEPT_SIDE), min(columns, MAX_KEPT_SIDE)))
        levels = self.levels.astype(np.uint16) * np.uint16(_WHITE // np.iinfo(self.levels.dtype).max)
        return Heightmap(levels, SceneConfig(self.config.height_scale, self.config.height_offset))

    def grid_m(self, rows: int, columns: int) -> Floats:
        """Heights at evenly spaced points, from edge to edge of the world."""
        return self.heights_m(np.linspace(0, 1, columns), np.linspace(0, 1, rows)[:, None])

    def heights_m(self, east: Floats, south: Floats) -> Floats:
        """Bilinear heights at fractions, from 0 to 1, of the world's width and depth."""
        last_row, last_column = (size - 1 for size in self.levels.shape)
        x, y = east * last_column, south * last_row
        left, top = x.astype(np.int64), y.astype(np.int64)
        right, bottom = np.minimum(left + 1, last_column), np.minimum(top + 1, last_row)
        across, down = x - left, y - top
        upper = self.levels[top, left] * (1 - across) + self.levels[top, right] * across
        lower = self.levels[bottom, left] * (1 - across) + self.levels[bottom, right] * across
        brightness: Floats = (upper * (1 - down) + lower * down) / np.iinfo(self.levels.dtype).max
        return (brightness + self.config.height_offset) * self.config.height_scale


def load_heightmap(
    path: Path, config: SceneConfig = DEFAULT_CONFIG, max_megapixels: float = MAX_MEGAPIXELS
) -> Heightmap:
    image = load_image(path, max_megapixels)
    if image.mode in ("I", "F", "LAB"):
        raise InputError(f"{display_name(path)} is not an 8 or 16-bit heightmap. Export it as a 16-bit grey PNG.")
    image.info.pop("transparency", None)  # only brightness counts
    return Heightmap(np.asarray(image if is_16_bit_grey(image) else image.convert("L")), config)
