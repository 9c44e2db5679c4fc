"""Turning a merged raw survey into an index with unique ids and real pages."""

from collections.abc import Iterable, Sequence
from typing import Any

from lorelake_core.books.survey.index import SurveyArea, SurveyDungeon, SurveyIndex, SurveyLevel, SurveyTown
from lorelake_core.books.survey.slugs import unique_slugs


class ExtractionError(Exception):
    """The survey found no dungeon, or no keyed area, in the book."""


def normalize_survey(raw: dict[str, Any], page_count: int) -> SurveyIndex:
    """The index of a raw survey. Raises `ExtractionError` if it holds no dungeon or no area."""
    sites = [site for site in raw["dungeons"] if site["levels"]]
    if not sites:
        raise ExtractionError("The survey found no dungeon: the book prints no list of keyed entries.")
    if not any(level["areas"] for site in sites for level in site["levels"]):
        raise ExtractionError("The survey found no keyed area in any of the book's dungeons.")
    ids = unique_slugs([site["name"] for site in sites], fallback="dungeon")
    return SurveyIndex(
        title=raw["title"],
        description=raw["description"],
        hooks=raw["hooks"],
        town=SurveyTown(**raw["town"]),
        dungeons=tuple(
            SurveyDungeon(id=dungeon_id, name=site["name"], levels=_normalize_levels(site["levels"], page_count))
            for dungeon_id, site in zip(ids, sites, strict=True)
        ),
        monster_names=raw["monster_names"],
    )


def _normalize_levels(levels: Sequence[dict[str, Any]], page_count: int) -> tuple[SurveyLevel, ...]:
    numbers = [level["number"] for level in levels]
    if min(numbers) < 1 or len(set(numbers)) < len(numbers):
        numbers = list(range(1, len(levels) + 1))
    return tuple(
        SurveyLevel(
            number=number,
            map_pages=_real_pages(level["map_pages"], page_count),
            areas=_normalize_areas(level["areas"], page_count),
        )
        for number, level in zip(numbers, levels, strict=True)
    )


def _normalize_areas(areas: Sequence[dict[str, Any]], page_count: int) -> tuple[SurveyArea, ...]:
    keys = unique_slugs([area["key"] for area in areas], fallback="area")
    return tuple(
        SurveyArea(
            key=key,
            name=area["name"],
            source_label=area["key"] if area["key"] not in ("", key) else None,
            kind=area["kind"],
            source_pages=_real_pages(area["source_pages"], page_count),
        )
        for key, area in zip(keys, areas, strict=True)
    )


def _real_pages(pages: Iterable[int], page_count: int) -> tuple[int, ...]:
    return tuple(sorted({page for page in pages if 1 <= page <= page_count}))
