"""Writing traffic as JSON lines, with nothing that would let a reader log in."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from wowprobe.errors import BudgetError, InputError, ProtocolError
from wowprobe.files import StrPath
from wowprobe.log import log
from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Message
from wowprobe.protocol.framing import client_header, server_header
from wowprobe.protocol.logon import PROOF
from wowprobe.protocol.messages import world_codec

FORMAT = 1
MAX_KEPT = 128 * 2**20
"""Bytes of a recording in memory."""

Way = Literal["c2s", "s2c"]

_MOST_ACTIONS = 1000
"""Between two messages. A script that polls in a loop would make any number."""
_PROOFS = {PROOF: "proof", "CMSG_AUTH_SESSION": "digest"}
_CHAT = ("CMSG_MESSAGECHAT", "SMSG_MESSAGECHAT", "SMSG_GM_MESSAGECHAT")
"""A server repeats a command as speech if the account may not use it."""
_ACCOUNT_COMMAND = re.compile(r"[.!]\s*(?:bnet)?ac?c?o?u?n?t?\s", re.IGNORECASE)
"""These take passwords, and servers accept any abbreviation."""


class Recorder:
    """Headers are written unencrypted: beside their opcodes, encrypted ones give the key away."""

    def __init__(self, write: Callable[[str], object], build: Build, **about: Any) -> None:
        self._write, self._build, self._codec = write, build, world_codec(build)
        self._start = time.monotonic()
        started = datetime.now(UTC).isoformat(timespec="seconds")
        self._head = {"format": FORMAT, **about, "build": build.number, "started": started}
        self._actions: list[dict[str, Any]] = []

    def action(self, **entry: Any) -> None:
        """It goes on the next message's line, so that each line after the first is a message."""
        if len(self._actions) < _MOST_ACTIONS:
            self._actions.append({"t_ms": self._now(), **entry})

    def _now(self) -> float:
        return round((time.monotonic() - self._start) * 1000, 1)

    def logon(self, way: Way, message: Message, body: bytes) -> None:
        header = bytes([message.opcode])
        self._message("logon", way, message.opcode, message.name, header, _censor(message, body))

    def world(self, way: Way, opcode: int, body: bytes) -> None:
        side = self._codec.client if way == "c2s" else self._codec.server
        body = _censor(side.by_opcode[opcode], body) if opcode in side.by_opcode else body
        if way == "c2s":
            header = client_header(opcode, len(body))
        else:
            header = server_header(self._build, opcode, len(body))
        self._message("world", way, opcode, side.name_of(opcode), header, body)

    def _message(
        self, conn: str, way: Way, opcode: int, name: str, header: bytes, body: bytes
    ) -> None:
        if self._head:  # only now, so that a login that never connects writes nothing
            self._line(**self._head, headers="plain")
            self._head = {}
        actions, self._actions = self._actions, []
        self._line(
            t_ms=self._now(),
            conn=conn,
            dir=way,
            opcode=opcode,
            name=name,
            wire_header_hex=header.hex(),
            body_hex=body.hex(),
            **({"actions": actions} if actions else {}),
        )

    def _line(self, **values: Any) -> None:
        self._write(json.dumps(values) + "\n")


class KeptLines(list[str]):
    """A recording in memory, for a failure's sake. Pass `add` as `record=`.

    Once full it takes no more lines, and with `is_budget` that ends the session.
    """

    def __init__(self, *, is_budget: bool = False) -> None:
        self._size, self._is_budget = 0, is_budget

    def add(self, line: str) -> None:
        self._size += len(line)
        if self._size <= MAX_KEPT:
            self.append(line)
        elif self._is_budget:
            raise BudgetError(
                "The server went past this bot's budget. The recording of one check has grown past"
                f" the limit of {MAX_KEPT // 2**20} MiB."
            )


def without_password(line: str) -> str:
    return ".account (not recorded)" if _ACCOUNT_COMMAND.match(line) else line


def _censor(message: Message, body: bytes) -> bytes:
    with suppress(ProtocolError):
        if message.name in _PROOFS:
            proof = message.decode(body)[_PROOFS[message.name]]
            return body.replace(proof, bytes(len(proof))) if proof else body
        if message.name == "CMSG_JOIN_CHANNEL":
            return message.encode(**{**message.decode(body), "password": ""})
        if message.name in _CHAT:
            line = message.decode(body)
            if (text := without_password(line.text)) != line.text:
                with suppress(InputError):
                    return message.encode(**{**line, "text": text})
                return b""
    return body


@contextmanager
def recording_file(path: StrPath) -> Iterator[Callable[[str], None]]:
    """A writer of lines. Each is flushed, so that a crash leaves all that came before it.

    What the file held stays until the first line is written.
    """
    fresh = True
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        file = Path(path).open("a", encoding="utf-8", newline="\n", buffering=1)  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None

    def close() -> None:
        with suppress(OSError):
            file.close()

    def write(line: str) -> None:
        nonlocal fresh
        try:
            if fresh and Path(path).is_file():
                file.truncate(0)
            fresh = False
            if not file.closed:
                file.write(line)
        except OSError as error:
            log.error("The recording stops here", file=str(path), reason=error.strerror)
            close()

    try:
        yield write
    finally:
        close()
