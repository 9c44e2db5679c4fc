"""Step 2: every line that opens with something that could be an area's key."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lorelake_core.books.layout.lines import Book, Style
from lorelake_core.books.layout.words import listed

Alphabet = Literal["number", "capital", "small", "roman", "name"]

_ONE_KEY = r"""(?:
    [A-Z]{1,2}-?\d{1,3}[a-z]?       # H12, B-3, C10a
  | (?:\d{1,2}|[A-Z])\.\d{1,2}[a-z]?  # 1.8, A.3
  | \d{1,4}[A-Za-z]?                # 5, 301, 4a
  | [IVX]{2,6}                      # XIV
  | [A-Za-z]
)(?![\w'’%])"""
_THROUGH = r"\s?[-–]\s?|\s(?:to|through|bis|à|a|al)\s"
_AND = r"\.?\s?[,&/+]\s?(?:and\s|&\s)?|\.?\s(?:and|et|und|y|e)\s"
_HEAD = re.compile(
    rf"""(?![A-Za-z][a-z]++[,.]?\ [a-z]{{2}})  # most lines are prose, and fail fast here
    [•▪■●◆►▸*]?\s?
    (?:(?P<word>(?i:{"|".join(listed("key_word"))}))\s)?
    (?P<open>[(\[\#]\s?|N[or]\.\s?(?=\d)|[Nn][°º]\s?)?
    (?P<first>{_ONE_KEY})
    (?P<more>(?:(?:{_THROUGH}|{_AND})(?=[A-Z]?\d|[A-Z][.:,)]){_ONE_KEY})*)
    (?P<mark>[)\]][.:]?|\s?[.:][)]?|,(?=\s[A-Z])|)
    (?P<dash>\s?[-–—|·•](?=\s|[A-Z])|)\s*""",
    re.VERBOSE,
)
_NEXT_KEY = re.compile(rf"(?:(?P<through>{_THROUGH})|{_AND})(?P<key>{_ONE_KEY})", re.VERBOSE)
_PARTS = re.compile(r"(?P<series>[A-Z]{1,2}[.-]?|[A-Z]?\d{1,2}[.-]|)(?P<number>\d+)(?P<suffix>[A-Za-z]?)")
_LEVEL_AND_ROOM = re.compile(r"[A-Z]?\d{1,2}[-–]\d{1,2}[A-Za-z]?")
_INLINE_KEY = re.compile(r"(?<![^\s,;])\(?(\d{1,2})([.):])\s?(?=[A-ZÀ-Þ])")
_TRAILING_KEY = re.compile(
    rf"(?P<name>[A-Z].{{2,50}}?)\s[(\[](?:(?i:area|room)\s)?(?P<key>{_ONE_KEY})[)\]][.:]?$", re.VERBOSE
)
# OCR takes these letters for digits.
_MISREAD_NUMBER = re.compile(r"[\dlI|OS]{1,2}(?=[.,:]\s+[A-Z])")
_MISREAD_DIGITS = str.maketrans("lI|OS", "11105")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = {"X" * (value // 10) + _ROMAN_UNITS[value % 10]: value for value in range(1, 40)}
_WIDEST_RANGE = 20


class Key(NamedTuple):
    """A key and its place in a sequence: `C10b` is number 10, suffix b of the series C."""

    label: str
    alphabet: Alphabet
    series: str
    number: int
    suffix: str = ""

    @property
    def rank(self) -> tuple[int, str]:
        return self.number, self.suffix


@dataclass(frozen=True, slots=True)
class Candidate:
    at: int  # its line
    column: int  # where in the line it starts; 0 but in a key set as one paragraph
    keys: tuple[Key, ...]  # several when they share one entry
    form: str  # the print round the key, such as "room_:" or "(_)"
    rest: str  # what follows the key on its line
    style: Style

    @property
    def has_key_word(self) -> bool:
        return "_" in self.form and self.form[0].isalpha()

    @property
    def position(self) -> tuple[int, int]:
        return self.at, self.column


def find_candidates(book: Book) -> list[Candidate]:
    """Candidates in reading order. A line that can be read two ways, as `1-2` or `I` can, gives one for each."""
    found: list[Candidate] = []
    for at, line in enumerate(book.lines):
        if at in book.drawn:
            continue
        text = line.text if line.text.isascii() else _uncircled(line.text)
        if book.is_scanned(at) and (misread := _MISREAD_NUMBER.match(text)) and not misread[0].isdigit():
            if misread[0] in ("I", "O", "S") and (head := _HEAD.match(text)):  # these may be letters after all
                found += _at_line_start(book, at, text, head)
            text = misread[0].translate(_MISREAD_DIGITS) + text[misread.end() :]
        if head := _HEAD.match(text):
            found += _at_line_start(book, at, text, head)
        elif text[-1] in ")]" and book.stands_out(at) and (tail := _TRAILING_KEY.match(text)):
            found += [Candidate(at, 0, (key,), "..(_)", tail["name"], book.style(at)) for key in read_key(tail["key"])]
    return found


def inline_candidates(book: Book, start: int, end: int) -> list[Candidate]:
    """Numbers anywhere in these lines, for a key that is set as one running paragraph."""
    found = []
    for at in range(start, end):
        text = book.lines[at].text
        for match in _INLINE_KEY.finditer(text):
            keys = tuple(read_key(match[1]))
            found.append(Candidate(at, match.start(), keys, "inline", text[match.end() :], book.style(start)))
    return found


def read_key(label: str) -> list[Key]:
    """Each way to read a printed key."""
    if parts := _PARTS.fullmatch(label.replace("–", "-")):
        return [Key(label, "number", parts["series"], int(parts["number"]), parts["suffix"].lower())]
    readings = [Key(label, "roman", "", _ROMAN[label])] if label in _ROMAN else []
    if len(label) == 1:
        readings.append(Key(label, "capital" if label.isupper() else "small", "", ord(label.upper()) - ord("A") + 1))
    return readings


def _uncircled(text: str) -> str:
    """The text with a circled key as `(key)`."""
    first = text[0]
    if "\u2460" <= first <= "\u24ff" or "\u2776" <= first <= "\u2793" or "\U0001f110" <= first <= "\U0001f189":
        number = unicodedata.numeric(first, None)
        letter = unicodedata.name(first, "?")[-1]
        return f"({letter if number is None else int(number)}) {text[1:].lstrip()}"
    return text


def _at_line_start(book: Book, at: int, text: str, head: re.Match[str]) -> list[Candidate]:
    rest = text[head.end() :]
    if not rest and book.shares_row(at, at + 1):
        rest = book.lines[at + 1].text
    word = (head["word"] or "").lower()
    mark = (head["mark"] + head["dash"]).replace(" ", "").replace(",", ".").replace("–", "-").replace("—", "-")
    if not mark and not _may_go_unmarked(book, at, head, rest):
        return []
    form = f"{word}{(head['open'] or '').strip()}_{mark}"
    readings = [_shared_keys(key, head["more"]) for key in read_key(head["first"])]
    if head["more"] and _LEVEL_AND_ROOM.fullmatch(whole := head["first"] + head["more"]):
        readings.append(tuple(read_key(whole)))
    return [Candidate(at, 0, keys, form, rest, book.style(at)) for keys in readings if keys]


def _may_go_unmarked(book: Book, at: int, head: re.Match[str], rest: str) -> bool:
    """A key with no dot or bracket must be told from a count ("4 orcs"), an article, or "Area 4 contains"."""
    if rest[:1].islower():
        return book.is_larger(at) and head["first"].isdigit()
    if not head["first"].isalpha() or head["word"]:
        return True
    return not rest or (head["first"].isupper() and (book.stands_out(at) or book.opens_paragraph(at)))


def _shared_keys(first: Key, more: str) -> tuple[Key, ...]:
    """The keys of `5`, `5, 6 and 9` or `94 to 97`; none if they do not ascend."""
    keys = [first]
    for match in _NEXT_KEY.finditer(more):
        last = keys[-1]
        key = next((key for key in read_key(match["key"]) if key.alphabet == first.alphabet), None)
        if key is None:
            return ()
        if key.series and key.series != first.series:
            continue  # "1.8 / 2.8": one room under a second name
        if key.rank <= last.rank or (match["through"] and key.number - last.number > _WIDEST_RANGE):
            return ()
        if match["through"]:
            keys += [numbered(first, number) for number in range(last.number + 1, key.number)]
        keys.append(key if key.series == first.series else numbered(first, key.number))
    return tuple(keys)


def numbered(like: Key, number: int) -> Key:
    """The key that has this number in the same sequence."""
    if like.alphabet == "number":
        label = f"{like.series}{number}"
    elif like.alphabet == "roman":
        label = list(_ROMAN)[number - 1]
    else:
        label = chr(ord("A" if like.alphabet == "capital" else "a") + number - 1)
    return Key(label, like.alphabet, like.series, number)
