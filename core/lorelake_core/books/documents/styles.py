"""Describes the type that a line opens with, which is what tells a heading from prose."""

import re
from functools import lru_cache

import pymupdf
from pymupdf import mupdf

from lorelake_core.books.documents.baselines import INITIAL_SCALE, is_marker
from lorelake_core.books.documents.characters import clean_text
from lorelake_core.books.documents.fragments import WHITE, Fragment, Span
from lorelake_core.books.documents.model import Line

_BOLD_NAME = re.compile(r"bold|black(?!letter|adder|chancery)|heavy|demi|[-,](?:bd|sb)", re.IGNORECASE)
_ITALIC_NAME = re.compile(r"italic|oblique|[-,](?:bold)?ita?l?$", re.IGNORECASE)


def styled_line(fragment: Fragment, block: int) -> Line:
    text, spans = fragment.text, fragment.spans
    first = spans[0]
    if not first["text"][:1].isalnum():
        first = next((span for span in spans if clean_text(span["text"])), first)
    if len(spans) > 1 and _is_raised_initial(first, fragment):
        first = spans[1]
    font, is_bold, is_italic = _face(first["font"], first["flags"], first["char_flags"], first["alpha"])
    if len(spans) == 1:
        lead_chars, bold_chars, emphasis = len(text), len(text) if is_bold else 0, ""
    else:
        start = spans.index(first)
        lead_chars, bold_chars = _chars_before(fragment, _lead_end(spans, start)), _bold_chars(fragment, start)
        emphasis = _emphasis(fragment)
    size, colour = round(first["size"] * 10) / 10, first["color"] & WHITE
    values = (
        text, fragment.x0, fragment.y0, fragment.x1, fragment.y1, font, size, is_bold, is_italic,
        lead_chars, bold_chars, block, fragment.role, colour, fragment.tag, fragment.is_ruled, emphasis, fragment.frame,
    )  # fmt: skip
    return tuple.__new__(Line, values)  # `Line(*values)`, without a Python call for each line


def _emphasis(fragment: Fragment) -> str:
    faces = [_face(span["font"], span["flags"], span["char_flags"], span["alpha"]) for span in fragment.spans]
    digits = ["0123"[is_bold + 2 * is_italic] for _, is_bold, is_italic in faces]
    if len(set(digits)) == 1:
        return ""
    marks, text = "", fragment.text
    for span, digit in zip(fragment.spans, digits, strict=True):
        if (words := clean_text(span["text"])) and (start := text.find(words, len(marks))) >= 0:
            marks = marks.ljust(start + len(words), digit)
    return marks.ljust(len(text), digits[-1])


def _is_raised_initial(span: Span, fragment: Fragment) -> bool:
    is_large_letter = span["size"] > INITIAL_SCALE * fragment.size and len(span["text"]) == 1 and span["text"].isalpha()
    return is_large_letter and fragment.text[1:2].isalpha()


def is_bold_span(span: Span) -> bool:
    return _face(span["font"], span["flags"], span["char_flags"], span["alpha"])[1]


@lru_cache(maxsize=1024)
def _face(font: str, flags: int, char_flags: int, alpha: int) -> tuple[str, bool, bool]:
    # For a font with no bold face, word processors stroke the letters as well as filling them,
    # and browsers draw thickened shapes over letters filled with clear ink.
    is_thickened = char_flags & mupdf.FZ_STEXT_FILLED and (char_flags & mupdf.FZ_STEXT_STROKED or alpha == 0)
    is_bold = bool(flags & pymupdf.TEXT_FONT_BOLD or is_thickened or _BOLD_NAME.search(font))
    return clean_text(font), is_bold, bool(flags & pymupdf.TEXT_FONT_ITALIC or _ITALIC_NAME.search(font))


def _has_letters(span: Span) -> bool:
    """Whether a span has letters or digits. Spaces and punctuation often change font without changing the look."""
    return any(map(str.isalnum, span["text"]))


def _style(span: Span) -> tuple[str, int, int, bool]:
    is_bold = _face(span["font"], span["flags"], span["char_flags"], span["alpha"])[1]
    return span["font"], round(span["size"] * 2), span["color"], is_bold


def _lead_end(spans: list[Span], start: int) -> int:
    styles = [_style(spans[start])]
    for place in range(start + 1, len(spans)):
        span = spans[place]
        if span["text"] == " " or (style := _style(span)) in styles or not _has_letters(span):
            continue
        # Small capitals are often made of two sizes or fonts, which alternate inside a word.
        if not (span["text"][0].isalpha() and spans[place - 1]["text"][-1:].isalpha()):
            return place
        styles.append(style)
    return len(spans)


def _bold_chars(fragment: Fragment, start: int) -> int:
    spans = fragment.spans
    if not is_bold_span(spans[start]):
        # A list's numbers are often plain while the names after them are bold.
        if not is_marker(spans[start]["text"].strip()):
            return 0
        start = next((place for place in range(start + 1, len(spans)) if _has_letters(spans[place])), start)
        if not is_bold_span(spans[start]):
            return 0
    for place in range(start + 1, len(spans)):
        if not is_bold_span(spans[place]) and _has_letters(spans[place]):
            return _chars_before(fragment, place)
    return len(fragment.text)


def _chars_before(fragment: Fragment, end: int) -> int:
    if end == len(fragment.spans):
        return len(fragment.text)
    return min(len(clean_text("".join([span["text"] for span in fragment.spans[:end]]))), len(fragment.text))
