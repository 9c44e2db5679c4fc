"""What a book says about itself: its title, its pitch, its hooks and its home town."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from lorelake_core.books.documents.model import Document
from lorelake_core.books.documents.prose import Paragraph, Prose, body_size, is_heading, section, shorten
from lorelake_core.books.keys.printed import opens_with_number
from lorelake_core.books.lore.bestiary import name_forms
from lorelake_core.books.lore.titles import read_title
from lorelake_core.books.lore.towns import Town, read_town
from lorelake_core.books.lore.vocabulary import language_of, words

_FRONT_PAGES = 12  # a book has introduced its town and its hooks by then
_PITCH_PAGES = 4
_PITCH_CHARS = 600
_HOOK_CHARS = 400
_MOST_HOOKS = 30
_FEWEST_PITCH_WORDS = 8
_FEWEST_HOOK_WORDS = 4

_SMALL_PRINT = re.compile(
    r"©|copyright|licen[sc]e|lizenz|creative ?commons|public domain|all rights|trademark|https?:|www\.|\. \. \.|\.{5}",
    re.IGNORECASE,
)
# The die roll or bullet that opens a row of a list.
_ITEM_MARK = re.compile(r"^(?:\(?\d{1,3}(?:[-–]\d{1,3})?[.):]? +|[^\w\s\"'“‘„«(¿¡]+ *)")
_RUN_IN_HEADING = re.compile(r"([^.:]{4,30})[.:] +(.+)")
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
    opening = prose.paragraphs_on(pages[:_PITCH_PAGES])
    found = opening + prose.paragraphs_on(pages[_PITCH_PAGES:])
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
    for paragraph in found:
        if opens_with_number(paragraph.text):
            break
        if _is_prose(paragraph.text):
            return shorten(paragraph.text, _PITCH_CHARS)
    return ""


def _is_prose(text: str) -> bool:
    has_sentence = text.endswith(_SENTENCE_ENDS) or ". " in text
    return has_sentence and len(text.split()) >= _FEWEST_PITCH_WORDS and not _SMALL_PRINT.search(text)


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
