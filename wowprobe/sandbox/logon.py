"""The sandbox's logon server."""

import asyncio
import hmac
from typing import Any, cast

from wowprobe.errors import ProtocolError
from wowprobe.protocol import logon, srp
from wowprobe.sandbox.accounts import Account
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.state import Realm

REALM_NAME = "Sandbox"
_LONGEST_MESSAGE = 1024


class LogonConnection(asyncio.Protocol):
    def __init__(self, realm: Realm[Player]) -> None:
        self._realm = realm
        self._codec = logon.logon_codec(realm.build)
        self._incoming = logon.LogonReader(self._codec.client)
        self._account: Account | None = None
        self._private = srp.new_private_key()
        self._expected = logon.CHALLENGE

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._realm.transports.add(self._transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._realm.transports.discard(self._transport)

    def data_received(self, data: bytes) -> None:
        steps = {
            logon.CHALLENGE: self._challenge,
            logon.PROOF: self._proof,
            logon.REALM_LIST: self._realm_list,
        }
        self._incoming.feed(data)
        try:
            while (found := self._incoming.next()) is not None:
                if found[0].name != self._expected:
                    raise ProtocolError("out of turn")
                steps[self._expected](found[2])
            if len(self._incoming.buffer) > _LONGEST_MESSAGE:
                raise ProtocolError("too long")
        except ProtocolError:
            self._transport.close()

    def _challenge(self, request: Any) -> None:
        self._build = request.client.build
        self._account = self._realm.account(request.client.account.decode(errors="replace"))
        challenge = {
            "public": srp.server_public(self._account.verifier, self._private),
            "generator": bytes([srp.G]),
            "prime": srp.to_wire(srp.N),
            "salt": self._account.salt,
            "security": 0,
        }
        self._send(logon.CHALLENGE, result=0, challenge=challenge)
        self._expected = logon.PROOF

    def _proof(self, request: Any) -> None:
        account = self._account
        assert account is not None
        self._expected = logon.CHALLENGE
        if self._build != self._realm.build.number:
            self._send(logon.CHALLENGE, result=logon.BAD_VERSION)
            return
        proof = srp.server_side(
            account.name,
            account.salt,
            account.verifier,
            self._private,
            request.public,
            srp.Width.MINIMAL,
        )
        if not hmac.compare_digest(proof.client_proof, request.proof):
            self._send(logon.PROOF, result=logon.UNKNOWN_ACCOUNT)
        elif self._realm.settings.strict_version_check:
            self._send(logon.PROOF, result=logon.BAD_VERSION)
        else:
            account.session_key = proof.session_key
            self._send(logon.PROOF, result=0, proof=proof.server_proof)
            self._expected = logon.REALM_LIST

    def _realm_list(self, request: Any) -> None:
        assert self._account is not None
        realm = {
            "name": REALM_NAME,
            "address": str(self._realm.world_address),
            "characters": len(self._account.characters),
            "category": 1,
            "id": 1,
        }
        self._send(logon.REALM_LIST, listing={"realms": [realm], "tail": b"\x02\0"})

    def _send(self, name: str, /, **fields: Any) -> None:
        message = self._codec.server[name]
        self._transport.write(bytes([message.opcode]) + message.encode(**fields))
