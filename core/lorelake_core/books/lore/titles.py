"""A book's title: the most prominent words on its first pages that could be one."""

import re

from lorelake_core.books.documents.model import Document, Line, Page
from lorelake_core.books.documents.prose import body_lines, body_size
from lorelake_core.books.grouping import split_between
from lorelake_core.books.lore.bestiary import name_forms
from lorelake_core.books.lore.systems import is_name_of_a_game
from lorelake_core.books.lore.vocabulary import words
from lorelake_core.text.folding import fold_phrase

_CONNECTIVES = frozenset(
    {"of", "the", "in", "at", "on", "to", "from", "and", "&", "der", "des", "von", "de", "du", "la"}
)
# A cover may be a picture, so the title page can be the second or third, but a heading there counts for less.
_PAGE_WEIGHTS = (1.0, 0.6, 0.55)
_REPEAT_WEIGHT = 1.6  # for words that the file's properties, first bookmark or running heads repeat
_LOWER_DOWN_WEIGHT = 0.25  # what a heading loses by standing at the foot of the page
_MOST_WORDS = 14
_PLAIN_HEADING = 1.5  # a score that few section headings pass
_FEWEST_SIBLINGS = 3  # so many in one style on a page are its section headings

_BYLINE = re.compile(
    r"(?:^|,? )(?:(?i:(?:written|created|designed) by|by) (?!(?i:the|night|moonlight|fire)\b)|"
    r"(?i:authors?|autor|auteur|writing|text|design|art)(?:/\w+| (?:&|and) \w+)?:).*"
)
# What stands before a code and its dash or colon is the name of the series.
_PRODUCT_CODE = re.compile(r"^[A-Z]{1,4}-?\d{1,3}[a-z]?(?:[:.]| [-–—])? +|^.*?\b[A-Z]{1,4}\d{1,3} ?[-–—:] ?(?=[A-Z])")
_SENTENCE = re.compile(r"(?: [a-z]+){4}\.(?: |$)")
_VERSION = re.compile(r"[ ,(—–-]+(?:version |v\.? ?)\d.*", re.IGNORECASE)
_SMALL_PRINT = re.compile(
    r"https?:|www\.|©|\bcc[- ]by|creative ?commons|copyright|^\d+[.):] |#\d+ [-–—] ", re.IGNORECASE
)
_SUBTITLE = re.compile(r"(?:an?|eine?|une?|una)\b.*\b(?:adventure|module|abenteuer|aventur[ea]|avventura)\b", re.I)
# What programs put in the title field when nobody filled it in.
_FILE_NAME = re.compile(r"\.\w{3,4}$|^microsoft |^untitled|^(?:document|layout|print)\W*\d*$|_", re.IGNORECASE)


def read_title(document: Document) -> str:
    pages = [page for page in document.pages[: 2 * len(_PAGE_WEIGHTS)] if page.lines][: len(_PAGE_WEIGHTS)]
    size = body_size(document.pages[:10])
    repeats = _repeated_titles(document)
    best, best_score = "", 0.0
    for page, page_weight in zip(pages, _PAGE_WEIGHTS, strict=False):
        groups = split_between(body_lines(page), lambda above, line: not _continues(above, line))
        for number, lines in enumerate(groups):
            prominence = max(line.size for line in lines) / size + 0.1 * lines[0].is_bold + 0.2 * (number == 0)
            score = prominence * page_weight * (1 - _LOWER_DOWN_WEIGHT * lines[0].y0 / page.height_pt)
            if score * _REPEAT_WEIGHT > best_score and (title := _as_title(" ".join(line.text for line in lines))):
                letters = _letters(title)
                is_repeated = any(letters in repeat and 2 * len(letters) > len(repeat) for repeat in repeats)
                score *= _REPEAT_WEIGHT if is_repeated else 1
                # Where a mere section heading stands out most, the title is a picture or is not printed.
                if score > best_score:
                    is_heading = not is_repeated and score < _PLAIN_HEADING and _has_siblings(lines[0], groups, page)
                    best, best_score = "" if is_heading else title, score
    stated = "" if _FILE_NAME.search(document.metadata_title) else _as_title(document.metadata_title)
    # The properties hold the whole of a title that the cover sets in several sizes, or only as a picture.
    if stated and (best_score < 1.3 or _letters(best) in _letters(stated)):
        is_printed = _letters(stated) in _letters(" ".join(page.text for page in pages))
        if is_printed or best_score < 1.1 or not best:
            return stated
    return best


def _has_siblings(line: Line, groups: list[list[Line]], page: Page) -> bool:
    """Whether several headings share this style, and this one does not lead them from the top of the page."""
    alike = [first for first, *_ in groups if (first.font, first.size) == (line.font, line.size)]
    return len(alike) >= _FEWEST_SIBLINGS and (line is not alike[0] or line.y0 > page.height_pt / 3)


def _letters(text: str) -> str:
    return fold_phrase(text).replace(" ", "")


def _repeated_titles(document: Document) -> set[str]:
    """The letters of the file's title property, its first bookmark and its running heads."""
    heads = [line.text for page in document.pages[:6] for line in page.lines if line.role == "running_head"]
    bookmarks = [mark for page in document.pages[:1] for mark in page.bookmarks[:1]]
    return set(map(_letters, [document.metadata_title, *bookmarks, *heads]))


def _continues(above: Line, line: Line) -> bool:
    """Whether the two are lines of one title."""
    larger, smaller = max(above.size, line.size), min(above.size, line.size)
    is_adjacent = -larger < line.y0 - above.y0 < 2.2 * larger and line.x0 < above.x1 + larger and line.x1 > above.x0
    if not is_adjacent:
        return False
    if smaller > 0.9 * larger:
        return above.is_bold == line.is_bold and not _SUBTITLE.match(line.text) and not _BYLINE.match(line.text)
    # Covers set the small words small: "The Tomb of" over "HORRORS".
    hangs = above.text.rpartition(" ")[2].lower() in _CONNECTIVES or line.text.lower().startswith(("of ", "of\n"))
    return (hangs or line.text.lower() in _CONNECTIVES) and smaller > 0.3 * larger


def _as_title(text: str) -> str:
    """The text without byline, code or version; empty if it cannot be a title."""
    title = _VERSION.sub("", _PRODUCT_CODE.sub("", _BYLINE.sub("", text))).strip(" -–—:|*~#=")
    if len(title.split()) > _MOST_WORDS or sum(map(str.isalpha, title)) < 3 or _SENTENCE.search(title):
        return ""
    is_generic = all(form in words("generic", "filler") or form.isdecimal() for form in name_forms(title))
    is_other_text = _SMALL_PRINT.search(title) or _SUBTITLE.match(title) or is_name_of_a_game(title)
    return "" if is_generic or is_other_text else title
