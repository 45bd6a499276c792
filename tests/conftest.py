"""Settings for the whole suite: seeded property tests, and no leak from the user's environment."""

import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.realm", "tests.support.journeys"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch):
    for name in list(os.environ):
        if name.startswith("WOWPROBE_") and not name.startswith("WOWPROBE_LIVE"):
            monkeypatch.delenv(name)
