"""The logon server's messages. They have no common header: each is known by its first byte."""

from functools import cache
from io import BytesIO
from typing import Any

from construct import (
    ConstructError,
    Default,
    GreedyBytes,
    Int32ub,
    Prefixed,
    PrefixedArray,
    StreamError,
    Struct,
)

from wowprobe.errors import LoginRefusedError, ProtocolError
from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec, Direction, Message
from wowprobe.protocol.wire import F32, TEXT, U8, U16, U32, Raw, Tail, When, only, zero

CHALLENGE = "CMD_AUTH_LOGON_CHALLENGE"
PROOF = "CMD_AUTH_LOGON_PROOF"
REALM_LIST = "CMD_REALM_LIST"

VERSION_SALT = bytes.fromhex("baa31e99a00b2157fc373fb369cdd2f1")
"""The challenge for the client's file check, which most cores keep constant."""

PIN, MATRIX, TOKEN = 1, 2, 4
REALM_OFFLINE, REALM_HAS_BUILD = 0x02, 0x04
BANNED, UNKNOWN_ACCOUNT, BAD_VERSION = 0x03, 0x04, 0x09

_WRONG_PASSWORD = "the account name or the password is wrong"
_REFUSALS = {
    0x01: "it cannot take the connection",
    0x02: "it cannot take the connection",
    BANNED: "the account is banned",
    UNKNOWN_ACCOUNT: _WRONG_PASSWORD,
    0x05: _WRONG_PASSWORD,
    0x06: "the account is already online",
    0x07: "the account has no game time left",
    0x08: "it is busy",
    BAD_VERSION: "it does not serve this game build; check --build",
    0x0A: "it wants to patch this game build; check --build",
    0x0B: "it is not a valid server for this client",
    0x0C: "the account is suspended, or locked to another address",
    0x0D: "this address or account has no access",
    0x0E: "it asks for a hardware survey, which wowprobe does not answer",
    0x0F: "parental controls block the account",
    0x10: "the account is locked",
    0x11: "the account's trial has ended",
    0x12: "the account must log in through Battle.net",
    0x13: "the account has reached its limit of play time",
    0x14: "the account has expired",
    0x15: "there is no game account",
    0x16: "the account is closed after a chargeback",
    0x17: "the account needs Battle.net to play in a game room",
    0x18: "the game account is locked",
    0x19: "the account is locked, and can be unlocked",
    0x20: "the account must be converted",
    0xFF: "it is disconnecting",
}
_PASSING = {0x01, 0x02, 0x06, 0x08, 0xFF}


def refusal(message: Message, result: int, config: str, whom: str = "us") -> LoginRefusedError:
    """`config` is the file of the logon server's settings."""
    reason = _REFUSALS.get(result, f"it answered with code 0x{result:02X}")
    if message.name == PROOF and result == BAD_VERSION:
        reason = (
            "it checks the game's own files, and wowprobe does not forge that check. On your"
            f" test server, set StrictVersionCheck = 0 in {config}. If it is 0, check --build"
        )
    return LoginRefusedError(
        f"The logon server refused {whom}: {reason}.", permanent=result not in _PASSING
    )


@cache
def logon_codec(b: Build) -> Codec:
    m = Codec(b)
    _declare_challenge(m, b)
    _declare_proof(m, b)
    _declare_realm_list(m, b)
    return m


def _declare_challenge(m: Codec, b: Build) -> None:
    client = Struct(
        "game" / Default(Raw(4), b"WoW\0"),
        "version" / Raw(3),
        "build" / U16,
        "platform" / Default(Raw(4), b"68x\0"),  # tags are written backwards
        "os" / Default(Raw(4), b"niW\0"),
        "locale" / Default(Raw(4), b"SUne"),
        "timezone" / zero(U32),
        "address" / Default(Int32ub, 0x7F000001),
        "account" / Prefixed(U8, GreedyBytes),
    )
    m.client(CHALLENGE, 0x00, "protocol" / U8, "client" / Prefixed(U16, client))
    challenge = Struct(
        "public" / Raw(32),
        "generator" / Prefixed(U8, GreedyBytes),
        "prime" / Prefixed(U8, GreedyBytes),
        "salt" / Raw(32),
        "version_salt" / Default(Raw(16), VERSION_SALT),
        "security" / Tail(U8),  # left out only for builds older than ours
        "pin" / When(lambda c: (c.security or 0) & PIN, Raw(20)),
        "matrix" / When(lambda c: (c.security or 0) & MATRIX, Raw(12)),
        "token" / When(lambda c: (c.security or 0) & TOKEN, U8),
    )
    m.server(
        CHALLENGE,
        0x00,
        "protocol" / zero(U8),
        "result" / U8,
        "challenge" / When(lambda reply: reply.result == 0, challenge),
    )


