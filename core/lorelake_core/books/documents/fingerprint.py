"""Fingerprints a book by what its pages show, so that highlighting or re-saving it changes nothing.

Paid answers and corrections are keyed by the fingerprint. It is taken from the text as stored, before any of this
package's rules, and changing what goes into it would orphan them.
"""

import hashlib
from collections.abc import Sequence

from pymupdf import mupdf

from lorelake_core.books.documents.layer import Layer

LENGTH = 32
# Saving a PDF copies images in these encodings byte for byte, but may recompress any other.
_KEPT_CODINGS = {mupdf.FZ_IMAGE_JPEG, mupdf.FZ_IMAGE_JPX, mupdf.FZ_IMAGE_JBIG2, mupdf.FZ_IMAGE_FAX}


def fingerprint(layers: Sequence[Layer]) -> str:
    digest = hashlib.sha256()
    known: dict[int, bytes] = {}
    # Text tells books apart, and outlasts a program that shrinks the pictures. So they count only where it is scarce.
    is_mostly_pictures = 2 * sum(layer.has_few_chars for layer in layers) >= len(layers)
    for layer in layers:
        digest.update(b"\f" + "".join(layer.stored_text.split()).encode(errors="replace"))
        if not (is_mostly_pictures and layer.has_few_chars):
            continue
        for placed in layer.images:
            if placed.identity not in known:
                known[placed.identity] = _image_digest(placed.image)
            digest.update(known[placed.identity])
        if not layer.images:
            digest.update(repr([round(edge) for box in layer.shapes for edge in box]).encode())
    return digest.hexdigest()[:LENGTH]


def _image_digest(image: mupdf.FzImage) -> bytes:
    coded = mupdf.ll_fz_compressed_image_buffer(image.m_internal)
    if coded and coded.params.type in _KEPT_CODINGS:
        return hashlib.sha256(mupdf.FzBuffer(mupdf.ll_fz_keep_buffer(coded.buffer)).fz_buffer_extract_copy()).digest()
    try:
        pixels = mupdf.fz_get_unscaled_pixmap_from_image(image)
    except mupdf.FzErrorBase:
        return b"unreadable"
    return hashlib.sha256(mupdf.fz_pixmap_samples_memoryview(pixels)).digest()
