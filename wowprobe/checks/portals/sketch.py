"""The pictures of a failed probe: the walk, the server's volume and the landing."""

import math
from collections.abc import Sequence
from dataclasses import replace

from wowprobe.checks.portals.model import Observation, Probe
from wowprobe.position import Position
from wowprobe.sweeping.pictures import Picture, Shape, Spot, fitted
from wowprobe.triggers.volume import AreaTrigger

_NEAR = 150.0
"""Yards within which the server's volume fits into the picture of the walk."""


def sketches(probe: Probe, seen: Observation, volumes: Sequence[AreaTrigger]) -> list[Picture]:
    volume = volumes[0]
    theirs = seen.view.center if seen.view else None
    drift = theirs.distance_to(volume.center) if theirs else 0.0
    found = [_walk(volumes, seen, theirs if 0.1 < drift <= _NEAR else None)]
    if theirs and drift > _NEAR:
        ours = (volume.center, "volume", "client's volume")
        found += _compared("Where the volume is", ours, (theirs, "wrong", "server's volume"))
    expected = next((e.landing for e in probe.expectations if e.landing), None)
    landings = [(hop.landed, "wrong", f"landed by {hop.trigger}") for hop in seen.hops[:2]]
    if expected and seen.landed and expected.distance_to(seen.landed) < 0.1:
        expected = None
    wanted = [(expected, "expected", "expected")] if expected else []
    return found + (_compared("The landing", *wanted, *landings) if landings else [])


def _walk(volumes: Sequence[AreaTrigger], seen: Observation, theirs: Position | None) -> Picture:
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
    return fitted(f"The walk, on map {volume.map}", [*around, *main], main)


def _compared(title: str, *marks: tuple[Position, str, str]) -> list[Picture]:
    """One picture for each map that the marks are on."""
    found = []
    for map in dict.fromkeys(place.map for place, _, _ in marks):
        here = [(place.point[:2], role, label) for place, role, label in marks if place.map == map]
        shapes = [
            Shape("dot", role, [spot], f"{label} ({spot[0]:.0f}, {spot[1]:.0f})", index == 0)
            for index, (spot, role, label) in enumerate(sorted(here, reverse=True))
        ]
        link = Shape("line", "link", [spot for spot, _, _ in here])
        found.append(fitted(f"{title}, on map {map}", [link, *shapes], shapes))
    return found


def _outline(volume: AreaTrigger) -> list[Spot]:
    if volume.is_sphere:
        turns = (math.tau * step / 72 for step in range(72))
        offsets = [(volume.radius * math.cos(t), volume.radius * math.sin(t)) for t in turns]
    else:
        signs = ((1, 1), (1, -1), (-1, -1), (-1, 1))
        offsets = [(a * volume.length / 2, b * volume.width / 2) for a, b in signs]
    return [volume.to_world(along, across, 0)[:2] for along, across in offsets]
