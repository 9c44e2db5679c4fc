"""Joining the raw answers of a book's windows, so that normalization runs once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import deepcopy
from typing import Any

from lorelake_core.books.survey.slugs import canonical_slug

Answer = dict[str, Any]


def merge_survey_answers(answers: Sequence[Answer]) -> Answer:
    """One raw survey from the windows' answers, given in page order. The answers are left unchanged."""
    towns = [answer["town"] for answer in answers]
    described = [town for town in towns if town["name"]] or [town for town in towns if town["description"]]
    return {
        "title": next((answer["title"] for answer in answers if answer["title"]), ""),
        "description": next((answer["description"] for answer in answers if answer["description"]), ""),
        "hooks": _distinct(answer["hooks"] for answer in answers),
        # osr-forge's merged survey has this field. No answer valid against SURVEY_SCHEMA fills it.
        "party": None,
        "town": deepcopy(described[0]) if described else {"name": "", "description": "", "services": []},
        "dungeons": _merge_dungeons(answers, _join_survey_levels),
        "monster_names": _distinct(answer["monster_names"] for answer in answers),
    }


def merge_census_answers(answers: Sequence[Answer]) -> Answer:
    """One raw census from the windows' answers. A level keeps the range that its first window gave it."""
    return {"dungeons": _merge_dungeons(answers, join_levels=None)}


def _merge_dungeons(answers: Sequence[Answer], join_levels: Callable[[Answer, Answer], None] | None) -> list[Answer]:
    dungeons: list[Answer] = []
    for answer in answers:
        for dungeon, more in _absorb(dungeons, answer["dungeons"], lambda site: canonical_slug(site["name"])):
            for level, continued in _absorb(dungeon["levels"], more["levels"], lambda level: level["number"]):
                if join_levels:
                    join_levels(level, continued)
    return dungeons


def _join_survey_levels(level: Answer, continued: Answer) -> None:
    _add_pages(level["map_pages"], continued["map_pages"])
    for area, again in _absorb(level["areas"], continued["areas"], lambda area: canonical_slug(area["key"])):
        _add_pages(area["source_pages"], again["source_pages"])


def _add_pages(pages: list[int], more: Sequence[int]) -> None:
    pages.extend([page for page in dict.fromkeys(more) if page not in pages])


def _absorb(
    merged: list[Answer], window: Sequence[Answer], join_key: Callable[[Answer], Hashable]
) -> list[tuple[Answer, Answer]]:
    """Append copies of the window's new entries to `merged`, and return the pairs that are to be joined.

    The n-th entry with a join key pairs with the n-th from earlier windows, so a window never joins itself.
    """
    unpaired: defaultdict[Hashable, list[Answer]] = defaultdict(list)
    for entry in merged:
        unpaired[join_key(entry)].append(entry)
    unpaired.pop("", None)
    pairs = []
    for entry in window:
        if earlier := unpaired.get(join_key(entry)):
            pairs.append((earlier.pop(0), entry))
        else:
            merged.append(deepcopy(entry))
    return pairs


def _distinct(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(item for items in lists for item in items))
