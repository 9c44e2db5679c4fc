"""Mends words whose letters are stored apart: spaced-out headings, and accents drawn on their own."""

import math
import re
import unicodedata
from itertools import groupby, pairwise
from statistics import median
from typing import Any

import pymupdf

from lorelake_core.books.documents.characters import VOWELS
from lorelake_core.books.documents.fragments import fragments_of
from lorelake_core.books.documents.layer import Layer, read_letters

Char = dict[str, Any]  # as PyMuPDF gives it; a `synthetic` one is a space that MuPDF put in a gap

WORD_GAP_SCALE = 1.4  # times the gap between spaced letters
KERNING_EM = 0.15
FEWEST_TYPED_LETTERS = 4
FEWEST_VOWELS = 0.2

_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
# Only in alphabets: in Korean or Chinese, one character is often a word.
_CAPITAL, _LETTER = "[A-ZÀ-ÞΑ-ΩА-Я]", "[A-Za-zÀ-ӿ]"
_LONE_LETTERS = re.compile(f" (?:{_CAPITAL} {_CAPITAL}|{_LETTER} {_LETTER} {_LETTER}) ")
_LOOSE_ACCENT = re.compile(f"[{''.join(_ACCENTS)}](?: ?{_LETTER}|(?<={_LETTER}.)|(?<= .) )")
# Kerning closes some of the gaps, so two or three capitals may stand together among the single letters.
_PIECE = r"(?:[A-Z]{2,3}|\S)(?!\S)"
_SPACED = re.compile(rf"(?<!\S){_PIECE}(?: +{_PIECE}){{2,}}")


def mend_letters(page: pymupdf.Page, layer: Layer) -> None:
    """If the page's text suggests either fault, read it again letter by letter, which is slow, and mend it."""
    text = " ".join(["", *[line.text for line in layer.fragments], ""])
    has_accents = any(accent in text for accent in _ACCENTS) and bool(_LOOSE_ACCENT.search(text))
    is_spaced = bool(_LONE_LETTERS.search(text)) and any(_may_be_spaced(line.text) for line in layer.fragments)
    if not has_accents and not is_spaced:
        return
    lines = read_letters(page, layer)
    is_mended = has_accents and _place_accents([span for line in lines for span in line["spans"]])
    for line in lines:
        if _may_be_spaced(_spell_spans(line)):
            for _, spans in groupby(line["spans"], key=lambda span: (span["font"], span["size"])):
                is_mended |= _close_up([char for span in spans for char in span["chars"] if char["c"]])
            _spell_spans(line)
    if is_mended:
        layer.fragments = fragments_of(lines)


def _spell_spans(line: dict[str, Any]) -> str:
    """Give each span the text of its remaining characters, and return the line's."""
    for span in line["spans"]:
        span["text"] = "".join([char["c"] for char in span["chars"]])
    line["spans"] = [span for span in line["spans"] if span["text"]]
    return "".join([span["text"] for span in line["spans"]])


def _may_be_spaced(text: str) -> bool:
    is_likely = _LONE_LETTERS.search(f" {text} ") is not None
    return is_likely and any(_spells_words(run, is_typed=False) for run in _SPACED.findall(text))


def _place_accents(spans: list[dict[str, Any]]) -> bool:
    """Put each accent on the letter that it is printed over, and say whether there was one."""
    chars = [(char, span["size"]) for span in spans for char in span["chars"]]
    is_mended = False
    for place, (accent, em) in enumerate(chars):
        if accent["c"] not in _ACCENTS:
            continue
        x, y = (accent["bbox"][0] + accent["bbox"][2]) / 2, accent["origin"][1]
        for letter, _ in chars:
            if letter["bbox"][0] < x < letter["bbox"][2] and abs(letter["origin"][1] - y) < em / 2:
                composed = unicodedata.normalize("NFC", letter["c"].replace("ı", "i") + _ACCENTS[accent["c"]])
                if len(composed) == 1 and letter["c"].isalpha():
                    letter["c"], accent["c"], is_mended = composed, "", True
                    _drop_false_spaces([char for char, _ in chars[max(place - 2, 0) : place + 4] if char["c"]], em)
                    break
    return is_mended


def _drop_false_spaces(chars: list[Char], em: float) -> None:
    for before, space, after in zip(chars, chars[1:], chars[2:], strict=False):
        if space["synthetic"] and abs(after["bbox"][0] - before["bbox"][2]) < KERNING_EM * em:
            space["c"] = ""


def _close_up(chars: list[Char]) -> bool:
    """Take out the spaces inside spaced-out words of one typeface, and say whether there were any."""
    text = "".join([char["c"] for char in chars])
    is_mended = False
    for run in _SPACED.finditer(text):
        gaps = _gaps(chars, text, *run.span())
        made = [width for spaces, width in gaps if all(space["synthetic"] for space in spaces)]
        is_typed = 2 * len(made) < len(gaps)
        widest = WORD_GAP_SCALE * median([width for _, width in gaps] if is_typed else made)
        # Short words in a sentence stand as far apart as its other words do.
        others = [width for _, width in _gaps(chars, text, 0, run.start()) + _gaps(chars, text, run.end(), len(text))]
        if not _spells_words(run[0], is_typed) or (others and median(others) < widest):
            continue
        for spaces, width in gaps:
            if width < widest and (is_typed or all(space["synthetic"] for space in spaces)):
                is_mended = True
                for space in spaces:
                    space["c"] = ""
    return is_mended


def _gaps(chars: list[Char], text: str, start: int, end: int) -> list[tuple[list[Char], float]]:
    """Each run of spaces in this part of the text, with its width."""
    return [
        (chars[gap.start() : gap.end()], math.dist(chars[gap.start()]["origin"], chars[gap.end()]["origin"]))
        for gap in re.finditer(r"(?<=\S) +(?=\S)", text)
        if start <= gap.start() < end
    ]


def _spells_words(run: str, is_typed: bool) -> bool:
    """Whether the pieces are letters of words, and not a row of numbers, labels or abbreviations."""
    pieces = run.split()
    letters = [letter for letter in run.lower() if letter.islower()]
    is_alphabet = all(0 <= ord(after) - ord(before) <= 1 for before, after in pairwise(letters))
    singles = sum(len(piece) == 1 for piece in pieces)
    if is_alphabet or len(letters) < max(3, len(pieces) / 2) or 2 * singles < len(pieces):
        return False
    has_vowels = sum(letter in VOWELS for letter in letters) >= FEWEST_VOWELS * len(letters)
    return not is_typed or (singles == len(pieces) and len(letters) >= FEWEST_TYPED_LETTERS and has_vowels)
