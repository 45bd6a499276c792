"""The sending side of a socket of the sandbox's world server."""

import asyncio
from collections.abc import Iterable
from typing import Any, cast

from wowprobe.protocol.codec import Codec
from wowprobe.protocol.framing import ServerFramer

_MOST_UNSENT = 4 * 2**20


class Link(asyncio.Protocol):
    def __init__(self, codec: Codec) -> None:
        self.codec = codec
        self._framer = ServerFramer(codec.build)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(_MOST_UNSENT)

    def pause_writing(self) -> None:
        self._transport.abort()

    def close(self) -> None:
        """A kick: the socket closes with no message."""
        self._transport.close()

    def send(self, name: str, /, **fields: Any) -> None:
        message = self.codec.server[name]
        self.write(message.opcode, message.encode(**fields))

    def write(self, opcode: int, body: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(self._framer.pack(opcode, body))


def broadcast(links: Iterable[Link], name: str, /, **fields: Any) -> None:
    """Send one message to several clients, encoding it once."""
    body = None
    for link in links:
        message = link.codec.server[name]
        body = message.encode(**fields) if body is None else body
        link.write(message.opcode, body)
