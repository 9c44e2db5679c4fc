"""Finds creatures in running text, with their kind, their number and how surely they are foes."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from lorelake_core.books.lore.bestiary import Bestiary
from lorelake_core.books.lore.creatures import Creature
from lorelake_core.books.lore.unlisted_creatures import Found, with_unlisted_creatures
from lorelake_core.books.lore.vocabulary import AMOUNTS, TokenizedText, words

_MOST_ADJECTIVES = 2  # as in "three large hungry rats"
_DASHES = frozenset("-–—")
_RANGE_MARKS = _DASHES | {"to", "or", "+", "/", "bis", "oder", "ou"}

_QUALIFYING = ("qualifier", "undead", "construct")
_LIVING_TYPES = frozenset({"human", "humanoid", "beast", "giant", "fiend", "fey", "aberration", "monstrosity", "ooze"})
_MOST_QUALIFIERS = 2
_FIGHT_REACH = 6  # tokens either side: about a clause
_PICTURE_REACH = 20
_CLAUSE_ENDS = frozenset({".", "!", "?", ";", "\n", "but", "while", "behind"})
_STATISTICS_REACH = 10
# What follows a name that has statistics: "(4): AC 6", "[hp 9", "(MM p. 12)", or a line such as "Medium undead".
_STATISTICS = re.compile(
    r"(?:\( \S+ \) |[x×]? ?\d+ )?(?:[-:(\[,.–—\n] )*(?:"
    r"(?:\S*\d ?)?(?:ac|hd|hp|al|ca|pv|dv|pg|pf|rk|tp|tw|init|skill|cr|armou?r class|hit d\w+)(?: :)? ?[-+,\d]|"
    r"al \w\w? |(?:see )?(?:mm|monster manual|bestiary|appendix|pg|p|page|stat)\b|"
    r"(?<=\n )(?:tiny|small|medium|large|huge|gargantuan) \w+ [,(])"
)


class Amount(NamedTuple):
    """A stated number; None for dice, a range or "a pack of". An article says "one", but less surely."""

    number: int | None
    is_article: bool = False


def amount_of(passage: TokenizedText, start: int, end: int) -> Amount | None:
    """What the text says of the number of the creature named by these tokens, if anything."""
    return _amount_after(passage, end) or _amount_before(passage, start, end)


def _amount_after(passage: TokenizedText, end: int) -> Amount | None:
    """The amount after a name, as in "Goblins (4)", "Goblins (2d6)" and "Goblin x4"."""
    following = passage.form(end)
    if following == "(" and passage.form(end + 2) == ")":
        number = passage.number(end + 1)
        # "the ogre (12)" points to area 12.
        is_count = number == 1 or (number and any(map(passage.is_plural, range(max(0, end - 2), end))))
        return Amount(number) if is_count or passage.is_dice(end + 1) else None
    at = end + (following == "(")
    if passage.form(at) in ("x", "×") and passage.number(at + 1):
        return Amount(passage.number(at + 1))
    times = passage.form(at).removeprefix("x")
    return Amount(int(times)) if times != passage.form(at) and times.isdecimal() else None


def _amount_before(passage: TokenizedText, start: int, end: int) -> Amount | None:
    """The amount before a name, as in "three hungry rats", "a rat" and "a pack of rats"."""
    at = start - 1
    if passage.form(at) in words("of") and passage.form(at - 1) in words("group"):
        return Amount(None if passage.is_plural(at - 1) else AMOUNTS.get(passage.form(at - 1)))
    if passage.form(at) == ")" and passage.form(at - 2) == "(":  # "four (4) goblins"
        return Amount(passage.number(at - 1)) if passage.number(at - 1) == passage.number(at - 3) else None
    is_plural = any(map(passage.is_plural, range(start, end)))
    for at in range(start - 1, start - 2 - _MOST_ADJECTIVES, -1):
        form = passage.form(at)
        if passage.is_dice(at) or form == "several":
            return Amount(None)
        if form.endswith("x") and form[:-1].isdecimal():
            return Amount(int(form[:-1]))
        if form in words("article"):
            return None if is_plural else Amount(1, is_article=True)
        if passage.number(at):
            if passage.number(at) != 1 and not is_plural and passage.language == "en" and _is_adjective(passage, end):
                return None
            # "2 doors hide goblins": a plural between the number and the name is what is counted.
            return None if any(map(passage.is_plural, range(at + 1, start))) else _read_number(passage, at)
        if not form.isalpha() or form in words("filler", "unit"):
            break
    return None


def _is_adjective(passage: TokenizedText, end: int) -> bool:
    """Whether the name only describes the next word: "four goblin spears", but not "four lizardfolk wait"."""
    following = passage.form(end)
    return following.isalpha() and following not in words("filler") and passage.is_plural(end)


def _read_number(passage: TokenizedText, at: int) -> Amount | None:
    number, before = passage.number(at) or 0, passage.form(at - 1)
    is_label = (
        (before in words("label") and passage.form(at).isdecimal()) or before == "#" or (at == 0 and passage.is_keyed)
    )
    is_fraction = before in ".," and passage.form(at - 2).isdecimal() and passage.form(at).isdecimal()
    if is_label or is_fraction:
        return None
    if not passage.form(at).isdecimal():
        tens_at = at - 1 - (before in _DASHES)
        other = passage.number(tens_at) or 0
        if passage.form(at) in ("dozen", "hundred"):
            is_half = "half" in (before, passage.form(at - 2))
            return Amount(None if before in ("few", "several") else number // 2 if is_half else number * (other or 1))
        if other >= 20 and number < 10 and not passage.form(tens_at).isdecimal():
            return Amount(other + number)
    is_range = before in _RANGE_MARKS and (passage.number(at - 2) or passage.is_dice(at - 2))
    return Amount(None if is_range else number)


class Mention(NamedTuple):
    """One place where a passage names a creature."""

    name: str  # with its qualifiers and rank, as printed
    word_before: str  # empty unless it could be part of the name
    creature: Creature
    amount: Amount | None
    is_plural: bool
    is_fighting: bool
    is_acting: bool  # it is the subject of a verb such as "sleeps"
    is_foe: bool  # false for an everyday word that nothing marks as a creature
    is_likeness: bool  # only its picture, part or remains are meant
    has_statistics: bool  # they, or a reference to them, follow the name
    start: int
    end: int


def find_mentions(passage: TokenizedText, bestiary: Bestiary) -> Iterator[Mention]:
    """Every place where the passage names a creature."""
    for start, end, creature in _joined(passage, _names(passage, bestiary)):
        first, last = _with_qualifiers(passage, start), _with_rank(passage, end)
        has_statistics = bool(_STATISTICS.match(" ".join(passage.forms[last : last + _STATISTICS_REACH])))
        is_likeness = not has_statistics and _is_only_a_likeness(passage, first, last)
        nearby = passage.forms[max(0, first - _FIGHT_REACH) : first] + passage.forms[last : last + _FIGHT_REACH]
        is_fighting = not words("fight").isdisjoint(nearby)
        amount = amount_of(passage, first, last)
        is_plural = any(map(passage.is_plural, range(first, last)))
        is_acting = passage.form(last + (passage.form(last) in words("auxiliary"))) in words("acting")
        is_foe = not creature.is_everyday_word or has_statistics
        if not is_foe and (is_plural or _ends_a_noun_phrase(passage, last)):
            # Statues and shadows are counted and qualified without being alive; guards and bears are not.
            is_alive = creature.creature_type in _LIVING_TYPES
            is_counted = amount is not None and not amount.is_article
            is_animated = not words("maker").isdisjoint(passage.forms[first:start])
            is_a_kind = first < start and (creature.creature_type != "human" or passage.tokens[start].istitle())
            is_alive &= not any(form.lstrip("0123456789") == "gp" for form in passage.forms[last : last + _FIGHT_REACH])
            is_foe = is_fighting or is_animated or (is_alive and (is_counted or is_a_kind or is_acting))
        name, word_before = passage.printed(first, last), _modifier(passage, first - 1)
        signs = is_plural, is_fighting, is_acting, is_foe, is_likeness, has_statistics
        yield Mention(name, word_before, creature, amount, *signs, first, last)


def _modifier(passage: TokenizedText, at: int) -> str:
    """The word at this place if it could be part of a creature's name, else empty."""
    form = passage.form(at)
    if passage.language != "en" or not form.isalpha() or form.endswith(("ed", "ing", "ly")):
        return ""
    is_grammar = form in words("filler", "size", "fight", "group")
    return "" if is_grammar or passage.is_plural(at) or passage.number(at) else form


