"""What a plot shows, and which part of the map."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wowprobe.dbc.terrain import Terrain
from wowprobe.navigation import NavMesh
from wowprobe.navigation.floor_plan import FloorPlan, floor_plan
from wowprobe.position import WORLD_EDGE, Point, Position
from wowprobe.serverdb.model import Teleport
from wowprobe.triggers.volume import AreaTrigger
from wowprobe.triggers.zones import Zone

Corner = tuple[float, float]

_MARGIN = 1.15
_NARROWEST = 15.0
_MOST_PLACES = 200


class View(NamedTuple):
    """A square that reaches `radius` yards each way from (x, y)."""

    x: float
    y: float
    radius: float

    def shows(self, corners: Iterable[Corner]) -> bool:
        """Whether the rectangle about these corners reaches into the square."""
        xs, ys = zip(*corners, strict=True)
        return all(
            min(values) <= middle + self.radius and max(values) >= middle - self.radius
            for values, middle in ((xs, self.x), (ys, self.y))
        )


@dataclass(frozen=True)
class Scene:
    """All of it is on the one map."""

    map: int
    title: str
    zones: Sequence[Zone] = ()
    triggers: Sequence[AreaTrigger] = ()
    landings: Sequence[Teleport] = ()
    path: Sequence[Sequence[Position]] = field(default=())
    """Stretches that were walked. Between two of them the bot was moved."""
    terrain: Terrain | None = None
    mesh: NavMesh | None = None
    goal: Point | None = None
    """Where a route that is not complete was meant to end."""

    def whole_view(self) -> View | None:
        """About the user's own zones and path or, if there are none, about all else."""
        own = [corner for zone in self.zones for corner in zone.outline()]
        own += [(at.x, at.y) for stretch in self.path for at in stretch]
        own += [self.goal[:2]] if self.goal else []
        if own:
            return view_about(own)
        rest = [corner for trigger in self.triggers for corner in outline(trigger)]
        rest += [(landing.target.x, landing.target.y) for landing in self.landings]
        if plan := self.floor(View(0, 0, WORLD_EDGE)):
            rest += [plan.polygons.min(axis=(0, 1))[:2], plan.polygons.max(axis=(0, 1))[:2]]
        return view_about(rest) if rest else None

    def floor(self, view: View) -> FloorPlan | None:
        """What can be reached from the path or, if that is not in view, from the portals."""
        if self.mesh is None:
            return None
        x, y, radius = view
        box = ((x - radius, y - radius, -math.inf), (x + radius, y + radius, math.inf))
        walked = [at.point for stretch in self.path for at in stretch]
        walked = [point for point in walked if view.shows([point[:2]])]
        places: list[Point | AreaTrigger] = [self.goal] if self.goal else []
        places += walked[:: len(walked) // _MOST_PLACES + 1]
        if not walked:
            places += [landing.target.point for landing in self.landings]
            places += [trigger for trigger in self.triggers if view.shows(outline(trigger))]
        return floor_plan(self.mesh, self.map, box, places)


def view_about(corners: Sequence[Corner]) -> View:
    xs, ys = zip(*corners, strict=True)
    radius = max(max(xs) - min(xs), max(ys) - min(ys)) / 2 * _MARGIN
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    return View(float(x), float(y), max(float(radius), _NARROWEST))


def outline(trigger: AreaTrigger) -> list[Corner]:
    if trigger.is_sphere:
        angles = (math.tau * step / 72 for step in range(72))
        local = [(trigger.radius * math.cos(a), trigger.radius * math.sin(a)) for a in angles]
    else:
        along, across = trigger.length / 2, trigger.width / 2
        local = [(along, across), (-along, across), (-along, -across), (along, -across)]
    return [trigger.to_world(*point, 0)[:2] for point in local]
