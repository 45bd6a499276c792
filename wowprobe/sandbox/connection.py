"""One socket of the sandbox's world server: authentication, pings and the queues."""

import asyncio
import hmac
import math
import secrets
from collections import deque
from typing import TYPE_CHECKING, Any, cast

from wowprobe.errors import ProtocolError
from wowprobe.protocol import srp
from wowprobe.protocol.codec import Message
from wowprobe.protocol.framing import ServerFramer
from wowprobe.protocol.messages import session as auth
from wowprobe.sandbox import character_screen, dispatch

if TYPE_CHECKING:
    from wowprobe.sandbox.accounts import Account
    from wowprobe.sandbox.player import Player
    from wowprobe.sandbox.realm import Sandbox

_SHORTEST_PING_GAP = 27.0
_MOST_QUICK_PINGS = 2
_MOST_QUEUED = 400
_MOST_UNSENT = 4 * 2**20


class Connection(asyncio.Protocol):
    def __init__(self, realm: "Sandbox") -> None:
        self.realm = realm
        self.account: Account | None = None
        self.player: Player | None = None
        self.movement_queue: deque[tuple[Message, bytes]] = deque(maxlen=_MOST_QUEUED)
        self.map_queue: deque[tuple[Message, bytes]] = deque(maxlen=_MOST_QUEUED)
        self._framer = ServerFramer(realm.build)
        self._seed = secrets.token_bytes(4)
        self._last_ping, self._quick_pings = -math.inf, 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(_MOST_UNSENT)
        self.realm.transports.add(self._transport)
        self.send("SMSG_AUTH_CHALLENGE", seed=self._seed)

    def connection_lost(self, exc: Exception | None) -> None:
        self.realm.transports.discard(self._transport)
        self._release()

    def pause_writing(self) -> None:
        self._transport.abort()

    def close(self) -> None:
        """A kick: the socket closes with no message."""
        self._transport.close()
        self._release()

    def send(self, name: str, /, **fields: Any) -> None:
        message = self.realm.codec.server[name]
        self.write(message.opcode, message.encode(**fields))

    def write(self, opcode: int, body: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(self._framer.pack(opcode, body))

    def data_received(self, data: bytes) -> None:
        known = self.realm.codec.client.by_opcode
        try:
            for opcode, body in self._framer.feed(data):
                if (message := known.get(opcode)) is not None:
                    self._receive(message, body)
        except ProtocolError:
            self.close()

    def work_off(self, queue: deque[tuple[Message, bytes]]) -> None:
        """Between maps, messages stay in their queue."""
        while queue and self.player is not None and self.player.in_world:
            message, body = queue.popleft()
            try:
                fields = message.decode(body)
            except ProtocolError:
                continue
            dispatch.HANDLERS[message.name](self.player, message.name, fields)

    def _receive(self, message: Message, body: bytes) -> None:
        name = message.name
        if self.account is None:
            if name != "CMSG_AUTH_SESSION":
                raise ProtocolError("not authenticated")
            self._authenticate(message.decode(body))
        elif name == "CMSG_PING":
            self._ping(self.account, message.decode(body))
        elif self.player is None:
            if name in character_screen.HANDLERS:
                character_screen.HANDLERS[name](self, self.account, message.decode(body))
        elif name == "MSG_MOVE_WORLDPORT_ACK":
            self.realm.later(self.player.finish_transfer)
        elif name in dispatch.HANDLERS:
            moves = name in dispatch.MOVEMENT
            (self.movement_queue if moves else self.map_queue).append((message, body))
            self.realm.wake(self)

    def _authenticate(self, request: Any) -> None:
        account = self.realm.accounts.get(request.account)
        key = account.session_key if account else None
        if account is None or key is None or request.build != self.realm.build.number:
            raise ProtocolError("unknown session")
        digest = srp.world_digest(account.name, request.seed, self._seed, key)
        if not hmac.compare_digest(digest, request.digest):
            raise ProtocolError("wrong digest")
        self._framer.start_cipher(key)
        if account.connection is not None:
            account.connection.close()
        self.account, account.connection = account, self
        self.send("SMSG_AUTH_RESPONSE", result=auth.AUTH_OK, billing=b"")
        if self.realm.settings.warden:
            self.send("SMSG_WARDEN_DATA", data=secrets.token_bytes(17))

    def _ping(self, account: "Account", ping: Any) -> None:
        now = self.realm.loop.time()
        quick = now - self._last_ping < _SHORTEST_PING_GAP
        self._last_ping, self._quick_pings = now, self._quick_pings + 1 if quick else 0
        if self._quick_pings > _MOST_QUICK_PINGS and not account.security:
            self.close()
        self.send("SMSG_PONG", sequence=ping.sequence)

    def _release(self) -> None:
        if self.player is not None:
            self.player.leave()
        if self.account is not None and self.account.connection is self:
            self.account.connection = None