def _ends_a_noun_phrase(passage: TokenizedText, end: int) -> bool:
    """Whether the name is a noun: true of "a giant sleeps", but not of "a giant door" or "they guard the door"."""
    following = passage.form(end)
    if not following.isalpha():
        return following not in ("-", "'s")
    if following in words("article", "definite", "place"):
        return False
    return following in words("filler", "fight") or passage.tokens[end].endswith(("s", "ing", "ed"))


def _names(passage: TokenizedText, bestiary: Bestiary) -> list[Found]:
    names = list(bestiary.find(passage.forms))
    if passage.language == "en":
        return with_unlisted_creatures(passage, names)
    if passage.language != "de":
        return names
    nouns = {
        form for form, token in zip(passage.forms, passage.tokens, strict=True) if len(form) > 6 and token.istitle()
    }
    compounds = {
        form: known for form in nouns if (form,) not in bestiary.by_forms and (known := bestiary.compound_of(form))
    }
    names += [(at, at + 1, compounds[form]) for at, form in enumerate(passage.forms) if form in compounds]
    return sorted(names, key=lambda name: name[0])


def _joined(passage: TokenizedText, names: list[Found]) -> list[Found]:
    """Join names that stand side by side into one creature: a "goblin zombie", a "spider-demon"."""
    joined: list[Found] = []
    for start, end, creature in names:
        if joined:
            first, last, previous = joined[-1]
            if last == start - 1 and passage.form(last) == "," and passage.forms[start:end] == ["giant"]:
                continue  # "Rat, Giant"
            touches = last == start or (last == start - 1 and passage.form(last) == "-")
            is_repeat = passage.forms[end - 1] in passage.forms[first:last]  # a heading, then its text
            is_noun = passage.form(start) not in words("thing", "object") and not _is_verb(passage, start)
            if touches and is_noun and not is_repeat and not passage.is_plural(last - 1):
                joined[-1] = first, end, previous if creature.is_everyday_word else creature
                continue
        joined.append((start, end, creature))
    return joined


