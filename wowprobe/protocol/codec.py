"""One build's messages, by name and by opcode. Each declaration both reads and writes."""

import struct
import zlib
from collections.abc import Callable
from difflib import get_close_matches
from functools import cached_property, lru_cache
from typing import Any

from construct import Construct, ConstructError, Struct

from wowprobe.errors import BudgetError, InputError, ProtocolError, UnsupportedError
from wowprobe.protocol.builds import Build
from wowprobe.protocol.opcodes import Opcodes

_MALFORMED = (ConstructError, ProtocolError, struct.error, zlib.error, IndexError)
_MOST_OPCODE = 0xFFFF
_REMEMBERED = 128

Listing = Callable[[Build], Opcodes]


class Message:
    """A message in one direction. `read` may be replaced by a quicker equal of the layout."""

    def __init__(self, name: str, opcode: int, layout: Construct) -> None:
        self.name, self.opcode, self.layout = name, opcode, layout
        self.is_only_news = False
        """It changes no state, so that it need not be read while nobody listens."""
        self.is_deflated = False
        """Its body begins with the size that it inflates to."""
        self.decode_shared: Callable[[bytes], Any] = self.decode
        """For a small body, and a reader that changes nothing in the fields."""

    def shared(self) -> "Message":
        """Many bots get the same bytes, as all who see a move do. A process decodes them once."""
        self.decode_shared = lru_cache(_REMEMBERED)(self.decode)
        return self

    @cached_property
    def read(self) -> Callable[[bytes], Any]:
        return self.layout.compile().parse  # type: ignore[no-any-return]

    def decode(self, body: bytes) -> Any:
        """The fields, as attributes. Bytes after the last known field are ignored."""
        try:
            return self.read(body)
        except _MALFORMED as error:
            cause = error if isinstance(error, ProtocolError) else "it is cut short or malformed"
            kind = BudgetError if isinstance(error, BudgetError) else ProtocolError
            raise kind(f"Cannot read {self.name} ({len(body)} bytes): {cause}.") from None

    def encode(self, /, **fields: Any) -> bytes:
        try:
            return self.layout.build(fields)  # type: ignore[no-any-return]
        except KeyError as error:
            raise InputError(f"{self.name} needs the field {error}.") from None
        except (ConstructError, OverflowError, TypeError, AttributeError) as error:
            raise InputError(f"Cannot write {self.name}: {' '.join(str(error).split())}") from None


class Direction(dict[str, Message]):
    """The messages that one side sends. Call it to declare one."""

    def __init__(self, build: Build, side: str, listing: Listing) -> None:
        self.by_opcode: dict[int, Message] = {}
        self._build, self._side, self._listing = build, side, listing

    def __call__(self, name: str, opcode: int, *fields: Construct) -> Message:
        """The fields are named, or there is just one that is the whole layout."""
        if name in self or opcode in self.by_opcode:
            raise ValueError(f"{name} (0x{opcode:03X}) is declared twice")
        whole = len(fields) == 1 and fields[0].name is None
        message = Message(name, opcode, fields[0] if whole else Struct(*fields))
        self[name] = self.by_opcode[opcode] = message
        return message

    def __missing__(self, name: str) -> Message:
        raise UnsupportedError(
            f"wowprobe has no {self._side} message {name} for build {self._build}."
        )

    def name_of(self, opcode: int) -> str:
        if message := self.by_opcode.get(opcode):
            return message.name
        return self._listing(self._build).names.get(opcode) or f"UNKNOWN_0x{opcode:03X}"

    def opcode_of(self, message: str | int) -> int:
        """By its name, with or without a layout, or by a number, which no core has to know."""
        if not isinstance(message, str):
            if not (isinstance(message, int) and 0 <= message <= _MOST_OPCODE):
                raise InputError(f"{message!r} is not an opcode.")
            return message
        if message in self:
            return self[message].opcode
        theirs = "SMSG_" if self._side == "client" else "CMSG_"
        numbers = self._listing(self._build).numbers
        if message in numbers and not message.startswith(theirs):
            return numbers[message]
        names = {*self, *(name for name in numbers if not name.startswith(theirs))}
        close = get_close_matches(message[:100].upper(), names, n=1, cutoff=0.8)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise UnsupportedError(f"Build {self._build} has no {self._side} message {message}.{hint}")


class Codec:
    def __init__(self, build: Build, listing: Listing = lambda _: Opcodes({}, {})) -> None:
        """`listing` names the opcodes that have no layout."""
        self.build = build
        self.client = Direction(build, "client", listing)
        self.server = Direction(build, "server", listing)
