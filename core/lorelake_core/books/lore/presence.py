"""Tells the creatures that are in an area from those that its entry only speaks of, and counts them."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from lorelake_core.books.lore.mentions import Mention
from lorelake_core.books.lore.vocabulary import TokenizedText, words
from lorelake_core.text.folding import fold

# How strongly one mention puts its creature in the area.
_ELSEWHERE, _IN_PASSING, _NAMED, _INTRODUCED, _COUNTED, _WITH_STATISTICS = range(6)

_SENTENCE_ENDS = frozenset(".!?;\n")
_SENTENCE_REACH = 30  # tokens either side
_PARAGRAPH_REACH = 100
_MOST_UNCOUNTED_BLOCKS = 3
_PHRASE_REACH = 3  # words between a preposition and its noun
_AREA_REACH = 5  # tokens between a name and the area where it is said to be
_KEY = re.compile(r"[a-z]?\d{1,3}[a-z]?")
_OPENING_QUOTES, _CLOSING_QUOTES = frozenset("“«„"), frozenset("”»")


class Occupant(NamedTuple):
    """A creature that an entry names."""

    count: int | None  # type: ignore[assignment]  # named for its column; None for dice or no number
    is_present: bool


def occupants_of(entry: TokenizedText, mentions: Mapping[str, Sequence[Mention]]) -> dict[str, Occupant]:
    """Judge each creature by its strongest mention. One that is merely named yields to one with firmer signs."""
    weights = {slug: [_weight(entry, mention) for mention in found] for slug, found in mentions.items()}
    # Many creatures with nothing but statistics are a bestiary that happens to follow the entry.
    listed = [slug for slug, found in mentions.items() if all(one.has_statistics and not one.amount for one in found)]
    if len(listed) > _MOST_UNCOUNTED_BLOCKS:
        weights |= {slug: [_ELSEWHERE] * len(mentions[slug]) for slug in listed}
    strongest = max(map(max, weights.values()), default=_ELSEWHERE)
    needed = _INTRODUCED if strongest >= _INTRODUCED else _NAMED
    occupants = {}
    for slug, found in mentions.items():
        is_present = max(weights[slug]) >= needed
        telling = [mention for mention, weight in zip(found, weights[slug], strict=True) if weight >= _NAMED]
        occupants[slug] = Occupant(_count(entry, telling) if is_present else None, is_present)
    return occupants


def _weight(entry: TokenizedText, mention: Mention) -> int:
    if mention.is_likeness:
        return _ELSEWHERE
    before, after = _sentence_around(entry, mention)
    if _is_wandering(entry, mention.start):
        return _ELSEWHERE
    if mention.has_statistics:
        return _WITH_STATISTICS
    if _is_placed_elsewhere(entry, mention):
        return _ELSEWHERE
    if _is_only_remains(entry, mention):
        return _IN_PASSING
    is_here = not words("here").isdisjoint(before + after)
    is_counted = mention.amount is not None and not mention.amount.is_article
    if _is_in_passing(entry, mention, before, after):
        return _IN_PASSING
    if is_counted:
        return _COUNTED
    if after[:1] == [":"] and not mention.amount:  # a heading, or the kind of those that it goes on to count
        return _NAMED
    # Many books give capitals to the full name of a creature that is there to be met.
    is_titled = mention.end - mention.start > 1 and entry.is_title(mention.start) and entry.is_title(mention.end - 1)
    if mention.amount or is_here or mention.is_acting or is_titled:
        return _INTRODUCED
    is_known = not words("determiner").isdisjoint(before[-2:]) or not words("condition").isdisjoint(before)
    # A bare plural brings its creatures in as "a" does one: "Rats cover the floor".
    return _INTRODUCED if mention.is_plural and not is_known else _NAMED


def _is_only_remains(entry: TokenizedText, mention: Mention) -> bool:
    """Whether it is one skeleton, in an entry where nothing fights or rises."""
    is_one = entry.form(mention.end - 1) in words("remains") and not mention.is_plural
    return is_one and not entry.is_title(mention.end - 1) and words("fight", "undead", "rising").isdisjoint(entry.forms)


def _sentence_around(entry: TokenizedText, mention: Mention) -> tuple[list[str], list[str]]:
    """The forms of the mention's sentence, before the name and after it."""
    start, end = mention.start, mention.end
    while start > max(0, mention.start - _SENTENCE_REACH) and entry.forms[start - 1] not in _SENTENCE_ENDS:
        start -= 1
    while end < min(len(entry.forms), mention.end + _SENTENCE_REACH) and entry.forms[end] not in _SENTENCE_ENDS:
        end += 1
    return entry.forms[start : mention.start], entry.forms[mention.end : end]


