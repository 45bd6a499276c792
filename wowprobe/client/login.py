"""From an address and a password to a realm list, a character screen or a Bot."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from weakref import WeakSet, WeakValueDictionary

from wowprobe.client.action_log import ActionLog
from wowprobe.client.bot import Bot
from wowprobe.client.characters import CharacterScreen, choose_character, looks
from wowprobe.client.events import Event
from wowprobe.client.handshake import authenticate
from wowprobe.client.keepalive import KeepAlive
from wowprobe.client.link import Link
from wowprobe.client.logon import Realm, check_credentials, choose_realm, log_on
from wowprobe.client.recording import Recorder, recording_file
from wowprobe.client.route_tables import RouteTables, open_tables
from wowprobe.client.session import Session
from wowprobe.client.world import World
from wowprobe.cores import get_core
from wowprobe.dbc import GameData
from wowprobe.errors import InputError, WardenError, WowprobeError
from wowprobe.files import StrPath
from wowprobe.log import log
from wowprobe.protocol.address import Address, parse_address
from wowprobe.protocol.builds import Build, get_build
from wowprobe.serverdb import Tables
from wowprobe.triggers.latch import ExitLatch
from wowprobe.triggers.table import TriggerTable

TIMEOUT = 15.0
_GOODBYE = 2.0
"""Seconds allowed for a logout on leaving. Closing the socket removes the character too."""

Data = StrPath | GameData | TriggerTable | None
Record = StrPath | Callable[[str], object] | None

_open_data: WeakValueDictionary[tuple[Path, Build], GameData] = WeakValueDictionary()
_warned: WeakSet[asyncio.AbstractEventLoop] = WeakSet()
_NO_TRIGGERS = TriggerTable(())


async def list_realms(
    server: str,
    account: str,
    password: str,
    *,
    build: int | str = 5875,
    timeout: float = TIMEOUT,
    core: str | None = None,
) -> list[Realm]:
    address, game = _checked(server, account, password, timeout), get_build(build)
    ticket = await log_on(address, account, password, game, timeout, core=get_core(core, game))
    return ticket.realms


@asynccontextmanager
async def character_screen(
    server: str,
    account: str,
    password: str,
    *,
    build: int | str = 5875,
    realm: str | None = None,
    timeout: float = TIMEOUT,
    core: str | None = None,
) -> AsyncIterator[CharacterScreen]:
    """Connect to a realm without entering the world."""
    address = _checked(server, account, password, timeout)
    session = Session(get_build(build), timeout, core)
    async with _connected(session, address, account, password, realm, None):
        yield CharacterScreen(session)


@asynccontextmanager
async def login(
    server: str,
    account: str,
    password: str,
    *,
    build: int | str = 5875,
    data: Data = None,
    realm: str | None = None,
    character: str | None = None,
    race: str | None = None,
    class_: str | None = None,
    gender: str | None = None,
    timeout: float = TIMEOUT,
    record: Record = None,
    on_event: Callable[[Event], object] | None = None,
    latch: ExitLatch | None = None,
    core: str | None = None,
    tables: Tables | RouteTables | None = None,
) -> AsyncIterator[Bot]:
    """Log in, yield the Bot once it is in the world, and log out afterwards.

    `data` is where AreaTrigger.dbc is; without it no portal fires. `race`, `class_` and `gender`
    pick a character, which is created if the account has none like it. `timeout` is the deadline
    of each wait. `record` is a file for the traffic, or a function that takes its lines.
    `on_event` also hears the events of the login itself. A `latch` that is passed from one login
    to the next keeps a bot that reconnects inside a volume from sending it again. `core` names
    the emulator; without it, the bot waits as long as any core of the build needs. `tables` are
    the server's, as for `--tables`; they are read when a journey or a transport needs them.
    """
    address, game = _checked(server, account, password, timeout), get_build(build)
    looks(game, race, class_, gender)
    game_data, triggers = _open(data, game)
    session = Session(game, timeout, core)
    route_tables = open_tables(tables, game, core)
    if on_event is not None:
        session.listeners.add(Event, on_event)
    if triggers is None and latch is None and session.loop not in _warned:
        _warned.add(session.loop)
        log.warning("No game data is set, so portals will not fire. Give --data (data= in Python).")
    async with AsyncExitStack() as stack:
        recorder = None
        if record is not None:
            write = record if callable(record) else stack.enter_context(recording_file(record))
            recorder = Recorder(write, game, server=str(address), account=account)
            session.actions = ActionLog(recorder.action)
        connection = _connected(session, address, account, password, realm, recorder)
        keepalive = await stack.enter_async_context(connection)
        screen = CharacterScreen(session)
        chosen = await choose_character(screen, account, character, race, class_, gender)
        latch = latch or ExitLatch(triggers or _NO_TRIGGERS)
        world = World(session, chosen.guid, chosen.name, latch, game_data)
        world.tables = route_tables
        world.body.map = chosen.position.map  # MaNGOS Zero names the map only if it is another
        session.send("CMSG_PLAYER_LOGIN", guid=chosen.guid)
        await world.body.wait_ready()
        await world.commands.accept_whispers()
        bot = Bot(world, screen, keepalive)
        try:
            yield bot
        finally:
            await bot.gm._before_logout()
            if bot.online:
                with suppress(WowprobeError, TimeoutError):
                    async with asyncio.timeout(_GOODBYE):
                        await bot.logout(wait=False)
                bot._leave()
        if isinstance(session.error, WardenError):  # it can start after a short script is done
            session.check_open()


@asynccontextmanager
async def _connected(
    session: Session,
    address: Address,
    account: str,
    password: str,
    realm: str | None,
    recorder: Recorder | None,
) -> AsyncIterator[KeepAlive]:
    ticket = await log_on(
        address, account, password, session.build, session.timeout, recorder, session.core
    )
    link = Link(session, recorder)
    try:
        await authenticate(session, link, choose_realm(ticket.realms, realm), account, ticket.key)
        yield KeepAlive(session)
    finally:
        session.close()
        if not session.offline:
            await link.closed


def _checked(server: str, account: str, password: str, timeout: float) -> Address:
    if not all(isinstance(text, str) for text in (server, account, password)):
        raise InputError('The server ("HOST:PORT"), the account and the password are strings.')
    check_credentials(account, password)
    if not 0 < timeout < math.inf:
        raise InputError(f"timeout must be a number of seconds above 0, not {timeout}.")
    return parse_address(server)


def _open(data: Data, build: Build) -> tuple[GameData | None, TriggerTable | None]:
    """Bots that are online together share the data of one path."""
    if data is None or isinstance(data, TriggerTable):
        return None, data
    if not isinstance(data, GameData):
        key = (Path(data).absolute(), build)
        data = _open_data.get(key) or _open_data.setdefault(key, GameData(data, build))
    return data, data.triggers
