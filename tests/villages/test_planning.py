from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import ndimage, stats

from lorelake_core.maps.villages.model import GRIDS, KINDS, LOOK_ALIKES, SEASONS
from lorelake_core.maps.villages.planning import plan_village
from lorelake_core.maps.villages.question_files import counted_entities
from lorelake_core.maps.villages.recipe import SMALL_VILLAGE_CAP, Recipe

RECIPES = {
    "river side": Recipe(seed=1),
    "all tasks": Recipe(seed=2, tasks="all"),
    "most crowded": Recipe(seed=3, cap=SMALL_VILLAGE_CAP, zero_answers=True, winding_rivers=True),
    "all tasks, crowded": Recipe(seed=4, tasks="all", cap=SMALL_VILLAGE_CAP, zero_answers=True, winding_rivers=True),
    "emptiest": Recipe(seed=5, tasks="all", cap=1, zero_answers=True),
    "hardest": Recipe(6, "all", 30, pairs=True, clutter=True, look_alikes=True, near_bank=True),
}


def plans(recipe, count):
    return [(question, plan_village(question)) for question in map(recipe.question, range(count))]


@pytest.fixture(scope="module", params=RECIPES)
def planned(request):
    return plans(RECIPES[request.param], 160)


def tiles(box, margin=0):
    return set(product(range(box.x0 - margin, box.x1 + margin), range(box.y0 - margin, box.y1 + margin)))


def of_kind(village, kind):
    return [entity for entity in village.entities if entity.kind == kind]


def pieces(some_tiles):
    grid = np.zeros((43, 43), bool)
    grid[tuple(zip(*some_tiles, strict=True))] = True
    return ndimage.label(grid)[1]


def test_every_village_has_its_answer(planned):
    for question, village in planned:
        assert len(counted_entities(village, question)) == question.answer


def test_everything_stands_on_its_own_dry_tiles_within_the_picture(planned):
    for _, village in planned:
        taken = Counter(tile for entity in village.entities for tile in tiles(entity.footprint))
        assert set(taken.values()) == {1}
        assert set(taken) <= set(product(range(village.columns), range(village.rows)))
        assert not village.paths & village.river.tiles
        for entity in village.entities:
            box = entity.footprint
            assert (box.x1 - box.x0, box.y1 - box.y0) == KINDS[entity.kind].variants[entity.variant]
            assert entity.kind == "bridge" or not tiles(box) & village.river.tiles
            assert entity.kind == "person" or not tiles(box) & village.paths


def test_one_river_crosses_near_the_middle_the_way_that_the_side_needs(planned):
    for question, village in planned:
        river, size = village.river, (village.columns, village.rows)
        across = 0 if river.orientation == "vertical" else 1
        assert question.side in (None, *(("left", "right"), ("above", "below"))[across])
        assert pieces(river.tiles) == 1
        assert {tile[1 - across] for tile in river.tiles} == set(range(size[1 - across]))
        start, end = river.bounds[across], river.bounds[across + 2]
        assert {tile[across] for tile in river.tiles} == set(range(start, end))
        assert abs((start + end) / 2 - size[across] / 2) <= 1.5
        assert end - start == (4 if question.is_winding else 2)


def test_one_bridge_joins_all_the_paths(planned):
    for _, village in planned:
        (bridge,) = of_kind(village, "bridge")
        assert tiles(bridge.footprint) <= village.river.tiles
        assert pieces(village.paths | tiles(bridge.footprint)) == 1


def test_no_count_is_a_matter_of_opinion(planned):
    for question, village in planned:
        if question.side:
            assert not any(tiles(e.footprint) & tiles(village.river.bounds) for e in of_kind(village, question.target))
        if question.target == "tree":
            assert not of_kind(village, "dead_tree")
            assert "cemetery" not in [territory.kind for territory in village.territories]
        for person in of_kind(village, "person"):
            assert 0 < person.footprint.x0 < village.columns - 1 and 0 < person.footprint.y0 < village.rows - 1
            assert tiles(person.footprint) <= village.paths or not tiles(person.footprint, 1) & village.paths
        for territory in village.territories:
            fence_and_verge = tiles(territory.bounds, 1) - tiles(territory.bounds, -1)
            assert not any(tiles(entity.footprint) & fence_and_verge for entity in village.entities)
            assert not tiles(territory.bounds) & (village.paths | village.river.tiles)


def test_every_village_has_a_look_alike_of_its_target(planned):
    for question, village in planned:
        assert any(of_kind(village, kind) for kind in LOOK_ALIKES[question.target])


def test_villages_vary():
    villages = [village for _, village in plans(RECIPES["all tasks"], 120)]
    assert {village.season for village in villages} == set(SEASONS)
    assert {(village.columns, village.rows) for village in villages} == set(GRIDS)
    assert {each.kind for village in villages for each in village.territories} == {"orchard", "cemetery"}
    drawn = {(entity.kind, entity.variant) for village in villages for entity in village.entities}
    assert drawn == {(name, variant) for name, kind in KINDS.items() for variant in kind.variants}


@pytest.mark.parametrize("task", ["river-side", "path", "territory"])
def test_the_total_in_the_picture_says_nothing_of_the_answer(task):
    planned = plans(Recipe(seed=6, tasks=task), 576 if task == "river-side" else 256)
    for target in {question.target for question, _ in planned}:
        pairs = [(len(of_kind(village, target)), q.answer) for q, village in planned if q.target == target]
        totals, answers = zip(*pairs, strict=True)
        assert min(totals) >= 8, "a small total would rule out the high answers"
        assert stats.chi2_contingency(stats.contingency.crosstab(totals, answers).count).pvalue > 0.001
        assert abs(stats.spearmanr(totals, answers).statistic) < 0.25
