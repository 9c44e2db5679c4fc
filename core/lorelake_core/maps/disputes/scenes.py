"""Where a map differs from what its catalog expects, or from what any usable map is like."""

from collections.abc import Iterator, Sequence

from lorelake_core.dispute import Dispute, Verdict
from lorelake_core.maps.placements.checks import catalog_dispute, placement_disputes
from lorelake_core.maps.placements.model import Placement
from lorelake_core.maps.scenes.close_colours import close_colours
from lorelake_core.maps.scenes.model import Scene, SceneClass

# The largest differences allowed, as shares of the expected figure.
MAX_COUNT_DRIFT = 0.5
MAX_COVERAGE_DRIFT = 0.3
MIN_SPECKS = 10
MIN_SPECK_SHARE = 0.1  # of a class's pixels, in a repaired map
# An object is a blob if its pixels cover BLOB_AREA of the map, or if its box covers BLOB_BOX and its pixels cover
# BLOB_AREA_IN_BOX. The box alone is not enough, since a town's wall has a large box too.
BLOB_AREA = 0.5
BLOB_BOX, BLOB_AREA_IN_BOX = 0.8, 0.25


def map_disputes(scene: Scene, placements: Sequence[Placement]) -> list[Dispute]:
    return scene_disputes(scene) + placement_disputes(placements, scene.classes, (scene.width_m, scene.depth_m))


def scene_disputes(scene: Scene) -> list[Dispute]:
    disputes = [*_off_palette(scene), *_close_colours(scene), *_blobs(scene)]
    for row in scene.classes:
        if row.hex is not None:
            drifts = [*_count_drift(row), *_coverage_drift(row), *_below_minimum(row)]
            disputes += list(_class_missing(row)) or [*drifts, *_specks(row, scene.repaired_pct > 0)]
    return disputes


def _off_palette(scene: Scene) -> Iterator[Dispute]:
    hex_by_name = {row.class_name: row.hex for row in scene.classes}
    for colour in scene.off_palette_colours:
        nearest = colour.nearest_class
        yield catalog_dispute(
            "off_palette",
            nearest,
            (colour.hex, hex_by_name.get(nearest)),
            f"{colour.hex} is far from every class, yet covers {colour.area_px:,} px ({colour.coverage_pct:.3g}% of "
            f"the map), as at pixel ({colour.x_px}, {colour.y_px}). The nearest is {nearest}. "
            "Add a class for it or repaint it; `lorelake catalog MAP` lists the map's colours.",
        )


def _close_colours(scene: Scene) -> Iterator[Dispute]:
    has_drifted = any(row.painted_hex not in (None, row.hex) for row in scene.classes)
    is_exact = not (has_drifted or scene.repaired_pct or scene.off_palette_pct)
    for pair in close_colours({row.class_name: row.hex for row in scene.classes if row.hex}):
        verdict: Verdict = "upheld" if is_exact else "undecided"
        yield catalog_dispute("close_colours", pair.name, (pair.hex, pair.earlier_hex), pair.message, verdict)


def _blobs(scene: Scene) -> Iterator[Dispute]:
    total_px = scene.width_px * scene.height_px
    for blob in scene.instances:
        share, box_share = blob.area_px / total_px, (blob.x1 - blob.x0) * (blob.y1 - blob.y0) / total_px
        if share >= BLOB_AREA or (box_share >= BLOB_BOX and share >= BLOB_AREA_IN_BOX):
            yield catalog_dispute(
                "one_blob",
                blob.class_name,
                (f"{share:.0%}", "separate objects"),
                f"{blob.instance_id} is one patch that covers {share:.0%} of the map. If {blob.class_name} is ground, "
                "make it a terrain_shader; if not, add a class for the background, or leave gaps between objects.",
                instance_id=blob.instance_id,
            )


def _class_missing(row: SceneClass) -> Iterator[Dispute]:
    if row.instance_count == 0 and (row.expected_count or row.min_count):
        field, expected = ("expected_count", row.expected_count) if row.expected_count else ("min_count", row.min_count)
        readings = "0", str(expected)
    elif not row.area_px and row.expected_coverage_pct:
        field, readings = "expected_coverage_pct", ("0%", f"{row.expected_coverage_pct:g}%")
    else:
        return
    if row.area_px:
        advice = f"Every patch of it is under {row.min_area_px} px, so draw them larger or lower min_area_px"
    else:
        advice = f"No pixel reads as {row.hex}, so check that colour against `lorelake catalog MAP`"
    yield _against_catalog("class_missing", row, readings, "none found", advice, field)


def _count_drift(row: SceneClass) -> Iterator[Dispute]:
    found, expected = row.instance_count, row.expected_count
    if found is None or expected is None or not _drifts(found, expected, MAX_COUNT_DRIFT):
        return
    if found > expected:
        advice = f"Look for objects drawn in pieces, or raise min_area_px to drop scraps of {row.hex}"
    else:
        advice = "Look for objects that touch and so count as one (split_elongated cuts rows), or lower min_area_px"
    yield _against_catalog("count_drift", row, (str(found), str(expected)), f"{found} found", advice, "expected_count")


def _coverage_drift(row: SceneClass) -> Iterator[Dispute]:
    found, expected = row.coverage_pct, row.expected_coverage_pct
    if expected is None or not _drifts(found, expected, MAX_COVERAGE_DRIFT):
        return
    if found > expected:
        advice = f"Look for a colour near {row.hex} that the catalog lacks"
    else:
        advice = f"Check that all of it is painted {row.hex}, and no part nearer another class's colour"
    readings, finding = (f"{found:g}%", f"{expected:g}%"), f"covers {found:g}% of the map"
    yield _against_catalog("coverage_drift", row, readings, finding, advice, "expected_coverage_pct")


def _below_minimum(row: SceneClass) -> Iterator[Dispute]:
    found = row.instance_count
    if found is not None and row.min_count is not None and found < row.min_count:
        readings, advice = (str(found), f"at least {row.min_count}"), "Paint more, or part those that touch"
        yield _against_catalog("below_minimum", row, readings, f"{found} found", advice, "min_count")


def _specks(row: SceneClass, is_repaired: bool) -> Iterator[Dispute]:
    specks, objects = row.speck_count or 0, row.instance_count or 0
    if is_repaired:  # repair leaves a few stray pixels, which do no harm
        is_speckled = specks >= MIN_SPECKS and (row.speck_px or 0) >= MIN_SPECK_SHARE * row.area_px
    else:
        is_speckled = specks >= MIN_SPECKS or not objects
    if is_speckled and specks > objects:
        yield catalog_dispute(
            "specks",
            row.class_name,
            (f"{objects} counted", f"{specks} specks"),
            f"{row.class_name}: {objects:,} counted, and {specks:,} left out as specks under {row.min_area_px} px. "
            "If they are objects, lower min_area_px; if they are dotted lines, set connectivity to 8; if they are "
            "noise, clean the map.",
        )


def _drifts(found: float, expected: float, limit: float) -> bool:
    # Rounded, or floating-point error would push a figure that is exactly at the limit over it.
    return round(abs(found - expected) - limit * expected, 9) > 0


def _against_catalog(
    kind: str, row: SceneClass, readings: tuple[str, str], finding: str, advice: str, field: str
) -> Dispute:
    fact = f"{row.class_name}: {finding}, but the catalog expects {readings[1]}."
    return catalog_dispute(kind, row.class_name, readings, f"{fact} {advice}; if the map is right, change {field}.")
