"""Tells what the words of a heading or an entry mean, by the lists in meanings.toml."""

from collections import Counter, defaultdict
from functools import lru_cache

from lorelake_core.books.survey.index import AreaKind
from lorelake_core.books.vocabulary.lists import listed, word_file
from lorelake_core.text.folding import fold
from lorelake_core.text.plurals import stem
from lorelake_core.text.word_splitting import letter_runs, per_word

_LISTS = word_file("meanings")
_KINDS: tuple[AreaKind, ...] = ("corridor", "cave", "room", "landmark")
PLACE = frozenset({*_KINDS, "entrance"})

_SHORTEST_COMPOUND_PART = 3
_MIN_LISTED_SHARE = 0.15
_MIN_COMMON_SHARE = 0.06  # prose has about a fifth
_PUNCTUATION = '.,:;!?()"“”'


def _index() -> tuple[dict[str, set[str]], ...]:
    """The meanings of each whole word, of each stem, and of each ending of a compound."""
    whole, stems, endings = defaultdict(set), defaultdict(set), defaultdict(set)
    for meaning in _LISTS.keys() - {"common"}:
        for word in listed(meaning):
            whole[word.lstrip("-")].add(meaning)
            stems[stem(word.lstrip("-"))].add(meaning)
            if word.startswith("-"):
                endings[word[1:]].add(meaning)
    return dict(whole), dict(stems), dict(endings)


_WHOLE_WORDS, _STEMS, _ENDINGS = _index()
_ALL_ENDINGS = tuple(_ENDINGS)
_STRUCTURE_STEMS = {word for word, found in _STEMS.items() if found & {"structure", "corridor", "door"}}
_STRUCTURE_STARTS = {word[:3] for word in _STRUCTURE_STEMS}  # plurals keep these, so most words need no stemming
_STRUCTURE_ENDINGS = tuple(ending for ending, found in _ENDINGS.items() if "structure" in found)
ORDINALS = {word: rank for words in _LISTS["ordinal"].values() for rank, word in enumerate(words.split(), 1)}


def words_of(text: str) -> list[str]:
    """The words of a text, in lower case and without accents."""
    return letter_runs(fold(text))


@per_word
def word_meanings(word: str) -> frozenset[str]:
    """The lists that a folded word is in: as it stands, in the singular, or by the end of a compound."""
    found = set(_WHOLE_WORDS.get(word, ()))
    if word.endswith("s"):
        found.update(_STEMS.get(stem(word), ()))
    if not found and word.endswith(_ALL_ENDINGS):
        for ending, its_meanings in _ENDINGS.items():
            if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_COMPOUND_PART:
                found.update(its_meanings)
    return frozenset(found)


@lru_cache(maxsize=4096)  # one line is weighed in several lists
def meanings(text: str) -> frozenset[str]:
    """The lists that any word of the text is in."""
    return frozenset().union(*filter(None, map(word_meanings, words_of(text))))


def is_known_language(text: str) -> bool:
    """Whether the text is in a language that the lists cover, by the share of its commonest or its listed words."""
    counts = Counter(words_of(text))
    totals = (sum(counts[word] for word in words.split()) for words in _LISTS["common"].values())
    if max(totals, default=0) > _MIN_COMMON_SHARE * counts.total():
        return True
    # A terse key has few articles. Short words are left out, as they match by chance in any language.
    listed_words = sum(count for word, count in counts.items() if len(word) > 3 and word_meanings(word))
    return listed_words > _MIN_LISTED_SHARE * counts.total()


def structure_words(text: str) -> list[str]:
    """The stem of each word in the text that names a part of a building or a cave."""
    return list(filter(None, map(_structure_word, text.split())))


def has_structure_word(text: str) -> bool:
    return any(map(_structure_word, text.split()))


@per_word
def _structure_word(token: str) -> str:
    word = fold(token).strip(_PUNCTUATION)
    # Only `structure` counts as the end of a compound: "Bierkeller" is a room, but "Kreatur" is no door.
    if word.endswith(_STRUCTURE_ENDINGS) or (word[:3] in _STRUCTURE_STARTS and stem(word) in _STRUCTURE_STEMS):
        return stem(word)
    return ""


def main_meanings(name: str) -> frozenset[str]:
    """The meanings of a name's main word: "Hall" in both "Great Hall" and "Hall of Kings"."""
    words = words_of(name.partition("(")[0])
    end = next((at for at, word in enumerate(words) if at and "link" in word_meanings(word)), len(words))
    return word_meanings(words[end - 1]) if words else frozenset()


def area_kind(name: str, text: str) -> AreaKind:
    """What sort of place this is, by its name or else by the first place that its text mentions."""
    for read in (main_meanings, meanings):
        found = read(name)
        for kind in _KINDS:
            if kind in found:
                return kind
    for word in words_of(text[:120]):
        for kind in _KINDS[:3]:
            if kind in word_meanings(word):
                return kind
    return "room" if "scenery" in meanings(text[:300]) else "other"
