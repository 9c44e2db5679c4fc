"""A map that is not square, in the default world that is."""

import pytest

from lorelake._map import finish_map
from support.engine import scan
from support.lakes import write_map
from support.maps import catalog


@pytest.mark.parametrize(
    ("size", "fields", "advice"),
    [
        ((200, 150), {}, "80x60"),
        ((90, 180), {}, "40x80"),
        ((99, 99), {}, None),
        ((9, 5), {"world_size_meters": [80, 80]}, None),
    ],
)
def test_run_and_extract_give_the_size_that_keeps_its_shape(library, lake, size, fields, advice):
    image = write_map(library / "a.png", catalog() | fields, size)
    warnings = finish_map(image, *[None] * 5, 300)[1]
    assert [f"--world-size {advice}," in warning for warning in warnings] == [True] * bool(advice)
    assert scan(lake, library).notices == [f"warning: {warning}" for warning in warnings]
    assert not finish_map(image, None, None, None, (80, 80), None, 300)[1]


def test_a_folder_of_them_is_not_listed_whole(library, lake):
    for width in range(20, 29):
        write_map(library / f"{width}.png", size=(width, 10))
    assert len(scan(lake, library).notices) == 6
