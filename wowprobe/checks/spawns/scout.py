"""A bot in GM mode that looks at the spawns around it, and asks the server about their rows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from wowprobe.checks.spawns.lookouts import above, along, level_distance
from wowprobe.client.events import Teleported
from wowprobe.client.world.objects.kinds import Creature, GameObject
from wowprobe.errors import ActionError, RefusedError
from wowprobe.position import Position
from wowprobe.serverdb.presence import Table
from wowprobe.serverdb.spawns import SpawnRow
from wowprobe.sweeping.worker import Worker

EXACT = 0.1
"""Yards."""
_NOT_FOUND = re.compile("(Creature|Object) not found")
_EVENT = re.compile(r"Hgameevent:(\d+)")
_CONTINENTS = (Position(0, 0, 0, 500), Position(1, 0, 0, 500))


@dataclass(frozen=True, slots=True)
class Seen:
    """A creature or an object, as it was when the bot looked."""

    table: Table
    guid: int
    entry: int
    position: Position
    is_dead: bool = False
    is_fighting: bool = False

    @property
    def first_entry(self) -> int:
        """With which it was spawned. A spell or a script may give it another."""
        return self.guid >> 24 & 0xFFFFFF

    def is_one_of(self, entries: tuple[int, ...]) -> bool:
        return self.entry in entries or self.first_entry in entries


@dataclass(frozen=True)
class Held:
    """What the server says of a row."""

    is_known: bool
    home: Position | None = None
    """Where it spawns that row, if it says."""


Sight = dict[tuple[Table, int], Seen]
"""By the counter of each guid."""


class Scout:
    def __init__(self, worker: Worker) -> None:
        self._worker, self._bot, self._core = worker, worker.bot, worker.controls.core
        self._lookout: Position | None = None
        self._sight: Sight = {}
        self._events: set[int] | None = None
        self._rows: dict[tuple[int, int], int] = {}
        """By map and guid in the world, the row that a spawn is known to be of."""

    async def from_lookout(self, row: SpawnRow, lookout: Position) -> Seen | None:
        """One look from there serves all the rows that ask for it in turn."""
        if lookout != self._lookout:
            self._lookout, self._events = None, None
            self._sight = await self._look(lookout)
            self._lookout = lookout
        return await self._find(row, self._sight)

    async def search(self, row: SpawnRow) -> Seen | None:
        """Anew: at its place, wherever the server says that it is, and along its route."""
        if seen := await self._find(row, await self._look(above(row.position))):
            return seen
        if row.table == "creature" and self._core.spawning.go_follows != "never":
            await self._go_to(row)
            if seen := await self._find(row, await self._look(None)):
                return seen
        for lookout in along([Position(row.position.map, *point) for point in row.route or ()]):
            if seen := await self._find(row, await self._look(lookout)):
                return seen
        return None

    async def ask(self, row: SpawnRow) -> Held:
        follows = self._core.spawning.go_follows if row.table == "creature" else "never"
        if follows == "on its map":
            await self._worker.gm.go(next(c for c in _CONTINENTS if c.map != row.position.map))
        held = await self._go_to(row)
        return Held(held.is_known) if follows == "always" else held

    async def events(self, *, anew: bool = False) -> set[int]:
        """The game events that run."""
        if self._events is None or anew:
            with self._worker.setting_up("cannot-try", by_design=True):
                said = await self._worker.gm.run(self._core.commands.list_events)
            self._events = {int(id) for line in said for id in _EVENT.findall(line)}
        return self._events

    async def may_be_respawning(self, row: SpawnRow) -> bool:
        if (command := self._core.commands.list_respawns) is None:
            return self._core.spawning.removes_the_dead
        await self._worker.gm.go(above(row.position))
        with self._worker.setting_up("cannot-try", by_design=True):
            said = await self._worker.gm.run(command)
        return any(line.startswith(f"{row.guid} ") for line in said)

    async def _go_to(self, row: SpawnRow) -> Held:
        commands, landings = self._core.commands, list[Teleported]()
        command = commands.go_to_spawn if row.table == "creature" else commands.go_to_object
        stop = self._bot.on(Teleported, landings.append)
        try:
            said = await self._worker.gm.run(command.format(guid=row.guid))
        except RefusedError as error:
            if self._worker.gm.is_unavailable(error):
                raise
            said = [error.reason]
        finally:
            stop()
        if any(map(_NOT_FOUND.match, said)):
            return Held(is_known=False)
        if not landings:
            return Held(is_known=True)
        with suppress(ActionError):  # off any trap that lies there
            await self._worker.gm.go(above(landings[0].position))
        return Held(True, landings[0].position)

    async def _look(self, lookout: Position | None) -> Sight:
        self._worker.note_action()
        if lookout is not None:
            await self._worker.gm.go(lookout)
        await self._bot.barrier()
        return dict(self._in_sight())

    def _in_sight(self) -> Iterator[tuple[tuple[Table, int], Seen]]:
        for obj in self._bot.objects:
            if (at := obj.position) is None:
                continue
            guid = obj.guid
            if isinstance(obj, GameObject):
                yield ("gameobject", guid.counter), Seen("gameobject", guid, obj.entry, at)
            elif isinstance(obj, Creature) and not guid.is_pet:
                seen = Seen("creature", guid, obj.entry, at, not obj.is_alive, obj.in_combat)
                yield ("creature", guid.counter), seen

    async def _find(self, row: SpawnRow, sight: Sight) -> Seen | None:
        rules = self._core.spawning
        namesake = sight.get((row.table, row.guid)) if rules.keeps_guids else None
        if rules.says_row is None or (namesake and namesake.is_one_of(row.entries)):
            return namesake
        # Of another entry, only what stands on its very place is worth a question.
        near = [
            seen
            for seen in sight.values()
            if seen.table == row.table
            and (seen.is_one_of(row.entries) or seen.position.distance_to(row.position) < EXACT)
        ]
        for seen in sorted(near, key=lambda seen: level_distance(seen.position, row.position)):
            if await self._row_of(seen, row, rules.says_row) == row.guid:
                return seen
        return None

    async def _row_of(self, seen: Seen, likely: SpawnRow, says_row: str) -> int | None:
        """No command names an object's row. It is of the first that has its entry and place."""
        key = (seen.position.map, seen.guid)
        if key in self._rows:
            return self._rows[key]
        if seen.table == "creature":
            self._rows[key] = await self._ask_row(seen, says_row)
        elif seen.is_one_of(likely.entries) and seen.position.distance_to(likely.position) < EXACT:
            self._rows[key] = likely.guid
        return self._rows.get(key)

    async def _ask_row(self, seen: Seen, says_row: str) -> int:
        """0 for a creature that has none, or is gone."""
        if self._bot.objects.get(seen.guid) is None:
            await self._look(above(seen.position))
        self._bot.send("CMSG_SET_SELECTION", guid=seen.guid)
        try:
            said = await self._worker.gm.run(self._core.commands.describe_creature)
        except RefusedError as error:
            if self._worker.gm.is_unavailable(error):
                raise
            return 0
        found = re.search(says_row, " ".join(said))
        return int(found[1]) if found else 0
