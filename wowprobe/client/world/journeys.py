"""Journeys: walks over the navmesh, joined by the portals that the character qualifies for."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from wowprobe.client.events import Arrived, Refused, Teleported, TriggerSent
from wowprobe.client.requests import LATE_ANSWER
from wowprobe.client.world.arguments import check_timeout
from wowprobe.client.world.movement.itinerary import Portal, Walk, itinerary
from wowprobe.client.world.movement.walker import WalkEnd
from wowprobe.client.world.subject import Subject
from wowprobe.errors import ActionError, DeadlineError, InputError, NoRouteError
from wowprobe.navigation.pacing import Work, in_slices
from wowprobe.position import Position, check_coordinates
from wowprobe.serverdb.conditions import NOTHING, Need, all_of, holds, meeting
from wowprobe.serverdb.model import ServerTables, Teleport

if TYPE_CHECKING:
    from wowprobe.client.world import World

_MOST_DEAD_ENDS = 16
"""Walks that the navmesh turns down, before a plan is given up."""
_MOST_USES = 2
_UNSEEN = ("quest rewarded", "rank")


@dataclass(frozen=True)
class _Traveller:
    """What a client knows of its character, as conditions ask it."""

    team: str
    level: int | None
    items: tuple[int, ...]
    quests: tuple[int, ...]
    auras: tuple[int, ...]
    rewarded: tuple[int, ...] = ()
    rank: int = 0


class _Attempt(NamedTuple):
    end: WalkEnd
    went_through: bool = False
    refusal: str | None = None
    """Why the portal did not work, if the bot got as far as trying it."""


class Journeys(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.busy = False

    async def travel(
        self, x: float, y: float, z: float | None, map: int | None, timeout: float | None
    ) -> WalkEnd:
        check_coordinates(x, y, z or 0)
        if map is not None and not (isinstance(map, int) and 0 <= map < 2**32):
            raise InputError(f"A map is given by its id, not by {map!r}.")
        body = self._world.body
        body.check_in_world()
        await body.wait_ready()
        map = body.map if map is None else map
        if z is None:
            _ = self._world.pathfinder.mesh
            z = await in_slices(self._world.ground.height(map, x, y, body.point[2]))
        end = await self._within(timeout, Position(map, x, y, z))
        if isinstance(end, Arrived):
            self._session.emit(end)
        return end

    async def enter(self, map: int, timeout: float | None) -> WalkEnd:
        """As far as the first landing on this map."""
        return await self._within(timeout, map)

    async def _within(self, timeout: float | None, goal: Position | int) -> WalkEnd:
        world = self._world
        if timeout is not None:
            check_timeout(timeout)
        _ = world.pathfinder.mesh
        world.walker.check_can_leave("travel")
        if self.busy:
            raise ActionError("The bot is already travelling. Wait for that, or cancel it.")
        self.busy = True
        try:
            async with asyncio.timeout(None if timeout == math.inf else timeout) as deadline:
                return await self._go(goal)
        except TimeoutError:
            if not deadline.expired():
                raise
            late = f"Waited {timeout:g} s for the journey to end."
            raise DeadlineError(f"{late} The bot is at {world.body.position}.") from None
        finally:
            self.busy = False

    async def _go(self, goal: Position | int) -> WalkEnd:
        body, pathfinder = self._world.body, self._world.pathfinder
        shut: dict[int, str] = {}
        used: Counter[int] = Counter()
        while True:
            dead_ends: dict[Walk, NoRouteError] = {}
            if isinstance(goal, Position) and goal.map == body.map:
                try:
                    return await pathfinder.go(goal.point)
                except NoRouteError as error:
                    if self._world.tables is None:
                        raise
                    dead_ends[body.position, None] = error
            portal = (await self._plan(goal, shut, dead_ends))[0]
            end, went_through, refusal = await self._go_through(portal)
            id = portal.volume.id
            if refusal is not None:
                shut[id] = refusal
            elif not went_through or goal == body.map:
                return end
            used[id] += 1
            if used[id] == _MOST_USES:
                shut.setdefault(id, f"leads to {body.position}, not where the tables say")

    async def _go_through(self, portal: Portal) -> _Attempt:
        world, session, volume = self._world, self._session, portal.volume
        if world.checker.latch.held == volume:
            end = await world.pathfinder.leave(volume)
            if not isinstance(end, Arrived):
                return _Attempt(end)
        heard: list[TriggerSent | Refused | Teleported] = []
        with ExitStack() as stops:
            for kind in (TriggerSent, Refused, Teleported):
                stops.callback(session.listeners.add(kind, heard.append))
            end = await world.pathfinder.go(volume)
            if isinstance(end, Arrived) and not any(isinstance(e, Refused) for e in heard[-1:]):
                await session.sleep(LATE_ANSWER)
                await world.barrier.settle()
        sent = [n for n, e in enumerate(heard) if getattr(e, "trigger", None) == volume.id]
        answers = heard[sent[-1] :] if sent else []
        if teleports := [event for event in answers if isinstance(event, Teleported)]:
            return _Attempt(teleports[-1], went_through=True)
        if not isinstance(end, Arrived):
            return _Attempt(end)
        texts = [event.text for event in answers if isinstance(event, Refused)]
        if texts:
            return _Attempt(end, refusal=f"was refused: {texts[0].rstrip('.')}")
        return _Attempt(end, refusal="did nothing" if sent else "was not entered")

    async def _plan(
        self, goal: Position | int, shut: dict[int, str], dead_ends: dict[Walk, NoRouteError]
    ) -> list[Portal]:
        """Portals that lead there, with every walk between them known to be possible."""
        world = self._world
        map = goal.map if isinstance(goal, Position) else goal
        if world.tables is None:
            raise InputError(
                f"The bot is on map {world.body.map}, and needs the server's tables to find the "
                f"portals to map {map}. Give --tables (tables= in Python)."
            )
        tables, start = await world.tables.portals(), world.body.position
        why_not = dict(shut)
        portals = await in_slices(self._portals(tables, why_not))
        usable = [portal for portal in portals if portal.volume.id not in why_not]
        if (chain := await self._chain(start, goal, usable, dead_ends)) is not None:
            return chain
        gated = await self._chain(start, goal, portals, dead_ends) or ()
        if reasons := [f"trigger {v.id} {why_not[v.id]}" for v, *_ in gated if v.id in why_not]:
            raise NoRouteError(
                f"The way to map {map} is shut: {'; '.join(reasons)}.", ends_at=start
            )
        if dead_ends:
            raise next(iter(dead_ends.values()))
        none = f"No portals lead from map {start.map} to map {map}."
        raise NoRouteError(f"{none} A boat or a flight is an action of its own.", ends_at=start)

    async def _chain(
        self,
        start: Position,
        goal: Position | int,
        portals: Sequence[Portal],
        dead_ends: dict[Walk, NoRouteError],
    ) -> list[Portal] | None:
        for _ in range(_MOST_DEAD_ENDS):
            chain = await in_slices(itinerary(start, goal, portals, dead_ends))
            if chain is None or await self._is_walkable(start, chain, goal, dead_ends):
                return chain
        return None

    async def _is_walkable(
        self,
        start: Position,
        chain: Sequence[Portal],
        goal: Position | int,
        dead_ends: dict[Walk, NoRouteError],
    ) -> bool:
        """From the goal back: if that is out of reach, it is the thing to say."""
        starts = [start, *(portal.landing for portal in chain)]
        for here, portal in reversed(list(zip(starts, [*chain, None], strict=True))):
            try:
                if portal is not None and (here is not start or self._world.body.seat is None):
                    await self._world.pathfinder.plan(here, portal.volume)
                elif portal is None and isinstance(goal, Position):
                    missed = next((why for (_, to), why in dead_ends.items() if to is None), None)
                    if missed and not await self._world.pathfinder.leads_back(goal, here):
                        raise missed
                    await self._world.pathfinder.plan(here, goal.point)
            except NoRouteError as error:
                dead_ends[here, portal.volume.id if portal else None] = error
                return False
        return True

    def _portals(self, tables: ServerTables, why_not: dict[int, str]) -> Work[list[Portal]]:
        """All of them. `why_not` gains those that the character does not qualify for."""
        world, me = self._world, self._world.me
        items = tuple(item.entry for item in world.inventory for _ in range(min(item.count, 100)))
        auras = tuple(aura.spell for aura in me.auras)
        who = _Traveller(me.team, me.level, items, tuple(world.quests.log), auras)
        portals = []
        for id, row in tables.teleports.items():
            yield
            if (volume := world.checker.latch.table.get(id)) is None:
                continue
            need = NOTHING if me.is_gm else self._need(row, tables)
            if row.target.map in tables.closed and not me.is_gm:
                why_not.setdefault(id, "leads to a map that is closed")
            elif self._wants_raid(row, tables, volume.map):
                why_not.setdefault(id, "needs a raid group")
            elif meeting(need, who, lambda test, _: test.kind in _UNSEEN) is None:
                parts = need.parts if need.kind == "and" else (need,)
                unmet = all_of(part for part in parts if holds(part, who) is False)
                why_not.setdefault(id, f"needs {unmet}")
            portals.append(Portal(volume, row.target, is_sure=bool(holds(need, who))))
        return portals

    def _need(self, row: Teleport, tables: ServerTables) -> Need:
        from wowprobe.cores import get_core
        from wowprobe.serverdb.gates import needs_of

        core = get_core(tables.core, tables.build) if tables.core else self._session.core
        level = Need("level", row.required_level) if row.required_level else NOTHING
        guard = tables.guards.get(row.trigger, NOTHING)
        return all_of([level, guard, *needs_of(row, tables, core).values()])

    def _wants_raid(self, row: Teleport, tables: ServerTables, from_map: int) -> bool:
        world, map = self._world, row.target.map
        known = (tables.maps.get(map), world.data and world.data.maps.get(map))
        kind = next((each.kind for each in known if each and each.kind), None)
        return kind == "raid" and map != from_map and not (world.group.is_raid or world.me.is_gm)
