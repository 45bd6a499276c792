"""The sandbox as a whole: its two servers, its accounts and its tick."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.position import Position
from wowprobe.protocol import srp
from wowprobe.protocol.address import Address
from wowprobe.protocol.builds import get_build
from wowprobe.protocol.messages import world_codec
from wowprobe.sandbox.accounts import GM_SECURITY, Account, Character
from wowprobe.sandbox.connection import Connection
from wowprobe.sandbox.logon import LogonConnection
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.sight import Sight
from wowprobe.sandbox.world import ALLIANCE_START, HORDE_START, make_world
from wowprobe.serverdb import ServerTables, load_tables
from wowprobe.triggers.table import TriggerTable

DEFAULT_PASSWORD = "sandbox"
_HOST = "127.0.0.1"
_TOGETHER = 32
"""Characters that start in one place. Later ones start far apart, so that thousands stay cheap."""
_PLOTS, _PLOT = 120, 200.0


@dataclass
class ServerSettings:
    """What a real server has in its config files. They can be changed while it runs."""

    tick: float = 0.01
    """Seconds. vmangos's is 0.1."""
    instances_per_hour: int = 5
    warden: bool = False
    strict_version_check: bool = False
    lose_races: bool = False
    """vmangos sometimes reads a claim before the move ahead of it, and sometimes drops movement
    that comes just after a map entry. With this, the sandbox always does."""
    most_in_sight: int = 20
    """Other players that one sees. The limit keeps a crowd from costing its size squared."""


class Sandbox:
    """A logon server and a world server on loopback. Use it with `async with`.

    Any account name logs in with `password`, as a GM unless it is one of `ordinary`. Without
    `data` and `tables` the world is a built-in one: give `triggers` to clients as their data.
    """

    def __init__(
        self,
        *,
        build: int | str = 5875,
        password: str = DEFAULT_PASSWORD,
        port: int = 0,
        ordinary: Iterable[str] = (),
        data: StrPath | GameData | TriggerTable | None = None,
        tables: Sequence[str] | ServerTables = (),
    ) -> None:
        self.build = get_build(build)
        self.codec = world_codec(self.build)
        self.password = password
        self.settings = ServerSettings()
        if not (data is None or isinstance(data, GameData | TriggerTable)):
            data = GameData(data, self.build)
        if not isinstance(tables, ServerTables):
            sources = [tables] if isinstance(tables, str) else [str(source) for source in tables]
            self.world = make_world(
                data, load_tables(sources, build=self.build) if sources else None
            )
        else:
            self.world = make_world(data, tables)
        self.accounts: dict[str, Account] = {}
        self.characters: dict[str, Character] = {}
        self.players: dict[int, Player] = {}
        self.sight = Sight()
        self.transports: set[asyncio.Transport] = set()
        self.ids = count(1)
        self._port = port
        self._ordinary = {srp.normalized(name).decode() for name in ordinary}
        self._awake: dict[Connection, None] = {}
        self._later: list[Callable[[], object]] = []
        self._timer: asyncio.TimerHandle | None = None
        self._servers: list[asyncio.Server] = []

    @property
    def address(self) -> str:
        """The logon server's `HOST:PORT`."""
        return str(Address(_HOST, self._port))

    @property
    def triggers(self) -> TriggerTable:
        return self.world.triggers

    async def __aenter__(self) -> Self:
        self.loop = asyncio.get_running_loop()
        self._port = await self._listen(LogonConnection, self._port)
        self.world_address = Address(_HOST, await self._listen(Connection, 0))
        return self

    async def __aexit__(self, *exception: object) -> None:
        for server in self._servers:
            server.close()
        await asyncio.sleep(0)  # a connection that was just accepted gets its transport
        while self.transports:
            for transport in list(self.transports):
                transport.abort()
            await asyncio.sleep(0)
        self._servers.clear()
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def account(self, name: str) -> Account:
        """The account with this name, which is made on first use."""
        name = srp.normalized(name).decode()
        if name not in self.accounts:
            security = 0 if name in self._ordinary else GM_SECURITY
            self.accounts[name] = Account.new(name, self.password, security)
        return self.accounts[name]

    def online(self, name: str) -> Player | None:
        character = self.characters.get(name.capitalize())
        return self.players.get(character.guid) if character else None

    def start_for(self, guid: int, *, horde: bool) -> Position:
        start = HORDE_START if horde else ALLIANCE_START
        if len(self.characters) < _TOGETHER:
            return start
        x, y = ((index - _PLOTS / 2) * _PLOT for index in divmod(guid % _PLOTS**2, _PLOTS))
        return replace(start, x=x, y=y)

    def wake(self, connection: Connection) -> None:
        """Have the next tick look at this connection. An idle one costs nothing."""
        self._awake[connection] = None
        self._schedule()

    def later(self, action: Callable[[], object]) -> None:
        """Run this at the end of the tick, as vmangos's world thread would."""
        self._later.append(action)
        self._schedule()

    async def _listen(self, protocol: Callable[[Self], asyncio.Protocol], port: int) -> int:
        try:
            server = await self.loop.create_server(lambda: protocol(self), _HOST, port)
        except (OSError, OverflowError):
            raise InputError(
                f"Cannot listen on {_HOST}:{port}. It may be in use; port 0 picks a free one."
            ) from None
        self._servers.append(server)
        return int(server.sockets[0].getsockname()[1])

    def _schedule(self) -> None:
        if self._timer is None and self._servers:
            self._timer = self.loop.call_later(self.settings.tick, self._tick)

    def _tick(self) -> None:
        awake, self._awake, self._timer = self._awake, {}, None
        losing = self.settings.lose_races
        for connection in awake:
            if (player := connection.player) is None:
                continue
            if losing and player.just_entered:
                connection.movement_queue.clear()
            player.just_entered = False
            queues = (connection.movement_queue, connection.map_queue)
            for queue in reversed(queues) if losing else queues:
                connection.work_off(queue)
            player.send_changes()
        while self._later:
            actions, self._later = self._later, []
            for action in actions:
                action()
