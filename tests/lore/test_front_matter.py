import pytest

from lorelake_core.books.lore.front_matter import read_front_matter
from lorelake_core.books.lore.towns import Town
from support.pdfs import heading, run_in

PROSE = "The bell of the drowned abbey has begun to ring again, and nobody who went to look has come back."


@pytest.mark.parametrize(
    ("cover", "title"),
    [
        ([heading("Flight from the Valley of the\nPale Sun", 24)], "Flight from the Valley of the Pale Sun"),
        ([heading("The Vault of", 14), heading("ASHES", 30)], "The Vault of ASHES"),
        ([heading("The Sunken Bell — v2.1", 24)], "The Sunken Bell"),
        ([heading("The Sunken Bell —", 24)], "The Sunken Bell"),
        ([heading("The Sunken Bell by Ann Other", 24)], "The Sunken Bell"),
        ([heading("The Sunken Bell\nAuthor: Ann Other", 24)], "The Sunken Bell"),
        ([heading("SB1: The Sunken Bell", 24)], "The Sunken Bell"),
        ([heading("Short Delves SD04-The Sunken Bell", 20)], "The Sunken Bell"),
        ([heading("Labyrinth Lord", 36), heading("The Sunken Bell", 20)], "The Sunken Bell"),
        ([heading("The Sunken Bell", 20), heading("An adventure for brave fools", 20)], "The Sunken Bell"),
    ],
)
def test_the_title_is_read_from_the_cover(book, cover, title):
    assert read_front_matter(book([*cover, PROSE, PROSE])).title == title


def test_a_file_name_in_the_properties_is_no_title(book):
    document = book([heading("The Sunken Bell", 20), PROSE], title="Microsoft Word - bell_final.doc")
    assert read_front_matter(document).title == "The Sunken Bell"


def test_a_section_heading_is_no_title(book):
    page = [PROSE, heading("Introduction"), PROSE, heading("Getting Lost"), PROSE, heading("Foul Weather"), PROSE]
    assert read_front_matter(book(page)).title == ""
    assert read_front_matter(book(page, title="The Sunken Bell")).title == "The Sunken Bell"


def test_the_pitch_is_not_the_small_print(book):
    notice = "Copyright 2020 by the author, who keeps all rights to the text and the maps."
    assert read_front_matter(book([heading("The Sunken Bell", 20), notice, PROSE])).description == PROSE


def test_hooks_are_the_rows_of_their_list(book):
    rows = ["1. The abbot pays well for the bell.", "2. A ferryman saw lights under the water."]
    page = [PROSE, heading("Rumours"), "Roll once for each evening spent here.", *rows, heading("Meat Hooks"), PROSE]
    assert read_front_matter(book(page)).hooks == tuple(row[3:] for row in rows)


def test_a_hook_can_follow_a_run_in_heading(book):
    page = [PROSE, run_in("Hook:", "The abbot pays well for the bell.")]
    assert read_front_matter(book(page)).hooks == ("The abbot pays well for the bell.",)


def test_the_town_has_the_services_that_the_book_states(book):
    about = "Marlow is a small village of reed cutters, with an inn and a smithy."
    page = [heading("The Village of Marlow"), about, heading("The Abbey"), "A shrine stands in the nave."]
    assert read_front_matter(book(page)).town == Town("Marlow", about, ("inn", "smithy"))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The party sets out from the town of Crow's Ferry at dawn.", "Crow's Ferry"),
        ("Die Helden rasten in dem Dorf Eschbach und das ist nicht weit.", "Eschbach"),
        ("Les héros quittent le village de Valbrune et la route est longue.", "Valbrune"),
        ("The stairs lead to the ruined city of Ixal.", ""),
        ("They come to the small village “Marlow” at dusk.", "Marlow"),
        ("TOWN HALL: It has burned down.", ""),
        ("The Town Hall has burned down.", ""),
    ],
)
def test_the_town_is_a_named_living_settlement(book, text, name):
    assert read_front_matter(book([text])).town.name == name


def test_a_blank_book_says_nothing(book):
    front = read_front_matter(book([]))
    assert (front.title, front.description, front.hooks, front.town) == ("", "", (), Town())


@pytest.mark.parametrize(
    "before",
    [
        ["This unofficial adventure is neither approved nor endorsed by the publisher."],
        [heading("Disclaimer"), "Nothing in these pages is meant to resemble anyone alive.", heading("The Story")],
        [heading("Guard Room"), "Three bandits are resting here on heaps of damp straw.", heading("The Story")],
    ],
)
def test_the_pitch_is_no_disclaimer_and_no_room(book, before):
    assert read_front_matter(book([heading("The Sunken Bell", 20), *before, PROSE])).description == PROSE


@pytest.mark.parametrize("key", ["1.", "A.", "1"])
def test_a_book_that_opens_with_its_key_has_no_pitch(book, key):
    page = [heading("The Sunken Bell", 20), f"{key} Two skeletons sit at a table and play at dice.", PROSE]
    assert read_front_matter(book(page)).description == ""


def test_the_pitch_keeps_a_drop_cap_that_is_a_line_of_its_own(book):
    document = book([PROSE[1:]])
    lines = document.pages[0].lines
    first = lines[0]
    lines.append(first._replace(text="T", x0=first.x0 - 40, x1=first.x0 + 5, y1=first.y0 + 80, size=80, block=9))
    assert read_front_matter(document).description == PROSE
