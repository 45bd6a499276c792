import asyncio
from contextlib import asynccontextmanager

import pytest

from wowprobe.config.daemon import BotSettings
from wowprobe.config.settings import Settings
from wowprobe.daemon.fleet import Fleet
from wowprobe.daemon.hub import Backlog


class Running:
    """A fleet at work, and its events."""

    def __init__(self, fleet, task, backlog):
        self.fleet, self.task, self._backlog, self._unread = fleet, task, backlog, []

    async def next(self, name, **wanted):
        """The next such event. Those before it are passed over."""
        async with asyncio.timeout(1000):
            while True:
                self._unread = self._unread or await self._backlog.take()
                line = self._unread.pop(0)
                if line["event"] == name and line.items() >= wanted.items():
                    return line


@pytest.fixture
def daemon(realm, tmp_path):
    """`async with daemon("a", "b", **settings)` keeps these accounts online in `realm`."""
    (tmp_path / "AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())

    @asynccontextmanager
    async def start(*bots, **settings):
        settings = Settings(realm.address, password="sandbox", data=str(tmp_path), **settings)
        fleet = Fleet(settings, [BotSettings(b) if isinstance(b, str) else b for b in bots])
        backlog = Backlog()
        with fleet.hub.listening(backlog.put):
            task = asyncio.create_task(fleet.run())
            try:
                yield Running(fleet, task, backlog)
            finally:
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)

    return start
