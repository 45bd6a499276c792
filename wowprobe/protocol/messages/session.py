"""Authentication, the login queue, keeping alive and logging out."""

from functools import cache
from typing import Any

from construct import Adapter, Default, GreedyRange, PrefixedArray, Struct

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.wire import COUNT, REST, TEXT, U8, U32, U64, Deflated, Raw, Tail, only, zero

AUTH_OK = 0x0C
AUTH_WAIT_QUEUE = 0x1B

AUTH_REFUSALS = {
    0x0D: "authentication failed",
    0x0E: "it rejected this client or address",
    0x0F: "the session proof was wrong",
    0x10: "the realm is closed to this account's security level",
    0x11: "it met a system error",
    0x12: "it met a billing error",
    0x13: "the account's game time has expired",
    0x14: "it does not serve this game build; check --build",
    0x15: "it does not know the account; it may use another database than the logon server",
    0x16: "the password is wrong",
    0x17: "the session has expired",
    0x18: "it is shutting down",
    0x19: "the account is already logging in",
    0x1A: "it cannot reach its logon server",
    0x1C: "the account is banned",
    0x1D: "the account is already online",
    0x1E: "the account has no game time left",
    0x1F: "its database is busy",
    0x20: "the account is suspended",
    0x21: "parental controls block the account",
    0x22: "the account is locked",
    0x27: "its realm id is not the one in the realm list",
}
LASTING_AUTH_REFUSALS = {0x0E, 0x12, 0x13, 0x14, 0x16, 0x1C, 0x1E, 0x20, 0x21, 0x22}


@cache
def addon_block(b: Build) -> bytes:
    """One add-on under our own name, as cmangos drops a session whose list is empty."""
    addon = Struct("name" / TEXT, Raw(9))
    listed = Struct("addons" / GreedyRange(addon))
    counted = Struct("addons" / PrefixedArray(COUNT, addon), Raw(4))
    block: bytes = Deflated(b.pick(listed, listed, counted)).build(
        {"addons": [{"name": "wowprobe"}]}
    )
    return block


class _AuthResponse(Adapter):
    """Whether the billing block is there depends on the core, and shows only in the length."""

    def __init__(self, b: Build) -> None:
        super().__init__(Struct("result" / U8, "rest" / REST))
        self.billing = b.pick(9, 10, 10)
        self.after_position = b.pick(0, 0, 1)

    def _decode(self, obj: Any, context: Any, path: str) -> Any:
        has_billing = len(obj.rest) >= self.billing
        rest = obj.rest[self.billing :] if has_billing else obj.rest
        obj.billing = obj.pop("rest")[: self.billing] if has_billing else None
        obj.queue_position = U32.parse(rest) if obj.result == AUTH_WAIT_QUEUE else None
        return obj

    def _encode(self, obj: Any, context: Any, path: str) -> Any:
        billing = obj.get("billing")
        rest = b"" if billing is None else billing.ljust(self.billing, b"\0")
        if obj["result"] == AUTH_WAIT_QUEUE:
            rest += U32.build(obj["queue_position"]) + bytes(self.after_position)
        return {"result": obj["result"], "rest": rest}


def declare(m: Codec, b: Build) -> None:
    wrath = b.pick(False, False, True)
    m.server(
        "SMSG_AUTH_CHALLENGE",
        0x1EC,
        *only(wrath, "difficulty" / Default(U32, 1)),
        "seed" / Raw(4),
        *only(wrath, "cipher_seeds" / Raw(32)),
    )
    m.client(
        "CMSG_AUTH_SESSION",
        0x1ED,
        "build" / U32,
        "server_id" / zero(U32),
        "account" / TEXT,
        *only(wrath, "server_type" / zero(U32)),
        "seed" / Raw(4),
        *only(wrath, "region" / zero(U32), "battlegroup" / zero(U32), "realm" / zero(U32)),
        *only(wrath, "dos_response" / zero(U64)),
        "digest" / Raw(20),
        "addons" / REST,
    )
    m.server("SMSG_AUTH_RESPONSE", 0x1EE, _AuthResponse(b))
    m.server("SMSG_WARDEN_DATA", 0x2E6, "data" / REST)

    m.client("CMSG_PING", 0x1DC, "sequence" / U32, "latency" / zero(U32))
    m.server("SMSG_PONG", 0x1DD, "sequence" / U32)
    if b.time_sync:
        m.server("SMSG_TIME_SYNC_REQ", 0x390, "counter" / U32).shared()
        m.client("CMSG_TIME_SYNC_RESP", 0x391, "counter" / U32, "time" / U32)
    show = only(wrath, "show" / zero(U8))
    m.client("CMSG_PLAYED_TIME", 0x1CC, *show)
    m.server("SMSG_PLAYED_TIME", 0x1CD, "total" / zero(U32), "at_level" / zero(U32), *show)

    m.client("CMSG_SET_ACTIONBAR_TOGGLES", 0x2BF, "bars" / U8)
    m.client("CMSG_FAR_SIGHT", 0x27A, "on" / zero(U8))

    m.client("CMSG_LOGOUT_REQUEST", 0x04B)
    m.server("SMSG_LOGOUT_RESPONSE", 0x04C, "refusal" / U32, "instant" / U8)
    m.server("SMSG_LOGOUT_COMPLETE", 0x04D)
    m.server("SMSG_SERVER_MESSAGE", 0x291, "kind" / U32, "text" / Tail(TEXT))
