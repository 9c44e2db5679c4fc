"""Seeded random numbers keyed by pixel, so that editing one part of a map leaves the rest unchanged."""

import hashlib

import numpy as np

from lorelake_core.maps.scenes.runs import Floats, Ints


def chance_at(x: Ints, y: Ints, seed: int, *purpose: str) -> Floats:
    """Return a number in [0, 1) for each pixel. It is the same in every process and numpy version."""
    key = int.from_bytes(hashlib.sha256(ascii((seed, purpose)).encode()).digest()[:8], "little")
    # SplitMix64, with the pixel as its counter.
    bits = ((y << 32) + x).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(key)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53)
