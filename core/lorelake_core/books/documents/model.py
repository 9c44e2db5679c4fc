"""A PDF as readers see it. Every field is a column of `documents`, `pages` or `page_lines`."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Box = tuple[float, float, float, float]  # x0, y0, x1, y1
TextOrigin = Literal["layer", "ocr", "none"]
LineRole = Literal["body", "running_head", "watermark"]

MAX_PAGES = 10_000  # the default limit; kept here so that naming it does not load MuPDF
PROSE_LINE_CHARS = 24  # table cells and map labels are shorter
SENTENCE_ENDS = tuple('.!?:"”’»)')


class Line(NamedTuple):
    """One printed line. Its box is in points from the top left of the page as displayed."""

    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    font: str  # font, size, bold and italic are those of the line's first visible character
    size: float
    is_bold: bool
    is_italic: bool
    lead_chars: int  # how many characters of `text` stand before the type style first changes
    bold_chars: int  # how many characters of `text` stand before bold type ends
    block: int  # lines of one paragraph share a number, counted from 0 on each page
    role: LineRole
    colour: int = 0  # of its first visible character, as 0xRRGGBB
    tag: str = ""  # in a tagged PDF: "H1" to "H6", "LI", "TD", "TOC", "Caption" or "P"
    is_ruled: bool = False  # a rule, a box's edge or a filled bar lies just above, just below or behind it
    emphasis: str = ""  # a digit for each character, adding 1 for bold and 2 for italic; empty if all are alike
    frame: int = 0  # lines in one box or shade, or beside one bar, share a number on their page; 0 outside any


@dataclass(frozen=True, slots=True)
class Page:
    page: int
    width_pt: float
    height_pt: float
    text: str  # the body only
    text_origin: TextOrigin
    bookmarks: list[str]
    lines: list[Line]  # the body in reading order, then running heads and watermarks
    is_unread: bool = False  # it needs OCR and has not had it
    picture_share: float = 0.0  # how much of it is pictures, from 0 to 1, not counting backgrounds and borders
    bookmark_depths: list[int] = field(default_factory=list)  # of each of `bookmarks` in the outline, from 1


@dataclass(frozen=True, slots=True)
class Document:
    metadata_title: str
    pages: list[Page]
    fingerprint: str = ""  # a digest of the pages' content, unchanged by annotating, re-saving and OCR
