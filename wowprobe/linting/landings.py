"""Rules about the spot on which a player lands."""

import math
from collections.abc import Iterator

import numpy as np

from wowprobe.dbc.terrain import Terrain
from wowprobe.errors import InputError
from wowprobe.linting.findings import Finding
from wowprobe.linting.world import FAR, World
from wowprobe.position import WORLD_EDGE, Position
from wowprobe.serverdb.model import BattlegroundEntrance, Teleport
from wowprobe.triggers.volume import AreaTrigger

_LAST_COORDINATE = WORLD_EDGE - 0.5
_VOID = -500.0
_DEEP = 30.0
"""Yards under the terrain. A cellar is less."""
_CAVE_REACH, _CAVE_HEIGHT = 250.0, 40.0
"""A volume this near a landing, and at most this far above it, shows that there is a cave."""
_AROUND = np.meshgrid(np.linspace(-100, 100, 21), np.linspace(-100, 100, 21))
"""Yards from a landing at which to look for the mouth of a cave."""
_DOORWAY = 50.0
"""Yards from a volume within which a landing is the other direction of the same doorway."""


def off_the_world(world: World) -> Iterator[Finding]:
    for row, place in landings(world):
        if _is_outside(place):
            fault = (
                f"lands at {world.place(place)}, outside the world, which ends at "
                f"{_LAST_COORDINATE:,.0f}. The server refuses the teleport. Correct the coordinates"
            )
        elif abs(place.facing) > world.core.portals.most_facing:
            fault = (
                f"has the orientation {place.facing:g}, so {world.core.name} refuses the "
                "teleport. Give it in radians, from 0 to 6.28"
            )
        else:
            continue
        message, ids = f"{title(world, row)} {fault}.", (row.trigger,)
        yield Finding(
            "off-the-world", "error", ids, place.map, row.origin, message, (), (ids, place)
        )


def in_the_void(world: World) -> Iterator[Finding]:
    for row, place in landings(world):
        if place.z < _VOID and not _is_outside(place):
            yield Finding(
                "in-the-void",
                "warning" if world.core.portals.floor_by_tile else "error",
                (row.trigger,),
                place.map,
                row.origin,
                f"{title(world, row)} lands at {world.place(place)}. Below z = {_VOID:.0f}, the "
                "server takes a player to have fallen out of the world. Correct z.",
                subject=(row.trigger, place.point),
            )


def under_terrain(world: World) -> Iterator[Finding]:
    terrain = Terrain(world.data)
    for row, place in landings(world):
        if place.z < _VOID or _is_outside(place) or _has_room(world, place):
            continue
        try:
            ground = _ground_far_above(terrain, place)
        except InputError as error:
            world.notes.append(f"The ground under {world.name(row.trigger)} is not known. {error}")
            continue
        if ground is not None:
            yield Finding(
                "under-terrain",
                "warning",
                (row.trigger,),
                place.map,
                row.origin,
                f"{title(world, row)} lands at {world.place(place)}, {ground - place.z:,.0f} yd "
                f"under the ground. Set z to {ground:.1f}, or allow this if there is a cave.",
                subject=(row.trigger, place.point),
            )


def far_exit(world: World) -> Iterator[Finding]:
    for map, exits in world.exits.items():
        doors = _Doors(world, map)
        for row in exits:
            place = row.target
            if world.is_instance(place.map) or _is_outside(place) or place.z < _VOID:
                continue
            if (door := doors.nearest(row)) is None:
                continue
            if (gap := door.center.distance_to(place)) <= FAR:
                continue
            where = f"{gap:,.0f} yd from" if gap < math.inf else "on another map than"
            yield Finding(
                "far-exit",
                "warning",
                (row.trigger, door.id),
                map,
                row.origin,
                f"The exit {world.name(row.trigger)} lands at {world.place(place)}, {where} the "
                f"entrance {world.name_and_place(door.id)}. Move the landing beside that, or "
                "allow this if the exit is meant to lead elsewhere.",
                subject=(row.trigger, place.map, place.point),
            )


class _Doors:
    """A map's ways in, of which an exit should lead back to one."""

    def __init__(self, world: World, map: int) -> None:
        self._world, self._is_instance = world, world.is_instance(map)
        self._rows = world.entrances.get(map, [])
        own = [world.volume(row) for row in self._rows]
        self._doors = world.doors_to(map) if self._is_instance else own
        self._centres = np.array([(d.map, d.x, d.y, d.z) for d in self._doors]).reshape(-1, 4)
        self._landings = np.array([row.target.point for row in self._rows]).reshape(-1, 3)

    def nearest(self, exit: Teleport) -> AreaTrigger | None:
        is_on_map = self._centres[:, 0] == exit.target.map
        gaps = np.linalg.norm(self._centres[:, 1:] - exit.target.point, axis=1)
        gaps[~is_on_map] = math.inf
        if self._is_instance:
            return self._doors[int(gaps.argmin())] if self._doors else None
        # Any other map may be a continent. There, only the two directions of a doorway must agree.
        volume = self._world.volume(exit)
        reach = _DOORWAY + volume.reach + abs(volume.height)
        is_near = np.linalg.norm(self._landings - volume.center.point, axis=1) <= reach
        some = np.flatnonzero(is_on_map & is_near)
        for at in some[np.argsort(gaps[some], kind="stable")]:
            if volume.distance(*self._rows[at].target.point) <= _DOORWAY:
                return self._doors[int(at)]
        return None


def landings(world: World) -> Iterator[tuple[Teleport | BattlegroundEntrance, Position]]:
    yield from ((row, row.target) for row in world.portals.values())
    yield from ((row, row.exit) for row in world.tables.battlegrounds.values() if row.exit)


def title(world: World, row: Teleport | BattlegroundEntrance) -> str:
    kind = "The teleport" if isinstance(row, Teleport) else "The way back from the battleground of"
    return f"{kind} {world.name(row.trigger)}"


def _is_outside(place: Position) -> bool:
    return max(abs(place.x), abs(place.y), place.z) > _LAST_COORDINATE


def _ground_far_above(terrain: Terrain, place: Position) -> float | None:
    """None if any ground nearby is about as low, as it is at a cave in a hillside."""
    ground = terrain.height(place.map, place.x, place.y)
    if ground is None or ground - place.z <= _DEEP:
        return None
    around = terrain.heights(place.map, place.x + _AROUND[0], place.y + _AROUND[1])
    return None if np.any(around - place.z <= _DEEP) else ground


def _has_room(world: World, place: Position) -> bool:
    """Terrain knows nothing of caves and buildings, but the game puts its volumes in them."""
    around = (_CAVE_REACH, _CAVE_REACH, math.inf)
    return any(
        volume.z - place.z <= _CAVE_HEIGHT
        and math.hypot(volume.x - place.x, volume.y - place.y) <= _CAVE_REACH
        for volume in world.neighbours(place.map).touching(place.point, around)
    )
