"""What the navmesh adds to a probe: a way in over the floor, and steps from the landing."""

import math
from collections.abc import Iterator, Sequence

from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import Landing
from wowprobe.checks.portals.tester import Tester
from wowprobe.client.events import Arrived, PutBack
from wowprobe.dbc import GameData
from wowprobe.dbc.terrain import Terrain
from wowprobe.errors import ActionError, InputError
from wowprobe.navigation import SURFACES, WALKABLE, NavMesh, geometry
from wowprobe.navigation.footing import SIDEWAYS, UP, Footing, footing, nearest_floor
from wowprobe.navigation.islands import Islands
from wowprobe.navigation.pacing import Work, in_slices
from wowprobe.navigation.planning import find_route, route_between
from wowprobe.navigation.route import lay
from wowprobe.navigation.tile import Spot
from wowprobe.navigation.view import View
from wowprobe.navigation.volumes import box_around, grown
from wowprobe.position import Point, Position
from wowprobe.triggers.approach import Approach, is_clear, plan_approach
from wowprobe.triggers.table import TriggerTable
from wowprobe.triggers.volume import AreaTrigger

_RUN_UP, _DEPTH = 2.0, 1.0
"""Yards outside the volume at which the walk starts, and inside it at which it ends."""
_AROUND = 8.0
_MOST_STARTS = 40
_GAPS = (1, 2, 3, 5, 10)
_STROLL = 3.0
_HEADINGS = (0, 1, -1, 2, -2, 3, -3, 4)
"""In eighths of a turn from where the character looks."""
_LEDGE = 15.0
_MESH_ERROR = 4.5
"""Yards by which the mesh may bridge a dip in the ground."""
_PLATFORMS: dict[str | None, float] = {
    **dict.fromkeys(("transport", "ship", "map object", "type 33", None), 100.0),
    **dict.fromkeys(("door", "generic"), 15.0),
}
"""The objects that one can stand on, which are not in the mesh, and how far each may reach.

Type 33 is a building of 3.3.5a that can be destroyed, and None an object that we got no type for.
"""


async def way_in(volume: AreaTrigger, known: Knowledge) -> tuple[Approach, str | None]:
    """Over the floor if the navmesh has a way. Otherwise straight, with what to say of that."""
    remark = None
    try:
        if (mesh := known.mesh) and mesh.view(volume.map, SURFACES).knows(*box_around(volume)):
            if approach := await in_slices(_over_floor(mesh, volume, known.triggers)):
                return approach, None
            remark = await in_slices(_no_floor(mesh, volume))
    except InputError as error:
        remark = str(error)
    return plan_approach(volume, known.triggers), remark


def _over_floor(mesh: NavMesh, volume: AreaTrigger, table: TriggerTable) -> Work[Approach | None]:
    box = box_around(grown(volume, _AROUND))
    view = mesh.view(volume.map, WALKABLE, box=box)
    if not (goals := (yield from view.floors(volume))):
        return None
    # A portal often has a scrap of floor behind it, from which no player comes.
    islands = Islands(lambda: mesh.view(volume.map, WALKABLE))
    touched = set()
    for goal in goals:
        yield
        touched.add(islands.part(goal))
    starts = []
    for tile, polygon in (yield from view.polygons(*box)):
        yield
        for point in _points_on(tile.outline(polygon)):
            gap, spot = volume.distance(*point), Spot(tile, polygon, point)
            if gap and not table.containing(volume.map, *point):
                part = islands.part(spot)
                rank = (part not in touched, -islands.area(part), abs(gap - 2 * _RUN_UP))
                starts.append((rank, spot))
    starts.sort(key=lambda start: start[0])
    for _, (tile, polygon, point) in starts[:_MOST_STARTS]:
        start = Spot(tile, polygon, tile.closest(polygon, point))
        route = yield from route_between(view, start, volume, goals)
        if route.complete:
            yield from lay(route)
            approach = _last_yards(volume, [step.point for step in route.steps])
            if approach and is_clear(approach, volume, table):
                return approach
    return None


def _points_on(outline: geometry.Outline) -> Iterator[Point]:
    middle = geometry.middle(outline)
    yield middle
    yield from (geometry.between(corner, middle, 0.2) for corner in outline)


def _last_yards(volume: AreaTrigger, points: Sequence[Point]) -> Approach | None:
    entry = next((i for i, point in enumerate(points) if volume.contains(*point)), 0)
    if not entry:
        return None
    first = max((i for i in range(entry) if volume.distance(*points[i]) >= _RUN_UP), default=0)
    last = entry
    while points[last + 1 :] and math.dist(points[entry], points[last]) < _DEPTH:
        if not volume.contains(*points[last + 1]):
            break
        last += 1
    park = Position(volume.map, *points[first])
    return Approach(park, points[last], via=tuple(points[first + 1 : last]), on_floor=True)


