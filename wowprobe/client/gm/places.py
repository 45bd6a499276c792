"""Putting the bot somewhere."""

import math
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING

from wowprobe.client.gm.console import Console, check_number
from wowprobe.client.requests import cannot
from wowprobe.client.world.objects.kinds import Creature, WorldObject
from wowprobe.errors import IgnoredError, InputError
from wowprobe.position import Position, check_coordinates
from wowprobe.triggers.approach import plan_approach

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot

_CLOSE = 0.1
"""Yards."""


class Places(Console):
    async def go_to(self, place: "Position | WorldObject | Bot | str") -> Position:
        """To a position, an object, another bot, or a name of `game_tele`. No gate stops it."""
        if isinstance(place, str):
            if not re.fullmatch(r"[\w']+", place):  # `.tele del NAME` is another command
                raise InputError(f"A name of `game_tele` is one word, not {place!r}.")
            await self._go_by(self._commands.go_to_name.format(name=place))
            return self._bot.position
        to = position_of(place)
        with self._triggers_held():
            if to.map == self._bot.position.map:
                await self._jump(to)
            else:
                async with self._in_gm_mode():
                    await self._jump(to)
            self._face(to)
        await self._bot.barrier()
        return self._bot.position

    async def go_to_creature(self, entry: int) -> Creature:
        """To a spawn of this entry, anywhere in the world."""
        command = self._commands.go_to_creature.format(entry=check_number(entry, "An entry"))
        await self._go_by(command)
        found = self._world.objects.nearest("creature", entry=entry)
        if not isinstance(found, Creature):
            raise IgnoredError(
                f"`{command}` led to {self._bot.position}, but no creature {entry} is in sight."
                " It may be dead, invisible, or part of an event or a pool."
            )
        if found.distance > 3:  # it wanders or patrols
            await self.go_to(found)
        await self._world.objects.learn_names()
        return found

    async def go_to_trigger(self, trigger: int) -> Position:
        """To just outside its volume. Returns a position inside, to walk to."""
        table = self._world.checker.latch.table
        if (volume := table.get(trigger)) is None:
            raise InputError(f"The bot's game data has no trigger {trigger!r}.")
        approach = plan_approach(volume, table)
        if not approach.clear:
            raise cannot(f"go to trigger {trigger}", "other volumes cover every way into it")
        await self.go_to(approach.park)
        return Position(volume.map, *approach.goal)

    async def _jump(self, to: Position, *first: str) -> None:
        go = self._commands.go.format(map=to.map, x=to.x, y=to.y, z=to.z)
        await self._run(*first, go)
        if self._bot.position.distance_to(to) > _CLOSE:
            raise IgnoredError(
                f"`{go}` left the bot at {self._bot.position}. No GM command leads into a"
                " battleground, nor into a map that the server or the account's expansion lacks."
            )

    def _face(self, to: Position) -> None:
        """`.go xyz` keeps the facing on some cores, and resets it on others."""
        self._world.walker.face(to.x + math.cos(to.facing), to.y + math.sin(to.facing))

    async def _go_by(self, command: str) -> None:
        """For a command that may lead to another map."""
        body = self._world.body
        with self._triggers_held():
            async with self._in_gm_mode():
                before = body.teleports
                said = " ".join(await self._run(command))
                if body.teleports == before:
                    raise IgnoredError(f"`{command}` did not move the bot. {said}".strip())
        await self._bot.barrier()

    @asynccontextmanager
    async def _in_gm_mode(self) -> AsyncIterator[None]:
        if self._bot.me.is_gm:
            yield
            return
        await self.set_mode(True)
        try:
            yield
        finally:
            if self._bot.online:
                await self.set_mode(False)

    @contextmanager
    def _triggers_held(self) -> Iterator[None]:
        """A volume that the bot lands in is sent afterwards. In GM mode its gate would be open."""
        checker = self._world.checker
        mode, checker.mode, held = checker.mode, "off", checker.latch.held
        try:
            yield
        finally:
            checker.mode = mode
        if checker.latch.held is not held:
            checker.latch.held = None
            checker.after_jump()


def position_of(place: "Position | WorldObject | Bot") -> Position:
    found = place if isinstance(place, Position) else getattr(place, "position", None)
    if not isinstance(found, Position):
        raise InputError(f"Expected a Position, or something that has one, not {place!r}.")
    check_number(found.map, "A map", 0)
    check_coordinates(*found.point, found.facing)
    return found
