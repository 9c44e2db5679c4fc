import pytest

from lorelake_core.text.plurals import singular, stem
from lorelake_core.text.search_words import PASSAGE_CHARS, fold_words, passage


@pytest.mark.parametrize(
    "forms",
    [
        "goblin Goblins GOBLIN",
        "wolf wolves",
        "dwarf dwarves dwarfs",
        "cave caves",
        "mummy mummies",
        "zombie zombies",
        "torch torches",
        "horse horses",
        "axe axes",
        "boss bosses",
        "lizardman lizardmen",
        "omen omens",
        "thief thieves",
        "octopus octopuses octopi",
        "Höhle hohle HÖHLE Ho\u0308hle",
        "Straße strasse",
        "cœur coeurs",
        "tombeau tombeaux",
        "ﬁre fire",
    ],
)
def test_forms_of_one_word_fold_alike(forms):
    assert len(set(fold_words(forms))) == 1


@pytest.mark.parametrize("words", ["rat rate", "cap cape", "war ware", "den dense", "gas ga", "goblin hobgoblin"])
def test_different_words_stay_apart(words):
    assert len(set(fold_words(words))) == 2


def test_the_passage_is_where_most_words_meet_and_keeps_their_spelling():
    filler = "dust and bones " * 30
    found = passage(f"A wolf. {filler}Two Wolves guard\nthe Höhle. {filler}", set(fold_words("wolf hohle")))
    assert "Two Wolves guard the Höhle." in found
    assert found[0] == found[-1] == "…" and len(found) <= PASSAGE_CHARS + 2


@pytest.mark.parametrize(
    ("plural", "one", "stemmed"),
    [
        ("wolves", "wolf", "wolf"),
        ("wives", "wife", "wife"),
        ("bosses", "boss", "boss"),
        ("horses", "horse", "hors"),
        ("lizardmen", "lizardman", "lizardman"),
        ("chaos", "chaos", "chao"),
    ],
)
def test_a_singular_is_a_word_and_a_stem_need_not_be(plural, one, stemmed):
    assert (singular(plural), stem(plural)) == (one, stemmed)
