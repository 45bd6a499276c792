"""Taking one way with a bot: the cast, the click or the step, and the wait for the teleport."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from wowprobe.checks.teleports.ways import Way
from wowprobe.checks.visits import Factions, visit
from wowprobe.client.events import Refused, Teleported
from wowprobe.client.world.character.spells import CastFailed
from wowprobe.client.world.npcs.menus import Menu, Option
from wowprobe.client.world.objects.kinds import WorldObject
from wowprobe.errors import ActionError, IgnoredError, RefusedError
from wowprobe.position import Position
from wowprobe.serverdb.creatures import Spawn
from wowprobe.serverdb.teleports import Choice, Click, Host
from wowprobe.sweeping.worker import SetupError, Worker, cannot

_MOST_SPAWNS = 3
_CLEAR = 30.0
"""Yards above a trap, where it leaves the bot alone."""
_INSTANT, _LONGEST_CAST = 2, 12
"""Seconds to wait after a cast by command, and after an object's or an NPC's."""
_PAUSE = 0.5


class NotOfferedError(Exception):
    """The gossip option is not on show."""

    def __init__(self, click: Click, text: str) -> None:
        super().__init__(text)
        self.click = click


@dataclass
class Trip:
    landed: Position | None = None
    refusal: str | None = None
    """What the server said against the cast or the entry."""
    spawn: Spawn | None = None
    """Of the object."""


class Traveller:
    """For one try. Some spells pass over a GM, and some gates hold all others."""

    def __init__(
        self, worker: Worker, way: Way, factions: Factions, level: int | None = None
    ) -> None:
        """With a `level`, it goes as a player of that level, and else in GM mode."""
        self._worker, self._bot, self._gm = worker, worker.bot, worker.gm
        self._way, self._factions, self._level = way, factions, level
        self._as_gm = level is None
        self._trip = Trip()
        self._own_jump: Position | None = None

    async def travel(self) -> Trip:
        way, bot = self._way, self._bot
        found = None
        if way.host is None:
            await self._leave()
        elif way.kind == "creature":
            found = await self._meet(way.host)
        else:
            found = await self._reach(way.host)
        option = await self._open(found, way.choice) if way.choice and found else None
        if not self._as_gm:
            await self._gm.go(bot.position, gm=False, level=self._level, protect=True)
        stops = [
            bot.on(Teleported, self._note_landing),
            bot.on(Refused, lambda event: self._note_refusal(event.text)),
            bot.on(CastFailed, lambda event: self._note_refusal(f"{event.reason}.")),
        ]
        try:
            self._worker.note_action()
            await self._set_off(found, option)
            await self._wait()
        finally:
            for stop in stops:
                stop()
        return self._trip

    def _note_landing(self, event: Teleported) -> None:
        is_own = self._own_jump and event.position.distance_to(self._own_jump) < 0.1
        if not is_own and self._trip.landed is None:
            self._trip.landed = event.position

    def _note_refusal(self, text: str) -> None:
        self._trip.refusal = self._trip.refusal or text

    async def _set_off(self, found: WorldObject | None, option: Option | None) -> None:
        host, spawn = self._way.host, self._trip.spawn
        if option:
            with suppress(ActionError):  # a script need not answer
                await self._bot.npcs.choose(option)
        elif host is None:
            await self._cast()
        elif host.is_trap and spawn:
            self._own_jump = spawn.position
            with suppress(IgnoredError):  # the trap may act before the command has ended
                await self._gm.go(spawn.position, gm=self._as_gm)
        elif found:
            await self._bot.objects.use(found)

    async def _wait(self) -> None:
        """Each pause ends in a barrier, so that a slow server gets all the more time."""
        way = self._way
        seconds = max(landing.delay for landing in way.landings)
        seconds += _LONGEST_CAST if way.host else _INSTANT
        for _ in range(math.ceil(seconds / _PAUSE)):
            await self._worker.controls.settle()
            if self._trip.landed:
                return
            await self._bot.stay(_PAUSE)

    async def _cast(self) -> None:
        command = self._worker.controls.core.commands.cast.format(spell=self._way.spell)
        self._bot.send("CMSG_SET_SELECTION", guid=self._bot.me.guid)
        try:
            await self._gm.run(command)
        except RefusedError as error:
            if self._gm.is_unavailable(error):
                text = f"{error} A spell needs an account that may use `.cast`."
                raise SetupError("no-rights", text, by_design=True) from None
            self._note_refusal(error.reason)

    async def _leave(self) -> None:
        """For where new characters start. A second try is on the map that the spell leads to."""
        start, end = self._worker.home, self._way.position
        await self._gm.go(start)
        if end and not self._as_gm and not self._way.host:
            with suppress(ActionError):
                await self._gm.go(replace(end, z=end.z + _CLEAR))

    async def _meet(self, host: Host) -> WorldObject:
        await self._gm.set_mode(True)
        creature = await visit(self._worker, host.npc)
        await self._factions.make_neutral(self._worker, creature.faction)
        return await visit(self._worker, host.npc)

    async def _reach(self, host: Host) -> WorldObject | None:
        """Beside the object, or above a trap. Some cores show no client a trap."""
        if host.quest and host.quest not in self._bot.quests.log:
            self._worker.used_up = True
            with self._worker.setting_up("cannot-try", by_design=True):
                await self._gm.add_quest(host.quest)
        if not host.npc.spawns:
            return await self._summon(host)
        for spawn in host.npc.spawns[:_MOST_SPAWNS]:
            at, self._trip.spawn = spawn.position, spawn
            with self._worker.setting_up("not-there", by_design=True):
                await self._gm.go(replace(at, z=at.z + _CLEAR))
            await self._bot.barrier()
            near = self._bot.objects.nearby("game object", entry=host.npc.entry)
            found = next((o for o in near if o.position and o.position.distance_to(at) < 1), None)
            if host.is_trap and (found or not spawn.depends_on):
                return found
            if found:
                with self._worker.setting_up("not-there", by_design=True):
                    await self._gm.go(at)
                return found
        first = host.npc.spawns[0]
        hint = f" That depends on {first.depends_on}." if first.depends_on else ""
        text = f"Its spawn {first.guid} is not in the world now.{hint}"
        raise SetupError("not-there", text, by_design=True, by_chance=bool(hint))

    async def _summon(self, host: Host) -> WorldObject:
        self._worker.used_up = True  # the object goes with its summoner
        await self._leave()
        await self._bot.barrier()
        others = {obj.guid for obj in self._bot.objects}
        await self._cast()
        await self._bot.barrier()
        for found in self._bot.objects.nearby("game object", entry=host.npc.entry):
            if found.guid not in others and found.position:
                await self._gm.go(found.position)
                return found
        raise cannot(f"No row spawns it, and a cast of spell {self._way.spell} brought none.")

    async def _open(self, found: WorldObject, choice: Choice) -> Option:
        """Click through to the last option. In GM mode, some cores show all that there are."""
        if choice.price:
            await self._gm.add_money(choice.price)
        npcs, click = self._bot.npcs, choice.path[0]
        try:
            option = _shown(await npcs.gossip(found), click)
            for click in choice.path[1:]:
                option = _shown(await npcs.choose(option), click)
        except ActionError as error:
            raise NotOfferedError(click, str(error)) from None
        return option


def _shown(window: Menu | None, click: Click) -> Option:
    options = [o for o in window.options if click.option.reads(o.text)] if window else []
    if not options:
        raise NotOfferedError(click, f"Its window lacks the option {click.option}.")
    if len(options) != click.namesakes:
        raise cannot(f"Several rows read {click.option}, and the window does not say which it has.")
    return options[click.index]
