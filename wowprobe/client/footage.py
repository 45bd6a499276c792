"""Where the bot and all that it saw were, at each step of a replay."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wowprobe.client.bot import Bot
from wowprobe.client.controls import Controls
from wowprobe.client.world.movement.path import Course, Path
from wowprobe.client.world.objects.kinds import Unit, WorldObject


class Frame(NamedTuple):
    """How something stands from one step on."""

    step: int
    map: int
    x: float
    y: float
    z: float
    facing: float
    vitals: tuple[int, int, int] | None
    """Level, health and the most health."""
    course: Course | None
    placed: bool = False
    """Whether the bot was put here, and did not walk."""


@dataclass
class Track:
    """One stay of an object in the bot's sight."""

    guid: int
    kind: str
    entry: int
    name: str | None
    frames: list[Frame] = field(default_factory=list)
    until: int | None = None
    """The step at which it went out of sight."""


class Footage:
    def __init__(self) -> None:
        self.own = Track(0, "bot", 0, None)
        self.others: list[Track] = []
        self._bot: Bot | None = None
        self._placed_at = -math.inf
        self._in_sight: dict[int, tuple[WorldObject, Track]] = {}
        self._states: dict[int, tuple[Any, ...]] = {}

    def name_of(self, guid: int) -> str | None:
        if self._bot is None:
            return None
        obj = self._bot.objects.get(guid)
        return self.own.name if guid == self.own.guid else None if obj is None else str(obj)

    def take(self, step: int, bot: Bot | None, guids: Iterable[int]) -> None:
        """Note what has changed about the bot, and about these objects."""
        if bot is None:
            return
        body = bot._world.body
        if bot is not self._bot or (self.own.frames and self.own.frames[-1].map != body.map):
            self._bot, self.own.guid, self.own.name = bot, bot._world.guid, bot._world.name
            guids = [*guids, *self._in_sight]
        for guid in guids:
            self._look_at(step, guid, bot.objects.get(guid))
        if (placed_at := Controls(bot).placed_at) == -math.inf:
            return
        at, me, placed = body.position, bot.me, placed_at != self._placed_at
        vitals = (me.level, me.health, me.max_health)
        frame = Frame(step, at.map, at.x, at.y, at.z, body.facing, vitals, None, placed)
        if placed or frame[1:-1] != self.own.frames[-1][1:-1]:
            self.own.frames.append(frame)
        self._placed_at = placed_at

    def _look_at(self, step: int, guid: int, obj: WorldObject | None) -> None:
        if guid in self._in_sight and self._in_sight[guid][0] is not obj:
            self._in_sight.pop(guid)[1].until = step
            del self._states[guid]
        if obj is None or obj._place is None:
            return
        vitals = (obj.level, obj.health, obj.max_health) if isinstance(obj, Unit) else None
        place, before = obj._place, self._states.get(guid)
        if before == (place, vitals) or (at := obj.position) is None:
            return
        if before is None:
            self.others.append(Track(guid, obj.kind, obj.entry, obj.name))
            self._in_sight[guid] = (obj, self.others[-1])
        self._states[guid] = (place, vitals)
        course = place.course if isinstance(place, Path) else None
        frame = Frame(step, at.map, at.x, at.y, at.z, at.facing or 0.0, vitals, course)
        self._in_sight[guid][1].frames.append(frame)
