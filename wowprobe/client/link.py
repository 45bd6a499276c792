"""The socket of a world session."""

import asyncio
from typing import cast
from weakref import WeakKeyDictionary

from wowprobe.client.budget import Unweighed
from wowprobe.client.recording import Recorder
from wowprobe.client.session import Session
from wowprobe.errors import DisconnectedError, ProtocolError, ServerError
from wowprobe.protocol.framing import ClientFramer

MAX_UNSENT = 256 * 1024
"""Bytes. A server that leaves this much unread is taken for dead."""
_TURN = 2**16
"""Bytes, as inflated, after which a link lets the other bots of the process have their turn."""


_due: WeakKeyDictionary[asyncio.AbstractEventLoop, list["Link"]] = WeakKeyDictionary()
"""The links with bytes to write. Writing them in one go at the end of the loop's turn joins a
bot's messages into one segment, and is much quicker than a system call between each two bots."""

_buffers: WeakKeyDictionary[asyncio.AbstractEventLoop, memoryview] = WeakKeyDictionary()
"""All links of a loop read into one. Without it, asyncio allocates 256 KB for each read."""


def _flush(links: list["Link"]) -> None:
    waiting, links[:] = links[:], ()
    for link in waiting:
        link.flush()


class Link(asyncio.BufferedProtocol, Unweighed):
    def __init__(self, session: Session, recorder: Recorder | None) -> None:
        self.framer = ClientFramer(session.build)
        self.advice = "It may not be a world server."
        """What a close by the server would mean at this stage."""
        self.kicked_for: ServerError | None = None
        """The likelier reason for a close, if the server has given one ahead."""
        self.closed: asyncio.Future[None] = session.loop.create_future()
        self._session, self._recorder = session, recorder
        self._unsent = b""
        self._due = _due.setdefault(session.loop, [])
        if session.loop not in _buffers:
            _buffers[session.loop] = memoryview(bytearray(_TURN))
        self._buffer = _buffers[session.loop]

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(MAX_UNSENT)
        self._session.write = self._write
        self._session.on_close += (self._transport.abort, self.flush)  # the last runs first

    def _write(self, opcode: int, body: bytes) -> None:
        data = self.framer.pack(opcode, body)
        if not self._unsent:
            if not self._due:
                self._session.loop.call_soon(_flush, self._due)
            self._due.append(self)
        self._unsent += data
        if self._recorder is not None:
            self._recorder.world("c2s", opcode, body)

    def flush(self) -> None:
        data, self._unsent = self._unsent, b""
        if data and not self._transport.is_closing():
            self._transport.write(data)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.read(self._buffer[:nbytes].tobytes())

    def read(self, data: bytes) -> bool:
        """Says whether all that has come is handled. Until it is, the socket is left unread."""
        session, recorder = self._session, self._recorder
        enough = session.taken + _TURN
        try:
            for opcode, body in self.framer.feed(data):
                if recorder is not None:
                    recorder.world("s2c", opcode, body)
                session.receive(opcode, body)
                if session.error is not None:
                    return False
                if session.taken > enough:
                    self._transport.pause_reading()
                    session.later(0, self._read_on)
                    return False
        except ProtocolError as error:
            session.close(error)
            return False
        return True

    def _read_on(self) -> None:
        if self.read(b""):
            self._transport.resume_reading()

    def pause_writing(self) -> None:
        self._session.close(DisconnectedError("The world server has stopped reading."))

    def connection_lost(self, exc: Exception | None) -> None:
        when = " in the middle of a message" if self.framer.mid_message else ""
        self._session.close(
            self.kicked_for
            or DisconnectedError(f"The world server closed the connection{when}. {self.advice}")
        )
        if not self.closed.done():
            self.closed.set_result(None)
