import pytest

from lorelake_core.books.lore.common_names import common_name
from lorelake_core.books.lore.creatures import singular_slug
from lorelake_core.books.lore.monsters import Roster, monster_names
from support.pdfs import Text, heading, run_in


def types_in(document):
    return {slug: found.creature_type for slug, found in Roster(document, monster_names(document)).monsters.items()}


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("Three ghouls feed here.", {"ghoul": "undead"}),
        ("Six giant rats nest here. The rats are hungry.", {"giant-rat": "beast"}),
        ("Two zombie ogres stand here.", {"zombie-ogre": "undead"}),
        ("A goblin thief sleeps here.", {"goblin-thief": "humanoid"}),
        ("A troll guards the bridge.", {"troll": "giant"}),
        ("Four goblins live here. The guards attack at once.", {"goblin": "humanoid"}),
        ("A lone deckhand hides in the hold.", {"deckhand": None}),
        ("Two armed looters search the hold.", {"looter": None}),
        (("Behind the bar", Text("Old Tam", bold=True), "waits for custom."), {"old-tam": None}),
        ("A herd of 9 snarks grazes here.", {"snark": None}),
        ("When the lid is lifted, the snarks attack.", {"snark": None}),
        ("An animated broom sweeps the floor.", {"animated-broom": "construct"}),
        ("In the pit waits a vorpal snark (MM p. 12).", {"vorpal-snark": None}),
        ("Hard encounter: 4 Mud Snarks and 2 Silver Daggers.", {"mud-snark": None}),
        ("The table. 4. Tar Eel - It bites.", {"tar-eel": "beast"}),
        ("A salt mummy lies here. If woken, the salt mummy screams.", {"salt-mummy": "undead"}),
        ("In der Ecke sind drei Riesenratten und das ist nicht gut.", {"riesenratte": "beast"}),
        ("Dans la salle, deux squelettes et une goule.", {"squelette": "undead", "goule": "undead"}),
    ],
)
def test_creatures_in_prose_get_their_types(book, text, types):
    assert types_in(book([text])) == types


@pytest.mark.parametrize(
    "text",
    [
        "A statue of a huge dragon stands on a wolf pelt.",
        "A giant door leads to the guard room.",
        "The torch casts shadows on the wall.",
        "For use with Dungeons & Dragons.",
        "If the characters attack, the roof falls.",
        "The ward is anti-undead magic.",
        "The following are Product Identity: beholder, mind flayer.",
        "Plötzlich fallen zwei Schriftrollen von der Decke, und die Tür ist zu.",
        "Iron door: AC 19, HP 40.",
    ],
)
def test_what_is_no_monster(book, text):
    assert monster_names(book([text])) == []


def test_a_roster_line_names_a_creature_but_a_treasure_line_does_not(book):
    story = "The snarks nest on old cloaks. Each snark hates silver daggers, and hides silver daggers."
    assert monster_names(book([story, "3 snarks", "2 silver daggers", "4 cloaks"])) == ["Snark"]


def test_a_rumour_puts_no_monster_in_the_book(book):
    page = [heading("Rumors"), "1. A dragon sleeps under the weir. (F)", heading("The Weir"), "Two ghouls wait here."]
    assert monster_names(book(page)) == ["Ghoul"]


@pytest.mark.parametrize(
    ("page", "types"),
    [
        ([run_in("Snarks (3):", "AL C, MV 60', AC 6, HD 1, ML 7")], {"snark": None}),
        (["In the pool lurk 2 Mud Snarks (AC 6, HD 2, hp 9)."], {"mud-snark": None}),
        (["Snarks: HD1 AC6 1d6. Boojum: HD3 AC5 1d8."], {"snark": None, "boojum": None}),
        ([heading("Boojum"), "Medium fiend, chaotic evil", "Armor Class 13\nHit Points 22"], {"boojum": "fiend"}),
        ([heading("Rat, Giant"), "AC 7, HD 1, MV 120'"], {"giant-rat": "beast"}),
    ],
)
def test_stat_blocks_name_their_creatures(book, page, types):
    assert types_in(book(page)) == types


@pytest.mark.parametrize(
    ("entry", "count"),
    [
        ("1. Hall. Four goblins play dice.", 4),
        ("1. Hall. Goblins (5): AC 6, HD 1.", 5),
        ("1. Hall. A goblin sleeps.", 1),
        ("1. Hall. A dozen hungry goblins wait.", 12),
        ("1. Hall. Twenty-four goblins wait.", 24),
        ("1. Hall. Six goblins live here. Two goblins are awake.", 6),
        ("1. Hall. 2d6 goblins wait.", None),
        ("1. Hall. 2-5 goblins wait.", None),
        ("1. Hall. In area 7 goblins wait.", None),
        ("12 Goblins at dinner", None),
    ],
)
def test_an_entry_says_how_many(book, entry, count):
    assert Roster(book(["The caves."]), ["Goblin"]).occupants(entry) == {"goblin": (count, True)}


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Dire Wolves", "dire-wolf"),
        ("Hounds of Chaos", "hound-of-chaos"),
        ("ZOMBIES", "zombie"),
        ("Harpies", "harpy"),
        ("Lizardmen", "lizardman"),
        ("Cyclops", "cyclops"),
        ("Araignées", "araignee"),
    ],
)
def test_a_creature_has_one_slug(name, slug):
    assert singular_slug(name) == slug


def test_a_compound_broken_at_its_hyphen_keeps_it(book):
    document = book(["A snake-man skeleton guards the door.", "In the tomb lie two snake-\nman skeletons."])
    assert monster_names(document) == ["Snake-man skeleton"]


@pytest.mark.parametrize(
    "text",
    [
        "A mural on the far wall shows a dragon.",
        "Save vs. Dragon Breath or burn.",
        "The dragon in room 9 hears any noise.",
        "This is the tomb of a dragon.",
        "A diary tells about a dragon.",
        "Wandering monsters: a dragon.",
    ],
)
def test_a_mention_is_not_present(book, text):
    roster = Roster(book(["The caves."]), ["Dragon", "Giant rat"])
    found = roster.occupants(f"1. Hall\n{text}\nTwo giant rats nest here.")
    assert found == {"dragon": (None, False), "giant-rat": (2, True)}


@pytest.mark.parametrize(
    ("name", "common"),
    [("Gobelins", "goblin"), ("lizard men", "lizardfolk"), ("Riesenratten", "giant rat"), ("Cane Toads", "cane toad")],
)
def test_spellings_meet_under_a_common_name(name, common):
    assert common_name(name) == common


@pytest.mark.parametrize(
    ("text", "lines", "printed"),
    [
        ("3 Snarks: AC 6, HD 1", range(1, 2), "3 Snarks: AC 6, HD 1"),
        ("In the pool lurk 2 Snarks (AC 6, HD 1) and wait.", range(0), "AC 6, HD 1"),
    ],
)
def test_a_stat_block_keeps_its_lines_and_text(book, text, lines, printed):
    roster = Roster(book(["The cave is wet.", text, "A stair leads down."]), ["Snark"])
    assert [block.lines for block in roster.stat_blocks] == [lines]
    assert roster.monsters["snark"].stat_block == printed
