"""A book's title, weighed from its print, its outline, its properties, its running heads and its file's name."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lorelake_core.books.documents.model import Document, Line, Page
from lorelake_core.books.documents.prose import Prose, body_lines, body_size
from lorelake_core.books.grouping import split_between
from lorelake_core.books.lore.bestiary import name_forms
from lorelake_core.books.lore.file_names import title_from_file_name
from lorelake_core.books.lore.systems import is_name_of_a_game
from lorelake_core.books.lore.vocabulary import token_form, words
from lorelake_core.text.folding import fold
from lorelake_core.text.word_splitting import letter_or_digit_runs, per_word

# All evidence is in points. Type twice as large as the text's earns one, and no type earns more than two.
_FOR_LARGEST_TYPE = 2.0
_FOR_OPENING_THE_PAGE = 0.5
_FOR_PROPERTIES = 0.7
_FOR_OUTLINE = 0.4  # the first bookmark is as often the first chapter
_FOR_RUNNING_HEAD = 0.8  # if it is on every other page
_FOR_FILE_NAME = 0.7  # on its own; twice that if the book has those words
_TIMES_IF_NAMED = 3.0
_TIMES_IF_REPEATED = 1.2
_ENOUGH = 0.45

# A cover may be a picture, so the title page can be the second or third, but a heading there counts for less.
_PAGE_SHARES = (1.0, 0.6, 0.55)
_DOUBTFUL_SHARE = 0.35  # what is left to a heading that OCR read, or that is set like the book's section headings
_FEWEST_SECTIONS = 3
_ALIKE = 0.3  # unrelated phrases share fewer of their letter triples
_FRONT_PAGES = 8
_MOST_WORDS = 14

_BYLINE = re.compile(
    r"(?:^|,? )(?:(?i:(?:written|created|designed) by|by) (?!(?i:the|night|moonlight|fire)\b)|"
    r"(?i:authors?|autor|auteur|writing|text|design|art)(?:/\w+| (?:&|and) \w+)?:).*|^(?:von|par|por|di|door) [A-Z].*"
)
# What stands before a code and its dash or colon is the name of the series.
_PRODUCT_CODE = re.compile(r"^[A-Z]{1,4}-?\d{1,3}[a-z]?(?:[:.]| [-–—])? +|^.*?\b[A-Z]{1,4}\d{1,3} ?[-–—:] ?(?=[A-Z])")
_SENTENCE = re.compile(r"(?: [a-z]+){4}\.(?: |$)")
_VERSION = re.compile(r"[ ,(—–-]+(?:version |v\.? ?)\d.*", re.IGNORECASE)
_SMALL_PRINT = re.compile(
    r"https?:|www\.|©|\bcc[- ]by|creative ?commons|copyright|^(?:\d+|[a-z])[.):] |#\d+ [-–—] ", re.IGNORECASE
)
_SUBTITLE = re.compile(r"(?:an?|eine?|une?|una)\b.*\b(?:adventure|module|abenteuer|aventur[ea]|avventura)\b", re.I)
_LETTER_SPACED = re.compile(r"(?:\b[A-Za-z] ){4}")
# Programs put the name of the file that they print into its properties and its running heads.
_FILE_NAME = re.compile(r"\.[a-z]{2,5}$|_|^Microsoft ")
_WORD = re.compile(r"[^\W\d]{4}")


class _Heading(NamedTuple):
    text: str
    points: float
    is_ocr: bool


class _Candidate(NamedTuple):
    title: str
    points: float


def read_title(document: Document, file_name: str = "") -> str:
    """The title with the most evidence. If none has enough, the file's name, which may be empty."""
    pages = [page for page in document.pages[:_FRONT_PAGES] if page.lines]
    headings, witnesses = list(_headings(document, pages)), _witnesses(document, pages)
    text = _letters(" ".join(page.text for page in pages[: len(_PAGE_SHARES)]))
    named = _as_printed(as_title(title_from_file_name(file_name)), pages)
    trust = 1 if " " in named else 0.5  # a single word may be anyone's note

    def standing(title: str) -> float:
        """The points of the best heading that stands for this title."""
        is_printed, is_stated = _letters(title) in text, title == as_title(document.metadata_title)
        return max((one.points for one in headings if _stands_for(one, title, is_printed, is_stated)), default=0)

    def score(candidate: _Candidate) -> float:
        title, points = candidate
        points += sum(witness.points * _likeness(title, witness.title) for witness in witnesses)
        points *= _TIMES_IF_REPEATED if text.count(_letters(title)) > 1 else 1
        # The name multiplies, so that it picks among titles and makes none of a mere heading.
        return points * (1 + (_TIMES_IF_NAMED - 1) * trust * _likeness(title, named))

    candidates = [_Candidate(title, heading.points) for heading in headings if (title := as_title(heading.text))]
    candidates += [_Candidate(title, standing(title)) for title in (*(one.title for one in witnesses), named) if title]
    to_beat = trust * _FOR_FILE_NAME * (2 if _letters(named) in text else 1) if named else 0
    best = max(candidates, key=score, default=None)
    return best.title if best and score(best) >= max(_ENOUGH, to_beat) else named


def _stands_for(heading: _Heading, title: str, is_printed: bool, is_stated: bool) -> bool:
    """Whether the heading is this title misread, a part of it in one size, or it with a subtitle run on."""
    part, whole = _letters(heading.text), _letters(title)
    is_misread = heading.is_ocr and whole not in part and _likeness(heading.text, title) > 0.5
    return is_misread or (is_printed and part in whole) or (is_stated and part.startswith(whole))


