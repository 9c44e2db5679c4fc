"""What a book says about itself: its title, its pitch, its hooks and its home town."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from lorelake_core.books.documents.model import Document, Page
from lorelake_core.books.documents.prose import Paragraph, Prose, body_size, is_heading, section, shorten
from lorelake_core.books.keys.printed import opens_with_number
from lorelake_core.books.lore.bestiary import name_forms
from lorelake_core.books.lore.titles import read_title
from lorelake_core.books.lore.towns import Town, read_town
from lorelake_core.books.lore.vocabulary import language_of, words

_FRONT_PAGES = 12  # a book has introduced its town and its hooks by then
_PITCH_PAGES = 4
_PITCH_CHARS = 600
_NOTICE_CHARS = 100  # a notice shows what it is by then
_HOOK_CHARS = 400
_MOST_HOOKS = 30
_FEWEST_PITCH_WORDS = 8
_MOST_ASIDE_WORDS = 3  # in a heading such as "Credits" or "The Guard Room"
_FEWEST_HOOK_WORDS = 4

_SMALL_PRINT = re.compile(
    r"©|copyright|licen[sc]e|lizenz|creative ?commons|public domain|all rights|trademark|https?:|www\.|\. \. \.|\.{5}|"
    r"\bcc[- ]by\b|work of fiction|fan[- ](?:made|content|work)|(?:content|trigger) warning",
    re.IGNORECASE,
)
# The die roll or bullet that opens a row of a list.
_ITEM_MARK = re.compile(r"^(?:\(?\d{1,3}(?:[-–]\d{1,3})?[.):]? +|[^\w\s\"'“‘„«(¿¡]+ *)")
_RUN_IN_HEADING = re.compile(r"([^.:]{4,30})[.:] +(.+)")
_KEY = re.compile(r"\(?(?:[A-Z][.):]|\d{1,2}) ")  # those that `opens_with_number` leaves out
_FULL_STOP = re.compile(r"\w\w\. ")  # and not an initial's
_SENTENCE_ENDS = (".", "!", "?", "…", '"', "”", "»")


@dataclass(frozen=True)
class FrontMatter:
    title: str = ""
    description: str = ""
    hooks: tuple[str, ...] = ()
    town: Town = field(default_factory=Town)


def read_front_matter(document: Document) -> FrontMatter:
    """Read the title, pitch, hooks and town. Each is quoted from the book, or empty where it does not say."""
    pages = document.pages[:_FRONT_PAGES]
    size = body_size(pages)
    prose = Prose(document)
    by_page = [prose.paragraphs_on([page]) for page in pages]
    found = [paragraph for paragraphs in by_page for paragraph in paragraphs]
    opening = [
        _with_drop_cap(one, page) for page, own in zip(pages[:_PITCH_PAGES], by_page, strict=False) for one in own
    ]
    return FrontMatter(
        title=read_title(document),
        description=_pitch(opening, size),
        hooks=tuple(islice(dict.fromkeys(_hooks(found, size)), _MOST_HOOKS)),
        town=read_town(found, size, language_of(document)),
    )


def _pitch(found: Sequence[Paragraph], size: float) -> str:
    """The first prose under a heading such as "Introduction", else the first before any keyed entry."""
    for texts in _sections(found, size, words("pitch")):
        if pitch := next(filter(_is_prose, texts), ""):
            return shorten(pitch, _PITCH_CHARS)
    largest = max((paragraph.first_line.size for paragraph in found), default=0)
    is_aside = False
    for paragraph in found:
        text = paragraph.text
        if opens_with_number(text) or (_KEY.match(text) and _is_prose(text)):
            break
        if is_heading(paragraph, size) and not _is_prose(text):
            # The title, in the largest type, may name a room too.
            subjects = words("small_print", "place") if paragraph.first_line.size < largest else words("small_print")
            is_aside = len(forms := name_forms(text)) <= _MOST_ASIDE_WORDS and not subjects.isdisjoint(forms)
        elif not is_aside and _is_prose(text):
            return shorten(text, _PITCH_CHARS)
    return ""


def _with_drop_cap(paragraph: Paragraph, page: Page) -> Paragraph:
    """The paragraph with its first letter, where that is a line of its own beside it."""
    text, first = paragraph
    for cap in page.lines if text[:1].islower() else ():
        is_beside = cap.x0 < first.x0 < cap.x1 + cap.size and cap.y0 - first.size < first.y0 < cap.y1
        if len(cap.text) == 1 and cap.text.isupper() and cap.size > 2 * first.size and is_beside:
            return Paragraph(cap.text + text, first)
    return paragraph


def _is_small_print(text: str) -> bool:
    """Whether it is a credit or a notice. Longer prose may well mention an artist or a permission."""
    return bool(_SMALL_PRINT.search(text)) or not words("small_print").isdisjoint(name_forms(text[:_NOTICE_CHARS]))


def _is_prose(text: str) -> bool:
    has_sentence = text.endswith(_SENTENCE_ENDS) or _FULL_STOP.search(text) is not None
    return has_sentence and len(text.split()) >= _FEWEST_PITCH_WORDS and not _is_small_print(text)


def _hooks(found: Sequence[Paragraph], size: float) -> Iterator[str]:
    for texts in _sections(found, size, words("hook")):
        # Where there is a list, the prose around it only says how to roll on it.
        items = [_ITEM_MARK.sub("", text) for text in texts if _ITEM_MARK.match(text)] or texts
        for item in items:
            if len(item.split()) >= _FEWEST_HOOK_WORDS and not item.endswith(":") and not _SMALL_PRINT.search(item):
                yield shorten(item, _HOOK_CHARS)


def rumours(found: Sequence[Paragraph], size: float) -> set[str]:
    """The rows of the book's rumour tables, as printed."""
    return {text for texts in _sections(found, size, words("rumour")) for text in texts if _ITEM_MARK.match(text)}


def _sections(found: Sequence[Paragraph], size: float, subject: frozenset[str]) -> Iterator[list[str]]:
    """The paragraphs under each heading on this subject."""
    for at, paragraph in enumerate(found):
        if len(paragraph.text) < 30 or is_heading(paragraph, size):
            if _is_about(paragraph.text, subject):
                yield [part.text for part in islice(section(found, at, size), 2 * _MOST_HOOKS)]
        elif (run_in := _RUN_IN_HEADING.match(paragraph.text)) and _is_about(run_in[1], subject):
            yield [run_in[2]]


def _is_about(heading: str, subject: frozenset[str]) -> bool:
    """Whether a heading is on this subject. "Adventure Hooks" is about hooks; "Hook Horror" is not."""
    forms = name_forms(heading)
    if subject.isdisjoint(forms) or opens_with_number(heading):
        return False
    at = next(at for at, form in enumerate(forms) if form in subject)
    if forms[at] != "hook":
        return len(forms) <= 5
    beside = forms[max(0, at - 1) : at + 2]
    plain = words("generic", "filler", "settlement", "hook_modifier")
    return all(form in subject or form in plain or not form.isalpha() for form in beside)
