"""Corrections of a map."""

import shutil

import pytest
from PIL import Image

from support.corrections import column, correct
from support.engine import run_steps, table, tables
from support.maps import COLOURS, catalog, save_json


def of_town(lake, name, *columns):
    [town] = [row["source_id"] for row in table(lake, "sources") if row["name"].startswith(("town", "moved"))]
    return [row[1:] for row in column(lake, name, "source_id", *columns) if row[0] == town]


def test_objects_are_dropped_and_reclassified_in_every_table(lake):
    before = tables(lake)
    correct(lake, "drop-object", "town.png", "15,15")
    correct(lake, "reclassify-object", "town.png", "house_002", "tree")

    objects = of_town(lake, "instances", "class_name", "x0", "y0")
    assert objects == [("house", 130, 10), ("house", 130, 60), ("tree", 10, 60)]
    assert of_town(lake, "placements", "class_name") == [("house",), ("house",), ("tree",)]
    counts = of_town(lake, "side_counts", "target", "side", "answer")
    assert counts == [("house", "left", 0), ("house", "right", 2), ("tree", "left", 1), ("tree", "right", 0)]
    assert dict(of_town(lake, "scene_classes", "class_name", "area_px"))["grass"] == 200 * 180 - 3 * 400
    assert of_town(lake, "disputes", "kind", "status") == [("count_drift", "corrected")]
    [(as_read,)] = of_town(lake, "scene_pixels", "runs_as_read")
    assert as_read in [row["runs"] for row in before["scene_pixels"]]
    assert not run_steps(lake).read

    correct(lake, "undo", *column(lake, "corrections", "correction_id"))
    assert tables(lake) == before


@pytest.fixture
def own(tmp_path, library, uncorrected):
    """A lake of the town alone, less one house."""
    for name in ("town.png", "town.catalog.json"):
        shutil.copy(uncorrected / "library" / name, library)
    run_steps(tmp_path / "own", library)
    correct(tmp_path / "own", "drop-object", "town", "10,10")
    return tmp_path / "own"


def resave(library, name, *boxes, colour="house", **options):
    with Image.open(library / "town.png") as image:
        image.load()
    for box in boxes:
        image.paste(COLOURS[colour], box)
    (library / "town.png").unlink()
    (library / "town.catalog.json").rename(library / "catalog.json")
    image.save(library / name, **options)


@pytest.mark.parametrize(
    ("name", "options"), [("moved.webp", {"lossless": True}), ("town.png", {"compress_level": 0}), ("town.jpg", {})]
)
def test_it_survives_a_moved_or_resaved_image_in_one_run(own, library, name, options):
    resave(library, name, **options)
    run_steps(own)
    assert len(table(own, "instances")) == 3
    assert column(own, "corrections", "file", "status") == [(name, "applied")]
    assert not run_steps(own).read


def test_it_survives_a_reordered_catalog(own, library):
    save_json(library / "town.catalog.json", {"classes": catalog()["classes"][::-1]})
    run_steps(own)
    assert (len(table(own, "instances")), column(own, "corrections", "status")) == (3, ["applied"])


@pytest.mark.parametrize(("box", "colour", "count"), [((10, 10, 30, 30), "tree", 4), ((40, 120, 80, 190), "house", 5)])
def test_another_object_or_another_map_is_left_alone(own, library, box, colour, count):
    resave(library, "town.png", box, colour=colour)
    run_steps(own)
    assert (len(table(own, "instances")), column(own, "corrections", "status")) == (count, ["stale"])


def test_accepting_a_dispute_outlasts_a_new_file(own, library):
    correct(own, "undo")
    correct(own, "accept", *column(own, "disputes", "dispute_id"))
    resave(library, "moved.bmp")
    run_steps(own)
    assert column(own, "disputes", "kind", "status") == [("count_drift", "accepted")]
