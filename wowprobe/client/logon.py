"""The talk with the logon server: prove the password, get the session key and the realms."""

import asyncio
import hmac
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from wowprobe.client.dial import dial, handshake_slot
from wowprobe.client.recording import Recorder
from wowprobe.cores import Core, get_core
from wowprobe.errors import (
    DeadlineError,
    DisconnectedError,
    InputError,
    LoginRefusedError,
    ProtocolError,
    suggestion,
)
from wowprobe.protocol import logon, srp
from wowprobe.protocol.address import WORLD_PORT, Address, parse_address
from wowprobe.protocol.builds import Build

MAX_ACCOUNT_BYTES = 16
"""Every core drops the connection on a longer name."""

_CHALLENGES = 8
"""One challenge in 137 is ambiguous and has to be asked for again."""

_WORLD_GREETING = 0xEC
"""SMSG_AUTH_CHALLENGE has this byte where a logon challenge has its result."""

_STEPS = {logon.CHALLENGE: "challenge", logon.PROOF: "proof", logon.REALM_LIST: "realm list"}


@dataclass(frozen=True)
class Realm:
    id: int
    name: str
    address: str
    """`HOST:PORT`; or the server's own text, if that is no address."""
    online: bool
    """What the realm list says. vmangos can go on saying so after a shutdown."""
    characters: int
    population: float


@dataclass(frozen=True)
class Ticket:
    key: bytes = field(repr=False)
    realms: list[Realm]


def check_credentials(account: str, password: str) -> None:
    if not 0 < len(srp.normalized(account)) <= MAX_ACCOUNT_BYTES or not account.isprintable():
        raise InputError(f"An account name has 1 to {MAX_ACCOUNT_BYTES} printable characters.")
    if not password:
        raise InputError("The password is empty.")


async def log_on(
    address: Address,
    account: str,
    password: str,
    build: Build,
    timeout: float,
    recorder: Recorder | None = None,
    core: Core | None = None,
) -> Ticket:
    config = (core or get_core(None, build)).logon_config
    for _ in range(_CHALLENGES):
        async with handshake_slot(address):
            reader, writer = await dial(
                asyncio.open_connection,
                address,
                timeout,
                "the logon server",
                "Check that it is running, and that --server names it.",
            )
            try:
                talk = _Talk(reader, writer, account, build, timeout, recorder, config)
                challenge = await talk.challenge()
                if not srp.is_ambiguous(challenge.public):
                    proof = srp.prove(account, password, challenge.salt, challenge.public)
                    await talk.prove(proof)
                    return Ticket(proof.session_key, await talk.realms())
            finally:
                writer.transport.abort()
    raise ProtocolError(f"The logon server sent {_CHALLENGES} unusable challenges in a row.")


def choose_realm(realms: Sequence[Realm], name: str | None) -> Realm:
    if not realms:
        raise LoginRefusedError(
            "The logon server lists no realm for this account. Check its realmlist table.",
            permanent=False,
        )
    if name is None and len(realms) == 1:
        return realms[0]
    names = [realm.name for realm in realms]
    if name is None:
        raise InputError(f"The server has several realms. Give --realm: {', '.join(names)}.")
    for realm in realms:
        if realm.name.strip().casefold() == name.strip().casefold():
            return realm
    raise InputError(f"The server has no realm {name!r}. {suggestion(name, names)}")


class _Talk:
    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        account: str,
        build: Build,
        timeout: float,
        recorder: Recorder | None,
        config: str,
    ) -> None:
        self._config = config
        self._reader, self._writer, self._recorder = reader, writer, recorder
        self._account, self._build, self._timeout = account, build, timeout
        self._codec = logon.logon_codec(build)
        self._incoming = logon.LogonReader(self._codec.server)

    async def challenge(self) -> Any:
        build = self._build
        client = {
            "version": bytes(build.version),
            "build": build.number,
            "account": srp.normalized(self._account),
        }
        reply = await self._ask(logon.CHALLENGE, protocol=build.logon_protocol, client=client)
        challenge = reply.challenge
        if challenge.security:
            factor = "a PIN" if challenge.security & logon.PIN else "an authenticator"
            raise LoginRefusedError(
                f"The account needs {factor}, which wowprobe does not answer."
                " Use a test account without one."
            )
        if (srp.from_wire(challenge.generator), srp.from_wire(challenge.prime)) != (srp.G, srp.N):
            raise ProtocolError("The logon server's challenge does not use the game's SRP group.")
        return challenge

    async def prove(self, proof: srp.Proof) -> None:
        reply = await self._ask(logon.PROOF, public=proof.client_public, proof=proof.client_proof)
        if not hmac.compare_digest(reply.proof, proof.server_proof):
            raise ProtocolError(
                "The logon server's proof is wrong, so it does not know this account's password."
            )

    async def realms(self) -> list[Realm]:
        return [_realm(row) for row in (await self._ask(logon.REALM_LIST)).listing.realms]

    async def _ask(self, name: str, **fields: Any) -> Any:
        request = self._codec.client[name]
        body = request.encode(**fields)
        self._writer.write(bytes([request.opcode]) + body)
        if self._recorder is not None:
            self._recorder.logon("c2s", request, body)
        message, body, reply = await self._read(_STEPS[name])
        if self._recorder is not None:
            self._recorder.logon("s2c", message, body)
        # vmangos refuses an unknown build's proof with a second challenge, so this comes first.
        if reply.get("result"):
            if reply.result == _WORLD_GREETING:
                raise ProtocolError(
                    "That is a world server. Give --server the logon server's port."
                )
            raise logon.refusal(message, reply.result, self._config, f"the account {self._account}")
        if message.name != name:
            raise ProtocolError(f"The logon server answered {name} with {message.name}.")
        return reply

    async def _read(self, step: str) -> Any:
        try:
            async with asyncio.timeout(self._timeout):
                while (found := self._incoming.next()) is None:
                    if not (data := await self._reader.read(65536)):
                        raise ConnectionResetError
                    self._incoming.feed(data)
                return found
        except TimeoutError:
            raise DeadlineError(
                f"Waited {self._timeout:g} s for the logon server's {step}, and {self._got()}."
                " Check --server and --build."
            ) from None
        except OSError:
            raise DisconnectedError(
                f"The logon server closed the connection during its {step}: {self._got()}."
            ) from None

    def _got(self) -> str:
        size = len(self._incoming.buffer)
        return f"it was cut off after {size} bytes" if size else "nothing came"


def _realm(row: Any) -> Realm:
    address = row.address
    with suppress(InputError):
        address = str(parse_address(address, WORLD_PORT))
    online = not row.flags & logon.REALM_OFFLINE
    return Realm(row.id, row.name, address, online, row.characters, row.population)
