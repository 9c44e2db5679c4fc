"""Undoes a conversion to another colour space, such as a screenshot's to Display P3."""

from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image, ImageCms

from lorelake_core.maps.scenes.colours import Channels, nearest, packed_pixels, to_channels

_SAMPLE_SIZE = (128, 128)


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
