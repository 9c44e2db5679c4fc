import os
from datetime import UTC, datetime, timedelta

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
def clock(api, monkeypatch):
    """The clock of lorelake and of the stand-in. It starts at about ten in the evening, and `wait` moves it on."""

    class Clock(datetime):
        ahead = timedelta(hours=(22 - datetime.now().hour) % 24)

        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + cls.ahead

        @classmethod
        def wait(cls, **time):
            cls.ahead += timedelta(**time)

    for module in ("lorelake_core.books.claude.journal", "lorelake_assets.incremental.run"):
        monkeypatch.setattr(f"{module}.datetime", Clock)
    api.now = lambda: Clock.now(UTC)
    return Clock


@pytest.fixture
def journal():
    return Journal()
