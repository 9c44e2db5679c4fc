"""Drafts a catalog from the colours that a map was painted in, ignoring shades from resizing and compression."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageFilter

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.catalog import OBJECT, TERRAIN, parse_catalog
from lorelake_core.maps.scenes.colours import to_hex
from lorelake_core.maps.scenes.extract import measure_map
from lorelake_core.maps.scenes.images import is_16_bit_grey, load_map
from lorelake_core.maps.scenes.model import Instance, SceneClass
from lorelake_core.maps.scenes.runs import Floats, Ints
from lorelake_core.maps.scenes.side_files import MAX_MEGAPIXELS
from lorelake_core.maps.scenes.world import DEFAULT_WORLD_SIZE
from lorelake_core.text.display import display_name

# A class counts as ground if it covers this much of the map, or if one patch covers or spans these shares of it.
_GROUND_COVERAGE_PCT = 40
_GROUND_PATCH_SHARE = 0.01
_GROUND_SPAN_SHARE = 0.3

_COLOUR_NAMES = (
    "black white gray silver red maroon brown sienna orange gold yellow khaki tan beige olive lime green darkgreen "
    "lightgreen seagreen teal turquoise cyan skyblue steelblue blue navy indigo purple violet magenta hotpink pink "
    "salmon crimson"
)

MAX_COLOURS = 64

_STRIP_PIXELS = 1 << 20
_REACH_PX = 2  # a pixel is flat if its colour holds this far in each direction
_MAX_FLAT_STEP = 12  # in each channel, once noise is smoothed
_SHADE_DISTANCE = 22  # shades this near a commoner colour belong to it
_MIN_FLAT_PX = 12
_MIN_SHARE_OF_SHADES = 0.02  # a colour this rare beside a near one is its fringe
_MAX_BLEND_ERROR = 2.0
_MIN_BLENDS = 3  # smoothing makes many; one or two are classes that happen to lie between others


def draft_catalog(image: Path, max_megapixels: float = MAX_MEGAPIXELS) -> dict[str, Any]:
    """Draft a catalog with a class for each colour, commonest first. Intents are guessed from the shapes."""
    colours = _main_colours(load_map(image, max_megapixels))
    if not colours:
        raise InputError(f"{display_name(image)} has no patch of flat colour. Check that it is a semantic map.")
    as_objects = [{"name": colour, "hex": colour, "intent_type": OBJECT} for colour in colours]
    scene = measure_map(image, parse_catalog({"classes": as_objects}), None, DEFAULT_WORLD_SIZE, max_megapixels).scene
    ground = {patch.class_name for patch in scene.instances if _is_wide(patch, scene.width_px, scene.height_px)}
    rows = sorted(scene.classes, key=lambda row: -row.area_px)
    names = _names([row.class_name for row in rows])
    classes = [_entry(name, row, row.class_name in ground) for name, row in zip(names, rows, strict=True)]
    return {"image_size": [scene.width_px, scene.height_px], "classes": classes}


def _is_wide(patch: Instance, width: int, height: int) -> bool:
    span = max((patch.x1 - patch.x0) / width, (patch.y1 - patch.y0) / height)
    return patch.area_px >= _GROUND_PATCH_SHARE * width * height or span >= _GROUND_SPAN_SHARE


def _entry(name: str, row: SceneClass, has_wide_patch: bool) -> dict[str, Any]:
    is_ground = has_wide_patch or row.coverage_pct >= _GROUND_COVERAGE_PCT or not row.instance_count
    patches = f"{row.instance_count} patch" + ("" if row.instance_count == 1 else "es")
    return {
        "name": name,
        "hex": row.hex,
        "intent_type": TERRAIN if is_ground else OBJECT,
        "description": f"{row.coverage_pct:.3g}% of the map, in {patches}",
    }


def _names(colours: list[str]) -> list[str]:
    known = _COLOUR_NAMES.split()
    known_rgb = np.array([ImageColor.getrgb(name) for name in known])
    uses: Counter[str] = Counter()
    names = []
    for colour in colours:
        name = known[int(np.square(known_rgb - ImageColor.getrgb(colour)).sum(axis=1).argmin())]
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name}_{uses[name]}")
    return names


def _main_colours(image: Image.Image) -> list[str]:
    """List a map's colours as "#rrggbb". If there are few, even thin lines count unless they are blends."""
    exact = _exact_colours(image)
    return list(map(to_hex, _peaks(*_tally(image, smooth=True)) if exact is None else exact))


