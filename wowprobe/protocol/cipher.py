"""The stream ciphers over message headers. Bodies are never encrypted."""

import hmac
import struct
from itertools import cycle
from typing import Protocol

from wowprobe.protocol.builds import Build

_ADD_XOR_SEED = bytes.fromhex("38A78315F8922530719867B18C04E2AA")
_RC4_CLIENT_SEED = bytes.fromhex("C2B3723CC6AED9B5343C53EE2F4367CE")
_RC4_SERVER_SEED = bytes.fromhex("CC98AE04E897EACA12DDC09342915357")
_RC4_DROPPED = 1024
_RC4_BLOCK = 1024
_WORD = struct.Struct(">I").unpack_from


class Stream(Protocol):
    """One direction of a connection. The sender only encrypts, the receiver only decrypts."""

    def encrypt(self, data: bytes) -> bytes: ...

    def decrypt(self, data: bytes) -> bytes: ...

    def decrypt_word(self, data: bytes, at: int) -> int:
        """A quick equal of `decrypt` for the four bytes at `at`, as a big-endian number."""


class Plain:
    """The stream before authentication."""

    def encrypt(self, data: bytes) -> bytes:
        return data

    decrypt = encrypt

    def decrypt_word(self, data: bytes, at: int) -> int:
        return int.from_bytes(data[at : at + 4])


class AddXor:
    __slots__ = ("_key", "_previous")

    def __init__(self, key: bytes) -> None:
        self._key = cycle(key)
        self._previous = 0

    def encrypt(self, data: bytes) -> bytes:
        key, previous, out = self._key, self._previous, []
        for byte in data:
            previous = ((byte ^ next(key)) + previous) & 0xFF
            out.append(previous)
        self._previous = previous
        return bytes(out)

    def decrypt(self, data: bytes) -> bytes:
        key, previous, out = self._key, self._previous, []
        for byte in data:
            out.append(((byte - previous) & 0xFF) ^ next(key))
            previous = byte
        self._previous = previous
        return bytes(out)

    def decrypt_word(self, data: bytes, at: int) -> int:
        key, (a, b, c, d) = self._key, data[at : at + 4]
        high = ((a - self._previous & 0xFF) ^ next(key)) << 8 | (b - a & 0xFF) ^ next(key)
        low = ((c - b & 0xFF) ^ next(key)) << 8 | (d - c & 0xFF) ^ next(key)
        self._previous = d
        return high << 16 | low


class Rc4:
    """Draws its keystream in blocks, as a call into the library costs far more than a header."""

    __slots__ = ("_cipher", "_keystream", "_used")

    def __init__(self, key: bytes) -> None:
        from Crypto.Cipher import ARC4  # slow to import, and only one build needs it

        self._cipher = ARC4.new(key, drop=_RC4_DROPPED)
        self._keystream = b""
        self._used = 0

    def encrypt(self, data: bytes) -> bytes:
        size, start = len(data), self._used
        if start + size > len(self._keystream):
            fresh = self._cipher.encrypt(bytes(max(size, _RC4_BLOCK)))
            self._keystream, start = self._keystream[start:] + fresh, 0
        self._used = start + size
        mask = int.from_bytes(self._keystream[start : start + size])
        return (int.from_bytes(data) ^ mask).to_bytes(size)

    decrypt = encrypt

    def decrypt_word(self, data: bytes, at: int) -> int:
        start = self._used
        if start + 4 > len(self._keystream):
            return int.from_bytes(self.decrypt(data[at : at + 4]))
        self._used = start + 4
        word: int = _WORD(data, at)[0] ^ _WORD(self._keystream, start)[0]
        return word


def streams(build: Build, key: bytes) -> tuple[Stream, Stream]:
    """The client's stream to the server, and the server's to the client."""
    if build.cipher == "rc4":
        return (
            Rc4(hmac.digest(_RC4_CLIENT_SEED, key, "sha1")),
            Rc4(hmac.digest(_RC4_SERVER_SEED, key, "sha1")),
        )
    if build.cipher == "add-xor-hmac":
        key = hmac.digest(_ADD_XOR_SEED, key, "sha1")
    return AddXor(key), AddXor(key)
