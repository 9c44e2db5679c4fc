import os

import pytest

from lorelake_core.books.claude import provider
from lorelake_core.books.claude.journal import Journal
from support.stand_in import StandIn


@pytest.fixture
def api(monkeypatch):
    """The stand-in, with this process and its children pointed at it."""
    for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(provider, "FIRST_WAIT_SECONDS", 0.001)
    with StandIn() as api:
        for name, value in (api.environment | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}).items():
            monkeypatch.setenv(name, value)
        yield api


@pytest.fixture
def journal():
    return Journal()
