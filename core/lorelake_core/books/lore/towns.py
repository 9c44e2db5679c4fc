"""Finds the settlement that the party sets out from."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2

from lorelake_core.books.documents.prose import Paragraph, is_heading, section, shorten
from lorelake_core.books.lore.bestiary import name_forms
from lorelake_core.books.lore.vocabulary import TokenizedText, token_form, words
from lorelake_core.text.folding import fold

_OF = frozenset({"of", "de", "di", "d", "called", "named", "namen"})
_IS = frozenset({"is", ",", ".", ":", "ist", "est", "es", "e"})
_QUOTES = frozenset('“„«‘"')
_MOST_NAME_WORDS = 3
_MOST_ADJECTIVES = 3
_DESCRIPTION_CHARS = 500
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")


@dataclass(frozen=True)
class Town:
    name: str = ""
    description: str = ""
    services: tuple[str, ...] = ()


def read_town(found: Sequence[Paragraph], size: float, language: str) -> Town:
    """Of the places that these paragraphs call a settlement, the one named soonest and most."""
    text = "\n".join(paragraph.text for paragraph in found)
    plain_texts = [fold(paragraph.text) for paragraph in found]
    used = list(filter("\n".join(plain_texts).__contains__, words("settlement")))
    telling = (part.text for part, its in zip(found, plain_texts, strict=True) if any(map(its.__contains__, used)))
    introductions = Counter(_settlement_names(TokenizedText("\n".join(telling), language)))
    if not introductions:
        return Town()
    lowered = text.lower()

    def weight(name: str) -> float:
        return introductions[name] + log2(1 + lowered.count(name.lower())) - 2 * lowered.find(name.lower()) / len(text)

    name = max(introductions, key=weight)
    about = _about(name.lower(), found, size)
    stated = (word.lower() for text in about for word in re.findall(r"\w+", text))
    services = {token_form(word): word for word in stated if token_form(word) in words("service")}
    prose = next((text for text in about if len(text.split()) > 6), "")
    return Town(name, shorten(prose, _DESCRIPTION_CHARS), tuple(services.values()))


def _settlement_names(passage: TokenizedText) -> Iterator[str]:
    for at in passage.places_of(words("settlement")):
        is_home = words("ruined").isdisjoint(passage.forms[max(0, at - 3) : at]) and not passage.tokens[at].endswith(
            "s"
        )
        if is_home and (name := _name_after(passage, at) or _name_before(passage, at)):
            yield name.title() if name.isupper() else name


def _name_after(passage: TokenizedText, at: int) -> str:
    """The name after a settlement word: "the village of Orlane", "das Dorf Orlane", "a small town, Orlane"."""
    start = at + 1
    if passage.form(start) in _OF:
        start += 1 + (passage.form(start + 1) == "'")
    elif passage.tokens[at][0].isupper() and passage.language != "de":
        return ""  # "Town Hall", "City Watch"
    elif passage.language == "en" and passage.form(at - 1) in words("filler") - words("article", "definite"):
        return ""  # "in town Aldo sells rope"
    start += passage.form(start) in _QUOTES
    end = start
    most_words = 1 if passage.language == "de" else _MOST_NAME_WORDS  # German nouns all have capitals
    while end < start + most_words and _is_name_word(passage, end):
        end += 1
        if passage.form(end) in ("'s", "-") and passage.is_title(end + 1):
            end += 2
    return passage.printed(start, end)


def _name_before(passage: TokenizedText, at: int) -> str:
    """The name before a settlement word: "Orlane is a small village", "in Orlane Village"."""
    nearby = range(at - 1, at - 2 - _MOST_ADJECTIVES, -1)
    article = next((place for place in nearby if passage.form(place) in words("article", "definite")), 0)
    between = passage.forms[article + 1 : at]
    if passage.form(article - 1) in _IS and passage.form(article) != "the" and words("filler").isdisjoint(between):
        end = article - 1
    elif passage.tokens[at] in ("Village", "Town", "City"):
        end = at
    else:
        return ""
    start = end
    while start > end - _MOST_NAME_WORDS and _is_name_word(passage, start - 1):
        start -= 1 + (passage.form(start - 2) in ("'s", "-"))
    # Before a full stop, only a name that opens its paragraph is the thing described.
    if passage.form(end) in (".", ":") and passage.form(start - 1) not in ("", "\n", "•"):
        return ""
    is_own_name = end != at or passage.form(start - 1) in ("in", "to", "of", "from", "near", "at")
    return passage.printed(start, end + (end == at)) if start < end and is_own_name else ""


def _is_name_word(passage: TokenizedText, at: int) -> bool:
    form = passage.form(at)
    is_capitalized = len(form) > 1 and form.isalpha() and passage.tokens[at][0].isupper()
    return is_capitalized and form not in words("filler", "generic", "service")


def _about(name: str, found: Sequence[Paragraph], size: float) -> list[str]:
    """The texts about the town: definitions first, then its section, then passing mentions."""
    defining, under_heading, passing = [], [], []
    for at, paragraph in enumerate(found):
        if name not in paragraph.text.lower():
            continue
        if is_heading(paragraph, size):
            if words("settlement").intersection(name_forms(paragraph.text)) or paragraph.text.lower() == name:
                under_heading += [part.text for part in section(found, at, size)]
            continue
        sentences = _SENTENCE_END.split(paragraph.text)
        for number, sentence in enumerate(sentences):
            if sentence.lower().startswith((f"{name} is ", f"{name}, a", f"{name}.")):
                defining.append(" ".join(sentences[number:]))
            elif name in sentence.lower():
                passing.append(sentence)
    passing.sort(key=lambda sentence: words("settlement").isdisjoint(name_forms(sentence)))
    return defining + under_heading + passing
