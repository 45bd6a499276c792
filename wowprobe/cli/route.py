"""`wowprobe route`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wowprobe.cli import output
from wowprobe.cli.options import DATA, Json, with_settings
from wowprobe.cli.triggers import Map
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.dbc import GameData
    from wowprobe.navigation import NavMesh, Route
    from wowprobe.position import Point
    from wowprobe.triggers.volume import AreaTrigger

_PLACE = "X,Y,Z|ID"


@with_settings(*DATA)
def route(
    settings: "Settings",
    ctx: typer.Context,
    start: Annotated[str, typer.Option("--from", metavar=_PLACE, help="A point, or a trigger.")],
    goal: Annotated[str, typer.Option("--to", metavar=_PLACE, help="A point, or a trigger.")],
    map: Map = None,
    avoid: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="Stay out of this trigger. Repeatable.")
    ] = None,
    lava: Annotated[bool, typer.Option("--lava", help="Cross lava and slime too.")] = False,
    steps: Annotated[
        bool, typer.Option("--steps", help="Print each step on the surface, not only corners.")
    ] = False,
    picture: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Draw it, as .png or .svg.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find the way between two places on a server's navmesh. Exits with 1 if there is none."""
    from wowprobe.cli.inputs import check_outputs, data_path, game_data
    from wowprobe.cli.plot import check_format, data_beside_navmesh, map_named, trigger_of
    from wowprobe.navigation import WALKABLE, load_navmesh
    from wowprobe.navigation.tile import PASSABLE

    places = [_place("--from", start), _place("--to", goal)]
    if picture:
        check_format(picture)
        check_outputs(ctx, settings, [picture], [])
    mesh = load_navmesh(data_path(settings))
    ids = [place for place in places if isinstance(place, int)]
    data = game_data(settings) if ids or avoid else data_beside_navmesh(settings)
    volumes = {id: trigger_of(data, id) for id in (*ids, *(avoid or ())) if data}
    maps = {volumes[id].map for id in ids} | ({map_named(map, data)} if map is not None else set())
    if not maps:
        raise InputError("Say which map the points are on, with --map.")
    if len(maps) > 1:
        raise InputError(
            f"A route stays on one map, and this asks for {min(maps)} and {max(maps)}."
        )
    origin, end = (volumes[place] if isinstance(place, int) else place for place in places)
    found = mesh.route(
        maps.pop(),
        origin if isinstance(origin, tuple) else _floor_of(mesh, origin),
        end,
        avoid=[volumes[id] for id in avoid or ()],
        over=PASSABLE if lava else WALKABLE,
    )
    if picture:
        _draw(found, end if isinstance(end, tuple) else end.center.point, mesh, data, picture)
    if as_json:
        output.document(_as_json(found, steps))
    else:
        _print(found, steps)
    if not found.complete:
        raise typer.Exit(1)


def _place(option: str, text: str) -> "Point | int":
    from wowprobe.automation.verbs import numbers_in
    from wowprobe.position import check_coordinates

    if text.strip().isdecimal() and len(text) < 11:
        return int(text)
    if len(point := numbers_in(text)) != 3:
        raise InputError(f"{option} takes the numbers X,Y,Z or a trigger's id, not {text!r}.")
    check_coordinates(*point)
    return (point[0], point[1], point[2])


def _floor_of(mesh: "NavMesh", volume: "AreaTrigger") -> "Point":
    """On the largest floor that it touches: a portal often has a scrap of floor behind it."""
    from wowprobe.navigation import WALKABLE
    from wowprobe.navigation.islands import Islands
    from wowprobe.navigation.pacing import finish

    view = mesh.view(volume.map, WALKABLE)
    islands, floors = Islands(lambda: view), finish(view.floors(volume))
    best = max(floors, key=lambda spot: islands.area(islands.part(spot)), default=None)
    return best.point if best else volume.center.point


def _as_json(found: "Route", steps: bool) -> dict[str, Any]:
    def rounded(point: "Point") -> list[float]:
        return [round(value, 3) for value in point]

    document: dict[str, Any] = {
        "map": found.map,
        "complete": found.complete,
        "problem": found.problem,
        "length": round(found.length, 2),
        "points": [rounded(point) for point in found.points],
    }
    if steps:
        document["steps"] = [{"point": rounded(p), "surface": kind} for p, kind in found.steps]
    return document


def _print(found: "Route", steps: bool) -> None:
    def figures(point: "Point") -> list[str]:
        return [f"{value:.2f}" for value in point]

    if steps:
        rows = ((*figures(point), surface) for point, surface in found.steps)
        output.table(("x", "y", "z", "surface"), rows)
    else:
        output.table(("x", "y", "z"), (figures(point) for point in found.points))
    if found.problem:
        output.line(found.problem, color="red")
    else:
        output.line(f"The route is {found.length:,.1f} yd long.", color="green")


def _draw(
    found: "Route", goal: "Point", mesh: "NavMesh", data: "GameData | None", file: Path
) -> None:
    from wowprobe.cli.plot import check_format
    from wowprobe.files import write_atomically
    from wowprobe.position import Position
    from wowprobe.report.plot import render
    from wowprobe.report.plot_scene import Scene

    map = found.map
    points = [step.point for step in found.steps] or found.points
    length = f"{found.length:,.0f} yd" if found.complete else "incomplete"
    scene = Scene(
        map,
        f"Route in {data.map_name(map) if data else f'map {map}'}: {length}",
        triggers=data.triggers.on_map(map) if data else (),
        path=[[Position(map, *point) for point in points]],
        goal=None if found.complete else goal,
        mesh=mesh,
    )
    view = scene.whole_view()
    assert view is not None
    write_atomically(file, render(scene, view, check_format(file)))
