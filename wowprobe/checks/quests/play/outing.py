"""One bot at work on one quest: what it still lacks, and finding what to work on."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from wowprobe.causes import CauseCode
from wowprobe.checks.quests.play.plan import CONTINENTS, Way
from wowprobe.checks.visits import Factions
from wowprobe.client.world.character.loot import Spoils
from wowprobe.client.world.objects.kinds import WorldObject
from wowprobe.client.world.objects.sight import REACH
from wowprobe.errors import IgnoredError
from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.protocol.fields import update_fields
from wowprobe.serverdb.objectives import Objective, Objectives
from wowprobe.serverdb.quests import Quest
from wowprobe.serverdb.targets import Target
from wowprobe.sweeping.worker import Worker, cannot
from wowprobe.triggers.table import TriggerTable

T = TypeVar("T", bound=WorldObject)

_MOST_PLACES = 12
_IN_SIGHT = 40
"""Yards, within which every core shows what is there."""
_GLANCE = 0.25
RETURN = 6
"""Seconds that something gets to come back after a command, or to go after its use."""


@dataclass(frozen=True)
class Miss:
    """What a try showed, should it turn out to have brought nothing."""

    code: CauseCode
    happened: str
    """As in "5 kills of X gave no credit", with `{}` for the number."""
    why: str
    doubt: str | None = None
    """Why it proves nothing."""


def code_doubt(target: Target) -> str | None:
    return f"Its C++ script `{target.code}` may be why." if target.code else None


@dataclass(frozen=True)
class World:
    build: Build
    tables: Objectives
    factions: Factions
    triggers: TriggerTable


class Outing:
    def __init__(self, worker: Worker, quest: Quest, world: World) -> None:
        self.worker, self.quest, self.world = worker, quest, world
        self.bot, self.gm, self.at = worker.bot, worker.gm, update_fields(world.build)
        self.commands = worker.controls.core.commands
        self.has_explored = self._was_attacked = False
        self.wanted = Counter(quest.wanted)
        """What to take of any loot."""

    def lacking(self, objective: Objective) -> int:
        """By the server's own count, if its row has this objective."""
        (kind, entry), line = objective.ref, self.bot.quests.log.get(self.quest.id)
        if kind == "event":
            return 0 if self.has_explored or (line and line.complete) else 1
        goals = [g for g in (line.objectives if line else ()) if (g.kind, g.entry) == (kind, entry)]
        if goals:
            return sum(goal.needed - goal.done for goal in goals)
        held = self.bot.inventory.count(entry) if kind == "item" else 0
        return max(objective.count - held, 0)

    async def go(self, to: Position) -> None:
        """Out of GM mode, in which conditions hold and every phase shows."""
        await self.gm.go(to, gm=False)

    @asynccontextmanager
    async def sheltered(self, way: Way) -> AsyncIterator[None]:
        """In GM mode once the bot has been attacked, as each blow breaks off a cast.

        Not where GM mode would waive a condition or a requirement.
        """
        is_guarded = way.target is not None and self.world.tables.is_aimed_at(way.target)
        self._was_attacked |= self.bot.me.in_combat
        hides = self._was_attacked and not (is_guarded or way.source.is_conditional)
        if hides:
            await self.gm.set_mode(True)
        try:
            yield
        finally:
            self._was_attacked |= self.bot.me.in_combat
            if hides and self.bot.online:
                await self.gm.set_mode(False)

    async def reach(self, found: WorldObject) -> None:
        if found.distance > REACH / 2 and found.position:
            await self.go(found.position)

    async def wait(self, is_done: Callable[[], object], seconds: float = RETURN) -> bool:
        """No verdict rests on this running out."""
        for _ in range(round(seconds / _GLANCE)):
            if is_done():
                return True
            await self.bot.stay(_GLANCE)
            await self.bot.barrier()
        return bool(is_done())

    async def take(self, spoils: Spoils, *, everything: bool = False) -> None:
        """What is wanted. With `everything` the rest is thrown away, so that a chest is used up."""
        inventory, loot = self.bot.inventory, self.bot.loot
        try:
            if everything:
                await loot.take_money()
            for drop in spoils.drops:
                had = inventory.count(drop.entry)
                is_wanted = had < max(self.wanted[drop.entry], self._asked(drop.entry))
                if is_wanted or everything:
                    await loot.take(drop)
                if everything and not is_wanted:
                    await self.gm.discard_item(drop.entry, drop.count)
        finally:
            await loot.close()

    def _asked(self, item: int) -> int:
        line = self.bot.quests.log.get(self.quest.id)
        goals = line.objectives if line else ()
        return sum(goal.needed for goal in goals if (goal.kind, goal.entry) == ("item", item))

    def doubt(self, target: Target) -> str | None:
        """What may open up a target that a player cannot touch now."""
        tables, quest = self.world.tables, self.quest
        if target.has_ai or tables.is_aimed_at(target) or quest.is_scripted:
            return "A script may change that."
        if self.bot.position.map not in CONTINENTS:
            return "The script of its dungeon may change that."
        return tables.doubt(quest, target)


class Search:
    """Goes from one spawn of a target to the next, for as long as none in sight will do."""

    def __init__(self, outing: Outing, target: Target) -> None:
        self._outing, self._target = outing, target
        self._places = self._unseen_places()
        self._has_arrived = False
        self.put_off: Counter[int] = Counter()
        """By guid: how often it was of no use. The others come first."""

    async def next(self, kind: type[T], is_fit: Callable[[T], bool]) -> T:
        """Raises SetupError, for a skip, if there is none."""
        outing, ref = self._outing, self._target.ref

        def best() -> T | None:
            near = outing.bot.objects.nearby(ref.kind, entry=ref.entry)
            fit = [each for each in near if isinstance(each, kind) and is_fit(each)]
            return min(fit, key=lambda each: self.put_off[each.guid], default=None)

        why = "None is in the world now, and free."
        if self._has_arrived and await outing.wait(best):
            self._places = self._unseen_places()
        while not (self._has_arrived and (found := best())):
            if (place := next(self._places, None)) is None:
                if self._has_arrived and await outing.wait(best) and (found := best()):
                    break  # it was on its way back
                raise cannot(f"{self._target}: {why}", "not-there", by_chance=True)
            try:
                await outing.go(place)
            except IgnoredError as error:
                why = str(error)
                continue
            await outing.bot.barrier()
            self._has_arrived = True
        await outing.reach(found)
        return found

    def _unseen_places(self) -> Iterator[Position]:
        seen: list[Position] = []
        for spawn in self._target.spawns:
            place = spawn.position
            if len(seen) < _MOST_PLACES and all(place.distance_to(p) > _IN_SIGHT for p in seen):
                seen.append(place)
                yield place
