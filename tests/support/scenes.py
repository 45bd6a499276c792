"""Has the sandbox repeat what a real server said in tests/live/market.

tests/client/market has excerpts of those runs. Each request gets the messages that followed it
there, and must have the very bytes that the real server accepted.
"""

import json
from contextlib import asynccontextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest

import wowprobe
from tests.support.realm import Traffic, join
from tests.support.script import Script
from wowprobe.sandbox import dispatch

FOLDER = Path(__file__).parents[1] / "client/market"
BUILDS = {"vmangos": 5875, "cmangos": 8606, "azerothcore": 12340, "trinitycore": 12340}
EACH_CORE = pytest.mark.parametrize(("core", "build"), BUILDS.items(), ids=list(BUILDS))


class Line(NamedTuple):
    is_request: bool
    name: str
    body: bytes


@cache
def _scenes(core):
    scenes = {}
    for row in map(json.loads, (FOLDER / f"{core}.jsonl").read_text().splitlines()[1:]):
        line = Line(row["dir"] == "c2s", row["name"], bytes.fromhex(row["body_hex"]))
        scenes.setdefault(row["scene"], []).append(line)
    return scenes


class Scene(Script):
    def begin(self, lines):
        self.lines, self._left, self._wrong, self._events = lines, list(lines), [], []
        self.bot.on(wowprobe.Event, self._events.append)
        for name in {line.name for line in lines if line.is_request}:
            self._monkeypatch.setitem(dispatch.HANDLERS, name, self._on_request)

    def first(self, name):
        """The fields of the first such message, for the guids in it."""
        line = next(line for line in self.lines if line.name == name)
        codec = self.realm.codec
        return (codec.client if line.is_request else codec.server)[name].decode(line.body)

    def events(self, *kinds):
        return [event for event in self._events if isinstance(event, kinds)]

    async def play(self):
        """Say what comes before the next request."""
        self._speak()
        await self.bot.barrier()

    async def play_all(self):
        """Say all that is left, without waiting for requests."""
        self._left = [line for line in self._left if not line.is_request]
        await self.play()

    def _on_request(self, player, name, fields):
        """A request that the test leaves out is skipped, with its answers."""
        asked = Line(True, name, self.sent(name))
        if asked in self._left:
            del self._left[: self._left.index(asked) + 1]
            self._speak()
        else:
            self._wrong.append(asked)

    def _speak(self):
        while self._left and not self._left[0].is_request:
            self.write(*self._left.pop(0)[1:])


@asynccontextmanager
async def staged(realm, core, name, monkeypatch):
    """A bot with the guid that the real one had."""
    login, *lines = _scenes(core)[name]
    realm.ids, traffic = count(int.from_bytes(login.body, "little")), Traffic(realm.build.number)
    async with join(realm, record=traffic) as bot:
        await bot.barrier()
        scene = Scene(realm, bot, traffic, monkeypatch)
        scene.begin(lines)
        try:
            yield bot, scene
        finally:
            assert scene._wrong == []
        assert bot._session.failed == 0
