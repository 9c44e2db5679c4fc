"""Words as search compares them: without case, accents or plural endings. Stored text and queries fold alike."""

import re

from lorelake_core.text.folding import LETTER_SPELLINGS, fold
from lorelake_core.text.plurals import IRREGULAR_PLURALS, STEM_ENDINGS, stem
from lorelake_core.text.word_splitting import letter_or_digit_runs

PASSAGE_CHARS = 160
_PASSAGE_LEAD_CHARS = 40


def fold_words(text: str) -> list[str]:
    """The text's words, folded and stemmed."""
    return list(map(stem, letter_or_digit_runs(fold(text))))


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


def folding_rules() -> dict[str, object]:
    """The tables behind `fold_words`, so that the report's search can fold words the same way in a browser."""
    endings = [(ending.pattern, replacement.replace("\\", "$")) for ending, replacement in STEM_ENDINGS]
    return {"letters": LETTER_SPELLINGS, "plurals": IRREGULAR_PLURALS, "endings": endings}
