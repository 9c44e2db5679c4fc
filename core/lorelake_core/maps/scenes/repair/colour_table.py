"""A cache of the likeliest class for each colour, before neighbouring pixels are considered."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lorelake_core.maps.scenes.colours import RGB_MASK, Channels, Colours, is_transparent, nearest, to_channels
from lorelake_core.maps.scenes.repair.blends import to_luma_chroma
from lorelake_core.maps.scenes.repair.palette import OFF_PALETTE_DISTANCE

Labels = NDArray[np.uint16]
Fits = NDArray[np.uint8]

# How well a colour fits its class.
EXACT, CLOSE, LOOSE, FAR = range(4)

# An entry's low 16 bits hold the fit and the label, and its high 16 bits hold _KNOWN and the plain label. Zero means
# that the colour has not been seen yet.
_LABEL_BITS = 14
_LABEL_MASK = np.uint16((1 << _LABEL_BITS) - 1)
_KNOWN = 1 << 31


class Guess(NamedTuple):
    label: Labels
    fit: Fits
    plain_label: Labels  # the label of the nearest catalog colour, with no repair at all


class ColourTable:
    def __init__(self, listed: Channels, painted: Channels, tolerances: Mapping[int, int], close: float) -> None:
        """Start an empty table. `close` is the RGB distance that the map's noise can account for."""
        self._listed, self._painted, self._tolerances, self._close = listed, painted, tolerances, close
        self._unassigned = listed.shape[1]
        self._entries = np.zeros(RGB_MASK + 1, dtype=np.uint32)

    def guess(self, colours: Colours) -> Guess:
        rgb = colours & RGB_MASK
        entries = self._entries.take(rgb)
        new = np.flatnonzero(entries == 0)
        if len(new):
            new_rgb = rgb.ravel()[new]
            ordered = np.sort(new_rgb)
            self._add_colours(ordered[np.diff(ordered, append=-1) != 0])
            entries.ravel()[new] = self._entries[new_rgb]
        entries[is_transparent(colours)] = self._unassigned << 16 | EXACT << _LABEL_BITS | self._unassigned
        low, high = entries.astype(np.uint16), (entries >> 16).astype(np.uint16)
        return Guess(low & _LABEL_MASK, (low >> _LABEL_BITS).astype(np.uint8), high & _LABEL_MASK)

    def enforce_tolerances(self, labels: Labels, colours: Colours) -> None:
        """Unassigns each pixel that lies outside its class's tolerance."""
        for label in self._tolerances:
            members = np.nonzero(labels == label)
            labels[members] = np.where(self._tolerates(label, to_channels(colours[members])), label, self._unassigned)

    def _add_colours(self, rgb: Colours) -> None:
        colours = to_channels(rgb)
        plain, listed_distance = nearest(colours, self._listed)
        labels, _ = nearest(to_luma_chroma(colours), to_luma_chroma(self._painted))
        distance = np.linalg.norm(colours - self._painted[:, labels], axis=0)
        is_far = (listed_distance > OFF_PALETTE_DISTANCE) & (distance > max(OFF_PALETTE_DISTANCE, self._close))
        fit = np.select([distance <= self._close, is_far], [CLOSE, FAR], LOOSE)
        # A class takes the colours within its tolerance, unless they are already close to another class.
        for label in self._tolerances:
            claimed = self._tolerates(label, colours) & (fit != CLOSE)
            labels[claimed], fit[claimed] = label, CLOSE
        # Noise can land on the listed colour of a class that has drifted away from it.
        is_exact = (listed_distance == 0) & ((labels == plain) | (self._painted == self._listed).all())
        labels[is_exact], fit[is_exact] = plain[is_exact], EXACT
        self._entries[rgb] = _KNOWN | plain << 16 | fit << _LABEL_BITS | labels

    def _tolerates(self, label: int, colours: Channels) -> NDArray[np.bool_]:
        gaps: Channels = np.abs(colours - self._listed[:, label, None]).max(axis=0)
        return gaps <= self._tolerances[label]