def _is_wandering(entry: TokenizedText, at: int) -> bool:
    """Whether the paragraph has spoken of wandering monsters or random encounters."""
    before = entry.forms[max(0, at - _PARAGRAPH_REACH) : at]
    if words("wandering").isdisjoint(before):
        return False
    pairs = pairwise(takewhile("\n".__ne__, reversed(before)))
    return any({*pair} & words("wandering") and {*pair} & words("roll") for pair in pairs)


def _is_placed_elsewhere(entry: TokenizedText, mention: Mention) -> bool:
    """Whether the name goes with another area: "the orcs in room 4", "the ghost (2.3)", "see C6. Bat Cave"."""
    start, end = mention.start, mention.end
    is_keyed = entry.form(start - 1) in ".:" and _KEY.fullmatch(entry.form(start - 2))
    if is_keyed and start > 2 and entry.form(start - 3).isalpha() and entry.is_title(start) and entry.is_title(end):
        return True
    if entry.form(end) == "(" and entry.form(end + 1).isdecimal() and entry.form(end + 2) == ".":
        return True
    for at in range(end, end + _AREA_REACH):
        form, following = entry.form(at), entry.form(at + 1)
        if form in _SENTENCE_ENDS or form == ",":
            break
        if form in words("located") or form == "(":
            is_labelled = following in words("area") or following == "#"
            is_bare_key = following[:1].isalpha() and following[0] not in "dwx" and form != "("
            if _KEY.fullmatch(entry.form(at + 1 + is_labelled)) and (is_labelled or is_bare_key):
                return True
    return False


def _is_in_passing(entry: TokenizedText, mention: Mention, before: list[str], after: list[str]) -> bool:
    """Whether the sentence is about something else, or about the past, or is someone's words."""
    if after[:1] and (after[0] in words("lair") or after[0] == "'s") and not (mention.amount or mention.is_plural):
        return True
    if mention.is_acting and mention.amount:
        return False
    if not mention.is_acting and _governed_in_passing(before, is_counted=mention.amount is not None):
        return True
    clause = before[len(before) - before[::-1].index(",") :] if "," in before else before
    near = {fold(token) for token in entry.tokens[mention.start - len(clause) : mention.end + min(len(after), 2)]}
    if not words("past").isdisjoint(near) and words("present").isdisjoint(near):
        return True
    return not mention.amount and _is_quoted(entry, mention.start)


def _governed_in_passing(before: list[str], *, is_counted: bool) -> bool:
    """Whether the word that the name hangs on makes it a topic: "about the orcs", "no orcs", "built by orcs"."""
    for at in range(len(before) - 1, max(-1, len(before) - 2 - _PHRASE_REACH), -1):
        form, governor = before[at], before[at - 1] if at else ""
        if form in words("topic"):
            return True
        if form in words("agent"):
            return governor not in words("occupied")
        if form in words("oblique"):
            is_definite = before[at + 1 : at + 2] and before[at + 1] in words("determiner")
            is_home = governor in words("group", "lair", "occupied") or governor in words("some")
            is_owner = before[at + 1 : at + 2] and before[at + 1] in words("article")  # "the tomb of a king"
            return not is_home and bool(is_definite or is_owner or (not is_counted and form != "of"))
        if not form.isalpha() or (form in words("filler") and form not in words("determiner", "article")):
            break
    return False


def _is_quoted(entry: TokenizedText, at: int) -> bool:
    before = entry.forms[max(0, at - _SENTENCE_REACH) : at]
    for place in range(len(before) - 1, -1, -1):
        if before[place] == "\n" or before[place] in _CLOSING_QUOTES:
            break
        if before[place] in _OPENING_QUOTES or before[place] == '"':
            # A whole paragraph in quotes is read aloud, and a straight quote may be a closing one.
            return place > 0 and before[place - 1] in (":", ",")
    return False


def _count(entry: TokenizedText, mentions: Sequence[Mention]) -> int | None:
    """The sum of the stat lines' numbers, else the first number stated, since later ones split the group."""
    amounts = [mention.amount for mention in mentions if mention.amount and mention.has_statistics]
    if numbers := [amount.number for amount in amounts if amount.number and not amount.is_article]:
        return sum(numbers)
    is_several = any(mention.is_plural for mention in mentions)
    stated = [mention.amount for mention in mentions if mention.amount]
    stated = [amount for amount in stated if not (is_several and amount.is_article)]
    # "A pack of wolves" gives way to a later "six wolves", and so does "one wolf".
    if number := next((amount.number for amount in stated if amount.number not in (None, 1)), None):
        return number
    if is_several or any(amount.number is None for amount in stated):
        return None
    is_uncountable = any(entry.form(mention.end - 1).endswith(tuple(words("same_in_plural"))) for mention in mentions)
    return 1 if stated or not is_uncountable else None
