"""Reading a recording back."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec

from wowprobe.client.events import jsonable
from wowprobe.client.recording import FORMAT, Way
from wowprobe.errors import InputError, ProtocolError
from wowprobe.files import StrPath, read_text
from wowprobe.log import log
from wowprobe.protocol.builds import BUILDS, Build
from wowprobe.protocol.codec import Message
from wowprobe.protocol.logon import logon_codec
from wowprobe.protocol.messages import world_codec
from wowprobe.protocol.wire import Packed

MAX_BYTES = 256 * 2**20


class _About(msgspec.Struct):
    build: int
    format: int = FORMAT


_Time = Annotated[float, msgspec.Meta(ge=0, le=1e12)]


class Action(msgspec.Struct, frozen=True):
    """A heading, a script's call, or the end of the call with the same `id`."""

    t_ms: _Time
    heading: str | None = None
    id: int = 0
    call: str | None = None
    line: str = ""
    result: str | None = None
    error: str | None = None


class _Line(msgspec.Struct):
    t_ms: _Time
    conn: Literal["logon", "world"]
    dir: Way
    opcode: Annotated[int, msgspec.Meta(ge=0, le=0xFFFFFFFF)]
    body_hex: str
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True, slots=True)
class Recorded:
    """One message of a recording, in either direction."""

    t_ms: float
    conn: Literal["logon", "world"]
    dir: Way
    opcode: int
    body: bytes
    layout: Message | None
    name: str
    actions: tuple[Action, ...] = ()
    """What the script did since the message before."""

    @property
    def fields(self) -> Any:
        """None for a message that wowprobe has no layout for. Raises if it is malformed."""
        return self.layout.decode(self.body) if self.layout else None

    def to_json(self) -> dict[str, Any]:
        about = {key: getattr(self, key) for key in ("t_ms", "conn", "dir", "opcode", "name")}
        try:
            content = {"fields": _plain(self.fields)} if self.layout else {}
        except ProtocolError as error:
            content = {"error": str(error)}
        raw = {} if "fields" in content else {"body_hex": self.body.hex()}
        return {"event": "message", **about, **content, **raw}


def read_recording(path: StrPath, fallback: Build) -> tuple[Build, list[Recorded]]:
    """`fallback` serves for a recording of a build that no server takes."""
    text = read_text(path, limit=MAX_BYTES)
    lines = re.finditer(r"\S.*", text)
    if (first := next(lines, None)) is None:
        raise InputError(f"{path} is empty. `wowprobe login --record FILE` makes a recording.")
    try:
        about = msgspec.json.decode(first[0], type=_About)
    except (msgspec.DecodeError, RecursionError) as error:
        number = _number(first)
        raise InputError(f"{path}, line {number}: this is not a recording: {error}.") from None
    if about.format != FORMAT:
        raise InputError(f"{path} has format {about.format}; this wowprobe reads format {FORMAT}.")
    build = next((known for known in BUILDS if known.number == about.build), fallback)
    if build.number != about.build:
        log.warning("The recording's build is unknown", build=about.build, read_as=build.number)
    codecs, messages = {"logon": logon_codec(build), "world": world_codec(build)}, []
    decoder = msgspec.json.Decoder(_Line)
    for line in lines:
        try:
            row = decoder.decode(line[0])
            body = bytes.fromhex(row.body_hex)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            number = _number(line)
            if not next(lines, None) and not line[0].rstrip().endswith("}"):  # as after a crash
                log.warning("The recording's last line is cut off", line=number)
                break
            raise InputError(f"{path}, line {number}: this is not a message: {error}.") from None
        codec = codecs[row.conn]
        side = codec.client if row.dir == "c2s" else codec.server
        layout, name = side.by_opcode.get(row.opcode), side.name_of(row.opcode)
        messages.append(
            Recorded(row.t_ms, row.conn, row.dir, row.opcode, body, layout, name, row.actions)
        )
    return build, messages


def _number(line: re.Match[str]) -> int:
    return line.string.count("\n", 0, line.start()) + 1


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        named = ((str(key), item) for key, item in value.items() if item is not None)
        return {key: _plain(item) for key, item in named if not key.startswith("_")}
    if isinstance(value, list | tuple | Packed):
        return [_plain(item) for item in value]
    return value.hex() if isinstance(value, bytes) else jsonable(value)
