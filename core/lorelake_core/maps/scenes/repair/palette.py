"""Finds the colours that a map is really painted in, which may have drifted from its catalog's."""

from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageCms

from lorelake_core.maps.scenes.colours import (
    Channels,
    Colours,
    is_transparent,
    nearest,
    packed_pixels,
    squared_distances,
    strips,
    to_channels,
)

# An RGB distance beyond what compression or an image model's drift (up to about 20 a channel) does to a flat colour.
OFF_PALETTE_DISTANCE = 40

_TILE = 3
_MOST_TILES = 1 << 16
_LEAST_TILES_OF_A_PAINT = 3
_MOST_PAINTS = 256
_PAINT_RADIUS = 10  # shades this near in RGB are one paint
_FLAT_SPREAD = 6  # in RGB within a tile, on a map with no noise
MOST_NOISE = 30  # above this, the image is some other kind of picture and not a damaged map

_SAMPLE_SIZE = (128, 128)


class Sample(NamedTuple):
    colours: Channels  # the mean of each flat tile
    noise: float  # the usual RGB distance of a pixel from its tile's mean


class _Paint(NamedTuple):
    colour: Channels
    tiles: int


def sample_flat_colours(image: Image.Image) -> Sample:
    """Sample colours and noise from small tiles across the map, leaving out tiles that an edge crosses."""
    step = _TILE * max(1, round((image.width * image.height / _MOST_TILES) ** 0.5 / _TILE))
    crops = (image.crop((0, top, image.width, bottom)) for top, bottom in strips(image, step))
    tiles = np.concatenate([_tiles(packed_pixels(crop), step) for crop in crops], axis=1)
    pixels = to_channels(tiles.compress(~is_transparent(tiles).any(axis=0), axis=1))
    means = pixels.mean(axis=1)
    spread = np.sqrt(np.square(pixels - means[:, None]).sum(axis=0).mean(axis=0))
    if not len(spread):
        return Sample(means, 0)
    # In a busy map most tiles hold an edge, so noise is measured on the calmest quarter.
    noise = min(float(np.quantile(spread, 0.25)), MOST_NOISE)
    return Sample(means.compress(spread <= 1.5 * noise + _FLAT_SPREAD, axis=1), noise)


def fit_palette(sample: Sample, listed: Channels, fixed: Sequence[int]) -> Channels:
    """Move each catalog colour, unless its label is `fixed`, to the commonest painted colour that is nearest it."""
    paints = _find_paints(sample)
    fitted = listed.copy()
    if not paints:
        return fitted
    owned: dict[int, list[Channels]] = {}
    labels, distances = nearest(np.column_stack([paint.colour for paint in paints]), listed)
    for paint, label, distance in zip(paints, labels.tolist(), distances.tolist(), strict=True):
        if distance <= OFF_PALETTE_DISTANCE:
            owned.setdefault(label, []).append(paint.colour)
    for label in [label for label, colours in owned.items() if len(colours) > 1]:
        _reassign_drifted_paint(label, owned, listed)
    for label in owned.keys() - fixed:
        fitted[:, label] = owned[label][0]
    return fitted


def _reassign_drifted_paint(label: int, owned: dict[int, list[Channels]], listed: Channels) -> None:
    """If two paints are nearest to one class and a similar class has none, give one of them to that class."""
    pair = owned[label][:2]
    if np.linalg.norm(pair[0] - pair[1]) < 2 * _PAINT_RADIUS:
        return
    costs = np.array([squared_distances(listed, colour) for colour in pair])
    staying = costs[::-1, label, None].copy()
    costs[:, list(owned)] = np.inf
    costs[costs > OFF_PALETTE_DISTANCE**2] = np.inf
    leaver, other = np.unravel_index((costs + staying).argmin(), costs.shape)
    if np.isfinite(costs[leaver, other]):
        owned[int(other)] = [owned[label].pop(leaver)]


def _find_paints(sample: Sample) -> list[_Paint]:
    """The clusters of flat colours, commonest first."""
    colours, paints = sample.colours, []
    cells = np.array([1 << 12, 1 << 6, 1]) @ (colours.astype(np.int64) >> 2)
    for _ in range(_MOST_PAINTS):
        if len(cells) < _LEAST_TILES_OF_A_PAINT:
            break
        values, counts = np.unique(cells, return_counts=True)
        seed = np.median(colours[:, cells == values[counts.argmax()]], axis=1)
        is_member = squared_distances(colours, seed) <= (_PAINT_RADIUS + sample.noise / 4) ** 2
        if is_member.sum() >= _LEAST_TILES_OF_A_PAINT:
            paints.append(_Paint(np.median(colours.compress(is_member, axis=1), axis=1), int(is_member.sum())))
        colours, cells = colours.compress(~is_member, axis=1), cells[~is_member]
    paints.sort(key=lambda paint: -paint.tiles)
    return [paint for rank, paint in enumerate(paints) if not _is_spill(paint, paints[:rank], sample)]


def _is_spill(paint: _Paint, commoner: list[_Paint], sample: Sample) -> bool:
    """Whether a paint is only the edge of a commoner paint's cluster, with no gap between the two."""
    if not commoner:
        return False
    (index,), (distance,) = nearest(paint.colour[:, None], np.column_stack([other.colour for other in commoner]))
    if distance > OFF_PALETTE_DISTANCE:
        return False
    between, here = (
        np.count_nonzero(squared_distances(sample.colours, centre) <= (distance / 4) ** 2)
        for centre in ((paint.colour + commoner[index].colour) / 2, paint.colour)
    )
    return bool(2 * between >= here)


def _tiles(pixels: Colours, step: int) -> Colours:
    """Cut out a small tile every `step` pixels, and return each tile's pixels as one column."""
    rows, columns = (max(0, size - _TILE + 1) for size in pixels.shape)
    offsets = np.ndindex(_TILE, _TILE)
    return np.array([pixels[y : y + rows : step, x : x + columns : step].ravel() for y, x in offsets])


def in_catalog_space(image: Image.Image, listed: Channels) -> Image.Image:
    """Convert the image to sRGB if that brings it nearer the catalog.

    This undoes a screenshot's conversion to Display P3, say. It is not always done, since a profile is often attached
    with no pixel converted.
    """
    profile = image.info.get("icc_profile")
    if profile:
        sample = image.resize(_SAMPLE_SIZE, Image.Resampling.NEAREST)
        with suppress(ImageCms.PyCMSError, OSError, ValueError):  # viewers ignore a broken profile too
            if _misfit(_to_srgb(sample, profile), listed) < _misfit(sample, listed):
                return _to_srgb(image, profile)
    return image


def _to_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    source = image if image.mode in ("RGB", "CMYK", "L") else image.convert("L" if image.mode == "LA" else "RGB")
    embedded, srgb = ImageCms.ImageCmsProfile(BytesIO(profile)), ImageCms.createProfile("sRGB")
    converted = ImageCms.buildTransform(embedded, srgb, source.mode, "RGB").apply(source)
    if image.has_transparency_data:
        converted.putalpha(image.convert("RGBA").getchannel("A"))
    return converted


def _misfit(sample: Image.Image, listed: Channels) -> float:
    return float(np.mean(nearest(to_channels(packed_pixels(sample).ravel()), listed)[1]))