def _with_qualifiers(passage: TokenizedText, start: int) -> int:
    """Move a name's start back over qualifiers such as "giant"."""
    for _ in range(_MOST_QUALIFIERS):
        at = start - 1 - (passage.form(start - 1) == "-")
        if passage.form(at) not in words(*_QUALIFYING) or passage.is_plural(at):
            break
        start = at
    return _with_capitals(passage, start) if passage.language == "en" and passage.is_title(start) else start


def _with_capitals(passage: TokenizedText, start: int) -> int:
    """Move a name's start back over capitalized words: "two Gloom Spiders", "a Barrel-Mimic", "4. Tar Eel -"."""
    before = start - 1
    if passage.form(before) == "-" and passage.is_title(before - 1):
        return before - 1
    openers = words("article", "definite")
    for first in range(before, before - _MOST_QUALIFIERS, -1):
        form = passage.form(first)
        if not passage.is_title(first) or form in words("filler", "size") or passage.is_plural(first):
            break
        if passage.number(first) or form.endswith("ing"):
            break
        is_counted = first > 1 and (passage.number(first - 1) or passage.is_dice(first - 1))
        if is_counted or (first > 1 and passage.form(first - 1) in openers) or _is_row_label(passage, first, start):
            return first
    return start


def _is_row_label(passage: TokenizedText, first: int, start: int) -> bool:
    """Whether these words fill the label of a table's row, between its number and its text."""
    end = start + 1
    while passage.is_title(end) and end < start + _MOST_QUALIFIERS + 1:
        end += 1
    is_numbered = passage.form(first - 1) == "." and passage.form(first - 2).isdecimal()
    is_closed = passage.form(end) in ("-", "–", "—", ":", ".") and passage.form(end - 1) not in words("place")
    return is_numbered and is_closed and (end == start + 1 or passage.form(start) in words(*_QUALIFYING))


def _with_rank(passage: TokenizedText, end: int) -> int:
    """Move a name's end over a rank such as "king", or a qualifier in languages that put it last."""
    if passage.language != "en":
        return end + (passage.form(end) in words("trailing_qualifier"))
    if passage.is_plural(end - 1):
        return end
    if passage.form(end) == "-" and passage.form(end + 1) in words("people", "rank"):
        return end + 2
    return end + (passage.form(end) in words("rank") and not _is_verb(passage, end))


def _is_verb(passage: TokenizedText, at: int) -> bool:
    """Whether a rank is used as a verb, as in "a troll guards the bridge"."""
    has_object = passage.form(at + 1) in words("article", "definite") or passage.is_plural(at + 1)
    return passage.form(at) in words("rank") and passage.is_plural(at) and has_object and not passage.is_title(at)


def _is_only_a_likeness(passage: TokenizedText, start: int, end: int) -> bool:
    """Whether only a picture, a part or the remains of the creature are meant."""
    following = passage.form(end + (passage.form(end) == "-"))
    is_verb = following in words("acting") and passage.is_plural(end) and passage.form(end + 1) in words("filler")
    if following in words("thing", "object") and not passage.is_plural(end - 1) and not is_verb:  # "an ogre hides in"
        return True
    if passage.form(start - 1) in ("&", "and") and passage.form(start - 2) in ("dungeon", "tunnel", "donjon"):
        return True  # the name of a game
    if _is_pictured(passage, start):
        return True
    # Romance languages put a noun's kind after it: "statues de gardes squelettes".
    at = start - 1 - (passage.language not in ("en", "de") and passage.form(start - 2) in words("of"))
    while at > start - 5 and (
        passage.form(at) == "with"
        or passage.form(at) in words("size", "article", "of", "determiner")
        or (passage.number(at) and passage.form(at - 1) in words("of"))
    ):
        at -= 1
    return passage.form(at) in words("likeness")


def _is_pictured(passage: TokenizedText, start: int) -> bool:
    """Whether a picture is said to show it, earlier in its clause: "a mural on the wall shows knights and a dragon"."""
    before = passage.forms[max(0, start - _PICTURE_REACH) : start]
    if words("shows").isdisjoint(before):
        return False
    clause = list(takewhile(lambda form: form not in _CLAUSE_ENDS, reversed(before)))
    is_shown = not words("shows").isdisjoint(clause) and not words("picture").isdisjoint(clause)
    return is_shown or any(form.startswith("depict") for form in clause)
