"""One socket of the sandbox's world server: authentication, pings and rate limits."""

import asyncio
import hmac
import math
import secrets
from typing import Any

from wowprobe.errors import ProtocolError
from wowprobe.protocol import srp
from wowprobe.protocol.codec import Message
from wowprobe.protocol.messages import session as auth
from wowprobe.sandbox import character_screen, dispatch
from wowprobe.sandbox.accounts import Account
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.state import Realm, Session

_SHORTEST_PING_GAP = 27.0
_MOST_QUICK_PINGS = 2


class Connection(Session[Player]):
    def __init__(self, realm: Realm[Player]) -> None:
        super().__init__(realm)
        self.account: Account | None = None
        self._seed = secrets.token_bytes(4)
        self._last_ping, self._quick_pings = -math.inf, 0
        self._rates: dict[str, tuple[float, int]] = {}
        """When each message's current second began, and how many have come in it."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.realm.transports.add(self._transport)
        self.send("SMSG_AUTH_CHALLENGE", seed=self._seed)

    def connection_lost(self, exc: Exception | None) -> None:
        self.realm.transports.discard(self._transport)
        self._release(kicked=False)

    def close(self) -> None:
        super().close()
        self._release(kicked=True)

    def data_received(self, data: bytes) -> None:
        known = self.realm.codec.client.by_opcode
        try:
            for opcode, body in self._framer.feed(data):
                if self._transport.is_closing():
                    return
                if (message := known.get(opcode)) is not None:
                    self._receive(message, body)
        except ProtocolError:
            self.close()

    def _receive(self, message: Message, body: bytes) -> None:
        name = message.name
        if self.account is None:
            if name != "CMSG_AUTH_SESSION":
                raise ProtocolError("not authenticated")
            self._authenticate(message.decode(body))
        elif name == "CMSG_PING":
            self._ping(self.account, message.decode(body))
        elif self._is_flood(name):
            self.close()
        elif self.player is None:
            if name in character_screen.HANDLERS:
                character_screen.HANDLERS[name](self, self.account, message.decode(body))
        else:
            dispatch.enqueue(self.player, message, body)

    def _is_flood(self, name: str) -> bool:
        rules = self.realm.behaviour.sessions
        if (most := rules.rate_limits.get(name, rules.usual_rate_limit)) is None:
            return False
        now = self.realm.loop.time()
        since, count = self._rates.get(name, (now, 0))
        self._rates[name] = (since, count + 1) if now - since < 1 else (now, 1)
        return self._rates[name][1] > most

    def _authenticate(self, request: Any) -> None:
        account = self.realm.accounts.get(request.account)
        key = account.session_key if account else None
        if account is None or key is None or request.build != self.realm.build.number:
            raise ProtocolError("unknown session")
        digest = srp.world_digest(account.name, request.seed, self._seed, key)
        if not hmac.compare_digest(digest, request.digest):
            raise ProtocolError("wrong digest")
        self._framer.start_cipher(key)
        if isinstance(old := account.connection, Connection):
            old._transport.close()
            old._release(kicked=False)
        self.account, account.connection = account, self
        self.send("SMSG_AUTH_RESPONSE", result=auth.AUTH_OK, billing=b"")
        if self.realm.settings.warden:
            self.send("SMSG_WARDEN_DATA", data=secrets.token_bytes(17))

    def _ping(self, account: Account, ping: Any) -> None:
        now = self.realm.loop.time()
        quick = now - self._last_ping < _SHORTEST_PING_GAP
        self._last_ping, self._quick_pings = now, self._quick_pings + 1 if quick else 0
        if self._quick_pings > _MOST_QUICK_PINGS and not account.security:
            self.close()
        self.send("SMSG_PONG", sequence=ping.sequence)

    def _release(self, *, kicked: bool) -> None:
        player, self.player = self.player, None
        seconds = self.realm.behaviour.sessions.linger_seconds
        if player is not None:
            if seconds and player.in_world and not kicked:
                player.start_timer("logout", seconds, player.leave)
            else:
                player.leave()
        if self.account is not None and self.account.connection is self:
            self.account.connection = None
