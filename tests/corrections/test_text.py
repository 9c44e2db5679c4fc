"""Corrections of a room's text, its creatures and a dungeon's party levels, and the disputes that they settle."""

import pytest

from lorelake_core.errors import InputError
from support.books import PROSE, rooms
from support.corrections import correct
from support.lakes import refresh, rows
from support.pdfs import heading, write_pdf

STRAY = "Two goblins keep a tame ferret under the lowest stair."


@pytest.fixture
def keep(tmp_path):
    lake = tmp_path / "own"
    broken = "A draught blows in from the"
    page = [heading("The Keep", 18), *rooms([1, 2]), STRAY, *rooms([3, 4]), broken, *rooms([5, 6])]
    assert not refresh(lake, write_pdf(tmp_path / "keep.pdf", [page])).failed_checks
    return lake


def make(lake, *arguments):
    correct(lake, arguments[0], "keep.pdf", *arguments[1:])


def holders(lake):
    return [key for (key,) in rows(lake, "select key from areas where contains(text, 'ferret')")]


def test_a_passage_goes_to_another_area_with_its_creatures_and_then_to_none(keep):
    assert holders(keep) == ["2"]
    make(keep, "move-passage", "tame Ferret", "--to", "3")
    assert holders(keep) == ["3"]
    assert rows(keep, "select area_id, count from area_monsters where slug = 'goblin'") == [("the-keep/1/3", 2)]
    make(keep, "move-passage", "lowest stair")
    assert holders(keep) == []
    assert not refresh(keep).failed_checks


def test_a_passage_gets_another_kind(keep):
    make(keep, "set-passage", "tame ferret", "--kind", "read-aloud")
    assert rows(keep, "select text from passages where kind = 'read_aloud'") == [(STRAY,)]


def test_new_words_replace_an_entry_and_settle_its_dispute(keep):
    assert rows(keep, "select kind, key, status from disputes") == [("entry_cut_off", "4", "open")]
    make(keep, "set-text", "4", "A *cold* draught.\n\nIt smells of tar.")
    assert rows(keep, "select text from areas where key = '4'") == [
        ("4. Great Hall.\nA *cold* draught.\nIt smells of tar.",)
    ]
    assert rows(keep, "select kind, key, status from disputes") == [("entry_cut_off", "4", "corrected")]
    assert not refresh(keep).failed_checks


def test_the_users_creatures_replace_those_that_were_read(keep):
    make(keep, "set-monsters", "2", "3 cave snarks", "ogre")
    assert rows(keep, "select slug, count, is_present from area_monsters join monsters using (slug) order by 1") == [
        ("cave-snark", 3, True),
        ("goblin", None, False),
        ("ogre", None, True),
    ]


@pytest.mark.parametrize(("given", "levels"), [("2-4", (2, 4)), ("3", (3, 3)), ("none", (None, None))])
def test_party_levels_are_set(keep, given, levels):
    make(keep, "set-party-levels", "keep", given)
    assert rows(keep, "select min_party_level, max_party_level from dungeons") == [levels]


def test_words_that_name_no_single_passage_are_refused(keep):
    for words, cause in (("a tame owl", "is not printed"), (PROSE[:20], "is printed 6 times")):
        with pytest.raises(InputError, match=cause):
            make(keep, "move-passage", words)
    assert not (keep / "corrections.toml").exists()