def _no_floor(mesh: NavMesh, volume: AreaTrigger) -> Work[str | None]:
    view = mesh.view(volume.map, SURFACES)
    if (yield from view.floors(volume)):
        return None
    how = f"none is within {_GAPS[-1]} yd"
    for yards in _GAPS:
        if (yield from view.floors(grown(volume, yards))):
            how = f"one is within {yards} yd"
            break
    return (
        f"Its volume touches no floor of the navmesh ({how}), so the bot went in through the air."
    )


async def try_landing(tester: Tester) -> Landing | None:
    """See what the bot stands on, and take a few steps. None where the navmesh cannot tell."""
    known, place = tester.known, tester.bot.position
    try:
        if known.mesh is None or not (ground := await in_slices(footing(known.mesh, place))):
            return None
        if not ground.floors:
            return await _off_the_mesh(tester, known.mesh, ground)
        portals = [v for v in known.triggers.on_map(place.map) if v.id in known.tables.teleports]
        others = [volume for volume in portals if not volume.contains(*place.point)]
        x, y, z = start = ground.floors[0].point
        box = ((x - _AROUND, y - _AROUND, z - _AROUND), (x + _AROUND, y + _AROUND, z + _AROUND))
        view = known.mesh.view(place.map, WALKABLE, others, box)
        steps = await in_slices(_stroll(view, start, place.facing))
    except InputError as error:
        return Landing(str(error))
    if not steps:
        return Landing(f"The navmesh has no room to take {_STROLL:g} yd of steps at the landing.")
    try:
        end = await tester.controls.walk(steps)
    except ActionError as error:
        return Landing(f"It took no steps from the landing. {error}")
    moves: list[PutBack] = [end] if isinstance(end, PutBack) else []
    stop = tester.bot.on(PutBack, moves.append)
    try:
        await tester.controls.settle()
    finally:
        stop()
    if moves:
        text = (
            "The navmesh has a floor there, but the server does not let a player walk on it."
            " Look in its anti-cheat's log, and make its maps, vmaps and mmaps from one client."
        )
        return Landing(text, steps, ("put-back", "the server put the bot back at its first steps"))
    if not isinstance(end, Arrived) or tester.bot.position.distance_to(end.position) > _DEPTH:
        return Landing(f"After its first steps it was moved to {known.place(tester.bot.position)}.")
    return Landing("", steps)


def _stroll(view: View, start: Point, facing: float) -> Work[tuple[Point, ...]]:
    x, y, z = start
    for heading in (facing + eighths * math.tau / 8 for eighths in _HEADINGS):
        goal = (x + _STROLL * math.cos(heading), y + _STROLL * math.sin(heading), z)
        route = yield from find_route(view, start, goal)
        if geometry.sideways(start, route.points[-1]) > _STROLL - 1 and route.length < 3 * _STROLL:
            yield from lay(route)
            return tuple(step.point for step in route.steps)
    return ()


async def _off_the_mesh(tester: Tester, mesh: NavMesh, ground: Footing) -> Landing:
    data, place = tester.known.data, tester.bot.position
    terrain = (
        Terrain(data).height(place.map, *place.point[:2]) if isinstance(data, GameData) else None
    )
    floor = await in_slices(nearest_floor(mesh, place))
    if excuse := _excuse(place, ground, terrain, floor):
        return Landing(excuse)
    await tester.bot.barrier()
    await tester.bot.objects.learn_names()
    for thing in tester.bot.objects.nearby("game object", radius=max(_PLATFORMS.values())):
        reach = _PLATFORMS.get(getattr(thing, "type", None), 0.0)
        if thing.position and thing.position.distance_to(place) < reach:
            return Landing(f"The navmesh has no floor at the landing, but {thing} may be one.")
    advice = "Correct the landing"
    if floor:
        advice = f"Move the landing to a floor, such as {tester.known.place(floor)}"
    text = f"Players are stuck in rock or fall out of the world. {advice}, or make the mmaps anew."
    return Landing(text, fault=("no-floor", f"that lies {ground}"), floor=floor)


def _excuse(
    place: Position, ground: Footing, terrain: float | None, floor: Position | None
) -> str | None:
    """Why a landing with no floor may yet be sound. The game has exits that drop one off a wall."""
    is_underground = terrain is not None and terrain > place.z + UP
    if ground.under_water and not is_underground:
        return "The landing is under water."
    drop = (
        ground.below if terrain is None or is_underground else min(ground.below, place.z - terrain)
    )
    if drop <= UP:
        return "The landing is on terrain that the navmesh leaves out, such as a steep slope."
    if drop < ground.above:
        return f"The landing is in mid-air: players fall {drop:,.0f} yd."
    if is_underground:
        return None
    if drop < math.inf:
        return f"The landing is {ground}: players fall {drop:,.0f} yd, or are stuck in a wall."
    if ground.above < _MESH_ERROR:
        return f"The landing is {ground}, which may lie too high there."
    gap = place.distance_to(floor) if floor else math.inf
    if gap < min(_LEDGE, ground.above - SIDEWAYS):
        return f"The landing is {gap:.0f} yd from the navmesh's floor, in the air or in a wall."
    return None
