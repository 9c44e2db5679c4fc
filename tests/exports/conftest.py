from types import SimpleNamespace

import pytest

from support.awkward import write_awkward_library
from support.drawn_maps import labelled_picture, write_mapped_book
from support.engine import run_steps
from support.whole_book import write_whole_book


@pytest.fixture(scope="package")
def awkward(tmp_path_factory):
    """Tests only read it."""
    folder = tmp_path_factory.mktemp("awkward")
    run_steps(folder / "lake", write_awkward_library(folder / "library"))
    return SimpleNamespace(lake=folder / "lake", library=folder / "library")


@pytest.fixture(scope="package")
def mapped(tmp_path_factory):
    """A lake of one book with a map and one without. Tests only read it."""
    folder = tmp_path_factory.mktemp("mapped")
    write_mapped_book(folder / "library" / "keep.pdf", labelled_picture)
    write_whole_book(folder / "library" / "mill.pdf")
    run_steps(folder / "lake", folder / "library")
    return folder / "lake"