def _exact_colours(image: Image.Image) -> list[Floats] | None:
    counts: Counter[tuple[int, ...]] = Counter()
    for strip in _overlapping_strips(image):
        found = strip.getcolors(MAX_COLOURS * 2)
        if found is None:
            return None
        for count, colour in found:
            if isinstance(colour, tuple) and colour[3]:
                counts[colour[:3]] += count
    if len(counts) > MAX_COLOURS:
        return None
    commonest_first = list(np.array(sorted(counts, key=lambda colour: -counts[colour]), dtype=np.float64))
    kept = list(_tally(image, smooth=False)[0])
    for thin in commonest_first:
        if not kept or not _is_blend(thin, np.array(kept)):
            kept.append(thin)
    return kept if len(counts) - len(kept) >= _MIN_BLENDS else commonest_first


def _is_blend(colour: Floats, others: Floats) -> bool:
    """Whether a colour equals one of the others, or lies on the line between two of them."""
    start, along = others[:, None], others[None] - others[:, None]
    share = ((colour - start) * along).sum(axis=2) / np.maximum(np.square(along).sum(axis=2), 1)
    nearest = start + np.clip(share, 0, 1)[..., None] * along
    return bool(np.linalg.norm(nearest - colour, axis=2).min() <= _MAX_BLEND_ERROR)


def _overlapping_strips(image: Image.Image) -> Iterator[Image.Image]:
    rows = max(8 * _REACH_PX, _STRIP_PIXELS // image.width)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows + 2 * _REACH_PX, image.height)))
        if is_16_bit_grey(strip):
            strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
        yield strip.convert("RGBA")


def _tally(image: Image.Image, smooth: bool) -> tuple[Floats, Ints]:
    """The colours of flat pixels, and how many pixels have each."""
    tallies = [np.unique(_flat_pixels(strip, smooth), return_counts=True) for strip in _overlapping_strips(image)]
    packed, index = np.unique(np.concatenate([colours for colours, _ in tallies]), return_inverse=True)
    counts = np.bincount(index, weights=np.concatenate([counts for _, counts in tallies]), minlength=len(packed))
    return packed.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float64), counts.astype(np.int64)


def _flat_pixels(strip: Image.Image, smooth: bool) -> NDArray[np.uint32]:
    pixels = np.asarray(strip.filter(ImageFilter.BoxBlur(1)) if smooth else strip)
    height, width = (max(size - 2 * _REACH_PX, 0) for size in pixels.shape[:2])
    centre = pixels[_REACH_PX : _REACH_PX + height, _REACH_PX : _REACH_PX + width]
    step = np.zeros_like(centre)
    for top, left in ((0, 0), (0, 2 * _REACH_PX), (2 * _REACH_PX, 0), (2 * _REACH_PX, 2 * _REACH_PX)):
        corner = pixels[top : top + height, left : left + width]
        np.maximum(step, np.maximum(corner, centre) - np.minimum(corner, centre), out=step)
    is_flat = ((step > (_MAX_FLAT_STEP if smooth else 0)).view(np.uint32)[..., 0] == 0) & (centre[..., 3] > 0)
    packed: NDArray[np.uint32] = centre.view("<u4")[..., 0][is_flat]
    return packed & np.uint32(0xFFFFFF)


def _peaks(colours: Floats, counts: Ints) -> list[Floats]:
    """Cluster colours by repeatedly taking the commonest one that is left, together with its near shades."""
    peaks: list[Floats] = []
    sizes: list[int] = []
    while counts.sum() >= _MIN_FLAT_PX and len(peaks) < MAX_COLOURS:
        seed = colours[counts.argmax()]
        is_shade = np.linalg.norm(colours - seed, axis=1) <= _SHADE_DISTANCE
        size = int(counts[is_shade].sum())
        is_fringe = any(
            np.linalg.norm(peak - seed) <= 2 * _SHADE_DISTANCE and size < _MIN_SHARE_OF_SHADES * peak_size
            for peak, peak_size in zip(peaks, sizes, strict=True)
        )
        if size >= _MIN_FLAT_PX and not is_fringe:
            shades, weights = colours[is_shade], counts[is_shade]
            peaks.append(seed if 2 * weights.max() > size else np.average(shades, axis=0, weights=weights))
            sizes.append(size)
        colours, counts = colours[~is_shade], counts[~is_shade]
    return peaks
