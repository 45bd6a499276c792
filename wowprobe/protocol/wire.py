"""The building blocks of message declarations, on top of construct."""

import struct
import zlib
from collections.abc import Callable, Iterator
from io import SEEK_CUR, SEEK_END
from typing import Any

from construct import (
    Adapter,
    Construct,
    Default,
    Float32l,
    GreedyBytes,
    IfThenElse,
    Int8ul,
    Int16ul,
    Int32sl,
    Int32ul,
    Int64ul,
    Pass,
    StreamError,
    Subconstruct,
    Tunnel,
    stream_read,
)

from wowprobe.errors import BudgetError, InputError, ProtocolError

U8, U16, U32, U64, I32, F32 = Int8ul, Int16ul, Int32ul, Int64ul, Int32sl, Float32l
GUID = Int64ul

MAX_INFLATED = 2 * 2**20
"""Bytes. A crowded city's first update inflates to a few hundred KB."""

_BEST_RATIO = 1032
"""Of deflate."""

MAX_COUNT = 10_000
"""Things in one list of a message, where a few bytes on the wire make a large object."""

MAX_TEXT = 2**14
"""Bytes. The longest that a client shows is a letter, of 8,000."""

POINT = ("x" / F32, "y" / F32, "z" / F32)
POSE = (*POINT, "facing" / F32)


def zero(kind: Construct) -> Construct:
    """A number that is 0 unless given."""
    return Default(kind, 0)


def words(names: str) -> tuple[Construct, ...]:
    """A run of u32 fields, each 0 unless given: `*words("entry count")`."""
    return tuple(name / zero(U32) for name in names.split())


def only(present: object, *fields: Construct) -> tuple[Construct, ...]:
    """Fields that only some builds have: `*only(b.expansion, "locked" / U8)`."""
    return fields if present else ()


class When(IfThenElse):
    """construct's `If` for any function of the fields before it. Its own cannot compile those."""

    def __init__(self, test: Callable[[Any], object], then: Construct, otherwise: Construct = Pass):
        super().__init__(test, then, otherwise)
        self.flagbuildnone = True

    def _emitparse(self, code: Any) -> str:
        raise NotImplementedError

    _emitbuild = _emitparse


class Tail(Subconstruct):
    """A last field that some servers leave out. It is None then."""

    def __init__(self, subcon: Construct) -> None:
        super().__init__(subcon)
        self.flagbuildnone = True

    def _parse(self, stream: Any, context: Any, path: str) -> Any:
        if not stream.read(1):
            return None
        stream.seek(-1, SEEK_CUR)
        return self.subcon._parsereport(stream, context, path)

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        return None if obj is None else self.subcon._build(obj, stream, context, path)


