"""The pictures of a failed probe: the walk, the server's volume and the landing."""

import math
from collections.abc import Sequence
from dataclasses import replace

from wowprobe.checks.portals.floor_sketch import add_floor
from wowprobe.checks.portals.model import Observation, Probe
from wowprobe.navigation import NavMesh
from wowprobe.position import Point, Position
from wowprobe.sweeping.pictures import Picture, Shape, Spot, fitted
from wowprobe.triggers.volume import AreaTrigger

_NEAR = 150.0
"""Yards within which the server's volume fits into the picture of the walk."""
_FLOOR_PLAN = 30.0
"""Yards that a picture with a floor shows at least."""


def sketches(
    probe: Probe, seen: Observation, volumes: Sequence[AreaTrigger], mesh: NavMesh | None
) -> list[Picture]:
    volume = volumes[0]
    theirs = seen.view.center if seen.view else None
    drift = theirs.distance_to(volume.center) if theirs else 0.0
    found = [_walk(volumes, seen, theirs if 0.1 < drift <= _NEAR else None, mesh)]
    if theirs and drift > _NEAR:
        ours = (volume.center, "volume", "client's volume")
        found += _compared(
            "Where the volume is", [ours, (theirs, "wrong", "server's volume")], mesh
        )
    expected = next((e.landing for e in probe.expectations if e.landing), None)
    landings = [(hop.landed, "wrong", f"landed by {hop.trigger}") for hop in seen.hops[:2]]
    if expected and seen.landed and expected.distance_to(seen.landed) < 0.1:
        expected = None
    wanted = [(expected, "expected", "expected")] if expected else []
    if seen.landing and seen.landing.floor:
        wanted.append((seen.landing.floor, "expected", "nearest floor"))
    steps = seen.landing.steps if seen.landing else ()
    return found + (_compared("The landing", [*wanted, *landings], mesh, steps) if landings else [])


def _walk(
    volumes: Sequence[AreaTrigger], seen: Observation, theirs: Position | None, mesh: NavMesh | None
) -> Picture:
    volume, *others = volumes
    main = [Shape("area", "volume", _outline(volume), str(volume.id))]
    if theirs is not None:
        moved = replace(volume, x=theirs.x, y=theirs.y)
        main.append(Shape("area", "wrong", _outline(moved), "server"))
    path = [point[:2] for point in seen.path]
    north_of_it = path[0][0] >= volume.x
    main += [Shape("line", "path", path), Shape("dot", "path", path[:1], "start", north_of_it)]
    if seen.sent_at is not None:
        main.append(Shape("dot", "sent", [seen.sent_at.point[:2]]))
    around = [Shape("area", "other", _outline(other), str(other.id)) for other in others]
    return _picture("The walk", [*around, *main], main, [seen.parked], mesh)


def _compared(
    title: str,
    marks: list[tuple[Position, str, str]],
    mesh: NavMesh | None,
    steps: Sequence[Point] = (),
) -> list[Picture]:
    """One picture for each map that the marks are on."""
    found = []
    for map in dict.fromkeys(place.map for place, _, _ in marks):
        here = [(place.point[:2], role, label) for place, role, label in marks if place.map == map]
        shapes = [
            Shape("dot", role, [spot], f"{label} ({spot[0]:.0f}, {spot[1]:.0f})", index == 0)
            for index, (spot, role, label) in enumerate(sorted(here, reverse=True))
        ]
        link = Shape("line", "link", [spot for spot, _, _ in here])
        path = [Shape("line", "path", [step[:2] for step in steps])] if steps else []
        places = [place for place, _, _ in marks if place.map == map]
        found.append(_picture(title, [link, *path, *shapes], shapes, places, mesh))
    return found


def _picture(
    title: str,
    shapes: list[Shape],
    frame: list[Shape],
    places: list[Position],
    mesh: NavMesh | None,
) -> Picture:
    title = f"{title}, on map {places[0].map}"
    if mesh is None or not any(mesh.view(at.map, ()).has_tile(at.point) for at in places):
        return fitted(title, shapes, frame)
    picture = fitted(title, shapes, frame, _FLOOR_PLAN)
    add_floor(picture, mesh, places)
    return picture


def _outline(volume: AreaTrigger) -> list[Spot]:
    if volume.is_sphere:
        turns = (math.tau * step / 72 for step in range(72))
        offsets = [(volume.radius * math.cos(t), volume.radius * math.sin(t)) for t in turns]
    else:
        signs = ((1, 1), (1, -1), (-1, -1), (-1, 1))
        offsets = [(a * volume.length / 2, b * volume.width / 2) for a, b in signs]
    return [volume.to_world(along, across, 0)[:2] for along, across in offsets]