def _headings(document: Document, pages: list[Page]) -> Iterator[_Heading]:
    """Whatever stands out on the first pages or opens one, with the points that its type and place earn."""
    size, prose = body_size(pages), Prose(document)
    groups = [
        (page, share, lines, number == 0)
        for page, share in zip(pages, _PAGE_SHARES, strict=False)
        for number, lines in enumerate(split_between(body_lines(page), lambda above, line: not _continues(above, line)))
        if len(lines) <= _MOST_WORDS and (number == 0 or lines[0].size > size or lines[-1].size > size)
    ]
    styles = Counter((lines[0].font, lines[0].size) for _, _, lines, _ in groups)
    for page, share, lines, is_first in groups:
        text, top = prose.join([line.text for line in lines]), lines[0]
        points = min(math.log2(max(1, *(line.size / size for line in lines))), _FOR_LARGEST_TYPE)
        points += _FOR_OPENING_THE_PAGE * (1 if is_first else 0.5 - top.y0 / page.height_pt)
        # A title may be set like the chapters, but then it opens the book and nothing beside it is larger.
        leads = lines is groups[0][2] and all(line.size <= top.size for line in page.lines if _WORD.search(line.text))
        is_section = styles[top.font, top.size] >= _FEWEST_SECTIONS and not leads
        is_ocr = page.text_origin == "ocr"
        # OCR finds large scraps of words in any drawing.
        if _WORD.search(text) if is_ocr else len(_letters(text)) > 1:
            yield _Heading(text, points * share * (_DOUBTFUL_SHARE if is_section or is_ocr else 1), is_ocr)


def _witnesses(document: Document, pages: list[Page]) -> list[_Candidate]:
    """The title property, the first bookmark and the commonest running head, where each could be a title."""
    stated = document.metadata_title if title_from_file_name(document.metadata_title) else ""  # not "Untitled 1"
    bookmark = next((mark for page in pages[:1] for mark in page.bookmarks), "")
    heads = Counter(as_title(line.text) for page in pages for line in page.lines if line.role == "running_head")
    del heads[""]
    found = [(as_title(stated), _FOR_PROPERTIES), (as_title(bookmark), _FOR_OUTLINE)]
    found += [(head, _FOR_RUNNING_HEAD * min(1, 2 * count / len(pages))) for head, count in heads.most_common(1)]
    return [_Candidate(title, points) for title, points in found if title and not _FILE_NAME.search(title)]


def _as_printed(title: str, pages: list[Page]) -> str:
    """A file's title with the accents, apostrophes and spaces that the book gives it, if the book has it."""
    letters = _letters(title)
    for page in pages:
        if letters and letters in _letters(page.text):
            plain = "".join(map(_plain_letter, page.text))
            for found in re.finditer(r"\b" + r"['‘’ \n-]?".join(letters) + r"\b", plain):
                if (spelling := page.text[found.start() : found.end()])[0].isupper() and not spelling.isupper():
                    return " ".join(spelling.split())
    return title


@lru_cache(maxsize=256)  # each heading is compared with every other
def _letters(text: str) -> str:
    return "".join(letter_or_digit_runs(fold(text)))


@per_word
def _plain_letter(character: str) -> str:
    return fold(character)[:1] or " "


def _likeness(one: str, other: str) -> float:
    """From 0 to 1, by the letter triples that two titles share, which forgives OCR and lost accents."""
    ours, theirs = ({text[at : at + 3] for at in range(max(1, len(text) - 2))} for text in map(_letters, (one, other)))
    share = 2 * len(ours & theirs) / (len(ours) + len(theirs))
    return max(0, share - _ALIKE) / (1 - _ALIKE)


def _continues(above: Line, line: Line) -> bool:
    """Whether the two are lines of one title."""
    larger, smaller = max(above.size, line.size), min(above.size, line.size)
    is_adjacent = -larger < line.y0 - above.y0 < 2.2 * larger and line.x0 < above.x1 + larger and line.x1 > above.x0
    if not is_adjacent:
        return False
    if smaller > 0.9 * larger:
        return above.is_bold == line.is_bold and not _SUBTITLE.match(line.text) and not _BYLINE.match(line.text)
    # Covers set the small words small: "The Tomb of" over "HORRORS".
    joints = {token_form(above.text.rpartition(" ")[2]), token_form(line.text)}
    hangs = not joints.isdisjoint(words("connective")) or line.text.lower().startswith("of ")
    return hangs and smaller > 0.3 * larger


def as_title(text: str) -> str:
    """The text without byline, code or version; empty if it cannot be a title."""
    title = _VERSION.sub("", _PRODUCT_CODE.sub("", _BYLINE.sub("", text))).strip(" -–—:|*~#=¶")
    if len(title.split()) > _MOST_WORDS or len(_letters(title).encode()) < 3 or _SENTENCE.search(title):
        return ""
    plain = words("generic", "filler", "signpost")
    forms = name_forms(title)
    is_generic = all(form in plain or any(map(str.isdigit, form)) or len(form.encode()) == 1 for form in forms)
    is_other_text = _SMALL_PRINT.search(title) or _SUBTITLE.match(title) or _LETTER_SPACED.search(title)
    return "" if is_generic or is_other_text or is_name_of_a_game(title) else title
