"""Where a map differs from what its catalog expects."""

from collections.abc import Iterable

from lorelake_core.disputes.model import Dispute
from lorelake_core.scenes.model import SceneClass

# As shares of the expected figure.
MAX_COUNT_DRIFT = 0.5
MAX_COVERAGE_DRIFT = 0.3


def scene_disputes(classes: Iterable[SceneClass]) -> list[Dispute]:
    disputes = (check(row) for row in classes for check in (_count_drift, _coverage_drift))
    return [dispute for dispute in disputes if dispute is not None]


def _count_drift(row: SceneClass) -> Dispute | None:
    found, expected = row.instance_count, row.expected_count
    if found is None or expected is None or not _drifts(found, expected, MAX_COUNT_DRIFT):
        return None
    if found > expected:
        advice = f"Look for objects drawn in pieces, and for specks or fringes near {row.hex}"
    elif row.x0 is None:
        advice = _absent_colour_advice(row)
    else:
        advice = "Look for objects that touch and so count as one, or that are too small to count"
    return Dispute(
        kind="count_drift",
        checked_against="catalog",
        class_name=row.class_name,
        reading=str(found),
        second_reading=str(expected),
        message=f"{row.class_name}: {found} found, but the catalog expects {expected}. "
        f"{advice}; if the map is right, change expected_count.",
    )


def _coverage_drift(row: SceneClass) -> Dispute | None:
    found, expected = row.coverage_pct, row.expected_coverage_pct
    if row.hex is None or expected is None or not _drifts(found, expected, MAX_COVERAGE_DRIFT):
        return None
    if found > expected:
        advice = f"Look for a colour near {row.hex} that the catalog lacks"
    elif row.x0 is None:
        advice = _absent_colour_advice(row)
    else:
        advice = f"Check that all of it is painted {row.hex}, and no part nearer another class's colour"
    return Dispute(
        kind="coverage_drift",
        checked_against="catalog",
        class_name=row.class_name,
        reading=f"{found:g}%",
        second_reading=f"{expected:g}%",
        message=f"{row.class_name}: covers {found:g}% of the map, but the catalog expects {expected:g}%. "
        f"{advice}; if the map is right, change expected_coverage_pct.",
    )


def _drifts(found: float, expected: float, limit: float) -> bool:
    # Rounded, or floating-point error would push a figure that is exactly at the limit over it.
    return round(abs(found - expected) - limit * expected, 9) > 0


def _absent_colour_advice(row: SceneClass) -> str:
    return f"No pixel reads as {row.hex}, so check that colour against the map"
