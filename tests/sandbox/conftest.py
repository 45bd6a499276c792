"""Here `realm` behaves as the core that a test is parametrized with."""

import pytest

import wowprobe
from tests.support.realm import join

_BUILDS = {"cmangos": 8606, "trinitycore": 12340, "azerothcore": 12340}


@pytest.fixture
def core():
    return "vmangos"


@pytest.fixture
def build(core):
    return _BUILDS.get(core, 5875)


@pytest.fixture
async def realm(clock, build, core):
    async with wowprobe.Sandbox(build=build, ordinary=["player"], core=core) as sandbox:
        sandbox.settings.tick = 0.01 if build == 12340 and core != "vmangos" else 0.1
        sandbox.settings.lose_races = True
        yield sandbox


@pytest.fixture
async def blind(realm):
    """A bot that sends only the trigger packets that the test makes it send."""
    async with join(realm, data=wowprobe.TriggerTable([]), core=realm.core) as bot:
        yield bot
