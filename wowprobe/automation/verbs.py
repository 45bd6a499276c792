"""The actions themselves. Each checks its values when it is made, and knows how it is typed."""

import asyncio
import math
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self
from weakref import WeakKeyDictionary

from wowprobe.client.controls import Controls
from wowprobe.client.events import Arrived, Event, jsonable
from wowprobe.client.ticker import TICK
from wowprobe.client.world.social.speech import as_speech, check_line, is_command
from wowprobe.errors import ActionError, InputError, WowprobeError
from wowprobe.position import check_coordinates

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot

Result = dict[str, Any]

MAX_WAIT = 86_400
MAX_NOTE = 2000

_legs: WeakKeyDictionary["Bot", asyncio.Lock] = WeakKeyDictionary()


class FailedError(WowprobeError):
    """A `fail` action ran."""


@dataclass(frozen=True)
class Logged(Event):
    """A `log` action ran."""

    text: str


@dataclass(frozen=True)
class Action(ABC):
    word: ClassVar[str]
    usage: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.word = cls.__name__.lower()

    @classmethod
    def from_words(cls, words: str) -> Self:
        """From what follows the action's word. Raises ValueError if that is not its usage."""
        return cls(*[words])

    @abstractmethod
    async def perform(self, bot: "Bot") -> Result: ...


@dataclass(frozen=True)
class Say(Action):
    """Speak. It stays speech, whatever it starts with."""

    usage = "say TEXT"
    text: str

    def __post_init__(self) -> None:
        check_line(as_speech(self.text))

    async def perform(self, bot: "Bot") -> Result:
        await bot.say(self.text)
        return {}


@dataclass(frozen=True)
class Yell(Say):
    """Shout."""

    usage = "yell TEXT"

    async def perform(self, bot: "Bot") -> Result:
        await bot.chat.yell(self.text)
        return {}


@dataclass(frozen=True)
class Whisper(Say):
    """Speak to one player."""

    usage = "whisper PLAYER TEXT"
    to: str

    def __post_init__(self) -> None:
        super().__post_init__()
        check_line(self.to)

    @classmethod
    def from_words(cls, words: str) -> Self:
        to, text = words.split(maxsplit=1)
        return cls(text, to)

    async def perform(self, bot: "Bot") -> Result:
        await bot.chat.whisper(self.to, self.text)
        return {}


@dataclass(frozen=True)
class Command(Action):
    """Run a GM command. A line that starts with a dot does the same."""

    usage = "command TEXT"
    text: str

    def __post_init__(self) -> None:
        line = self.text if self.text.startswith((".", "!")) else f".{self.text}"
        check_line(line)
        if not is_command(line) or not line[1:].strip():
            raise InputError(f"{self.text!r} is not a command.")

    async def perform(self, bot: "Bot") -> Result:
        return {"replies": await bot.command(self.text)}


@dataclass(frozen=True)
class Walk(Action):
    """Run to a point, over the terrain if it has no z, or up to somebody. Walks take turns."""

    usage = "walk X Y [Z] | NAME"
    to: tuple[float, ...] | int | str

    def __post_init__(self) -> None:
        if isinstance(self.to, str) and re.match(r"[-+(\[\s.]*(\d|nan\b|inf\b)", self.to):
            object.__setattr__(self, "to", numbers_in(self.to))
        if isinstance(self.to, tuple):
            if len(self.to) not in (2, 3):
                raise InputError("A walk takes X, Y and Z, or X and Y, or a name.")
            check_coordinates(*self.to)

    async def perform(self, bot: "Bot") -> Result:
        async with _turn_to_walk(bot):
            if isinstance(self.to, tuple):
                return (await bot.walk_to(*self.to)).to_json()
            return (await bot.objects.walk_to(await guid_named(bot, self.to))).to_json()


@dataclass(frozen=True)
class Travel(Action):
    """Go to a point over the navmesh, and through portals if it is on another map."""

    usage = "travel X Y [Z] [on MAP]"
    to: tuple[float, ...] | str
    map: int | str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.to, str):
            object.__setattr__(self, "to", numbers_in(self.to))
        if len(self.to) not in (2, 3):
            raise InputError("A journey takes X, Y and Z, or X and Y.")
        check_coordinates(*self.to)
        if self.map is not None:
            object.__setattr__(self, "map", _map_id(self.map))

    @classmethod
    def from_words(cls, words: str) -> Self:
        return cls(*re.split(r"(?i)\s+on\s+(?:map\s+)?", words, maxsplit=1))

    async def perform(self, bot: "Bot") -> Result:
        assert isinstance(self.to, tuple) and not isinstance(self.map, str)
        async with _turn_to_walk(bot):
            return (await bot.travel_to(*self.to, map=self.map)).to_json()


@dataclass(frozen=True)
class Fly(Action):
    """Go to the nearest flight master, and fly to a node, given by its id or a part of its name."""

    usage = "fly NODE"
    to: int | str

    def __post_init__(self) -> None:
        if isinstance(self.to, str) and re.fullmatch(r"-?\d{1,20}", self.to):
            object.__setattr__(self, "to", int(self.to))
        if not (self.to.strip() if isinstance(self.to, str) else 0 < self.to < 2**32):
            raise InputError(f"{self.to!r} is not a taxi node.")

    async def perform(self, bot: "Bot") -> Result:
        async with _turn_to_walk(bot):
            master = await bot.objects.find("creature", role="flight master")
            if not isinstance(end := await bot.objects.walk_to(master), Arrived):
                return end.to_json()
            return Arrived(await bot.taxis.fly(master, self.to)).to_json()


