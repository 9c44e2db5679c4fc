"""Stretches of text on one baseline, in the order that the PDF draws them."""

from dataclasses import dataclass
from typing import Any, TypedDict

from lorelake_core.books.documents.characters import clean_text
from lorelake_core.books.documents.model import LineRole

LEVEL_COSINE = 0.995  # text tilted by under 6 degrees, as on a scan, still reads as level
WHITE = 0xFFFFFF
STROKED = 32  # MuPDF's flag for an outlined character
REPEAT_OFFSET_EM = 0.3  # shadows and outlines sit closer than this to the text they decorate


class Span(TypedDict):
    """Characters in one type style: the part of PyMuPDF's span that is used here."""

    text: str
    font: str
    size: float
    flags: int
    char_flags: int
    color: int
    alpha: int


@dataclass(slots=True, eq=False)
class Fragment:
    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    baseline: float
    size: float  # the type size of its longest span
    spans: list[Span]
    is_level: bool = True
    role: LineRole = "body"
    tag: str = ""
    is_ruled: bool = False
    frame: int = 0

    def extend(self, other: "Fragment", separator: str = " ") -> None:
        """Append the fragment that continues this one to the right."""
        if len(other.text) > len(self.text):
            self.baseline, self.size = other.baseline, other.size
        self.text += separator + other.text
        last = self.spans[-1].copy()
        last["text"] = last["text"].rstrip() + separator
        self.spans = [*self.spans[:-1], last, *other.spans]
        self.y0, self.x1, self.y1 = min(self.y0, other.y0), max(self.x1, other.x1), max(self.y1, other.y1)


def fragments_of(lines: list[dict[str, Any]]) -> list[Fragment]:
    """Convert PyMuPDF's lines to fragments, dropping those that are blank or drawn twice."""
    fragments = []
    for line in lines:
        spans = line["spans"]
        if len(spans) == 1:
            longest = spans[0]
            text = clean_text(longest["text"])
        else:
            if len(spans) == 2 and _is_shadow(*spans):
                spans = spans[1:]
            text = clean_text("".join([span["text"] for span in spans]))
            longest = max(spans, key=lambda span: len(span["text"].strip()), default=None)
        if text and longest["size"] > 0:
            x0, y0, x1, y1 = line["bbox"]
            is_level = line["dir"][0] > LEVEL_COSINE
            fragments.append(Fragment(text, x0, y0, x1, y1, longest["origin"][1], longest["size"], spans, is_level))
    return _without_repeats(fragments)


def _is_shadow(under: dict[str, Any], over: dict[str, Any]) -> bool:
    """Whether two spans are one short text drawn twice, which MuPDF takes for a single line."""
    if under["text"] != over["text"]:
        return False
    x0, y0, x1, y1 = under["bbox"]
    return bool(abs(over["bbox"][0] - x0) < (x1 - x0) / 2 and abs(over["bbox"][1] - y0) < (y1 - y0) / 2)


def _is_on_top(later: Span, earlier: Span) -> bool:
    """Whether a later copy is the one whose style shows, so that the earlier was its shadow."""
    return later["alpha"] > 0 and later["color"] != earlier["color"] and not later["char_flags"] & STROKED


def _without_repeats(fragments: list[Fragment]) -> list[Fragment]:
    """Keep one copy of text that is drawn several times over for a shadow, an outline or a heavier weight."""
    if len({fragment.text for fragment in fragments}) == len(fragments):
        return fragments
    kept: list[Fragment] = []
    copies: dict[str, list[Fragment]] = {}
    for fragment in fragments:
        reach = REPEAT_OFFSET_EM * fragment.size
        earlier = copies.setdefault(fragment.text, [])
        # Two narrow letters side by side ("ll") are not one letter drawn twice.
        sideways = min(reach, (fragment.x1 - fragment.x0) / 2)
        for other in earlier:
            if abs(other.y0 - fragment.y0) < reach and abs(other.x0 - fragment.x0) < sideways:
                if _is_on_top(fragment.spans[0], other.spans[0]):
                    other.spans = fragment.spans
                break
        else:
            earlier.append(fragment)
            kept.append(fragment)
    return kept
