"""A map's plan as table rows, and back."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from lorelake_assets.incremental.jobs import Job
from lorelake_core.maps.placements.model import Placement, RoadLink, RoadNode, ScenePlan
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.tables.maps import PLACEMENTS, ROAD_LINKS, ROAD_NODES, WATER_LEVELS

Row = Mapping[str, Any]


def plan_rows(plan: ScenePlan) -> dict[Table, Iterable[Row]]:
    return {
        PLACEMENTS: (row._asdict() for row in plan.placements),
        ROAD_NODES: (row._asdict() for row in plan.road_nodes),
        ROAD_LINKS: (row._asdict() for row in plan.road_links),
        WATER_LEVELS: [] if plan.water_level_m is None else [{"level_m": plan.water_level_m}],
    }


def plan_from_rows(rows_of: Callable[[Table], Iterable[Row]]) -> ScenePlan:
    return ScenePlan(
        placements=_placements(rows_of(PLACEMENTS)),
        road_nodes=tuple(RoadNode._make(_values(row, RoadNode._fields)) for row in rows_of(ROAD_NODES)),
        road_links=tuple(RoadLink._make(_values(row, RoadLink._fields)) for row in rows_of(ROAD_LINKS)),
        water_level_m=next((row["level_m"] for row in rows_of(WATER_LEVELS)), None),
    )


def load_placements(job: Job) -> tuple[Placement, ...]:
    return _placements(job.rows(PLACEMENTS))


def _placements(rows: Iterable[Row]) -> tuple[Placement, ...]:
    return tuple(Placement._make(_values(row, Placement._fields)) for row in rows)


def _values(row: Row, names: Iterable[str]) -> list[Any]:
    return [_frozen(row[name]) for name in names]


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
