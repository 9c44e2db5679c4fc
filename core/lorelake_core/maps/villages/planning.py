"""Lays out a village so that it has its question's answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from lorelake_core.maps.villages.builder import VillageBuilder, random_land
from lorelake_core.maps.villages.model import LOOK_ALIKES, SEASONS, Box, Village, numbered
from lorelake_core.maps.villages.recipe import OBJECT_TYPE, ON_PATH, TERRITORY_CONTENTS, Question
from lorelake_core.maps.villages.tiles import TileSet, tiles_of_box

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
_CLUTTER = (40, 56)  # more props, in a small village
_LOOK_ALIKES, _FEWEST_LOOK_ALIKES = (6, 10), 3

Quota = tuple[TileSet, int]


def plan_village(question: Question) -> Village:
    return next(possible_villages(question))[question.index % 2 if question.pair_answers else 0]


def possible_villages(question: Question) -> Iterator[Sequence[Village]]:
    """Yield a village that has the question's answer, or both villages of its pair, again and again.

    The total, the season and the land are drawn without regard to the answer, and kept when a layout does not fit.
    Drawing them again would favour those that suit the answer, and so hint at it. Only a land that stays too small
    is given up.
    """
    rng, answers = question.rng("village"), question.pair_answers
    if answers:
        question = replace(question, answer=max(answers))
    season = rng.choice(SEASONS)
    is_everywhere = question.task == OBJECT_TYPE
    total = question.answer if is_everywhere else question.cap + rng.randint(0, _MAX_OVER_CAP[question.target])
    for _ in range(_MAX_LANDS):
        land = random_land(question.side, question.is_winding, question.roominess, rng)
        for attempt in range(_TRIES_ON_ONE_LAND):
            builder = VillageBuilder(land, rng, compactness=max(0, attempt - 7) / (_TRIES_ON_ONE_LAND - 8))
            if (changing := _build(builder, question, total - question.answer, rng)) is not None:
                village = builder.village(question.scene_seed, season)
                if not answers:
                    yield [village]
                else:
                    pair = _lower_and_higher(village, *changing)
                    yield [pair[answer == question.answer] for answer in answers]


def _lower_and_higher(village: Village, counted: Box, uncounted: Box | None = None) -> tuple[Village, Village]:
    """Part a village that holds a pair's object in both of its places, or in its only one."""
    [look] = [entity.look for entity in village.entities if entity.footprint == counted]
    entities = [replace(one, look=look) if one.footprint == uncounted else one for one in village.entities]
    lower, higher = (
        replace(village, entities=numbered(entity for entity in entities if entity.footprint != absent))
        for absent in (counted, uncounted)
    )
    return lower, higher


def _build(builder: VillageBuilder, question: Question, others: int, rng: Random) -> Sequence[Box] | None:
    """Lay out the village, and return the places of the object by which a pair differs. None if it does not fit."""
    target, whole = question.target, builder.land.whole
    quotas = _quotas(builder, question, others)
    changing: Sequence[Box] | None = None
    if question.territory and not builder.enclose(question.territory, whole, question.cap, question.answer):
        return None
    if target in _LARGE_TARGETS and (changing := _place_targets(builder, question, quotas, rng)) is None:
        return None
    if not builder.place(rng.choice(LOOK_ALIKES[target]), whole):
        return None
    quotas = _add_territories(builder, question, quotas, rng)
    if target != "building":
        for _ in range(round(rng.randint(4, 7) * question.roominess)):
            builder.place("building", whole)
    builder.lay_lanes()
    if question.task == ON_PATH:
        quotas = [(builder.paths, question.answer), (whole & ~builder.paths, others)]
    if target not in _LARGE_TARGETS and (changing := _place_targets(builder, question, quotas, rng)) is None:
        return None
    if question.has_look_alikes and not _add_look_alikes(builder, question, rng):
        return None
    for kind, (fewest, most) in _SCENERY.items():
        if kind != target:
            for _ in range(round(rng.randint(fewest, most) * question.roominess)):
                builder.place(kind, whole)
    if question.is_cluttered:
        builder.strew_props(round(rng.randint(*_CLUTTER) * question.roominess))
    return changing


def _place_targets(
    builder: VillageBuilder, question: Question, quotas: list[Quota], rng: Random
) -> Sequence[Box] | None:
    """Fill the quotas. For a pair, choose a counted object, and give it a second place where it is not counted."""
    target, (near, far) = question.target, builder.land.banks()
    river = builder.land.whole & ~near & ~far if question.is_near_bank else 0
    for zone, count in quotas:
        if not all(builder.place(target, zone, river if 2 * number < count else 0) for number in range(count)):
            return None
    if not question.pair_answers:
        return ()
    inside, outside = _counted_zone(builder, question)
    if question.task == OBJECT_TYPE:
        changing: Sequence[Box] | None = [rng.choice(builder.things_in(target, inside))[0]]
    else:
        changing = builder.place_twin(target, inside, outside, river)
    if changing and target == "building":
        builder.leave_out_lanes(changing)
    return changing


def _counted_zone(builder: VillageBuilder, question: Question) -> tuple[TileSet, TileSet]:
    """The tiles on which a target counts, and those on which it clearly does not."""
    whole = builder.land.whole
    if question.side:
        near, far = builder.land.banks()
        return (near, far) if question.side in ("left", "above") else (far, near)
    if question.territory:
        inside = tiles_of_box(next(each.bounds for each in builder.territories if each.kind == question.territory))
    else:
        inside = builder.paths if question.task == ON_PATH else whole
    return inside, whole & ~inside


def _add_look_alikes(builder: VillageBuilder, question: Question, rng: Random) -> bool:
    """Add them on each bank in turn, as far as there is room. Return whether enough found a place."""
    banks, kinds = builder.land.banks(), LOOK_ALIKES[question.target]
    wanted = round(rng.randint(*_LOOK_ALIKES) * question.roominess)
    return sum(builder.place(rng.choice(kinds), banks[number % 2]) for number in range(wanted)) >= _FEWEST_LOOK_ALIKES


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
