"""Finds keys in printed text: opening a line, inside one, after a name, alone, or in a cross-reference.

This reports what could be a key. Whether it is one, the layout reader and the census each judge for themselves.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lorelake_core.books.keys.key import KEY_WORD, Key, key_readings, parse_key

MAX_RANGE_KEYS = 20

_KEY = r"""(?:
    [A-Z]{1,2}-?\d{1,3}[a-z]?         # H12, B-3, C10a
  | (?:\d{1,2}|[A-Z])\.\d{1,2}[a-z]?  # 1.8, A.3
  | \d{1,4}[A-Za-z]?                  # 5, 301, 4a
  | [IVX]{2,6}                        # XIV
  | [A-Za-z]
)(?![\w'’%])"""
_THROUGH = r"\s?[-–]\s?|\s(?:to|through|bis|à|a|al)\s"
_AND = r"\.?\s?[,&/+]\s?(?:and\s|&\s)?|\.?\s(?:and|et|und|y|e)\s"
_KEY_AHEAD = r"[A-Z]?\d|[A-Z][.:,)]|(?<=\d[A-Za-z][-–/&])[A-Za-z]\b"  # the last is the B of 3A-B
# `4`, `4 to 7` or `4, 5 and 6`
_KEYS = rf"(?P<first>{_KEY})(?P<more>(?:(?:{_THROUGH}|{_AND})(?={_KEY_AHEAD}){_KEY})*)"
_FURTHER_KEY = re.compile(rf"(?:(?P<through>{_THROUGH})|{_AND})(?P<key>{_KEY})", re.VERBOSE)
_LEVEL_AND_ROOM = re.compile(r"[A-Z]?\d{1,2}[-–]\d{1,2}[A-Za-z]?")

_OPENING = re.compile(
    rf"""(?![A-Za-z][a-z]++(?:[,.]?\ [A-Za-z][a-z](?!\.)|[,:]|$))  # most lines are prose, and fail fast here
    [•▪■●◆►▸*]?\s?
    (?:(?=\w{{3}})(?P<word>{KEY_WORD})\s)?
    (?P<open>[(\[\#]\s?|N[or]\.\s?(?=\d)|[Nn][°º]\s?)?
    {_KEYS}
    (?P<mark>[)\]][.:]?|\s?[.:][)]?|,(?=\s[A-Z])|)
    (?P<dash>\s?[-–—|·•](?=\s|[A-Z])|)\s*""",
    re.VERBOSE,
)
_SAME_MARKS = str.maketrans(",–—", ".--", " ")
_AFTER_NAME = re.compile(
    rf"(?P<name>[^\W\d][^.:(]{{2,50}}?)\s[(\[](?:{KEY_WORD}\s|\#)?(?P<key>{_KEY})[)\]](?:[.:]?$|[.:]\s|\s[-–—A-Z])",
    re.X,
)
_AFTER_WORD = re.compile(r"(?P<word>[^\W\d_]{2,14})\.?\s(?=[#№]?[\dA-Z])№?")
_ALONE = re.compile(rf"[(\[\#]?(?:{_KEY}|{_LEVEL_AND_ROOM.pattern})[.)\]]?", re.VERBOSE)
_REFERENCE = re.compile(rf"\W?(?P<words>{KEY_WORD}\s\(?\#?{_KEYS})(?![.,]\d|\s?(?:x|ft|feet|m)\b)", re.VERBOSE)
_KEY_AFTER_A_WORD = re.compile(r"[(#0-9A-Z](?<=[^\W\d][ \n].)(?![a-z]{2})")

# A number and its mark anywhere in a line, for keys that are set as one paragraph: `1. Bay. 2. Brig.`
INLINE_KEY = re.compile(r"(?<![^\s,;])\(?(?P<number>\d{1,2})(?P<mark>[.):])\s?(?=[A-ZÀ-Þ])")


class KeyedLine(NamedTuple):
    """A line that opens with a key, in its parts. `Room (4): Cellar` has word `room`, bracket `(` and mark `):`."""

    word: str
    bracket: str
    first: str  # the first key, as printed
    more: str  # any further keys, as in ` to 7`
    mark: str
    rest: str

    @property
    def readings(self) -> list[tuple[Key, ...]]:
        """Each way to read the keys. `1-2` is a range or level 1's room 2, and `I` a numeral or a letter."""
        if not self.more:
            return [(key,) for key in key_readings(self.first)]
        readings = [_listed_keys(key, self.more) for key in key_readings(self.first)]
        if _LEVEL_AND_ROOM.fullmatch(self.first + self.more):
            readings.append(key_readings(self.first + self.more))
        return [keys for keys in readings if keys]


def parse_line(text: str) -> KeyedLine | None:
    """Split a line that opens like a key; None for any other."""
    text = _uncircled(text) if text >= "\u2460" else text  # by its first character
    if not (found := _OPENING.match(text)):
        return None
    word, bracket = (found["word"] or "").lower(), (found["open"] or "").strip()
    mark = (found["mark"] + found["dash"]).translate(_SAME_MARKS)
    return KeyedLine(word, bracket, found["first"], found["more"], mark, text[found.end() :])


def key_after_word(text: str) -> KeyedLine | None:
    """Split a line such as `Komnata 4:`, whose word may be of any language; None for any other."""
    found = text[0].isupper() and _AFTER_WORD.match(text)
    line = parse_line(text[found.end() :]) if found else None
    if not found or not line or line.word or (line.first.isalpha() and not line.mark):
        return None
    return line._replace(word=found["word"].lower())


def opens_with_number(text: str) -> bool:
    """Whether the text opens with a numbered key and a mark, as in `4.` or `(B2)`."""
    line = parse_line(text)
    return bool(line and line.mark and not line.first.isalpha())


def key_after_name(text: str) -> tuple[str, tuple[Key, ...]]:
    """The name and each reading of the key in a heading such as `Cellar (4)`. Both are empty for any other."""
    found = _AFTER_NAME.match(text)
    return (found["name"], key_readings(found["key"])) if found else ("", ())


def is_lone_key(text: str) -> bool:
    """Whether the text is a key and nothing else, as a label on a map is."""
    return bool(_ALONE.fullmatch(text))


def key_marks(text: str, label: str) -> list[re.Match[str]]:
    """Each place where the text could print this key, with the marks around it as `open` and `close`."""
    spellings = "|".join(map(re.escape, dict.fromkeys([label, str(parse_key(label) or label)])))
    return list(re.finditer(rf"(?<![\w.])(?P<open>[(\[#]?)(?:{spellings})(?!\w|\.\d)(?P<close>\s?[.:)\]–—-]*)", text))


def prints_key(text: str, label: str) -> bool:
    """Whether the text has the label set off as a key: `the cellar (4)`, `... 4. Cellar` or `Tower A`."""
    key = re.escape(label)
    forms = rf"[(#]{key}\b|(?<![\w.]){key}\s?[.:)–-]\s?[^\W\d]|^[^\W\d]+ {key}\s?(?:$|[.:(–-])"
    return label in text and bool(re.search(forms, text, re.MULTILINE))


def cross_references(text: str) -> Iterator[tuple[str, Key]]:
    """Each phrase such as `areas 4 to 7`, once with each key that it can mean."""
    # Finding the key first, and then the word before it, is several times as fast as trying every word.
    for start in _KEY_AFTER_A_WORD.finditer(text):
        word_end = start.start() - 1
        word_start = max(text.rfind(" ", 0, word_end), text.rfind("\n", 0, word_end)) + 1
        if found := _REFERENCE.match(text, word_start):
            readings = KeyedLine("", "", found["first"], found["more"], "", "").readings
            for keys in readings or [key_readings(found["first"])]:
                yield from ((" ".join(found["words"].split()), key) for key in keys)


def _uncircled(text: str) -> str:
    """Rewrite a circled first character as `(key)`."""
    first = text[0]
    if "\u2460" <= first <= "\u24ff" or "\u2776" <= first <= "\u2793" or "\U0001f110" <= first <= "\U0001f189":
        number = unicodedata.numeric(first, None)
        letter = unicodedata.name(first, "?")[-1]
        return f"({letter if number is None else int(number)}) {text[1:].lstrip()}"
    return text


def _listed_keys(first: Key, more: str) -> tuple[Key, ...]:
    """The keys of `5`, `5, 6 and 9` or `94 to 97`; none if they do not ascend."""
    keys = [first]
    for found in _FURTHER_KEY.finditer(more):
        last = keys[-1]
        if last.part and found["key"].isalpha():  # "3A-C"
            keys += _further_parts(last, found["key"], is_range=bool(found["through"]))
            continue
        key = next((key for key in key_readings(found["key"]) if key.alphabet == first.alphabet), None)
        if key is None:
            return ()
        if key.series and key.series != first.series:
            continue  # "1.8 / 2.8": one room under a second name
        count = key.number - last.number
        if (count, key.part) <= (0, last.part) or (found["through"] and count > MAX_RANGE_KEYS):
            return ()
        if found["through"] and last.part and not count:  # "3A-3C"
            keys += _further_parts(last, key.label[-1], is_range=True)[:-1]
        elif found["through"]:
            keys += [_labelled_like(first, last.step(step)) for step in range(1, count)]
        keys.append(key if key.series == first.series else _labelled_like(first, last.step(count)))
    return tuple(keys)


def _further_parts(last: Key, letter: str, is_range: bool) -> list[Key]:
    letters = map(chr, range(ord(last.label[-1]) + 1, ord(letter[0]) + 1)) if is_range else [letter]
    return [key for one in letters for key in key_readings(last.label[:-1] + one) if last < key][:MAX_RANGE_KEYS]


def _labelled_like(first: Key, key: Key) -> Key:
    """Label a key that a range only implies: B-4 in `B-3 to 5`."""
    label = re.sub(r"\d+[A-Za-z]?$", str(key.number), first.label) if key.alphabet == "number" else str(key)
    return replace(key, label=label)
