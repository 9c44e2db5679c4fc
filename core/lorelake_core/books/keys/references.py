"""Finds where a book's text refers to one of its areas, so that the words can become a link.

A number alone is seldom a key, and a wrong link misleads more than a missing one. So each needs a sign: a word such
as `room` before it, a `#` or a letter after a word such as `in`, or the area's own name beside it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lorelake_core.books.keys.key import KEY_WORD, Key, parse_key
from lorelake_core.books.keys.printed import parse_line
from lorelake_core.text.folding import fold_phrase

_NEARBY_CHARS = 40

_KEY_START = re.compile(r"(?<![\w.#-])(?:#\s?)?(?=[A-Z]{0,2}[.-]?\d|[A-Z]\b|[IVX]{2,6}\b)")
_FURTHER_KEY = re.compile(r"[A-Z0-9]\w*(?:\.\w+)?")
_PLACE_WORD = re.compile(rf"\b(?P<word>{KEY_WORD}|(?i:entry|entries))\s(?:\(|[Nn][°º]\s?|N[or]\.\s?)?$")
# These also stand before a count: "they encounter 3 orcs", "in this room 2 guards sleep".
_BEFORE_A_COUNT = re.compile(
    r"\b(?:floor|encounter|site|(?i:this|that|each|every|the|an?|cette|chaque|diese[mnr]|est[ae]|quest[ao]) \w+) $"
)
_SEE = r"see|siehe|voir|ver|véase|vedi"
_POINTER = re.compile(rf"(?:\b(?:{_SEE})|→)\s?$", re.IGNORECASE)
_TOWARDS = re.compile(
    rf"""(?:[.!?]|\b(?:{_SEE}|in|at|to|from|of|into|via|near|around|towards?|through|between|inside|outside|behind|beyond
    |above|below|under|past|as|like|(?:enter|reach|leav|overlook|adjoin)\w*
    |à|au|en|de|du|dans|vers|par|aus|bei|nach|von|zu|im|a|al|del|hacia|desde|da|nel|verso))\s\(?$""",
    re.IGNORECASE | re.VERBOSE,
)
_LETTERED = re.compile(r"(?!D(?:4|6|8|10|12|20|100)$)[A-Z]{1,2}-?\d+[a-z]?")  # C9, but no die
_AND = re.compile(r",?\s?(?:and|or|et|ou|und|oder|[yeo,&/–-])\s?")
_MEASURE = re.compile(
    r"""[.,]\d|["”′″]|\s?[x×]\s?\d|[\s-]?(?:ft|feet|foot|yards?|m|met(?:er|re)s?|mètres?|pieds|[gsc]p)\b"""
)
_A_WORD = re.compile(r"\s[^\W\d]")
_LEVEL = r"(?i:level|niveau|ebene|nivel|livello) (\d+)"
_LEVEL_BEFORE = re.compile(rf"{_LEVEL}[,:]? \(?$")
_LEVEL_AFTER = re.compile(rf",? \(?(?:(?:on|of|in|du|au|der|auf|del) )?{_LEVEL}")


class Place(NamedTuple):
    area_id: str
    dungeon_id: str
    level: int
    key: str  # as printed
    name: str


class Reference(NamedTuple):
    start: int
    end: int
    area_id: str


class Standpoint(NamedTuple):
    """Where in its book a text stands, as far as is known."""

    dungeon_id: str | None = None
    level: int | None = None
    area_id: str | None = None


class References:
    """The references to one book's areas."""

    def __init__(self, places: Iterable[Place]) -> None:
        self._places: defaultdict[Key, list[Place]] = defaultdict(list)
        self._keys: defaultdict[str | None, set[Key]] = defaultdict(set)
        for place in places:
            if key := parse_key(place.key):
                self._places[key].append(place)
                self._keys[place.dungeon_id].add(key)

    def find(self, text: str, here: Standpoint) -> list[Reference]:
        """Each stretch of the text that means exactly one other area, in order."""
        found: list[Reference] = []
        for mark in _KEY_START.finditer(text) if self._places else ():
            if not found or mark.start() >= found[-1].end:
                is_listed = bool(found and _AND.fullmatch(text, found[-1].end, mark.start()))
                found += self._starting_at(text, mark, here, is_listed)
        return [reference for reference in found if reference.area_id != here.area_id]

    def _starting_at(self, text: str, mark: re.Match[str], here: Standpoint, is_listed: bool) -> Iterator[Reference]:
        start, at = mark.span()
        line = parse_line(text[at : at + 2 * _NEARBY_CHARS])
        if not line or line.word or line.bracket:
            return
        before, end = text[max(start - _NEARBY_CHARS, 0) : start], at + len(line.first)
        list_end = end + len(line.more)
        word = _PLACE_WORD.search(before)
        level = _LEVEL_AFTER.match(text, list_end) or _LEVEL_BEFORE.search(before[: word.start()] if word else before)
        here = here._replace(level=int(level[1])) if level else here
        if line.more and parse_key(line.first + line.more) in self._places:  # 1-2 is a key, and no range
            end = list_end
        place = self._meant(text[at:end], here, is_level_stated=bool(level))
        if _MEASURE.match(text, end) or (line.more[:1] in ("-", "–") and _MEASURE.match(text, list_end)):
            return
        is_before_a_word = bool(_A_WORD.match(text, list_end))
        if word and (mark[0] or not (is_before_a_word and _BEFORE_A_COUNT.search(before))):
            start -= 0 if before.endswith("(") else len(word[0])
        elif not (
            (mark[0] and (is_listed or _TOWARDS.search(before) or (not start and is_before_a_word and place)))
            or (_LETTERED.fullmatch(line.first) and _TOWARDS.search(before) and not before.endswith(" as "))  # a save
            or (_POINTER.search(before) and not is_before_a_word)
            or (place and _is_named(place, before, text[end : end + _NEARBY_CHARS]))
        ):
            return
        if place:
            yield Reference(start, end, place.area_id)
        is_plural = bool(word and word["word"].lower().endswith(("s", "räume", "stanze")))
        for further in _FURTHER_KEY.finditer(text, end, list_end):
            may_count = further.end() == list_end and is_before_a_word and not is_plural
            if _MEASURE.match(text, further.end()) or (may_count and not _follows(further[0], line.first)):
                return
            if place := self._meant(further[0], here, is_level_stated=bool(level)):
                yield Reference(*further.span(), place.area_id)

    def _meant(self, label: str, here: Standpoint, is_level_stated: bool) -> Place | None:
        """The area with this key on the level, else in the dungeon, else in a site that shares its numbering."""
        key = parse_key(label)
        places = (self._places.get(key) or self._places.get(key.whole, [])) if key else []
        if is_level_stated:
            places = [place for place in places if place.level == here.level]
        near = [place for place in places if place.dungeon_id == here.dungeon_id]
        own_keys = self._keys[here.dungeon_id]
        meant = (
            [place for place in near if place.level == here.level]
            or near
            or [place for place in places if own_keys.isdisjoint(self._keys[place.dungeon_id])]
        )
        return meant[0] if len(meant) == 1 else None


def _follows(label: str, earlier: str) -> bool:
    key, first = parse_key(label), parse_key(earlier)
    return bool(key and first and key.follows(first, skipping=1))


def _is_named(place: Place, before: str, after: str) -> bool:
    """Whether the area's name stands by its key, as in `the crypt (6)` or `down to 6: CRYPT`."""
    name = [word for word in fold_phrase(place.name).split() if len(word) > 3]
    if before.endswith(" (") and after.startswith(")"):
        return any(word in name for word in fold_phrase(before).split()[-1:])
    words = [word for word in fold_phrase(after).split() if len(word) > 3]
    return bool(name) and after.startswith((": ", ". ")) and words[:1] == name[:1]
