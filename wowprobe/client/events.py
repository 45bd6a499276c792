"""What happens to a bot, in a player's words. Other subjects define theirs beside their state."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, ClassVar, Literal

from wowprobe.position import Position
from wowprobe.protocol.guid import Guid

_LONGEST = 200


@dataclass(frozen=True)
class Event:
    """The base of all events."""

    event: ClassVar[str] = "event"
    """The name in JSON: the class's, in snake case."""
    chatty: ClassVar[bool] = False
    """Whether a busy place brings many of these, so that a log had better leave them out."""

    def __init_subclass__(cls) -> None:
        cls.event = re.sub(r"(?<=.)(?=[A-Z])", "_", cls.__name__).lower()

    def to_json(self) -> dict[str, Any]:
        """`event`, then the fields. A `position` is spread out as `map`, `x`, `y` and `z`."""
        values = {field.name: jsonable(getattr(self, field.name)) for field in fields(self)}
        place = values.pop("position", None) or {}
        return {"event": self.event, **values, **place}


def in_short(event: Event) -> str:
    """For a failure's message: without the fields that have their default."""
    values = [(field, getattr(event, field.name)) for field in fields(event) if field.repr]
    shown = (
        f"{field.name}={value if isinstance(value, Position) else repr(value)}"
        for field, value in values
        if value != field.default
    )
    return f"{type(event).__name__}({', '.join(shown)})"[:_LONGEST]


def jsonable(value: Any) -> Any:
    """A value of an event or of a bot's state, as JSON holds it."""
    if isinstance(value, Position):
        return {"map": value.map, **{axis: jsonable(getattr(value, axis)) for axis in "xyz"}}
    if isinstance(value, Guid):
        return int(value)
    if isinstance(value, float):
        return round(value, 3) if math.isfinite(value) else None
    if hasattr(value, "to_json"):
        return value.to_json()
    if is_dataclass(value):
        names = [field.name for field in fields(value) if not field.name.startswith("_")]
        return {name: jsonable(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    return value


@dataclass(frozen=True)
class Queued(Event):
    """The realm is full, and we are at this place in its queue."""

    place: int


@dataclass(frozen=True)
class LoggedIn(Event):
    character: str
    level: int
    position: Position


@dataclass(frozen=True)
class LoggedOut(Event):
    pass


@dataclass(frozen=True)
class Disconnected(Event):
    """The session ended, and not because we left."""

    reason: str


@dataclass(frozen=True)
class TriggerSent(Event):
    """The bot entered a volume of AreaTrigger.dbc, and told the server."""

    trigger: int
    position: Position


@dataclass(frozen=True)
class Arrived(Event):
    """A walk reached its goal."""

    position: Position


@dataclass(frozen=True)
class Teleported(Event):
    """The server moved the bot, and the bot has acknowledged it."""

    position: Position
    origin: Position


@dataclass(frozen=True)
class PutBack(Event):
    """The server rejected a move, and returned the bot to where it last believed it."""

    position: Position


@dataclass(frozen=True)
class KnockedBack(Event):
    """The bot was thrown, and has landed."""

    position: Position


@dataclass(frozen=True)
class Landed(Event):
    """The bot has come down from a jump or a fall of its own, on a floor or in water."""

    position: Position
    seconds: float
    """How long it was in the air."""


@dataclass(frozen=True)
class Died(Event):
    position: Position


@dataclass(frozen=True)
class Carried(Event):
    """The server moved the bot along a path, as in a charge or a fear, and it has got there."""

    position: Position


@dataclass(frozen=True)
class Refused(Event):
    """The server kept the bot out of somewhere, or had something to say about a trigger."""

    reason: Literal["message", "raid-only", "instance-limit", "aborted"]
    text: str


@dataclass(frozen=True)
class BattlegroundOffered(Event):
    """The window for joining a battleground opened. It is named by its map in 5875."""

    battleground: int


@dataclass(frozen=True)
class SpeedChanged(Event):
    kind: str
    speed: float


@dataclass(frozen=True)
class RootChanged(Event):
    rooted: bool


@dataclass(frozen=True)
class LevelChanged(Event):
    level: int


@dataclass(frozen=True)
class RestChanged(Event):
    """The bot entered or left an inn or a capital."""

    resting: bool


@dataclass(frozen=True)
class Heard(Event):
    """A line of chat, the bot's own included. The server's own lines have the kind `system`."""

    kind: str
    text: str
    sender: str = ""
    sender_guid: int = 0
    channel: str | None = None