@dataclass(frozen=True)
class Ride(Action):
    """From a pier, take the next boat or zeppelin that goes to a map, as far as its stop there."""

    usage = "ride MAP"
    map: int | str

    def __post_init__(self) -> None:
        object.__setattr__(self, "map", _map_id(self.map))

    async def perform(self, bot: "Bot") -> Result:
        async with _turn_to_walk(bot):
            return Arrived(await bot.transports.ride(map=int(self.map))).to_json()


@dataclass(frozen=True)
class Select(Action):
    """Target somebody. Most GM commands act on the selection."""

    usage = "select NAME"
    target: int | str

    async def perform(self, bot: "Bot") -> Result:
        await bot.objects.target(guid := await guid_named(bot, self.target))
        return {"guid": guid}


@dataclass(frozen=True)
class Cast(Action):
    """Cast a spell, given by its id or its name."""

    usage = "cast SPELL [on NAME]"
    spell: int | str
    target: int | str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.spell, str) and re.fullmatch(r"-?\d{1,20}", self.spell):
            object.__setattr__(self, "spell", int(self.spell))
        if not (self.spell.strip() if isinstance(self.spell, str) else 0 < self.spell < 2**32):
            raise InputError(f"{self.spell!r} is not a spell.")

    @classmethod
    def from_words(cls, words: str) -> Self:
        return cls(*re.split(r"(?i)\s+on\s+", words, maxsplit=1))

    async def perform(self, bot: "Bot") -> Result:
        target = None if self.target is None else await guid_named(bot, self.target)
        return {"cast": jsonable(await bot.spells.cast(self.spell, target))}


@dataclass(frozen=True)
class Wait(Action):
    """Let time pass."""

    usage = "wait SECONDS"
    seconds: float

    def __post_init__(self) -> None:
        if not 0 <= self.seconds <= MAX_WAIT:
            raise InputError(f"A wait takes from 0 to {MAX_WAIT:,} seconds, not {self.seconds:g}.")

    @classmethod
    def from_words(cls, words: str) -> Self:
        return cls(float(words.removesuffix("s")))

    async def perform(self, bot: "Bot") -> Result:
        await bot.stay(self.seconds)
        return {}


@dataclass(frozen=True)
class Look(Action):
    """List what is in sight, nearest first."""

    usage = "look [YARDS]"
    radius: float = math.inf

    def __post_init__(self) -> None:
        if not self.radius >= 0:
            raise InputError(f"Cannot look {self.radius:g} yards far.")

    @classmethod
    def from_words(cls, words: str) -> Self:
        return cls(float(words or "inf"))

    async def perform(self, bot: "Bot") -> Result:
        await bot.objects.learn_names()
        nearby = bot.objects.nearby(radius=self.radius)
        return {"objects": [t.to_json() | {"distance": jsonable(t.distance)} for t in nearby]}


@dataclass(frozen=True)
class Where(Action):
    """Tell where the bot is."""

    usage = "where"

    @classmethod
    def from_words(cls, words: str) -> Self:
        if words:
            raise ValueError(words)
        return cls()

    async def perform(self, bot: "Bot") -> Result:
        return {**jsonable(bot.position), "facing": jsonable(bot.position.facing)}


@dataclass(frozen=True)
class Log(Action):
    """Put a line among the bot's events."""

    usage = "log TEXT"
    text: str

    def __post_init__(self) -> None:
        if len(self.text) > MAX_NOTE:
            raise InputError(f"The text of {self.word} has at most {MAX_NOTE:,} characters.")

    async def perform(self, bot: "Bot") -> Result:
        Controls(bot).emit(Logged(self.text))
        return {}


@dataclass(frozen=True)
class Fail(Log):
    """Report that a check has failed."""

    usage = "fail TEXT"

    async def perform(self, bot: "Bot") -> Result:
        raise FailedError(self.text)


@asynccontextmanager
async def _turn_to_walk(bot: "Bot") -> AsyncIterator[None]:
    async with _legs.setdefault(bot, asyncio.Lock()):
        while Controls(bot).is_walking:
            await bot.stay(TICK)
        yield


def _map_id(value: int | str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", str(value)):
        raise InputError(f"A map is given by its id, not by {str(value)[:40]!r}.")
    return int(value)


def numbers_in(text: str) -> tuple[float, ...]:
    """Typed numbers, with or without commas and brackets. Empty if any word is no number."""
    try:
        return tuple(map(float, text.strip("()[] ").replace(",", " ").split()))
    except ValueError:
        return ()


async def guid_named(bot: "Bot", target: int | str) -> int:
    """A guid stands for itself, and a name for the nearest of that name."""
    if isinstance(target, int):
        return target
    if target.casefold() == bot.me.name.casefold():
        return int(bot.me.guid)
    await bot.objects.learn_names()
    if (obj := bot.objects.nearest(name=target)) is None:
        raise ActionError(f"Nothing named {target!r} is in sight.")
    return int(obj.guid)
