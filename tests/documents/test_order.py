import re
from itertools import permutations

import pytest

from support.pdfs import At, Sheet, heading

FILLER = "is a bare room with a cold floor, a low roof and nothing at all for a thief to carry away. "


def room(number, length=2):
    return f"Room{number} {FILLER * length}"


def rooms_read(page):
    return [int(number) for number in re.findall(r"Room(\d+)", page.text)]


@pytest.mark.parametrize("drawn", list(permutations(range(3))))
def test_columns_are_read_left_to_right_however_they_are_drawn(read_page, drawn):
    columns = [
        [At(54 + 175 * n, 120, room(2 * n + 1), 155), At(54 + 175 * n, 260, room(2 * n + 2), 155)] for n in drawn
    ]
    title = At(150, 80, heading("Room0 and the halls that lie beyond it", 20))
    assert rooms_read(read_page(Sheet(placed=[*columns[0], *columns[1], *columns[2], title]))) == list(range(7))


def test_columns_drawn_row_by_row_are_read_downwards(read_page):
    placed = [
        At(
            54 + 260 * column,
            100 + 12 * row + 20 * (row // 3),
            f"Room{6 * column + row} is a bare room with a cold floor",
        )
        for row in range(6)
        for column in range(2)
    ]
    assert rooms_read(read_page(Sheet(placed=placed))) == list(range(12))


def test_a_short_heading_can_open_a_new_section_of_columns(read_page):
    upper = [At(54, 100, room(1), 240), At(316, 100, room(2), 240)]
    lower = [At(54, 220, heading("Room3", 18)), At(54, 250, room(4), 240), At(316, 250, room(5), 240)]
    assert rooms_read(read_page(Sheet(placed=upper + lower))) == [1, 2, 3, 4, 5]


def test_headings_in_the_margin_stay_with_their_text(read_page):
    placed = [
        item
        for n in range(3)
        for item in (At(54, 100 + 80 * n, heading(f"Room{2 * n}")), At(200, 100 + 80 * n, room(2 * n + 1), 300))
    ]
    assert rooms_read(read_page(Sheet(placed=placed))) == list(range(6))


def test_a_table_inside_a_column_is_read_by_rows(read_page):
    table = [At(54 + 80 * (n % 3), 100 + 14 * (n // 3), f"Room{n}") for n in range(9)]
    assert rooms_read(read_page(Sheet(placed=[*table, At(316, 100, room(9), 240)]))) == list(range(10))


def test_a_sidebar_does_not_break_into_the_column_beside_it(read_page):
    main = [At(54, 100, room(1), 330), At(54, 160, room(2), 330), At(54, 220, room(3), 330)]
    sidebar = [At(420, 105, room(4, 1), 140), At(420, 165, room(5, 1), 140)]
    assert rooms_read(read_page(Sheet(placed=sidebar + main))) == [1, 2, 3, 4, 5]


def test_a_spread_is_read_one_page_after_the_other(read_page):
    placed = []
    for left, first in ((666, 3), (54, 0)):
        placed += [At(left, 80, room(first), 500), At(left, 150, room(first + 1), 240)]
        placed += [At(left + 262, 150, room(first + 2), 240)]
    assert rooms_read(read_page(Sheet(placed=placed, width=1224))) == list(range(6))


def test_the_keys_on_a_map_come_after_the_text_around_it(read_page):
    keys = [At(302, 190, "7"), At(260, 200, "8"), At(340, 220, "9")]
    texts = [
        At(316, 100, room(3), 240),
        At(316, 260, room(4), 240),
        At(54, 100, room(1), 240),
        At(54, 260, room(2), 240),
    ]
    page = read_page(Sheet(placed=keys + texts))
    assert rooms_read(page) == [1, 2, 3, 4]
    assert [line.text for line in page.lines[-3:]] == ["7", "8", "9"]


def test_a_key_on_a_line_of_its_own_stays_above_its_text(read_page):
    page = read_page([heading("1", 16), "A cellar.", heading("2", 16), "A loft."])
    assert page.text == "1\nA cellar.\n2\nA loft."


def test_lines_of_one_paragraph_share_a_block(read_page):
    page = read_page([room(1, 3), room(2, 3)])
    assert [line.block for line in page.lines] == [0, 0, 0, 1, 1, 1]


def test_a_column_that_starts_higher_waits_for_the_one_on_its_left(read_page):
    placed = [
        At(54, 300, room(1), 240),
        At(316, 100, room(2), 240),
        At(316, 300, room(3), 240),
        At(54, 500, room(4), 500),
    ]
    assert rooms_read(read_page(Sheet(placed=placed, pictures=[(54, 90, 294, 280)]))) == [1, 2, 3, 4]


def test_a_short_heading_stays_with_the_wide_text_under_it(read_page):
    wide = [At(54, 220, heading("Room3")), At(54, 240, room(4), 500)]
    assert rooms_read(read_page(Sheet(placed=[*wide, At(54, 100, room(1), 240), At(316, 100, room(2), 240)]))) == [
        1,
        2,
        3,
        4,
    ]
