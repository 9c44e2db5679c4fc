"""Comparing an index with the census. This only reports; `lorelake_core.books.disputes` judges who is right."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from lorelake_core.books.survey.index import SurveyDungeon, SurveyIndex
from lorelake_core.books.survey.slugs import canonical_slug

CensusDisputeKind = Literal["survey_only", "census_only", "name_count", "level_count", "key_range"]

_SENTENCES: dict[CensusDisputeKind, str] = {
    "survey_only": "survey names '{name}'; census does not",
    "census_only": "census names '{name}'; survey does not",
    "name_count": "census names '{name}' {census} times; survey names it {survey} times",
    "level_count": "census counts {census} levels for '{name}'; survey counts {survey}",
    "key_range": "census keys '{name}' level {level} as {census}; survey spans {survey}",
}


@dataclass(frozen=True, slots=True)
class CensusDispute:
    """One difference between survey and census. `str()` gives it as a sentence."""

    kind: CensusDisputeKind
    name: str  # the slug of the dungeon's name
    survey: str  # what each reading says: a count, or a range of keys
    census: str
    level: int | None = None

    def __str__(self) -> str:
        return _SENTENCES[self.kind].format(name=self.name, survey=self.survey, census=self.census, level=self.level)


def census_disputes(index: SurveyIndex, census: dict[str, Any]) -> tuple[CensusDispute, ...]:
    """Where a merged raw census differs from the index: in the survey's order, then sites that only the census has."""
    surveyed: dict[str, list[SurveyDungeon]] = {}
    for dungeon in index.dungeons:
        surveyed.setdefault(canonical_slug(dungeon.name), []).append(dungeon)
    counted: dict[str, list[dict[str, Any]]] = {}
    for site in census["dungeons"]:
        counted.setdefault(canonical_slug(site["name"]), []).append(site)

    disputes = []
    for name in filter(None, surveyed | counted):
        dungeons, sites = surveyed.get(name, []), counted.get(name, [])
        if len(dungeons) != len(sites):
            kind: CensusDisputeKind = "survey_only" if not sites else "census_only" if not dungeons else "name_count"
            disputes.append(CensusDispute(kind, name, survey=str(len(dungeons)), census=str(len(sites))))
        for dungeon, site in zip(dungeons, sites, strict=False):
            disputes.extend(_level_disputes(name, dungeon, site["levels"]))
    return tuple(disputes)


def _level_disputes(name: str, dungeon: SurveyDungeon, counted: list[dict[str, Any]]) -> Iterator[CensusDispute]:
    if len(dungeon.levels) != len(counted):
        yield CensusDispute("level_count", name, survey=str(len(dungeon.levels)), census=str(len(counted)))
    levels = {level.number: level for level in dungeon.levels}
    for twin in counted:
        level = levels.get(twin["number"])
        if level is None or not level.areas:
            continue
        surveyed_range = _key_range(level.areas[0].label, level.areas[-1].label)
        counted_range = _key_range(twin["first_key"], twin["last_key"])
        if surveyed_range != counted_range:
            yield CensusDispute("key_range", name, survey=surveyed_range, census=counted_range, level=level.number)


def _key_range(first: str, last: str) -> str:
    return f"'{canonical_slug(first)}'-'{canonical_slug(last)}'"
