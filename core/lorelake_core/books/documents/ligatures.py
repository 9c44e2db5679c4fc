"""Spells out the ligatures that a font stores under private codes, by comparing their shapes with its letters'."""

import re
from collections.abc import Sequence

import pymupdf

from lorelake_core.books.documents.characters import is_garbled
from lorelake_core.books.documents.layer import Layer

# Symbol fonts keep their bullets and dice from U+F000 up.
_PRIVATE = re.compile("[\ue000-\uefff\uf001\uf002]")
_IN_A_WORD = re.compile(rf"(?<=[^\W_]){_PRIVATE.pattern}|{_PRIVATE.pattern}(?=[a-z])")


def spell_ligatures(pdf: pymupdf.Document, layers: Sequence[Layer]) -> None:
    holders = [index for index, layer in enumerate(layers) if _PRIVATE.search(layer.stored_text)]
    spellings: dict[tuple[str, str], str] = {}
    # The fullest page comes first, since it has the most letters to compare with.
    for index in sorted(holders, key=lambda index: -len(layers[index].stored_text)):
        layer = layers[index]
        if (unknown := _codes_in_words(layer) - spellings.keys()) and not is_garbled(layer.stored_text):
            from lorelake_core.books.documents.glyphs import read_glyphs  # numpy and Pillow are slow to load

            spellings |= {glyph: glyph[1] for glyph in unknown} | read_glyphs(pdf[index], layer, unknown)
    for index in holders if spellings else ():
        for line in layers[index].fragments:
            for span in line.spans:
                for code in _PRIVATE.findall(span["text"]):
                    letters = spellings.get((span["font"], code), code)
                    span["text"], line.text = (
                        span["text"].replace(code, letters, 1),
                        line.text.replace(code, letters, 1),
                    )


def _codes_in_words(layer: Layer) -> set[tuple[str, str]]:
    """The font and code of each private character that touches a letter."""
    return {
        (span["font"], code)
        for line in layer.fragments
        for code in _IN_A_WORD.findall(line.text)
        for span in line.spans
        if code in span["text"]
    }
