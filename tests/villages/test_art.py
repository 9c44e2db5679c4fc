import io
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from lorelake_core.maps.outputs.marks import is_marked
from lorelake_core.maps.villages.art.picture import draw_village, sprite_of
from lorelake_core.maps.villages.model import GRIDS, KINDS, SEASONS, TILE_PX, Box, Entity, River, Territory, Village

VARIANTS = [(kind, variant) for kind in KINDS for variant in KINDS[kind].variants]


def village(*entities, season="summer", grid=(21, 21), paths=(), territories=()):
    columns, rows = grid
    river = River("vertical", frozenset((x, y) for x in (10, 11) for y in range(rows)), Box(10, 0, 12, rows))
    return Village(7, columns, rows, season, river, frozenset(paths), territories, entities)


def entity(kind, variant, x=2, y=2, look=0):
    width, height = KINDS[kind].variants[variant]
    return Entity(f"{variant}_{x}_{y}", kind, variant, Box(x, y, x + width, y + height), look)


def opened(scene):
    return Image.open(io.BytesIO(draw_village(scene, ()).png))


def colours(scene):
    return np.asarray(opened(scene).convert("RGB")).astype(int)


def within(pixels, box):
    x0, y0, x1, y1 = box.in_pixels()
    return pixels[y0:y1, x0:x1]


@pytest.mark.parametrize("grid", GRIDS)
def test_a_picture_is_a_palette_png_that_is_never_taken_for_a_map(grid, tmp_path):
    path = tmp_path / "village.png"
    path.write_bytes(draw_village(village(grid=grid), ()).png)
    with Image.open(path) as image:
        assert (image.mode, image.size) == ("P", (grid[0] * TILE_PX, grid[1] * TILE_PX))
    assert is_marked(str(path))


@pytest.mark.parametrize("season", ["summer", "winter"])
def test_every_variant_stays_in_its_footprint_and_looks_like_no_other(season):
    bare, drawn = np.asarray(opened(village(season=season))), {}
    for kind, variant in VARIANTS:
        thing = entity(kind, variant)
        pixels = np.asarray(opened(village(thing, season=season)))
        changed = pixels != bare
        inside = within(changed, thing.footprint).sum()
        assert inside > 0, variant
        assert inside == changed.sum() or kind == "bridge", variant  # a bridge brings a stretch of path with it
        drawn[variant] = pixels[::3, ::3]
    for one, other in combinations(drawn, 2):
        assert (drawn[one] != drawn[other]).sum() > 25, (one, other)


@pytest.mark.parametrize("season", SEASONS)
@pytest.mark.parametrize("kind", ["building", "tree", "person", "lamp_post", "well", "pond", "grave_marker"])
def test_whatever_can_be_counted_stands_out_from_the_ground_and_fills_its_box(kind, season):
    bare = colours(village(season=season))
    for variant in KINDS[kind].variants:
        things = [entity(kind, variant, x, y, look=x + y) for x in (0, 14) for y in (0, 5, 10, 15)]
        stands_out = np.abs(colours(village(*things, season=season)) - bare).sum(axis=2) > 90
        for thing in things:
            seen = within(stands_out, thing.footprint)
            assert seen.mean() > 0.25, thing
            assert min(seen.any(axis=0).mean(), seen.any(axis=1).mean()) > 0.7, thing


@pytest.mark.parametrize("season", SEASONS)
def test_only_the_river_is_blue_and_each_ground_has_its_own_colour(season):
    plots = (Territory("orchard", Box(1, 1, 6, 6)), Territory("cemetery", Box(1, 8, 6, 13)))
    pixels = colours(village(season=season, paths=[(x, 15) for x in range(10)], territories=plots))
    middles = pixels[TILE_PX // 2 :: TILE_PX, TILE_PX // 2 :: TILE_PX]
    is_blue = middles[..., 2] - middles[..., 0] > 90
    assert np.flatnonzero(is_blue.mean(axis=0) > 0.5).tolist() == [10, 11]
    tiles = [(3, 3), (3, 10), (3, 15), (16, 3)]
    grounds = [within(pixels, Box(x, y, x + 1, y + 1)).mean(axis=(0, 1)) for x, y in tiles]
    assert all(np.abs(one - other).sum() > 30 for one, other in combinations(grounds, 2))


@pytest.mark.parametrize("is_snowy", [False, True])
def test_every_look_of_every_variant_can_be_drawn(is_snowy):
    for kind, variant in VARIANTS:
        assert all(sprite_of(entity(kind, variant, look=look), is_snowy).body.any() for look in range(42)), variant


def test_a_counted_thing_is_reported_when_even_a_corner_of_it_is_covered():
    house, neighbour = entity("building", "house"), entity("person", "guard", 5, 4)
    barrel = entity("prop", "barrel", 4, 4)
    assert draw_village(village(house, neighbour), [house, neighbour]).hidden_ids == ()
    assert draw_village(village(house, barrel, neighbour), [house, neighbour]).hidden_ids == (house.entity_id,)


def test_a_counted_thing_that_was_never_drawn_is_reported():
    tree = entity("tree", "oak")
    moved = replace(tree, footprint=Box(3, 2, 4, 4))
    assert draw_village(village(moved), [tree]).hidden_ids == (tree.entity_id,)


def test_a_fresh_process_draws_the_same_bytes():
    scene = village(*(entity("person", "farmer", x, look=x) for x in range(9)), paths=[(x, 2) for x in range(10)])
    draw_village(replace(scene, season="winter", seed=99), ())
    script = (
        "import sys; from lorelake_core.maps.villages.art.picture import draw_village;"
        "from lorelake_core.maps.villages.model import *;"
        f"sys.stdout.buffer.write(draw_village({scene!r}, ()).png)"
    )
    fresh = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert fresh == draw_village(scene, ()).png
