"""A book's index: its dungeons, their levels and their keyed areas."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

AreaKind = Literal["room", "corridor", "cave", "landmark", "other"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class SurveyArea(_Frozen):
    """One keyed place. `source_label` is the key as printed, where that differs from `key`."""

    key: str
    name: str
    source_label: str | None = None
    kind: AreaKind
    source_pages: tuple[int, ...]

    @property
    def label(self) -> str:
        return self.source_label or self.key


class SurveyLevel(_Frozen):
    """One floor of a dungeon, with its areas in printed order."""

    number: int
    map_pages: tuple[int, ...]
    areas: tuple[SurveyArea, ...]


class SurveyDungeon(_Frozen):
    """One independently keyed site."""

    id: str
    name: str
    levels: tuple[SurveyLevel, ...]


class SurveyTown(_Frozen):
    """The party's home base, which is never a dungeon."""

    name: str
    description: str
    services: tuple[str, ...]


class SurveyIndex(_Frozen):
    """All that a survey found in one book. `census_disputes` says where the second reading differed."""

    title: str
    description: str
    hooks: tuple[str, ...]
    town: SurveyTown
    dungeons: tuple[SurveyDungeon, ...]
    monster_names: tuple[str, ...]
    census_disputes: tuple[str, ...] = ()


def filter_index_to_pages(index: SurveyIndex, page_numbers: Iterable[int]) -> SurveyIndex:
    """A copy of the index with every page list cut down to these pages. No area is dropped."""
    wanted = set(page_numbers)
    fields = index.model_dump()
    for dungeon in fields["dungeons"]:
        for level in dungeon["levels"]:
            level["map_pages"] = [page for page in level["map_pages"] if page in wanted]
            for area in level["areas"]:
                area["source_pages"] = [page for page in area["source_pages"] if page in wanted]
    return SurveyIndex.model_validate(fields)
