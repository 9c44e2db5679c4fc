"""Runs the two small convolutional networks, in numpy."""

from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Name = Literal["finder", "speller"]

WEIGHTS_FILE = "weights.npz"
# Windows are copied out this many at a time, so that they stay in the processor's cache.
WINDOWS_AT_ONCE = 2048


class Layer(NamedTuple):
    kernel: Floats  # rows, columns, channels in, channels out
    bias: Floats
    stride: int
    padding: int


def run(name: Name, pictures: NDArray[np.uint8]) -> Floats:
    """A network's output for RGB pictures. Both are indexed by picture, row, column and channel."""
    *hidden, last = _layers(name)
    values = pictures.astype(np.float32) / np.float32(127.5) - np.float32(1)
    for layer in hidden:
        values = convolve(values, layer)
        np.maximum(values, 0, out=values)
    return convolve(values, last)


def convolve(values: Floats, layer: Layer) -> Floats:
    edge = (layer.padding, layer.padding)
    padded = np.pad(values, ((0, 0), edge, edge, (0, 0)))
    windows = sliding_window_view(padded, layer.kernel.shape[:3], axis=(1, 2, 3))[:, :: layer.stride, :: layer.stride]
    count, rows, columns = windows.shape[:3]
    matrix = layer.kernel.reshape(-1, len(layer.bias))
    result = np.empty((count, rows, columns, len(layer.bias)), np.float32)
    row_step, picture_step = max(1, WINDOWS_AT_ONCE // columns), max(1, WINDOWS_AT_ONCE // (rows * columns))
    for picture in range(0, count, picture_step):
        for row in range(0, rows, row_step):
            part = np.s_[picture : picture + picture_step, row : row + row_step]
            result[part] = (windows[part].reshape(-1, len(matrix)) @ matrix + layer.bias).reshape(result[part].shape)
    return result


def sigmoid(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2, np.float32)


@cache
def _layers(name: Name) -> list[Layer]:
    with files(__package__).joinpath(WEIGHTS_FILE).open("rb") as file, np.load(file) as arrays:
        return [
            Layer(*(arrays[f"{name}.{index}.{part}"].astype(np.float32) for part in ("kernel", "bias")), *steps)
            for index, steps in enumerate(arrays[f"{name}.steps"].tolist())
        ]
