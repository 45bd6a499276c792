"""A recording through the same decoding and state as a live session, with no server."""

import math
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from wowprobe.client.bot import Bot
from wowprobe.client.characters import CharacterScreen
from wowprobe.client.events import Event, Queued, TriggerSent
from wowprobe.client.keepalive import KeepAlive
from wowprobe.client.playback import Recorded, read_recording
from wowprobe.client.session import Session
from wowprobe.client.world import World
from wowprobe.cores import get_core
from wowprobe.dbc import GameData
from wowprobe.errors import ProtocolError
from wowprobe.files import StrPath
from wowprobe.log import log
from wowprobe.protocol import logon
from wowprobe.protocol.builds import get_build
from wowprobe.protocol.messages import session as auth
from wowprobe.protocol.messages.movement import MOVES
from wowprobe.triggers.latch import ExitLatch
from wowprobe.triggers.table import TriggerTable

_TEMPLATES = {
    *(f"SMSG_{kind}_QUERY_RESPONSE" for kind in ("NAME", "CREATURE", "GAMEOBJECT", "QUEST")),
    "SMSG_ITEM_QUERY_SINGLE_RESPONSE",
}


@dataclass(frozen=True)
class LoginRefused(Event):
    """Only in a replay. A live login raises instead."""

    reason: str


class Replay:
    """`async for` gives each message and then the events that it caused. It takes no time.

    Meanwhile `bot` has the state of that moment. Its actions lead nowhere.
    """

    def __init__(self, path: StrPath, *, data: StrPath | None = None, build: int | str = 5875):
        """`build` counts only if the recording states an unknown one."""
        self._build, self._messages = read_recording(path, get_build(build))
        self._data = None if data is None else GameData(data, self._build)
        self._start()

    def _start(self) -> None:
        self.bot: Bot | None = None
        """None until a character has entered the world."""
        self.decoded = self.failed = self.skipped = 0
        """The server's messages so far. A skipped one is one that wowprobe has no layout for."""
        self._world: World | None = None
        self._characters: dict[int, str] = {}
        self._events: list[Event] = []
        self._now = 0.0

    async def __aiter__(self) -> AsyncIterator[Recorded | Event]:
        self._start()
        try:
            for message in self._messages:
                self._pass_time(message.t_ms / 1000)
                if message.dir == "s2c":
                    self._count(message)
                elif message.conn == "world":
                    with suppress(ProtocolError):  # what a client sent may be broken on purpose
                        self._follow_client(message)
                yield message
                events, self._events[:] = list(self._events), []
                for event in events:
                    yield event
        finally:
            self._end_session()

    def _pass_time(self, now: float) -> None:
        self._now = now
        if self._world is not None and self._world.session.error is None:
            self._world.ride.follow(now)
            self._world.air.fly(now)

    def _count(self, message: Recorded) -> None:
        if message.layout is None:
            self.skipped += 1
        elif self._receive(message):
            self.decoded += 1
        else:
            self.failed += 1

    def _receive(self, message: Recorded) -> bool:
        session = self._world.session if self._world else None
        is_live = session and session.error is None and message.conn == "world"
        if session and is_live and message.name in session.routes:
            failed = session.failed
            session.receive(message.opcode, message.body)
            return session.failed == failed
        try:
            self._follow_login(message, message.fields)
        except ProtocolError as error:
            log.warning("Skipped a message", reason=str(error))
            return False
        return True

    def _follow_login(self, message: Recorded, fields: Any) -> None:
        """What, in a live session, the steps of logging in and out would have read."""
        name = message.name
        if message.layout and name in (logon.CHALLENGE, logon.PROOF) and fields.result:
            config = get_core(None, self._build).logon_config
            error = logon.refusal(message.layout, fields.result, config)
            self._events.append(LoginRefused(str(error)))
        elif name == "SMSG_AUTH_RESPONSE" and fields.result == auth.AUTH_WAIT_QUEUE:
            self._events.append(Queued(fields.queue_position))
        elif name == "SMSG_AUTH_RESPONSE" and fields.result != auth.AUTH_OK:
            reason = auth.AUTH_REFUSALS.get(fields.result, f"code 0x{fields.result:02X}")
            self._events.append(LoginRefused(f"The world server refused us: {reason}."))
        elif name == "SMSG_CHAR_ENUM":
            self._characters |= {row.guid: row.name for row in fields.characters}
        elif name == "SMSG_LOGOUT_COMPLETE" and self.bot is not None:
            self.bot._leave()

    def _follow_client(self, message: Recorded) -> None:
        if message.name == "CMSG_PLAYER_LOGIN":
            self._enter(message.fields.guid)
        elif self._world is None:
            return
        elif message.name in MOVES:
            body, info = self._world.body, message.fields.info
            if math.isfinite(sum(info[3:7])):
                body.point, body.facing = (info.x, info.y, info.z), info.facing
        elif message.name == "CMSG_MESSAGECHAT":
            line, own = message.fields, self._world.session.core.commands.accept_whispers
            if (line.kind, line.text) == ("whisper", own):
                self._world.chat._ignore_answer()
        elif message.name == "CMSG_AREATRIGGER":
            self._events.append(TriggerSent(message.fields.trigger, self._world.body.position))

    def _enter(self, guid: int) -> None:
        self._end_session()
        session = Session(self._build, timeout=1.0)
        session.now = lambda: self._now
        name, latch = self._characters.get(guid, ""), ExitLatch(TriggerTable(()))
        self._world = World(session, guid, name, latch, self._data)
        self.bot = Bot(self._world, CharacterScreen(session), KeepAlive(session))
        # A live bot holds a line of chat until it has the speaker's name. Here names come first.
        for message in self._messages:
            if message.name in _TEMPLATES:
                session.receive(message.opcode, message.body)
        session.listeners.add(Event, self._events.append)

    def _end_session(self) -> None:
        if self._world is not None:
            self._world.session.close()
