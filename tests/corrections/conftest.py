import shutil

import pytest

from support.corrections import write_two_sites
from support.engine import run_steps
from support.lakes import write_book, write_map
from support.maps import catalog

HOUSES = [(10, 10, 30, 30), (10, 60, 30, 80), (130, 10, 150, 30), (130, 60, 150, 80)]


@pytest.fixture(scope="session")
def uncorrected(tmp_path_factory):
    """Two books, and two maps of which one has twice the houses that its catalog expects."""
    root = tmp_path_factory.mktemp("corrections")
    write_book(root / "library/other.pdf")
    write_two_sites(root / "library/keep.pdf")
    write_map(root / "library/field.png")
    classes = catalog(house={"expected_count": 2})
    write_map(root / "library/town.png", classes, (200, 200), river=[(90, 0, 110, 200)], house=HOUSES)
    run_steps(root / "lake", root / "library")
    return root


@pytest.fixture
def lake(uncorrected, tmp_path):
    """Over a library that the tests share, and so must not change."""
    return shutil.copytree(uncorrected / "lake", tmp_path / "lake")
