"""Lays out a village so that it has its question's answer."""

from collections.abc import Iterator
from random import Random

from lorelake_core.maps.villages.builder import Site
from lorelake_core.maps.villages.land import survey_land
from lorelake_core.maps.villages.model import LOOK_ALIKES, SEASONS, Village
from lorelake_core.maps.villages.recipe import CONTENTS, OBJECT_TYPE, ON_PATH, Question
from lorelake_core.maps.villages.tiles import Area

_LANDS = 50
_TRIES_ON_ONE_LAND = 24
# How far the total number of targets in the picture may exceed the cap.
_MOST_SPARE = {"building": 2, "person": 5, "tree": 7, "grave_marker": 1}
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

Quota = tuple[Area, int]


def plan_village(question: Question) -> Village:
    return next(possible_villages(question))


def possible_villages(question: Question) -> Iterator[Village]:
    """Yield villages that have the question's answer.

    The total, the season and the land are drawn without regard to the answer, and kept when a layout does not fit.
    Drawing them again would favour those that suit the answer, and so hint at it. Only a land that stays too small
    is given up.
    """
    chance = question.chance("village")
    season = chance.choice(SEASONS)
    is_everywhere = question.task == OBJECT_TYPE
    total = question.answer if is_everywhere else question.cap + chance.randint(0, _MOST_SPARE[question.target])
    for _ in range(_LANDS):
        land = survey_land(question.side, question.is_winding, chance)
        for attempt in range(_TRIES_ON_ONE_LAND):
            site = Site(land, chance, thrift=max(0, attempt - 7) / (_TRIES_ON_ONE_LAND - 8))
            if _build(site, question, total - question.answer, chance):
                yield site.village(question.scene_seed, season)


def _build(site: Site, question: Question, others: int, chance: Random) -> bool:
    target, whole = question.target, site.land.whole
    quotas = _quotas(site, question, others)
    if question.territory and not site.enclose(question.territory, whole, question.cap, question.answer):
        return False
    if target in _LARGE_TARGETS and not _fill(site, target, quotas):
        return False
    if not site.place(chance.choice(LOOK_ALIKES[target]), whole):
        return False
    quotas = _add_territories(site, question, quotas, chance)
    if target != "building":
        _scatter(site, "building", chance.randint(4, 7))
    site.lay_lanes()
    if question.task == ON_PATH:
        quotas = [(site.paths, question.answer), (whole & ~site.paths, others)]
    if target not in _LARGE_TARGETS and not _fill(site, target, quotas):
        return False
    for kind, (fewest, most) in _SCENERY.items():
        if kind != target:
            _scatter(site, kind, chance.randint(fewest, most))
    return True


def _quotas(site: Site, question: Question, others: int) -> list[Quota]:
    """Return how many targets must stand in each zone, outside any territory that is asked about."""
    if question.side is None:
        return [(site.land.whole, others if question.territory else question.answer + others)]
    near, far = site.land.banks()
    counts = (question.answer, others) if question.side in ("left", "above") else (others, question.answer)
    return [(near, counts[0]), (far, counts[1])]


def _add_territories(site: Site, question: Question, quotas: list[Quota], chance: Random) -> list[Quota]:
    """Add territories that are only scenery, and return what is left of the quotas."""
    for kind, content in CONTENTS.items():
        # A cemetery's dead tree would make a count of trees a matter of opinion.
        is_barred = kind == question.territory or (kind == "cemetery" and question.target == "tree")
        if is_barred or chance.random() > 0.4:
            continue
        plots = chance.choice((4, 6))
        filled = chance.randint(3, plots)
        if content != question.target:
            site.enclose(kind, site.land.whole, plots, filled)
            continue
        at = chance.randrange(len(quotas))
        zone, count = quotas[at]
        if count >= filled and site.enclose(kind, zone, plots, filled):
            quotas = [*quotas[:at], (zone, count - filled), *quotas[at + 1 :]]
    return quotas


def _fill(site: Site, kind: str, quotas: list[Quota]) -> bool:
    return all(site.place(kind, zone) for zone, count in quotas for _ in range(count))


def _scatter(site: Site, kind: str, count: int) -> None:
    for _ in range(count):
        site.place(kind, site.land.whole)
