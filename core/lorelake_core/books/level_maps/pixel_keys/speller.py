"""Reads the characters in a box, says whether they are a whole label, and corrects the box."""

from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from PIL import Image

from lorelake_core.books.level_maps.pixel_keys.network import Floats, run, sigmoid

ALPHABET = " 0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ."  # a space is no character, and the stop is also a dash
SLOTS = 4
PATCH_SIZE_PX = (48, 32)
# The network's outputs: whether it is a label, its style, its box within the patch, and a character for each slot.
IS_LABEL, STYLE, BOX, CHARACTERS = 0, slice(1, 4), slice(4, 8), slice(8, 8 + SLOTS * len(ALPHABET))
MOST_READINGS = 4
LEAST_PROBABILITY = 0.01


class Spellings(NamedTuple):
    """A row for each box."""

    is_label: Floats
    styles: Floats  # lightness, framed and among words, as in `Mark`
    boxes: Floats
    characters: Floats  # the probability of each character in each slot

    @property
    def confidences(self) -> Floats:
        """The probability of each likeliest reading."""
        return np.asarray(self.is_label * self.characters.max(axis=2).prod(axis=1))

    def readings(self, row: int) -> tuple[tuple[str, float], ...]:
        choices = [
            [(ALPHABET[index], float(slot[index])) for index in np.flatnonzero(slot >= 2 * LEAST_PROBABILITY)]
            for slot in self.characters[row]
        ]
        found: dict[str, float] = {}
        for choice in product(*choices):
            text = "".join(character for character, _ in choice).replace(" ", "")
            found[text] = found.get(text, 0) + float(self.is_label[row]) * prod(chance for _, chance in choice)
        likeliest = sorted(found.items(), key=lambda reading: -reading[1])[:MOST_READINGS]
        return tuple((text, round(chance, 3)) for text, chance in likeliest if text and chance >= LEAST_PROBABILITY)


def spell(picture: Image.Image, boxes: Floats) -> Spellings:
    """Read upright labels in one or more boxes, given as centre and size."""
    windows = windows_round(boxes)
    outputs = run("speller", cut_patches(picture, windows))[:, 0, 0]
    logits = outputs[:, CHARACTERS].reshape(-1, SLOTS, len(ALPHABET))
    odds = np.exp(logits - logits.max(axis=2, keepdims=True))
    centres, sizes = (windows[:, :2] + windows[:, 2:]) / 2, windows[:, 2:] - windows[:, :2]
    shifts, log_sizes = np.hsplit(outputs[:, BOX].clip(-3, 3), 2)
    return Spellings(
        sigmoid(outputs[:, IS_LABEL]),
        sigmoid(outputs[:, STYLE]),
        np.hstack([centres + shifts * sizes / 2, np.exp(log_sizes) * sizes / 2]),
        odds / odds.sum(axis=2, keepdims=True),
    )


def windows_round(boxes: Floats) -> Floats:
    """The corners of what is shown of each box, with room to see a frame or a neighbouring letter."""
    widths, heights = boxes[:, 2], boxes[:, 3]
    reach = np.column_stack([np.maximum(widths + 1.3 * heights, 2.1 * heights), 1.7 * heights]).clip(2) / 2
    return np.hstack([boxes[:, :2] - reach, boxes[:, :2] + reach]).round()


def cut_patches(picture: Image.Image, windows: Floats) -> np.typing.NDArray[np.uint8]:
    crops = (picture.crop(window) for window in windows.tolist())
    return np.stack([np.asarray(crop.resize(PATCH_SIZE_PX, Image.Resampling.BILINEAR)) for crop in crops])