def _declare_proof(m: Codec, b: Build) -> None:
    m.client(
        PROOF,
        0x01,
        "public" / Raw(32),
        "proof" / Raw(20),
        "version_proof" / Raw(20),
        "telemetry" / Default(PrefixedArray(U8, Raw(30)), []),
        "security" / zero(U8),
        "pin" / When(lambda p: p.security & PIN, Raw(36)),
        "matrix" / When(lambda p: p.security & MATRIX, Raw(20)),
        "token" / When(lambda p: p.security & TOKEN, Prefixed(U8, GreedyBytes)),
    )
    # Later builds pad a refusal with two bytes. Nothing follows one, so they are not awaited.
    m.server(
        PROOF,
        0x01,
        "result" / U8,
        "proof" / When(lambda reply: reply.result == 0, Raw(20)),
        "flags" / When(lambda reply: reply.result == 0, Raw(b.pick(4, 10, 10))),
    )


def _declare_realm_list(m: Codec, b: Build) -> None:
    version = Struct("version" / Raw(3), "build" / U16)
    realm = Struct(
        "type" / zero(b.pick(U32, U8, U8)),
        *only(b.expansion, "locked" / zero(U8)),
        "flags" / zero(U8),
        "name" / TEXT,
        "address" / TEXT,
        "population" / zero(F32),
        "characters" / zero(U8),
        "category" / zero(U8),
        "id" / zero(U8),
        *only(b.expansion, "version" / When(lambda r: r.flags & REALM_HAS_BUILD, version)),
    )
    listing = Struct(Raw(4), "realms" / PrefixedArray(b.pick(U8, U16, U16), realm), "tail" / Raw(2))
    m.client(REALM_LIST, 0x10, "unused" / zero(U32))
    m.server(REALM_LIST, 0x10, "listing" / Prefixed(U16, listing))


class LogonReader:
    """Collects bytes from one side until they make a message."""

    def __init__(self, sender: Direction) -> None:
        self._sender = sender
        self.buffer = b""

    def feed(self, data: bytes) -> None:
        self.buffer += data

    def next(self) -> tuple[Message, bytes, Any] | None:
        """The next message, its body and its fields; None until all of it has come."""
        if not self.buffer:
            return None
        message = self._sender.by_opcode.get(self.buffer[0])
        if message is None:
            raise ProtocolError(
                f"This is not the logon protocol: a message starts with 0x{self.buffer[0]:02X}."
            )
        stream = BytesIO(self.buffer[1:])
        try:
            fields = message.layout.parse_stream(stream)
            if fields.get("challenge") and fields.challenge.security is None:
                raise StreamError("the last byte is missing")
        except ConstructError as error:
            self._check_unfinished(message, error)
            return None
        body, self.buffer = self.buffer[1 : 1 + stream.tell()], stream.read()
        return message, body, fields

    def _check_unfinished(self, message: Message, error: Exception) -> None:
        """Raise if no further bytes could complete the message."""
        data = self.buffer
        if message.name == CHALLENGE and data.endswith(VERSION_SALT + b"\0"):
            raise LoginRefusedError(
                "The logon server's challenge is too short. vmangos sends that for an account"
                " whose salt starts with a zero byte. Set the account's password again."
            )
        whole = len(data) >= 3 + int.from_bytes(data[1:3], "little") and len(data) > 5
        if not isinstance(error, StreamError) or (message.name == REALM_LIST and whole):
            raise ProtocolError(f"Cannot read {message.name}: it is malformed. Check --build.")
