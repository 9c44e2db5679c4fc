"""A difference between a map and its key is open only where the text too shows a fault."""

from lorelake_core.books.disputes.map_against_key import map_disputes
from lorelake_core.books.disputes.placing import PrintedBook, place_index
from support.answers import area, dungeon, level
from support.books import NAMES, read_pages, rooms
from support.corrections import index_of
from support.pdfs import Text


def verdict(tmp_path, page, indexed, kind, key):
    document = read_pages(tmp_path, page).document
    index = index_of(document, dungeon("Keep", level(*(area(str(one), "") for one in indexed))))
    mismatch = {"kind": kind, "key": key, "dungeon_id": "keep", "level": 1, "page": 1}
    [found] = map_disputes(place_index(PrintedBook(document), index), [mismatch])
    return found.verdict


def test_a_key_on_the_map_is_a_missed_area_only_if_its_entry_is_printed(tmp_path):
    assert verdict(tmp_path, rooms([1, 2, 3, 9]), [1, 2, 3], "map_key_without_entry", "9") == "overturned"
    assert verdict(tmp_path, rooms([1, 2, 3]), [1, 2, 3], "map_key_without_entry", "9") == "upheld"


def test_an_entry_that_the_map_lacks_is_in_doubt_only_if_it_is_set_unlike_the_rest(tmp_path):
    row = Text(f"4. {NAMES[3]}", 8)
    assert verdict(tmp_path, [*rooms([1, 2, 3]), row], [1, 2, 3, 4], "entry_not_on_map", "4") == "undecided"
    assert verdict(tmp_path, rooms([1, 2, 3, 4]), [1, 2, 3, 4], "entry_not_on_map", "4") == "upheld"
