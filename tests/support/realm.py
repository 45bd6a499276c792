"""Fixtures for a sandbox on a leaping clock. tests/conftest.py makes them available."""

import asyncio
import json
import logging
import threading
from contextlib import contextmanager

import pytest

import wowprobe
from tests.support.clock import speed_up
from wowprobe.protocol.builds import get_build
from wowprobe.protocol.messages import world_codec

ALL_BUILDS = pytest.mark.parametrize("build", [5875, 8606, 12340])


@pytest.fixture
def build():
    return 5875


@pytest.fixture
def core():
    return None


@pytest.fixture
async def clock(monkeypatch):
    """The running loop, with waits that take no real time."""
    loop = asyncio.get_running_loop()
    speed_up(loop, monkeypatch)
    return loop


@pytest.fixture
async def realm(clock, build, core):
    """A sandbox with vmangos's tick, where each of its races goes the wrong way for us."""
    async with wowprobe.Sandbox(build=build, ordinary=["player"], core=core) as sandbox:
        sandbox.settings.tick = 0.1
        sandbox.settings.lose_races = True
        yield sandbox


@pytest.fixture
def traffic(build):
    return Traffic(build)


@pytest.fixture
async def gm(realm, traffic):
    """A bot with GM rights in `realm`, whose messages are in `traffic`."""
    async with join(realm, record=traffic) as bot:
        yield bot


@pytest.fixture(autouse=True)
def _no_swallowed_exception(request):
    """The client logs a failing handler and carries on. In a test that is a failure."""
    records = []
    handler = logging.Handler()
    handler.emit = lambda record: record.exc_info and records.append(record)
    logging.getLogger().addHandler(handler)
    yield
    logging.getLogger().removeHandler(handler)
    if records and not request.node.get_closest_marker("logs_exception"):
        raise AssertionError(records[0].getMessage()) from records[0].exc_info[1]


def join(realm, account="gm", **options):
    options = {"build": realm.build.number, "data": realm.triggers, **options}
    return wowprobe.login(realm.address, account, realm.password, **options)


def player_of(realm, bot):
    """The server's side of a bot."""
    return realm.players[bot.me.guid]


@contextmanager
def served(**options):
    """A sandbox on its own thread and the real clock, for code that runs its own loop."""
    realm, started = wowprobe.Sandbox(**options), threading.Event()

    async def serve():
        async with realm:
            realm.stop = asyncio.Event()
            started.set()
            await realm.stop.wait()

    thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
    thread.start()
    assert started.wait(30)
    try:
        yield realm
    finally:
        realm.loop.call_soon_threadsafe(realm.stop.set)
        thread.join(30)


class Traffic(list):
    """Pass it as `record=`. Holds (time, direction, name, body) for each world message."""

    def __init__(self, build=5875):
        self.codec = world_codec(get_build(build))

    def __call__(self, line):
        entry = json.loads(line)
        if entry.get("conn") == "world":
            now = asyncio.get_running_loop().time()
            self.append((now, entry["dir"], entry["name"], bytes.fromhex(entry["body_hex"])))

    def names(self, prefix=""):
        """What the client sent, in order."""
        return [name for _, way, name, _ in self if way == "c2s" and name.startswith(prefix)]

    def sent(self, wanted):
        """The decoded fields of each such message from the client."""
        message = self.codec.client[wanted]
        return [message.decode(b) for _, way, name, b in self if (way, name) == ("c2s", wanted)]

    def times(self, wanted):
        return [time for time, way, name, _ in self if (way, name) == ("c2s", wanted)]
