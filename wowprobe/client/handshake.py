"""Connecting to a realm's world server, up to its character screen."""

import secrets
from functools import partial
from typing import Any

from wowprobe.client.dial import dial, handshake_slot
from wowprobe.client.events import Queued
from wowprobe.client.link import Link
from wowprobe.client.logon import Realm
from wowprobe.client.session import RawMessage, Session
from wowprobe.client.stream import Feed
from wowprobe.errors import (
    DeadlineError,
    InputError,
    LoginRefusedError,
    ProtocolError,
    UnreachableError,
    WardenError,
)
from wowprobe.log import log
from wowprobe.protocol import srp
from wowprobe.protocol.address import WORLD_PORT, parse_address
from wowprobe.protocol.messages import session as auth

_REALM_ROW = "That address comes from the realmlist table of the server's login database."


async def authenticate(
    session: Session, link: Link, realm: Realm, account: str, key: bytes
) -> None:
    session.handlers.add("SMSG_WARDEN_DATA", partial(_on_warden, session, link))
    server_seed = await _connect(session, link, realm)
    seed = secrets.token_bytes(4)
    link.advice = (
        "It did not accept the session. Check --build, and that the world server and the logon"
        " server use one login database."
    )
    with Feed(
        session, (RawMessage,), _is_answer, session.timeout, "the session's approval"
    ) as feed:
        session.send(
            "CMSG_AUTH_SESSION",
            build=session.build.number,
            account=srp.normalized(account).decode(),
            seed=seed,
            realm=realm.id,
            digest=srp.world_digest(account, seed, server_seed, key),
            addons=auth.addon_block(session.build),
        )
        link.framer.start_cipher(key)
        result = await _wait_out_queue(session, feed)
    if result != auth.AUTH_OK:
        reason = auth.AUTH_REFUSALS.get(result, f"it answered with code 0x{result:02X}")
        raise LoginRefusedError(
            f"The world server refused us: {reason}.",
            permanent=result in auth.LASTING_AUTH_REFUSALS,
        )
    link.advice = (
        "A kick, a second login to the account, a shutdown and a crash all look like this."
    )


async def _connect(session: Session, link: Link, realm: Realm) -> Any:
    """Returns the server's seed."""
    try:
        address = parse_address(realm.address, WORLD_PORT)
    except InputError:
        raise UnreachableError(
            f"The realm {realm.name!r} has the malformed address {realm.address!r}. {_REALM_ROW}"
        ) from None
    state = (
        "Check that its world server is running." if realm.online else "It is listed as offline."
    )
    connect = partial(session.loop.create_connection, lambda: link)
    async with handshake_slot(address):
        what = "the world server's greeting"
        with Feed(session, (RawMessage,), _is_greeting, session.timeout, what) as greetings:
            who = f"the realm {realm.name!r}"
            await dial(connect, address, session.timeout, who, f"{state} {_REALM_ROW}")
            greeting = await anext(greetings)
    try:
        return greeting.fields.seed
    except ProtocolError:
        raise ProtocolError(
            f"The realm {realm.name!r} does not greet as build {session.build} does. Check --build."
        ) from None


def _is_greeting(message: RawMessage) -> bool:
    return message.name == "SMSG_AUTH_CHALLENGE"


def _is_answer(message: RawMessage) -> bool:
    return message.name == "SMSG_AUTH_RESPONSE"


async def _wait_out_queue(session: Session, answers: Feed[RawMessage]) -> int:
    """The server's verdict. The deadline starts anew each time the queue moves."""
    place, moved_at = None, session.now()
    try:
        while session.now() - moved_at <= session.timeout:
            answer = (await anext(answers)).fields
            if answer.result != auth.AUTH_WAIT_QUEUE:
                return int(answer.result)
            if answer.queue_position != place:
                place, moved_at = answer.queue_position, session.now()
                log.info("Waiting in the login queue", place=place)
                session.emit(Queued(answer.queue_position))
    except DeadlineError:
        if place is None:
            raise
    raise LoginRefusedError(
        f"The login queue has not moved from place {place} in {session.timeout:g} s."
        " Raise the server's PlayerLimit, or --timeout.",
        permanent=False,
    )


def _on_warden(session: Session, link: Link, message: object) -> None:
    warden = session.core.warden
    error = WardenError(
        "The server started Warden, which wowprobe does not answer. On your test server,"
        f" {warden.advice}."
    )
    if warden.always_starts:  # it stays unanswered, and the server's setting decides
        link.kicked_for = error
    else:
        session.close(error)
