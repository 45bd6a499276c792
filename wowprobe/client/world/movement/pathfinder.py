"""Going somewhere on one map, over the navmesh."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from wowprobe.client.events import Arrived, Died, PutBack, Teleported
from wowprobe.client.requests import cannot
from wowprobe.client.ticker import TICK
from wowprobe.client.world.movement.ground import NOISE
from wowprobe.client.world.movement.legs import STEP_HEIGHT, Course, Leg, Way, with_leaps
from wowprobe.client.world.movement.state import Gait
from wowprobe.client.world.movement.walker import WalkEnd
from wowprobe.client.world.subject import Subject
from wowprobe.errors import InputError, NoRouteError
from wowprobe.navigation.geometry import SIDEWAYS, UP_OR_DOWN, between
from wowprobe.navigation.pacing import Work, in_slices
from wowprobe.position import Point, Position
from wowprobe.triggers.volume import AreaTrigger

if TYPE_CHECKING:
    from wowprobe.navigation import NavMesh, Route

Goal = Point | AreaTrigger

_MOST_DETOURS = 12
_MOST_SETBACKS = 5
"""Times in a row that the server may move the bot without its getting any farther."""
_PROGRESS = 20.0
_AFTER_PUT_BACK = 1.2
"""Seconds. vmangos drops all movement for up to 1.1 s after it has rejected a move."""
_CLIFF = 3.0
_MERGE = 8.0
"""Yards over which a route goes from the bot's own height to the mesh's."""
_SHORTEST_LEG = 0.05
_GANGWAY = 50.0
_BATCH = 256


class _Volumes(NamedTuple):
    portals: list[AreaTrigger]
    """Never entered by the way."""
    suspects: set[int]
    """Those that may be portals. They are entered only if no way leads round."""


class _Option(NamedTuple):
    """A course, and how it was asked for."""

    route: "Route"
    course: Course
    suspects: list[AreaTrigger]
    """Those that it enters."""
    avoid: list[AreaTrigger]
    gently_near: "Route | None"

    @property
    def flaws(self) -> tuple[int, float, int]:
        """The gravest first."""
        return len(self.suspects), self.course.toll, len(self.course.cliffs)


class Pathfinder(Subject):
    @property
    def mesh(self) -> "NavMesh":
        if (mesh := self._world.ground.mesh) is None:
            raise InputError(
                "The bot needs a navmesh to find its way. Give --data (data= in Python) a "
                "server's data folder that has mmaps/, or walk in straight lines."
            )
        return mesh

    async def go(self, goal: Goal) -> WalkEnd:
        """Plans again whenever the server has moved the bot, other than by a teleport."""
        body = self._world.body
        shortest, setbacks = math.inf, 0
        while True:
            if end := await self._find_footing():
                return end
            start = body.position
            with self._ending() as ends:
                legs = await self.plan(start, goal)
            if ends:
                return ends[0]
            if body.position.point == start.point:
                end = await self._world.walker.follow(legs)
                if isinstance(end, Arrived | Teleported | Died):
                    return end
            length = _length(start.point, legs)
            setbacks = 1 if length < shortest - _PROGRESS else setbacks + 1
            shortest = min(shortest, length) if setbacks == 1 else shortest
            if setbacks == _MOST_SETBACKS:
                why = f"the server has moved the bot back {setbacks} times, last to {body.position}"
                raise cannot("go on", why)
            if isinstance(end, PutBack):
                await self._session.sleep(_AFTER_PUT_BACK)

    async def approach(self, goal: Point, short: float, timeout: float | None) -> WalkEnd:
        """Stop so many yards before the goal. Without a route, go straight."""
        body, ground = self._world.body, self._world.ground
        await body.wait_ready()
        start = body.position
        legs: list[Leg] = []
        is_far = math.dist(start.point, goal) > short
        if is_far and ground.has_mesh(start.map, start.point):
            with self._ending() as ends, suppress(NoRouteError):
                legs = await self.plan(start, goal) if await self._is_grounded(start) else []
            if ends:
                return ends[0]
        legs = _cut_short(body.point, legs if body.point == start.point else [], goal, short)
        end = await self._world.walker.follow(legs, timeout)
        if isinstance(end, Arrived):
            self._session.emit(end)
        return end

    async def leave(self, volume: AreaTrigger) -> WalkEnd:
        """The game sends a trigger again only after that."""
        map, (x, y, z) = volume.map, self._world.body.point
        for yards in (volume.reach / 2 + 2, volume.reach + 2, 2 * volume.reach + 2):
            for angle in (n * math.tau / 8 for n in range(8)):
                near = (x + yards * math.cos(angle), y + yards * math.sin(angle), z)
                spot = await in_slices(
                    self._world.ground.mesh_near(map, near, SIDEWAYS, UP_OR_DOWN)
                )
                if spot and volume.distance(*spot) > 1:
                    with suppress(NoRouteError):
                        return await self.go(spot)
        why = f"The bot is inside trigger {volume.id}, and finds no floor outside it."
        raise NoRouteError(why, ends_at=self._world.body.position)

    async def plan(self, start: Position, goal: Goal) -> list[Leg]:
        """Round the portals, and round what may be a portal or is a cliff, where that can be."""
        map, volumes = start.map, await self._volumes(start, goal)
        origin = await in_slices(self._on_mesh(map, start.point, falls=True))
        aim = goal if isinstance(goal, AreaTrigger) else await in_slices(self._on_mesh(map, goal))

        async def option(avoid: list[AreaTrigger], gently_near: "Route | None") -> _Option:
            if gently_near is None:
                route = await self.mesh.plan(map, origin, aim, avoid=avoid)
            else:
                route = await self.mesh.plan_gently(gently_near, origin, aim, avoid)
            if route.problem is not None:
                raise NoRouteError(route.problem, ends_at=Position(map, *route.points[-1]))
            course = await in_slices(self._lay(start.point, route, goal))
            suspects = await in_slices(self._crossed(start, course, volumes.suspects))
            return _Option(route, course, suspects, avoid, gently_near)

        best = await option(volumes.portals, None)
        if best.course.toll:
            with suppress(NoRouteError):  # its wider search may meet the cap on memory
                gentle = await option(volumes.portals, best.route)
                best = min(best, gentle, key=lambda each: each.course.toll)
        last, tried = best, set()
        for _ in range(_MOST_DETOURS):
            cliffs = (AreaTrigger(0, map, *cliff.middle, _CLIFF) for cliff in last.course.cliffs)
            obstacles = (*last.suspects, *cliffs)
            if (obstacle := next((o for o in obstacles if o not in tried), None)) is None:
                break
            tried.add(obstacle)
            with suppress(NoRouteError):
                last = await option([*last.avoid, obstacle], last.gently_near)
                best = min(best, last, key=lambda each: each.flaws)
        return best.course.legs

    async def leads_back(self, goal: Position, start: Position) -> bool:
        """From a goal that is walled in, this fails at once; the search for it would take long."""
        back = await in_slices(self._on_mesh(goal.map, goal.point))
        there = await in_slices(self._on_mesh(goal.map, start.point, falls=True))
        return (await self.mesh.plan(goal.map, back, there)).complete

    async def _volumes(self, start: Position, goal: Goal) -> _Volumes:
        def is_meant(volume: AreaTrigger) -> bool:
            return volume == goal if isinstance(goal, AreaTrigger) else volume.contains(*goal)

        checker = self._world.checker
        rows = [] if checker.mode == "off" else checker.latch.table.on_map(start.map)
        rows = [row for row in rows if not is_meant(row) and not row.contains(*start.point)]
        if self._world.tables is None:
            return _Volumes([], {row.id for row in rows})
        tables = await self._world.tables.portals()
        portals = [row for row in rows if row.id in tables.teleports]
        return _Volumes(portals, {row.id for row in rows if row.id in tables.scripts})

    def _on_mesh(self, map: int, point: Point, *, falls: bool = False) -> Work[Point]:
        """The mesh may be far under a point in water, or in the air."""
        ground = self._world.ground
        if not ground.is_in_water(map, point):
            near = yield from ground.mesh_near(map, point, SIDEWAYS, UP_OR_DOWN)
            if near or not falls:
                return point
        step = (yield from ground.mesh_under(map, point)) or (
            yield from ground.mesh_under(map, point, SIDEWAYS)
        )
        return step.point if step else point

    def _lay(self, start: Point, route: "Route", goal: Goal) -> Work[Course]:
        body, steps = self._world.body, route.steps
        footings = []
        for first in range(0, len(steps), _BATCH):
            yield
            batch = steps[first : first + _BATCH]
            footings += self._world.ground.footings(route.map, batch, on_water=body.walks_on_water)
        legs: list[Leg] = []
        here, swam, gone = start, footings[0].swims, 0.0
        above = start[2] - footings[0].z
        merge = max(_MERGE, 2 * abs(above))
        for number, (step, (z, swims)) in enumerate(zip(steps, footings, strict=True)):
            if number % _BATCH == 0:
                yield
            if (yards := math.dist(here[:2], step.point[:2])) >= _SHORTEST_LEG:
                gone += yards
                here = (*step.point[:2], z + above * max(1 - gone / merge, 0.0))
                legs.append(Leg(here, Way.SWIM if swims or swam else Way.RUN))
                swam = swims
        depth = route.points[-1][2] if isinstance(goal, AreaTrigger) else goal[2]
        if footings[-1].swims and abs(min(depth, footings[-1].z) - here[2]) > STEP_HEIGHT:
            legs.append(Leg((*here[:2], min(depth, footings[-1].z)), Way.SWIM))
        return (yield from with_leaps(start, legs, body.speeds["run"]))

    def _crossed(
        self, start: Position, course: Course, suspects: set[int]
    ) -> Work[list[AreaTrigger]]:
        table = self._world.checker.latch.table
        found: dict[AreaTrigger, None] = {}
        points = [start.point, *(leg.end for leg in course.legs)]
        for a, b in pairwise(points if suspects else ()):
            yield
            for row in table.near(start.map, a, b):
                if row.id in suspects and row.crossing(a, b) and not row.contains(*points[-1]):
                    found[row] = None
        return list(found)

    async def _is_grounded(self, at: Position) -> bool:
        ground = self._world.ground
        near = await in_slices(ground.mesh_near(at.map, at.point, SIDEWAYS, NOISE))
        return near is not None or ground.is_in_water(at.map, at.point)

    async def _find_footing(self) -> WalkEnd | None:
        """Step off a transport, or fall out of mid-air. Returns what cut that short."""
        world, body, ground = self._world, self._world.body, self._world.ground
        await body.wait_ready()
        with self._ending() as ends:
            while body.gait in (Gait.FALLING, Gait.CARRIED):
                await self._session.sleep(TICK)
            map, here = body.map, body.point
            if body.gait is Gait.DEAD:
                return Died(body.position)
            if body.seat is not None:
                world.walker.check_can_leave("travel")
                pier = await in_slices(ground.mesh_near(map, here, _GANGWAY, NOISE))
                if pier and not ends:
                    await world.walker.follow([Leg(pier)])
            elif ground.has_mesh(map, here) and not await self._is_grounded(body.position):
                can_fall = body.is_free and not (body.rooted or ends)
                if can_fall and ground.under(map, here):
                    await world.air.fall(None)
                    await world.barrier.settle()  # it may have been deadly, or ended in a portal
        return ends[0] if ends else None

    @contextmanager
    def _ending(self) -> Iterator[list[WalkEnd]]:
        """Collects what ends a journey, while no walk is under way that it could end."""
        ends: list[WalkEnd] = []
        with ExitStack() as stops:
            for kind in (Teleported, Died):
                stops.callback(self._session.listeners.add(kind, ends.append))
            yield ends


def _length(start: Point, legs: Sequence[Leg]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise([start, *(leg.end for leg in legs)]))


def _cut_short(start: Point, legs: Sequence[Leg], goal: Point, short: float) -> list[Leg]:
    """As far as the first that ends near enough; or all, and then straight on."""
    for count, leg in enumerate(legs, 1):
        if math.dist(leg.end, goal) <= short:
            return list(legs[:count])
    here, way = (legs[-1].end, legs[-1].way) if legs else (start, Way.RUN)
    part = max(1 - short / max(math.dist(here, goal), 0.01), 0.0)
    return [*legs, Leg(between(here, goal, part), way if way is Way.SWIM else Way.RUN)]
