"""The quick splitters give what the plain regular expressions give."""

import gc
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lorelake_core.books.lore.vocabulary import tokens_of
from lorelake_core.text import word_splitting
from lorelake_core.workers.collector import collector_paused

TEXTS = st.text(st.sampled_from("asS1_'’ .\n\t\x1c\x85\u00a0é²—\u0301\ud800") | st.characters(), max_size=30)


@pytest.mark.parametrize(
    ("split", "pattern"),
    [
        (word_splitting.letter_runs, r"[^\W\d_]+"),
        (word_splitting.letter_or_digit_runs, r"[^\W_]+"),
        (tokens_of, r"\w+|['’][sS]\b|\S|\n"),
    ],
)
@settings(derandomize=True, deadline=None, max_examples=300)
@given(text=TEXTS)
def test_a_splitter_agrees_with_its_pattern(split, pattern, text):
    assert split(text) == re.findall(pattern, text)


def test_possessives_and_paragraph_ends_are_tokens():
    assert tokens_of("Ogre’s 'sack'\n2d6 gp.") == ["Ogre", "’s", "'", "sack", "'", "\n", "2d6", "gp", "."]


def test_words_are_remembered_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(word_splitting, "MOST_WORDS_REMEMBERED", 2)
    asked = []
    length = word_splitting.per_word(lambda word: asked.append(word) or len(word))
    assert list(map(length, ["a", "bb", "a", "ccc", "a"])) == [1, 2, 1, 3, 1]
    assert asked == ["a", "bb", "ccc", "a"]


def test_the_collector_runs_again_after_nested_pauses_and_an_error():
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()
