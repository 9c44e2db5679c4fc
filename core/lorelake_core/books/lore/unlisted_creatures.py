"""Finds creatures that are in no list, by the English words around them."""

import re
from collections.abc import Iterator, Sequence

from lorelake_core.books.documents.model import Page
from lorelake_core.books.lore.bestiary import name_forms
from lorelake_core.books.lore.creatures import Creature
from lorelake_core.books.lore.vocabulary import TokenizedText, words

Found = tuple[int, int, Creature]

# Names of word lists.
_NO_CREATURES = ("filler", "generic", "party", "unit", "group", "fight")
_GOODS = ("object", "treasure", "place")
_CUES = ("maker", "herd", "assault", "cue", "equipped", "living")
_ROSTER_LINE = re.compile(r"(?:• )?\d\d? ((?:[a-z-]+ ){0,2}[a-z-]{3,})")
_BOLD = re.compile("[13]{3,}")
_TITLED_NAME = re.compile(r"[\d. ]*((?:[A-Z][a-z]+[ -]){0,2}[A-Z][a-z]{2,})\b(?![ -][A-Z])")
_COUNT_BEFORE = re.compile(r"(?:(?<![\w.#])(?:\dd)?\d|\b(?:[Tt]wo|[Tt]hree|[Ff]our|[Ff]ive|[Ss]ix)) $")
_FEWEST_ROSTER_MENTIONS = 3
_MOST_IN_A_FIGHT = 30
_FIGHT_REACH = 12  # tokens either side: about a sentence


def names_listed_by_line(pages: Sequence[Page], text: str) -> Iterator[str]:
    """Creatures listed one to a line, as in "3 snarks". Unlike listed treasure, they recur in the text."""
    listed = [found[1] for page in pages for line in page.lines if (found := _ROSTER_LINE.fullmatch(line.text))]
    for name in dict.fromkeys(listed):
        forms = name_forms(name)
        if words(*_NO_CREATURES).isdisjoint(forms) and forms and forms[-1] not in words(*_GOODS):
            times = text.count(name.removesuffix("s"))
            if times >= _FEWEST_ROSTER_MENTIONS and times > listed.count(name):
                yield name


def names_in_bold(pages: Sequence[Page]) -> Iterator[str]:
    """Creatures that a book sets in bold with capitals, where the line counts them or has them act."""
    for line in (line for page in pages for line in page.lines if line.emphasis):
        for run in _BOLD.finditer(line.emphasis):
            if not (found := _TITLED_NAME.match(line.text, run.start(), run.end())):
                continue
            before, after = (name_forms(text) for text in (line.text[: found.start(1)], line.text[found.end() :]))
            forms, is_counted = name_forms(found[1]), _COUNT_BEFORE.search(line.text, 0, found.start(1))
            is_acting = line.text[found.end() :][:1] == " " and not words("acting").isdisjoint(after[:1])
            is_occupant = len(before) > 1 and before[-2] in words("occupied") and found[1].endswith("s")
            is_creature = words(*_NO_CREATURES).isdisjoint(forms) and forms[-1] not in words("thing", *_GOODS)
            if (is_acting or is_occupant or (is_counted and line.emphasis[is_counted.start()] == "0")) and is_creature:
                yield found[1]


def with_unlisted_creatures(passage: TokenizedText, names: list[Found]) -> list[Found]:
    """The listed names, with the unlisted creatures that the passage points to, in order."""
    cues = passage.places_of(words(*_CUES, "encounter"))
    taken = {at for start, end, _ in names for at in range(start, end)}
    unlisted = []
    fights = [at for at in cues if passage.forms[at] in words("encounter")]
    hints = [at for at in cues if passage.forms[at] in words(*_CUES)]
    for start, end in (*_candidates(passage, hints), *_counted_foes(passage, fights)):
        noun = passage.form(start)
        is_noun = noun.isalpha() and len(noun) > 2 and noun not in words(*_NO_CREATURES)
        if is_noun and taken.isdisjoint(range(start, end)):
            unlisted.append((start, end, Creature(passage.printed(start, end), None)))
            taken.update(range(start, end))
    return sorted(names + unlisted, key=lambda name: name[0])


def _candidates(passage: TokenizedText, hints: list[int]) -> Iterator[tuple[int, int]]:
    things = words("thing", *_GOODS)
    for at in hints:
        cue = passage.forms[at]
        if cue in words("maker"):
            if _is_animated(passage, at):
                yield at + 1, at + 2 + (passage.is_title(at + 1) and passage.is_title(at + 2))
        elif cue in words("equipped"):
            if _is_amount(passage, at - 1) and passage.is_plural(at + 1):
                yield at + 1, at + 2
        elif cue in words("living"):
            is_introduced = passage.form(at - 2) in words("article") or _is_amount(passage, at - 2)
            is_place_next = passage.form(at + 1) in words("located", "here")
            if is_introduced and is_place_next and passage.form(at - 1) not in things:
                yield at - 1, at
        elif cue in ("folk", "man"):
            if passage.form(at - 1) == "-" and not passage.number(at - 2):
                yield at - 2, at + 1
        elif (noun := _noun_of(passage, at)) and passage.is_plural(noun) and passage.form(noun) not in things:
            yield noun, noun + 1


def _counted_foes(passage: TokenizedText, fights: list[int]) -> Iterator[tuple[int, int]]:
    """Plurals with capitals, counted in a sentence about a fight: "4 Mud Snarks attack"."""
    near = {at for fight in fights for at in range(fight - _FIGHT_REACH, fight + _FIGHT_REACH)}
    for at in sorted(at for at in near if passage.form(at) and passage.tokens[at][0].isdecimal()):
        if not passage.is_title(at + 1):
            continue
        end = at + 2
        while not passage.is_plural(end - 1) and passage.is_title(step := end + (passage.form(end) == "-")):
            end = step + 1
        is_count = passage.is_dice(at) or 1 < (passage.number(at) or 0) <= _MOST_IN_A_FIGHT
        is_plural = passage.is_plural(end - 1) and not passage.is_title(end) and end - at <= 4
        is_creature = passage.form(end - 1) not in words("thing", *_GOODS, *_NO_CREATURES)
        if is_count and is_plural and is_creature and passage.form(at - 1) not in words("label"):
            yield at + 1, end


def _is_animated(passage: TokenizedText, at: int) -> bool:
    """Whether the next word is a creature: true of "an animated broom", but not of "anti-undead magic"."""
    noun = passage.form(at + 1)
    if noun in words("qualifier") or noun.endswith(("ed", "ing", "ly")) or passage.form(at - 1) == "-":
        return False
    return passage.forms[at] != "undead" or passage.is_plural(at + 1) or passage.form(at - 1) == "an"


def _noun_of(passage: TokenizedText, at: int) -> int | None:
    """Where the creature stands in "a herd of 9 snarks", "2d4 giant snarks" and "the snarks attack"."""
    if passage.forms[at] in words("herd"):
        return at + 2 + _is_amount(passage, at + 2) if passage.form(at + 1) == "of" else None
    if passage.forms[at] == "giant":
        return at + 1 if passage.is_dice(at - 1) else None
    noun = at - 1 - (passage.form(at - 1) == "will")
    is_subject = passage.form(noun - 1) == "the" or _is_amount(passage, noun - 1)
    return noun if is_subject and not passage.is_plural(at) else None


def _is_amount(passage: TokenizedText, at: int) -> bool:
    return passage.is_dice(at) or passage.number(at) is not None
