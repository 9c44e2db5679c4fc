import os
import signal
import sys

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

# Only the `live_claude` fixture gives these back.
_USERS_ANTHROPIC_VARIABLES = {name: value for name, value in os.environ.items() if name.startswith("ANTHROPIC_")}
for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "LORELAKE_", "DAGSTER_HOME"))]:
    del os.environ[name]
os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whatever modules are loaded, so examples would change with unrelated code.
providers._get_local_constants = providers.Constants

# Elsewhere, `make test-windows` runs these under Wine.
collect_ignore = [] if sys.platform == "win32" else ["windows"]


def pytest_addoption(parser):
    parser.addoption("--live-claude", action="store_true", help="Also test the live API, with your key and money.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "cluster", "s3_server"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def stoppable_children():
    """A background job or a parallel worker may ignore these, and the commands that tests stop would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


@pytest.fixture
def live_claude(request, monkeypatch):
    if not request.config.getoption("--live-claude"):
        pytest.skip("needs --live-claude and a key of your own")
    for name, value in _USERS_ANTHROPIC_VARIABLES.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def library(tmp_path):
    (tmp_path / "library").mkdir()
    return tmp_path / "library"


@pytest.fixture
def lake(tmp_path):
    return tmp_path / "lake"


@pytest.fixture(scope="session")
def example_lake(tmp_path_factory):
    """The lake that the real command makes of examples/. Tests only read it."""
    from support.lakes import EXAMPLES, command

    own = tmp_path_factory.getbasetemp()
    lake = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "example" / "lake"  # one for all workers
    with FileLock(lake.parent.with_suffix(".lock")):
        if not lake.exists():
            done = command("run", EXAMPLES, "--lake", lake)
            assert done.returncode == 0, done.stderr
    return lake
