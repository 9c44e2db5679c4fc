"""Words as search compares them: without case, accents or plural endings. Stored text and queries fold alike."""

import re
import unicodedata

from lorelake_core.text.word_splitting import ACCENT, letter_or_digit_runs, per_word

_WITHOUT_DECOMPOSITION = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th"}

_IRREGULAR_PLURALS = {
    "children": "child",
    "cyclopes": "cyclops",
    "dice": "die",
    "feet": "foot",
    "fungi": "fungus",
    "geese": "goose",
    "hooves": "hoof",
    "knives": "knife",
    "larvae": "larva",
    "leaves": "leaf",
    "lice": "louse",
    "loaves": "loaf",
    "magi": "magus",
    "mice": "mouse",
    "octopi": "octopus",
    "oxen": "ox",
    "pegasi": "pegasus",
    "sarcophagi": "sarcophagus",
    "staves": "staff",
    "succubi": "succubus",
    "teeth": "tooth",
    "thieves": "thief",
    "wives": "wife",
}
# Applied once a final s is gone. Singular and plural need only meet, so "zombie" may become "zomby".
_ENDINGS = (
    ("ie", re.compile(r"(?<=\w\w)ie$"), "y"),  # mummies
    ("ve", re.compile(r"(?<=[lr])ve$"), "f"),  # wolves, dwarves
    ("e", re.compile(r"(ch|sh|[osxz])e$"), r"\1"),  # torches, heroes, boxes
    ("men", re.compile(r"(?<!^o)men$"), "man"),  # lizardmen, but not an omen
    ("x", re.compile(r"(?<=au)x$"), ""),  # tombeaux
)

PASSAGE_CHARS = 160
_PASSAGE_LEAD_CHARS = 40


def fold_words(text: str) -> list[str]:
    return list(map(_fold_plural, letter_or_digit_runs(_fold_letters(text))))


def padded(text: str) -> str:
    """The folded words with a space on each side of each, so that one padded text can be looked for in another."""
    return f" {' '.join(fold_words(text))} "


def passage(text: str, wanted: set[str]) -> str:
    """The stretch of the text that holds the most of these folded words, on one line."""
    text = " ".join(text.split())
    hits = [(word.start(), found) for word in re.finditer(r"\S+", text) if (found := wanted & {*fold_words(word[0])})]

    def words_within_reach(start: int) -> int:
        reach = start + PASSAGE_CHARS - _PASSAGE_LEAD_CHARS
        return len({word for at, found in hits if start <= at < reach for word in found})

    first_hit = max((at for at, _ in hits), key=words_within_reach, default=0)
    start = text.rfind(" ", 0, max(first_hit - _PASSAGE_LEAD_CHARS, 0)) + 1
    end = start + PASSAGE_CHARS
    if end < len(text) and (last_space := text.rfind(" ", first_hit, end)) > first_hit:
        end = last_space
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _fold_letters(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    for letter, spelling in _WITHOUT_DECOMPOSITION.items():
        text = text.replace(letter, spelling)
    return text


@per_word
def _fold_plural(word: str) -> str:
    word = _IRREGULAR_PLURALS.get(word, word)
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    for letters, ending, replacement in _ENDINGS:
        if word.endswith(letters):
            word = ending.sub(replacement, word)
    return word


def folding_rules() -> dict[str, object]:
    """The tables behind `fold_words`, for the report's search to fold words alike in a browser."""
    endings = [(ending.pattern, replacement.replace("\\", "$")) for _, ending, replacement in _ENDINGS]
    return {"letters": _WITHOUT_DECOMPOSITION, "plurals": _IRREGULAR_PLURALS, "endings": endings}
