"""Making creatures and game objects, and taking them away again."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakValueDictionary

from wowprobe.client.gm.console import check_number
from wowprobe.client.gm.places import Places, position_of
from wowprobe.client.requests import LATE_ANSWER, cannot
from wowprobe.client.ticker import TICK
from wowprobe.client.world.objects.kinds import Creature, GameObject, WorldObject
from wowprobe.client.world.objects.sight import Appeared
from wowprobe.client.world.objects.templates import Key
from wowprobe.errors import ActionError, IgnoredError, InputError, RefusedError, WowprobeError
from wowprobe.log import log
from wowprobe.position import Position

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot

T = TypeVar("T", Creature, GameObject)
Made = Sequence[list[Any]]

_AT_THE_FEET, _NEAR = 5.0, 50.0
"""Yards."""
_OBJECT_ROW = re.compile(r"\(GUID: (\d+)\) added")


@dataclass(eq=False)
class Spawn:
    kind: str
    entry: int
    position: Position
    guid: int | None = None
    """None until it has been seen."""
    row: int | None = None
    """In the world database, where the command wrote one."""

    def __str__(self) -> str:
        row = f" (guid {self.row} in the world database)" if self.row else ""
        return f"{self.kind} {self.entry}{row} at {self.position}"


_owned: WeakValueDictionary[tuple[int, int], Spawn] = WeakValueDictionary()
"""By map and guid, so that bots that spawn on one spot at one time each get their own."""


class Spawns(Places):
    def __init__(self, bot: "Bot") -> None:
        super().__init__(bot)
        self._spawned: list[Spawn] = []

    async def spawn(self, entry: int, *, at: Position | None = None) -> Creature:
        """A creature, where the bot stands or `at` a position in its sight."""
        return await self._make(Creature, entry, at)

    async def spawn_object(self, entry: int, *, at: Position | None = None) -> GameObject:
        return await self._make(GameObject, entry, at)

    async def despawn(self, spawned: Creature | GameObject) -> None:
        """One that this bot has spawned. The world's own are never deleted."""
        for spawn in self._spawned:
            if spawn.guid == getattr(spawned, "guid", spawned):
                await self._remove_and_return([spawn])
                return
        raise cannot(f"despawn {spawned}", "this bot has not spawned it, or has despawned it")

    async def clean_up(self) -> None:
        """Despawn all that this bot has spawned. Logging out does this too."""
        await self._remove_and_return(list(self._spawned))

    @property
    def _made(self) -> tuple[list[Any], ...]:
        """What a logout removes."""
        return (self._spawned,)

    def _hand_over(self) -> Made:
        """For a later session of the character to remove, after its `_take_over`."""
        made = [list(each) for each in self._made]
        for each in self._made:
            each.clear()
        return made

    def _take_over(self, made: Made) -> None:
        for own, more in zip(self._made, made, strict=False):
            own.extend(more)

    async def _before_logout(self) -> None:
        """Never raises, so that it hides no failure of the script's own."""
        for spawn in list(self._spawned):
            try:
                await self._remove(spawn)
            except WowprobeError as error:
                log.warning("A spawn is left in the world", spawn=str(spawn), reason=str(error))
        self._spawned.clear()

    async def _make(self, kind: type[T], entry: int, at: Position | None) -> T:
        world, here = self._world, self._bot.position
        check_number(entry, "An entry")
        if at is not None and position_of(at).distance_to(here) > _NEAR:
            raise InputError(f"{at} is over {_NEAR:g} yd from the bot. Go nearer first.")
        key: Key = ("creature" if kind is Creature else "game object", entry)
        await world.names.fetch([key])
        if world.names.get(key) is None:
            why = f"the server has no {kind.kind} {entry}"
            raise RefusedError(f"Cannot spawn it: {why}.", reason=why)
        spawn = Spawn(kind.kind, entry, at or here)
        await self._bot.barrier()  # so that nothing older appears from now on
        if at is None:
            await self._add(spawn)
        else:
            with self._triggers_held():
                async with self._in_gm_mode():  # so that it does not attack at once
                    await self._jump(at)  # a command spawns at the GM's feet
                    try:
                        await self._add(spawn)
                    finally:
                        await self._jump(here)
                        self._face(here)
        found = world.objects.get(spawn.guid or 0)
        if not isinstance(found, kind):
            raise IgnoredError(f"The {spawn} was spawned, but only a GM sees it.")
        return found

    async def _add(self, spawn: Spawn) -> None:
        commands = (await self._own_commands()).spawns
        is_creature, new = spawn.kind == Creature.kind, list[WorldObject]()
        command = (commands.creature if is_creature else commands.object).format(entry=spawn.entry)

        def notice(event: Appeared) -> None:
            obj, there = event.object, event.object.position
            is_alike = there and (obj.kind, obj.entry) == (spawn.kind, spawn.entry)
            if there and is_alike and _on_the_spot(there, spawn.position):
                new.append(obj)

        def free() -> list[WorldObject]:
            return [obj for obj in new if (spawn.position.map, obj.guid) not in _owned]

        stop = self._bot.on(Appeared, notice)
        try:
            said = " ".join(await self._run(command))
            if row := _OBJECT_ROW.search(said):
                spawn.row = int(row[1])
                self._spawned.append(spawn)
            await self._wait_for(free)
            if not new:  # it has to be seen to be removed
                async with self._in_gm_mode():
                    await self._wait_for(free)
        finally:
            stop()
        if not new:
            raise IgnoredError(f"`{command}` brought nothing into sight. {said}".strip())
        spawn.guid = (free() or new)[0].guid
        _owned[spawn.position.map, spawn.guid] = spawn
        if spawn not in self._spawned:
            self._spawned.append(spawn)
        if is_creature and commands.creature_row:
            said = await self._ask(spawn.guid, self._commands.describe_creature)
            if row := re.search(commands.creature_row, said):
                spawn.row = int(row[1])

    async def _wait_for(self, is_done: Callable[[], object]) -> None:
        """Some cores tell of what comes and goes only on a timer."""
        await self._wait_at_most(LATE_ANSWER, is_done)
        if not is_done():
            await self._bot.barrier()
            await self._wait_at_most(2 * LATE_ANSWER, is_done)

    async def _wait_at_most(self, seconds: float, is_done: Callable[[], object]) -> None:
        deadline = self._session.now() + seconds
        while not is_done() and self._session.now() < deadline:
            await self._session.sleep(TICK / 2)

    async def _remove_and_return(self, spawns: list[Spawn]) -> None:
        here, was_gm = self._bot.position, self._bot.me.is_gm
        try:
            for spawn in spawns:
                await self._remove(spawn)
        finally:
            if self._bot.online and self._bot.me.is_gm != was_gm:
                await self.go_to(here)
                await self.set_mode(was_gm)

    async def _remove(self, spawn: Spawn) -> None:
        """If it is out of sight, this leaves the bot at its place and in GM mode."""
        commands, objects = (await self._own_commands()).spawns, self._world.objects
        guid = spawn.guid or 0
        if objects.get(guid) is None or spawn.position.map != self._bot.position.map:
            await self.set_mode(True)
            await self.go_to(spawn.position)
        if spawn.kind == GameObject.kind:
            await self._delete_row(commands.delete_object.format(row=spawn.row), commands.respawn)
        elif spawn.row and objects.get(guid) is None:
            await self._delete_row(commands.delete_creature.format(row=spawn.row), commands.respawn)
        else:
            with suppress(RefusedError):  # a summon is gone with its corpse
                await self._on(guid, commands.despawn)
        await self._wait_for(lambda: objects.get(guid) is None)
        if objects.get(guid) is not None:
            raise IgnoredError(f"The server did not remove the {spawn}.")
        self._spawned.remove(spawn)

    async def _delete_row(self, command: str, respawn: str | None) -> None:
        """Some cores delete only what is on the map, which a used or decayed spawn is not."""
        try:
            await self._run(command)
            return
        except RefusedError:
            if respawn is None:
                raise
        await self._run(respawn)
        deadline = self._session.now() + self._session.timeout
        while self._session.now() < deadline:
            await self._session.sleep(LATE_ANSWER / 2)
            with suppress(ActionError):
                await self._run(command)
                return
        await self._run(command)


def _on_the_spot(there: Position, spot: Position) -> bool:
    """The server may put it on the ground below."""
    return math.dist(there.point[:2], spot.point[:2]) < _AT_THE_FEET
