"""Lays out a village so that it has its question's answer."""

from collections.abc import Iterator
from random import Random

from lorelake_core.maps.villages.builder import VillageBuilder, random_land
from lorelake_core.maps.villages.model import LOOK_ALIKES, SEASONS, Village
from lorelake_core.maps.villages.recipe import OBJECT_TYPE, ON_PATH, TERRITORY_CONTENTS, Question
from lorelake_core.maps.villages.tiles import TileSet

_MAX_LANDS = 50
_TRIES_ON_ONE_LAND = 24
# How far the total number of targets in the picture may exceed the cap.
_MAX_OVER_CAP = {"building": 2, "person": 5, "tree": 7, "grave_marker": 1}
_LARGE_TARGETS = ("building", "pond", "well")
# The fewest and the most of each kind that is not asked about, where there is room. The largest come first.
_SCENERY = {
    "windmill": (0, 1),
    "pond": (0, 1),
    "well": (0, 1),
    "fountain": (0, 1),
    "market_stall": (0, 1),
    "gazebo": (0, 1),
    "person": (3, 7),
    "tree": (6, 12),
    "lamp_post": (1, 3),
    "scarecrow": (0, 1),
    "statue": (0, 1),
    "signpost": (0, 1),
    "bush": (1, 4),
    "prop": (10, 16),
}

Quota = tuple[TileSet, int]


def plan_village(question: Question) -> Village:
    return next(possible_villages(question))


def possible_villages(question: Question) -> Iterator[Village]:
    """Yield villages that have the question's answer.

    The total, the season and the land are drawn without regard to the answer, and kept when a layout does not fit.
    Drawing them again would favour those that suit the answer, and so hint at it. Only a land that stays too small
    is given up.
    """
    rng = question.rng("village")
    season = rng.choice(SEASONS)
    is_everywhere = question.task == OBJECT_TYPE
    total = question.answer if is_everywhere else question.cap + rng.randint(0, _MAX_OVER_CAP[question.target])
    for _ in range(_MAX_LANDS):
        land = random_land(question.side, question.is_winding, rng)
        for attempt in range(_TRIES_ON_ONE_LAND):
            builder = VillageBuilder(land, rng, compactness=max(0, attempt - 7) / (_TRIES_ON_ONE_LAND - 8))
            if _build(builder, question, total - question.answer, rng):
                yield builder.village(question.scene_seed, season)


def _build(builder: VillageBuilder, question: Question, others: int, rng: Random) -> bool:
    target, whole = question.target, builder.land.whole
    quotas = _quotas(builder, question, others)
    if question.territory and not builder.enclose(question.territory, whole, question.cap, question.answer):
        return False
    if target in _LARGE_TARGETS and not _fill(builder, target, quotas):
        return False
    if not builder.place(rng.choice(LOOK_ALIKES[target]), whole):
        return False
    quotas = _add_territories(builder, question, quotas, rng)
    if target != "building":
        for _ in range(rng.randint(4, 7)):
            builder.place("building", whole)
    builder.lay_lanes()
    if question.task == ON_PATH:
        quotas = [(builder.paths, question.answer), (whole & ~builder.paths, others)]
    if target not in _LARGE_TARGETS and not _fill(builder, target, quotas):
        return False
    for kind, (fewest, most) in _SCENERY.items():
        if kind != target:
            for _ in range(rng.randint(fewest, most)):
                builder.place(kind, whole)
    return True


def _quotas(builder: VillageBuilder, question: Question, others: int) -> list[Quota]:
    """Return how many targets must stand in each zone, outside any territory that is asked about."""
    if question.side is None:
        return [(builder.land.whole, others if question.territory else question.answer + others)]
    near, far = builder.land.banks()
    counts = (question.answer, others) if question.side in ("left", "above") else (others, question.answer)
    return [(near, counts[0]), (far, counts[1])]


def _add_territories(builder: VillageBuilder, question: Question, quotas: list[Quota], rng: Random) -> list[Quota]:
    """Add territories that are only scenery, and return what is left of the quotas."""
    for kind, content in TERRITORY_CONTENTS.items():
        # A cemetery's dead tree would make a count of trees a matter of opinion.
        is_barred = kind == question.territory or (kind == "cemetery" and question.target == "tree")
        if is_barred or rng.random() > 0.4:
            continue
        plots = rng.choice((4, 6))
        filled = rng.randint(3, plots)
        if content != question.target:
            builder.enclose(kind, builder.land.whole, plots, filled)
            continue
        at = rng.randrange(len(quotas))
        zone, count = quotas[at]
        if count >= filled and builder.enclose(kind, zone, plots, filled):
            quotas = [*quotas[:at], (zone, count - filled), *quotas[at + 1 :]]
    return quotas


def _fill(builder: VillageBuilder, kind: str, quotas: list[Quota]) -> bool:
    return all(builder.place(kind, zone) for zone, count in quotas for _ in range(count))
