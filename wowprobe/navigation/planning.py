"""Finding a route: its two ends on the mesh, when to give up, and why."""

import math

from wowprobe.navigation.geometry import SIDEWAYS, UP_OR_DOWN
from wowprobe.navigation.pacing import Work
from wowprobe.navigation.route import Route, pull_tight
from wowprobe.navigation.search import Search
from wowprobe.navigation.tile import Spot
from wowprobe.navigation.view import View
from wowprobe.position import Point, Position
from wowprobe.triggers.volume import AreaTrigger

_PATIENCE = 30_000
"""After so many polygons that brought it no nearer, a search asks if the goal is cut off."""


def find_route(view: View, start: Point, goal: Point | AreaTrigger) -> Work[Route]:
    starts = yield from _on_mesh(view, start)
    if not starts:
        return Route(view.map, (), [(0, start)], _off_mesh(view, "start", start))
    goals = yield from view.floors(goal) if isinstance(goal, AreaTrigger) else _on_mesh(view, goal)
    return (yield from route_between(view, starts[0], goal, goals))


def route_between(
    view: View, start: Spot, goal: Point | AreaTrigger, goals: list[Spot]
) -> Work[Route]:
    """`goals` are the spots that count as `goal`."""
    aim, starts = goal.center.point if isinstance(goal, AreaTrigger) else goal, [start]
    search = Search(view, starts, aim, goals)
    cut_off = None
    for _ in search.run():
        yield
        if search.in_vain > _PATIENCE:
            if cut_off is None:
                cut_off = yield from _is_cut_off(view, goals, starts)
            if cut_off:
                break
    end = search.found or (yield from search.nearest_to(aim))
    way = yield from search.way_to(end)
    corners = yield from pull_tight(way, end.point)
    if search.found:
        return Route(view.map, way, corners, None)

    if not goals and isinstance(goal, AreaTrigger) and view.has_tile(aim):
        why = f"Trigger {goal.id} touches no floor that a route may use."
    elif not goals:
        why = _off_mesh(view, "goal", aim)
    elif search.gave_up and not cut_off:
        why = "The search gave up at the navmesh's cap on memory."
    elif search.missing and not cut_off:
        why = "No way leads to the goal over the tiles that the navmesh has."
    else:
        why = "No way leads to the goal."
    short = (
        goal.distance(*end.point) if isinstance(goal, AreaTrigger) else math.dist(end.point, aim)
    )
    problem = f"{why} The way ends at {Position(view.map, *end.point)}, {short:.1f} yd from it."
    return Route(view.map, way, corners, problem)


def _on_mesh(view: View, point: Point) -> Work[list[Spot]]:
    return (yield from view.nearby(point, SIDEWAYS, UP_OR_DOWN, UP_OR_DOWN))[:1]


def _off_mesh(view: View, end: str, point: Point) -> str:
    place = f"the {end}, {Position(view.map, *point)}"
    if view.has_tile(point):
        return f"The navmesh has no floor that a route may use near {place}."
    return f"The navmesh has no tile for {place}."


def _is_cut_off(view: View, goals: list[Spot], starts: list[Spot]) -> Work[bool]:
    """Whether the goal is on a small island, which spares a search of the whole continent."""
    back = Search(view, goals, starts[0].point, starts)
    for _ in back.run():
        yield
        if back.count > _PATIENCE:
            return False
    return not (back.found or back.gave_up)
