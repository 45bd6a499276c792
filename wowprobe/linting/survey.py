"""What the navmesh says of places. The worlds before and after a change share the answers."""

import math
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager

from wowprobe.dbc import GameData
from wowprobe.dbc.terrain import Terrain
from wowprobe.errors import InputError
from wowprobe.navigation import SURFACES, NavMesh
from wowprobe.navigation.footing import SIDEWAYS, UP, footing
from wowprobe.navigation.islands import Islands, Part
from wowprobe.navigation.pacing import finish
from wowprobe.navigation.tile import Spot
from wowprobe.navigation.volumes import box_around, grown
from wowprobe.position import WORLD_EDGE, Position
from wowprobe.triggers.volume import AreaTrigger

_GROWTH = (2.0, 3.5)
"""Yards. A few stock volumes hang just over the floor; all come within 3."""


class Survey:
    """Steep slopes and lava count as floors here: a warning has to be sure."""

    def __init__(self, mesh: NavMesh, data: GameData) -> None:
        self.mesh = mesh
        self.errors: dict[str, None] = {}
        """Those of damaged tiles, in order."""
        self._terrain = Terrain(data)
        self._islands: dict[int, Islands] = {}
        self._faults: dict[Position, str | None] = {}

    @contextmanager
    def noting_damage(self) -> Iterator[None]:
        """A damaged tile ends this one question, and not the whole run."""
        try:
            yield
        except InputError as error:
            self.errors[str(error)] = None

    def off_mesh(self, place: Position) -> str | None:
        """How the place lies, if it has no floor. Under water there need be none."""
        if place not in self._faults:
            ground = finish(footing(self.mesh, place)) if _is_in_world(place) else None
            is_off = ground is not None and not ground.floors
            if ground and ground.under_water:
                bed = self._terrain.height(place.map, place.x, place.y)
                is_off = bed is not None and bed > place.z + UP
            self._faults[place] = str(ground) if is_off else None
        return self._faults[place]

    def under(self, place: Position) -> Set[Part]:
        """The floors that somebody who is put there may end up on."""
        ground = finish(footing(self.mesh, place)) if _is_in_world(place) else None
        return self._parts(place.map, ground.floors if ground else ())

    def beside(self, place: Position, yards: float) -> Set[Part] | None:
        """The floors within so many yards. None if a tile is absent."""
        return self._inside(AreaTrigger(0, place.map, *place.point, yards))

    def at_volume(self, volume: AreaTrigger) -> Set[Part] | None:
        for yards in _GROWTH:
            if (parts := self._inside(grown(volume, yards))) is None or parts:
                return parts
        return set()

    def island(self, map: int, parts: Set[Part], most: float) -> Mapping[Part, float] | None:
        """The parts that these join, with their areas. None if there may be over `most` yd²."""
        islands, found = self._of(map), dict[Part, float]()
        total = 0.0
        for part in islands.spread(sorted(parts)):
            if part is None:
                return None
            found[part] = islands.area(part)
            if (total := total + found[part]) > most:
                return None
        return found

    def cut_off(self, map: int, parts: Set[Part], reached: set[Part]) -> Set[Part] | None:
        """Their island, if it surely has none of `reached`. Otherwise what was seen joins those."""
        seen: set[Part] = set()
        for part in self._of(map).spread(sorted(parts)):
            if part is None or part in reached:
                # Each start may be an island of its own, and only one of them need be reached.
                if len(parts) == 1:
                    reached |= seen
                return None
            seen.add(part)
        return seen

    def _inside(self, volume: AreaTrigger) -> Set[Part] | None:
        view = self.mesh.view(volume.map, SURFACES)
        if not (_is_in_world(volume.center) and view.knows(*box_around(volume))):
            return None
        spots = finish(view.floors(volume))
        return None if view.is_full else self._parts(volume.map, spots)

    def _parts(self, map: int, spots: Iterable[Spot]) -> Set[Part]:
        return {self._of(map).part(spot) for spot in spots}

    def _of(self, map: int) -> Islands:
        if map not in self._islands:
            self._islands[map] = Islands(lambda: self.mesh.view(map, SURFACES))
        return self._islands[map]


def _is_in_world(place: Position) -> bool:
    return all(math.fabs(value) < WORLD_EDGE - SIDEWAYS for value in place.point)
