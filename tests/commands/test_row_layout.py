import pytest
from rich.cells import cell_len

from lorelake._cli.row_layout import row_lines

LONG_ID = "the-drowned-bell-tower-of-the-seven-grey-herons/2/14"


@pytest.mark.parametrize("width", [40, 60, 80, 140])
def test_a_long_id_is_never_split(width):
    lines = row_lines(["area_id", "name", "text"], [[LONG_ID, "Belfry", "Ropes hang here. " * 20]], width)
    assert sum(LONG_ID in line for line in lines) == 1
    assert all(cell_len(line) <= width for line in lines if LONG_ID not in line)


def test_a_record_wraps_wide_characters_and_shows_lists_nulls_and_control_characters():
    columns = ["name", "pages", "note", "text", "a_very_long_column_name"]
    assert row_lines(columns, [["竜" * 12, [1, 2], None, "a\x1b[31m\nb", 7]], 30) == [
        "name        " + "竜" * 9,
        "            " + "竜" * 3,
        "pages       [1, 2]",
        "note",
        "text        a\\x1b[31m",
        "            b",
        "a_very_long_column_name",
        "            7",
    ]


def test_an_empty_result_that_does_not_fit_is_not_shown_as_a_row_of_nulls():
    lines = row_lines(["source_id", "placement_id", "class_name"], [], 30)
    assert " ".join(lines) == "No rows. The columns are: source_id, placement_id, class_name."


def test_no_line_ends_in_padding():
    assert row_lines(["name"], [["Well"], ["Guard room"]], 80) == ["name", "─" * 10, "Well", "Guard room"]