class Raw(Construct):
    """So many bytes, zeros unless given. construct's own lets a short read pass when compiled."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        self.flagbuildnone = True

    def _parse(self, stream: Any, context: Any, path: str) -> Any:
        return stream_read(stream, self.size, path)

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        data = bytes(self.size) if obj is None else obj
        if len(data) != self.size:
            raise StreamError(f"expected {self.size} bytes, found {len(data)}", path)
        stream.write(data)
        return data


class _Text(Construct):
    """UTF-8 up to a NUL. Servers' tables hold other encodings too, which must not lose a message.

    The length that stands before `sized` text is not trusted: AzerothCore's can be too small.
    """

    def __init__(self, *, sized: bool) -> None:
        super().__init__()
        self.sized = sized

    def _parse(self, stream: Any, context: Any, path: str) -> str:
        if self.sized:
            stream_read(stream, 4, path)
        text = bytearray()
        while chunk := stream.read(256):
            before, end, after = chunk.partition(b"\0")
            text += before
            if len(text) > MAX_TEXT:
                raise BudgetError(f"it has a text past the limit of {MAX_TEXT:,} bytes")
            if end:
                stream.seek(-len(after), SEEK_CUR)
                return text.decode(errors="replace")
        raise StreamError("text with no end", path)

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        if "\0" in obj:
            raise InputError("Text that is sent cannot hold a NUL character.")
        data = obj.encode(errors="replace") + b"\0"
        stream.write(len(data).to_bytes(4, "little") + data if self.sized else data)
        return obj


TEXT = _Text(sized=False)
SIZED_TEXT = _Text(sized=True)

_GUID_SHIFTS = [tuple(8 * bit for bit in range(8) if mask >> bit & 1) for mask in range(256)]


def read_packed_guid(data: bytes, at: int) -> tuple[int, int]:
    """The guid at `at`, and where it ends: a mask, then each of its bytes that is not zero."""
    guid = 0
    for shift in _GUID_SHIFTS[data[at]]:
        at += 1
        guid |= data[at] << shift
    return guid, at + 1


def pack_guid(guid: int) -> bytes:
    data = guid.to_bytes(8, "little")
    return bytes([sum(1 << i for i, byte in enumerate(data) if byte)]) + data.replace(b"\0", b"")


class _PackedGuid(Construct):
    def _parse(self, stream: Any, context: Any, path: str) -> int:
        mask = stream_read(stream, 1, path)
        return read_packed_guid(mask + stream_read(stream, mask[0].bit_count(), path), 0)[0]

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        stream.write(pack_guid(obj))
        return obj


PACKED_GUID = _PackedGuid()


def checked_count(count: int) -> int:
    if count > MAX_COUNT:
        raise BudgetError(f"it lists {count:,} things, past the limit of {MAX_COUNT:,}")
    return count


def listed_count(count: int, bytes_left: int) -> int:
    """A count that the rest could not hold is a garbled message, and no flood."""
    if count > bytes_left:
        raise StreamError("a list is cut short")
    return checked_count(count)


class _Count(Subconstruct):
    def _parse(self, stream: Any, context: Any, path: str) -> int:
        count, at = self.subcon._parsereport(stream, context, path), stream.tell()
        end = stream.seek(0, SEEK_END)
        stream.seek(at)
        return listed_count(count, end - at)


COUNT = _Count(U32)
"""The length of a list, where that takes more than a byte."""


def inflate(body: bytes) -> bytes:
    """The content of a u32 size followed by a zlib stream."""
    (size,) = struct.unpack_from("<I", body)
    if size > _BEST_RATIO * len(body):
        raise ProtocolError(f"it cannot inflate to the {size:,} bytes that it states")
    if size > MAX_INFLATED:
        raise BudgetError(f"it inflates to {size:,} bytes, past the limit of {MAX_INFLATED:,}")
    data = zlib.decompressobj().decompress(body[4:], size + 1)
    if len(data) != size:
        raise ProtocolError(f"it does not inflate to the {size:,} bytes that it states")
    return data


class Deflated(Tunnel):
    """The rest of a message, as a u32 size followed by a zlib stream."""

    def _decode(self, data: bytes, context: Any, path: str) -> bytes:
        return inflate(data)

    def _encode(self, data: bytes, context: Any, path: str) -> bytes:
        return len(data).to_bytes(4, "little") + zlib.compress(data)


class Record(Adapter):
    """A Struct that reads as, and is written from, a named tuple with the same field names."""

    def __init__(self, kind: Any, subcon: Construct) -> None:
        super().__init__(subcon)
        self.kind = kind

    def _decode(self, obj: Any, context: Any, path: str) -> Any:
        return self.kind(**{name: obj[name] for name in self.kind._fields if name in obj})

    def _encode(self, obj: Any, context: Any, path: str) -> Any:
        return obj._asdict()


class Tupled(Adapter):
    """An array that reads as a tuple."""

    def _decode(self, obj: Any, context: Any, path: str) -> Any:
        return tuple(obj)

    def _encode(self, obj: Any, context: Any, path: str) -> Any:
        return obj


REST = Default(GreedyBytes, b"")


class Packed:
    """Rows of numbers that stay bytes until they are iterated: a login brings hundreds."""

    __slots__ = ("_data", "_row")

    def __init__(self, row: struct.Struct, data: bytes) -> None:
        self._row, self._data = row, data

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return self._row.iter_unpack(self._data)

    def __len__(self) -> int:
        return len(self._data) // self._row.size

    def __repr__(self) -> str:
        return repr(list(self))


class Rows(Construct):
    """A count, then rows in this `struct` format. With no count, they fill the message."""

    def __init__(self, count: Construct | None, row: str) -> None:
        super().__init__()
        self.counted, self.row = count, struct.Struct(f"<{row}")
        self.flagbuildnone = True

    def _parse(self, stream: Any, context: Any, path: str) -> Packed:
        if self.counted is None:
            data = stream.read()
            if len(data) % self.row.size:
                raise StreamError("a row is cut short", path)
        else:
            count = self.counted._parsereport(stream, context, path)
            data = stream_read(stream, count * self.row.size, path)
        checked_count(len(data) // self.row.size)
        return Packed(self.row, data)

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        rows = [self.row.pack(*row) for row in obj or ()]
        if self.counted is not None:
            self.counted._build(len(rows), stream, context, path)
        stream.write(b"".join(rows))
        return obj


class Repeated(Subconstruct):
    """As many as fill the message. construct's GreedyRange would drop a broken last one."""

    def _parse(self, stream: Any, context: Any, path: str) -> list[Any]:
        found = []
        while stream.read(1):
            stream.seek(-1, SEEK_CUR)
            found.append(self.subcon._parsereport(stream, context, path))
            checked_count(len(found))
        return found

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        return [self.subcon._build(one, stream, context, path) for one in obj]
