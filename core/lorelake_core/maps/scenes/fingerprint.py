"""Fingerprints a map by its pixels, so that its corrections still find it in another file.

A fingerprint is `DIGEST-WxH-SKETCH`. Saving without loss keeps all of it. The sketch, the mean colours of a coarse
grid, also comes through JPEG nearly as it was. Changing either would orphan users' corrections.
"""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lorelake_core.maps.scenes.class_map import ClassMap

_DIGEST_LENGTH = 16
_CELLS = 3  # the sketch's cells along each side of the map
_SAMPLES = 32  # sampled pixels along each side of a cell
_MAX_SKETCH_DRIFT = 3  # of 255, in any cell and channel
_UNASSIGNED = 1 << 24


def map_fingerprint(pixels: "ClassMap", colours: Sequence[str]) -> str:
    """Fingerprint a map. Colours are hashed, not labels, so renaming or reordering classes changes nothing."""
    import numpy as np  # matching corrections needs only `look_alike`, and should not pay for numpy

    palette = np.array([*(int(colour[1:], 16) for colour in colours), _UNASSIGNED])
    runs = np.concatenate([palette[pixels.runs.label], pixels.runs.length]).astype("<u4")
    steps = (np.arange(_CELLS * _SAMPLES) + 0.5) / (_CELLS * _SAMPLES)
    x, y = (steps * pixels.width).astype(np.int64), (steps * pixels.height).astype(np.int64)
    sampled = palette[pixels.labels_at(x[None, :], y[:, None])].reshape(_CELLS, _SAMPLES, _CELLS, _SAMPLES)
    means = np.stack([(sampled >> shift & 255).mean(axis=(1, 3)) for shift in (16, 8, 0)], axis=-1)
    digest = hashlib.sha256(runs.tobytes()).hexdigest()[:_DIGEST_LENGTH]
    return f"{digest}-{pixels.width}x{pixels.height}-{means.round().astype(np.uint8).tobytes().hex()}"


def look_alike(fingerprint: str, other: str) -> bool:
    """Whether two fingerprints have the same size and nearly the same sketch, as after lossy saving."""
    try:
        (_, size, sketch), (_, other_size, other_sketch) = fingerprint.split("-"), other.split("-")
        pairs = list(zip(bytes.fromhex(sketch), bytes.fromhex(other_sketch), strict=True))
    except ValueError:
        return False
    return size == other_size and all(abs(one - two) <= _MAX_SKETCH_DRIFT for one, two in pairs)
