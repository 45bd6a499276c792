"""A world connection's bytes into (opcode, body) and back. Only headers are read here.

A header is a big-endian size, which counts the opcode, then a little-endian opcode: four bytes
of it from the client, two from the server.
"""

from collections.abc import Iterator
from functools import lru_cache

from wowprobe.errors import InputError, ProtocolError
from wowprobe.protocol.builds import Build
from wowprobe.protocol.cipher import Plain, Stream, streams

MAX_CLIENT_SIZE = 10239
"""Servers close the connection on a larger message."""

MAX_SERVER_SIZE = 2**20
"""Only 12340's long headers can state more, and a broken one would be waited for in vain."""

_PLAIN_REFUSAL = b"\x00\x03\xee\x01"
"""The header of a one-byte SMSG_AUTH_RESPONSE. A server that has no key for us sends it bare."""


@lru_cache(maxsize=256)
def client_header(opcode: int, length: int) -> bytes:
    if length + 4 > MAX_CLIENT_SIZE:
        raise InputError(f"A message of {length} bytes is larger than servers accept.")
    return (length + 4).to_bytes(2) + opcode.to_bytes(4, "little")


def server_header(build: Build, opcode: int, length: int) -> bytes:
    size = length + 2
    if size > (0x7FFFFF if build.long_headers else 0xFFFF):
        raise InputError(f"A message of {length} bytes does not fit build {build}.")
    long = build.long_headers and size > 0x7FFF
    size_bytes = (size | 0x800000).to_bytes(3) if long else size.to_bytes(2)
    return size_bytes + opcode.to_bytes(2, "little")


class _Framer:
    __slots__ = ("_buffer", "_build", "_header", "_in", "_may_refuse", "_out")

    _opcode_bytes: int

    def __init__(self, build: Build) -> None:
        self._build = build
        self._in: Stream = Plain()
        self._out: Stream = Plain()
        self._buffer = b""
        self._header: int | None = None
        """Its first four bytes, or a long one's five, while the rest is on its way."""
        self._may_refuse = False

    @property
    def mid_message(self) -> bool:
        return bool(self._buffer) or self._header is not None

    def feed(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """The messages that `data` completes. The cipher may be started between two of them."""
        data = self._buffer + data
        opcode_bytes = self._opcode_bytes
        usual = opcode_bytes + 2
        may_be_long = self._build.long_headers and opcode_bytes == 2
        header, at, end = self._header, 0, len(data)
        try:
            while True:
                if header is None:
                    if end - at < usual:
                        return
                    if self._may_refuse:
                        header = self._first_header(data, at)
                    else:
                        header = self._in.decrypt_word(data, at)
                    if usual > 4:  # no opcode needs these
                        self._in.decrypt(data[at + 4 : at + usual])
                    at += usual
                size = header >> 16
                if size > 0x7FFF and may_be_long:
                    if size <= 0xFFFF:
                        if at == end:
                            return
                        header = header << 8 | self._in.decrypt(data[at : at + 1])[0]
                        at += 1
                    size = header >> 16 & 0x7FFFFF
                    if size > MAX_SERVER_SIZE:
                        raise ProtocolError(
                            f"A message header is broken: it gives a size of {size:,},"
                            f" past the limit of {MAX_SERVER_SIZE:,}."
                        )
                if size < opcode_bytes:
                    raise ProtocolError(f"A message header is broken: it gives a size of {size}.")
                stop = at + size - opcode_bytes
                if stop > end:
                    return
                message = ((header & 0xFF) << 8 | header >> 8 & 0xFF, data[at:stop])
                header, at = None, stop
                yield message
        finally:
            self._header, self._buffer = header, data[at:]

    def _first_header(self, data: bytes, at: int) -> int:
        self._may_refuse = False
        stream = Plain() if data.startswith(_PLAIN_REFUSAL, at) else self._in
        return stream.decrypt_word(data, at)


class ClientFramer(_Framer):
    """The client's end."""

    __slots__ = ()
    _opcode_bytes = 2

    def start_cipher(self, key: bytes) -> None:
        self._out, self._in = streams(self._build, key)
        self._may_refuse = True

    def pack(self, opcode: int, body: bytes) -> bytes:
        return self._out.encrypt(client_header(opcode, len(body))) + body


class ServerFramer(_Framer):
    """The server's end."""

    __slots__ = ()
    _opcode_bytes = 4

    def start_cipher(self, key: bytes) -> None:
        self._in, self._out = streams(self._build, key)

    def pack(self, opcode: int, body: bytes) -> bytes:
        return self._out.encrypt(server_header(self._build, opcode, len(body))) + body
