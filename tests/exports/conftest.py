from types import SimpleNamespace

import pytest

from support.awkward import write_awkward_library
from support.engine import run_steps


@pytest.fixture(scope="package")
def awkward(tmp_path_factory):
    """Tests only read it."""
    folder = tmp_path_factory.mktemp("awkward")
    run_steps(folder / "lake", write_awkward_library(folder / "library"))
    return SimpleNamespace(lake=folder / "lake", library=folder / "library")
