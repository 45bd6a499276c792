"""Taking one way with a bot: the cast, the click or the step, and the wait for the teleport."""

import math
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from wowprobe.checks.teleports.ways import Way
from wowprobe.checks.visits import Factions, visit
from wowprobe.client.events import Refused, Teleported
from wowprobe.client.world.character.spells import Cast, CastFailed
from wowprobe.client.world.npcs.menus import Menu, Option
from wowprobe.client.world.objects.kinds import WorldObject
from wowprobe.errors import ActionError, IgnoredError, RefusedError
from wowprobe.position import Position
from wowprobe.serverdb.creatures import Spawn
from wowprobe.serverdb.teleports import Choice, Click, Host
from wowprobe.sweeping.worker import SetupError, Worker, cannot

_MOST_SPAWNS = 3
_STEP = 2.0
_CLEAR = 30.0
"""Yards above a trap, where it leaves the bot alone."""
_LONGEST_CAST = 32
"""Seconds. vmangos lets a cast by command take its cast time, and does not say that it began."""
_AFTER_CAST, _AFTER_CLICK = 2, 12
"""Seconds to wait once the bot's own spell has gone off, and for an object's or an NPC's."""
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
    by_command: bool = False
    """The object was used by a GM command, as no click works yet."""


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
        self._has_cast = False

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
        with self._listening():
            self._worker.note_action()
            await self._set_off(found, option)
            await self._wait()
        return self._trip

    @contextmanager
    def _listening(self) -> Iterator[None]:
        bot = self._bot
        stops = [
            bot.on(Teleported, self._note_landing),
            bot.on(Cast, self._note_cast),
            bot.on(Refused, lambda event: self._note_refusal(event.text)),
            bot.on(CastFailed, lambda event: self._note_refusal(f"{event.reason}.")),
        ]
        try:
            yield
        finally:
            for stop in stops:
                stop()

    def _note_landing(self, event: Teleported) -> None:
        is_own = self._own_jump and event.position.distance_to(self._own_jump) < 0.1
        if not is_own and self._trip.landed is None:
            self._trip.landed = event.position

    def _note_cast(self, cast: Cast) -> None:
        if (cast.caster, cast.spell) == (self._bot.me.guid, self._way.spell):
            self._has_cast = True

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
        elif found and not (host.is_unusable and await self._use_by_command(found)):
            with self._worker.setting_up("not-there", by_design=True):  # a use may take it away
                await self._bot.objects.use(found)

    async def _use_by_command(self, found: WorldObject) -> bool:
        """For an object that a script unlocks later, such as the way out after a boss."""
        spawn, commands = self._trip.spawn, self._worker.controls.core.commands.use_object
        if spawn is None or commands is None:
            return False
        select, use = commands
        others = (o.position for o in self._bot.objects.nearby("game object") if o is not found)
        self._own_jump = _away_from(next(filter(None, others), spawn.position), spawn.position)
        with self._worker.setting_up("cannot-try", by_design=True):
            await self._gm.go(self._own_jump, gm=self._as_gm)
            if f"Hgameobject:{spawn.guid}|" not in " ".join(await self._gm.run(select)):
                return False
            await self._gm.run(use)
        self._trip.by_command = True
        return True

    async def _wait(self) -> None:
        way, trip = self._way, self._trip
        if way.host is None:
            async for _ in self._pauses(_LONGEST_CAST):
                if self._has_cast or trip.landed or trip.refusal:
                    break
        delay = max(landing.delay for landing in way.landings)
        async for _ in self._pauses(delay + (_AFTER_CLICK if way.host else _AFTER_CAST)):
            if trip.landed:
                return

    async def _pauses(self, seconds: float) -> AsyncIterator[None]:
        """Each ends in a barrier, so that a slow server gets all the more time."""
        for _ in range(math.ceil(seconds / _PAUSE)):
            await self._worker.controls.settle()
            yield
            await self._bot.stay(_PAUSE)

    async def _cast(self) -> None:
        commands = self._worker.controls.core.commands
        command = commands.cast.format(spell=self._way.spell)
        self._bot.send("CMSG_SET_SELECTION", guid=self._bot.me.guid)
        try:
            await self._gm.run(command)
        except RefusedError as error:
            if self._gm.is_unavailable(error):
                text = f"{error} A spell needs an account that may use `.cast`."
                raise SetupError("no-rights", text, by_design=True) from None
            self._note_refusal(error.reason)
        if self._trip.refusal and not commands.cast_is_free:
            text = "This core's command casts as a player does, and the bot may lack the means."
            raise cannot(f"{text} The server said: {self._trip.refusal}")

    async def _leave(self) -> None:
        """For the spell's focus, or where new characters start.

        A second try is on the map that the spell leads to.
        """
        way, end = self._way, self._way.position
        await self._gm.go(way.focus or self._worker.home)
        if way.focus:
            await self._bot.barrier()
        elif end and not self._as_gm and not way.host:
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
        with self._listening():
            await self._cast()
            async for _ in self._pauses(_LONGEST_CAST):
                await self._bot.barrier()
                near = self._bot.objects.nearby("game object", entry=host.npc.entry)
                if (found := next((o for o in near if o.guid not in others), None)) or (
                    self._trip.refusal
                ):
                    break
        if found and found.position:
            await self._gm.go(found.position)
            return found
        text = f"No row spawns it, and a cast of spell {self._way.spell} brought none."
        raise cannot(f"{text} The server said: {why}" if (why := self._trip.refusal) else text)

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


def _away_from(neighbour: Position, place: Position) -> Position:
    """Where `place` is the nearer of the two, however close together they are."""
    angle = math.atan2(place.y - neighbour.y, place.x - neighbour.x)
    return replace(place, x=place.x + _STEP * math.cos(angle), y=place.y + _STEP * math.sin(angle))


def _shown(window: Menu | None, click: Click) -> Option:
    options = [o for o in window.options if click.option.reads(o.text)] if window else []
    if not options:
        raise NotOfferedError(click, f"Its window lacks the option {click.option}.")
    if len(options) != click.namesakes:
        raise cannot(f"Several rows read {click.option}, and the window does not say which it has.")
    return options[click.index]
