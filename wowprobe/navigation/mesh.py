"""The navmesh, as scripts and the layers above ask it."""

import math
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from wowprobe.errors import InputError
from wowprobe.files import StrPath, expanded
from wowprobe.navigation.geometry import SIDEWAYS, UP_OR_DOWN
from wowprobe.navigation.pacing import Work, finish, in_slices
from wowprobe.navigation.planning import find_route
from wowprobe.navigation.route import Route, lay
from wowprobe.navigation.store import Store, tile_files
from wowprobe.navigation.tile import SURFACES, WALKABLE, Key, Surface
from wowprobe.navigation.view import Box, View
from wowprobe.navigation.volumes import grown
from wowprobe.position import WORLD_EDGE, Point, check_coordinates
from wowprobe.triggers.volume import AreaTrigger

_MEGABYTES = 256
_ON_THE_RIM = 0.01
_FARTHEST_ROUND = 500.0


class NavMesh:
    """The tiles of one `mmaps` folder. It holds no state of a bot, so all bots can share one."""

    def __init__(self, path: Path, store: Store) -> None:
        self.path = path
        self._store = store

    def has_tile(self, map: int, x: float, y: float) -> bool:
        """Where there is none, the mesh knows nothing of the floor."""
        check_coordinates(x, y)
        return Key.at(map, x, y) in self._store.files

    def nearest(
        self,
        map: int,
        point: Sequence[float],
        *,
        sideways: float = SIDEWAYS,
        up: float = UP_OR_DOWN,
        down: float = UP_OR_DOWN,
        over: Collection[Surface] = WALKABLE,
    ) -> Point | None:
        """The nearest point of the surface, if there is one within so many yards."""
        spots = finish(self.view(map, over).around(_point(point), sideways, up, down))
        return spots[0].point if spots else None

    def height(self, map: int, x: float, y: float, near_z: float) -> float | None:
        """The height of the surface at (x, y); of several floors, the nearest to `near_z`."""
        view, far = self.view(map, SURFACES), 2 * WORLD_EDGE
        spots = finish(view.around(_point((x, y, near_z)), _ON_THE_RIM, far, far))
        return min((spot.point[2] for spot in spots), key=lambda z: abs(z - near_z), default=None)

    def route(
        self,
        map: int,
        start: Sequence[float],
        goal: Sequence[float] | AreaTrigger,
        *,
        avoid: Iterable[AreaTrigger] = (),
        over: Collection[Surface] = WALKABLE,
        within: float = 0.0,
    ) -> Route:
        """The way to a point, or to a floor inside a volume (or `within` so many yards of it).

        It stays out of the volumes in `avoid`, but for the goal and those that hold the start.
        """
        return finish(self._find(map, start, goal, avoid, over, within))

    async def plan(
        self,
        map: int,
        start: Sequence[float],
        goal: Sequence[float] | AreaTrigger,
        *,
        avoid: Iterable[AreaTrigger] = (),
        over: Collection[Surface] = WALKABLE,
        within: float = 0.0,
    ) -> Route:
        """`route`, with its `steps` ready, worked out in slices between the bots' ticks."""
        return await _laid(self._find(map, start, goal, avoid, over, within))

    async def plan_gently(
        self, near: Route, start: Point, goal: Point | AreaTrigger, avoid: Iterable[AreaTrigger]
    ) -> Route:
        """`plan`, with the least of climbs too steep for a player. No part of the public API.

        It keeps to the country round `near`, or a goal on a peak would have it search a continent.
        """
        xs, ys, _ = zip(*near.points, strict=True)
        low = (min(xs) - _FARTHEST_ROUND, min(ys) - _FARTHEST_ROUND, -math.inf)
        high = (max(xs) + _FARTHEST_ROUND, max(ys) + _FARTHEST_ROUND, math.inf)
        holes = _holes(near.map, start, goal, avoid)
        view = View(self._store, near.map, WALKABLE, holes, (low, high), shuns_slopes=True)
        return await _laid(find_route(view, start, goal))

    def view(
        self,
        map: int,
        over: Collection[Surface],
        avoid: Iterable[AreaTrigger] = (),
        box: Box | None = None,
    ) -> View:
        """For wowprobe's own checks and pictures. It is no part of the public API."""
        return View(self._store, map, over, avoid, box)

    def _find(
        self,
        map: int,
        start: Sequence[float],
        goal: Sequence[float] | AreaTrigger,
        avoid: Iterable[AreaTrigger],
        over: Collection[Surface],
        within: float,
    ) -> Work[Route]:
        origin = _point(start)
        view = self.view(map, over, _holes(map, origin, goal, avoid))
        if not isinstance(goal, AreaTrigger):
            return find_route(view, origin, _point(goal))
        if goal.map != map:
            raise InputError(f"Trigger {goal.id} is on map {goal.map}, not on map {map}.")
        return find_route(view, origin, grown(goal, within))


def load_navmesh(path: StrPath, *, megabytes: float = _MEGABYTES) -> NavMesh:
    """The navmesh of a server's data folder, or its `mmaps`. It keeps `megabytes` of tiles."""
    if not megabytes > 0:
        raise InputError(f"A navmesh needs more than {megabytes} megabytes.")
    if (mesh := find_navmesh(path, megabytes=megabytes)) is None:
        raise InputError(
            f"There is no navmesh at {path}. Give a server's data folder, or the mmaps folder in "
            "it, which holds files such as 0004832.mmtile."
        )
    return mesh


def find_navmesh(path: StrPath, *, megabytes: float = _MEGABYTES) -> NavMesh | None:
    """The navmesh that goes with the data at `path`, which takes the forms of `--data`."""
    start = expanded(path).absolute()
    if start.name.lower().endswith(".dbc"):
        start = start.parent
    folders = [start / "mmaps", start, start / "data" / "mmaps"]
    # A server keeps mmaps/ beside dbc/, which may have a build or a language above or below it.
    for folder in (start, start.parent):
        if folder.name.lower() == "dbc" or folder.name.isdigit():
            folders.append(folder.parent / "mmaps")
    for folder in folders:
        if files := tile_files(folder):
            return NavMesh(folder, Store(files, int(min(megabytes, 2**30) * 2**20)))
    return None


def _holes(map: int, start: Point, goal: object, avoid: Iterable[AreaTrigger]) -> list[AreaTrigger]:
    return [v for v in avoid if v.map == map and v != goal and not v.contains(*start)]


async def _laid(search: Work[Route]) -> Route:
    route = await in_slices(search)
    await in_slices(lay(route))
    return route


def _point(values: Sequence[float]) -> Point:
    if not hasattr(values, "__len__") or len(values) != 3:
        raise InputError(f"A point is three numbers (x, y, z), not {values!r}.")
    check_coordinates(*values)
    return (float(values[0]), float(values[1]), float(values[2]))
