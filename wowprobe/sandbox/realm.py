"""The sandbox as a whole: its two servers, and the order of its ticks."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Self

from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.protocol.address import Address
from wowprobe.protocol.builds import get_build
from wowprobe.sandbox.behaviours import DEFAULT_CORE, behaviour_of
from wowprobe.sandbox.connection import Connection
from wowprobe.sandbox.dispatch import work_off, work_off_map
from wowprobe.sandbox.logon import LogonConnection
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.state import Realm
from wowprobe.sandbox.ticker import Ticker
from wowprobe.sandbox.world import make_world
from wowprobe.serverdb import load_tables
from wowprobe.serverdb.model import ServerTables
from wowprobe.triggers.table import TriggerTable

DEFAULT_PASSWORD = "sandbox"
_HOST = "127.0.0.1"


class Sandbox(Realm[Player]):
    """A logon server and a world server on loopback. Use it with `async with`.

    Any account name logs in with `password`, as a GM unless it is one of `ordinary`. Without
    `data` and `tables` the world is a built-in one: give `triggers` to clients as their data.
    It behaves as `core` does: by default the core of the tables, or else vmangos.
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
        core: str | None = None,
    ) -> None:
        served = get_build(build)
        if core is not None:
            core = core.lower()
            behaviour_of(core, served)  # before the tables, which may take long to load
        if not (data is None or isinstance(data, GameData | TriggerTable)):
            data = GameData(data, served)
        if not isinstance(tables, ServerTables):
            sources = [tables] if isinstance(tables, str) else [str(source) for source in tables]
            world = make_world(
                data, load_tables(sources, build=served, core=core) if sources else None
            )
        else:
            world = make_world(data, tables)
        core = core or world.tables.core or DEFAULT_CORE
        world = replace(world, tables=replace(world.tables, core=core, build=served))
        super().__init__(served, core, world, password, ordinary)
        self._port = port
        self._servers: list[asyncio.Server] = []
        self._updating: Ticker[Player] = Ticker(self._field_period, self._send_fields)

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
        for player in list(self.players.values()):
            player.leave()
        self._reading.stop()
        self._updating.stop()

    async def _listen(self, protocol: Callable[[Self], asyncio.Protocol], port: int) -> int:
        try:
            server = await self.loop.create_server(lambda: protocol(self), _HOST, port)
        except (OSError, OverflowError):
            raise InputError(
                f"Cannot listen on {_HOST}:{port}. It may be in use; port 0 picks a free one."
            ) from None
        self._servers.append(server)
        return int(server.sockets[0].getsockname()[1])

    def _read_queues(self, awake: Collection[Player]) -> None:
        several = self.behaviour.timing.several_queues
        losing = several and self.settings.lose_races
        fields_go_along = several and self.settings.field_tick is None
        if losing:
            self._read_world_queues(awake)
        for player in awake:
            if several:
                work_off_map(player, losing=losing)
            else:
                work_off(player, player.connection.map_queue)
            if fields_go_along:
                player.send_changes()
            else:
                self._updating.add(player)
        while self._later:
            actions, self._later = self._later, []
            for action in actions:
                action()
        if several and not losing:
            self._read_world_queues(awake)

    def _read_world_queues(self, awake: Collection[Player]) -> None:
        for player in awake:
            if queue := player.connection.world_queue:
                work_off(player, queue)

    def _field_period(self) -> float:
        return self.settings.field_tick or self.settings.tick * self.behaviour.timing.field_ticks

    def _send_fields(self, changed: Collection[Player]) -> None:
        for player in changed:
            player.send_changes()
            if player.count_down_to_sight():
                self._updating.add(player)
