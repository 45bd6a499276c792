"""`wowprobe plot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wowprobe.cli import output
from wowprobe.cli.options import TABLES, Json, with_settings
from wowprobe.cli.triggers import Map, _map_id
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.dbc import GameData
    from wowprobe.report.plot_scene import View
    from wowprobe.triggers.volume import AreaTrigger

_AROUND_A_TRIGGER = 40.0
_WIDEST = 50_000


@with_settings(*TABLES)
def plot(
    settings: "Settings",
    out: Annotated[
        Path, typer.Option("--output", "--out", "-o", metavar="FILE", help="A .png or .svg file.")
    ] = Path("plot.png"),
    zones: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw these zones.")] = None,
    recording: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the path of this recording.")
    ] = None,
    map: Map = None,
    trigger: Annotated[int | None, typer.Option(metavar="ID", help="Look at this trigger.")] = None,
    at: Annotated[str | None, typer.Option(metavar="X,Y", help="Look at this point.")] = None,
    radius: Annotated[
        float | None, typer.Option(metavar="YARDS", help="How far to see from the middle.")
    ] = None,
    no_mesh: Annotated[
        bool, typer.Option("--no-mesh", help="Draw the terrain in place of the navmesh.")
    ] = False,
    json: Json = False,
) -> None:
    """Draw zones, triggers, landings and a path from above.

    Landings need --tables. Under them lies the navmesh or the terrain of --data.
    """
    from wowprobe.cli.inputs import game_data, server_tables
    from wowprobe.cli.running import run
    from wowprobe.config.zones import load_zones
    from wowprobe.dbc.terrain import Terrain
    from wowprobe.files import write_atomically
    from wowprobe.navigation import find_navmesh
    from wowprobe.report.plot import render
    from wowprobe.report.plot_path import walked
    from wowprobe.report.plot_scene import Scene, View, outline

    format = check_format(out)
    if radius is not None and not 0.1 <= radius <= _WIDEST:
        raise InputError(f"--radius takes from 0.1 to {_WIDEST:,} yards, not {radius:g}.")
    if trigger is not None and (at is not None or map is not None):
        raise InputError("--trigger decides the map and the middle. Leave out --map and --at.")
    view = None if at is None else _view_at(at)
    mesh = find_navmesh(settings.data) if settings.data and not no_mesh else None
    if mesh and trigger is None:
        data = data_beside_navmesh(settings)
    else:
        data = game_data(settings) if settings.data or trigger is not None else None
    shapes = [zone for zone in load_zones(zones).values() if zone.map is not None] if zones else []
    path = run(walked(recording, settings.build)) if recording else []
    if data and trigger is not None:
        row = trigger_of(data, trigger)
        id, view = row.map, View(row.x, row.y, max(_AROUND_A_TRIGGER, row.reach * 2))
    else:
        id = _which_map(map, data, {z.map for z in shapes} | {stretch[0].map for stretch in path})
    teleports = server_tables(settings).teleports.values() if settings.table_sources else ()
    title = data.map_name(id) if data else f"map {id}"
    scene = Scene(
        id,
        title if trigger is None else f"Trigger {trigger}, {title}",
        zones=[zone for zone in shapes if zone.map == id],
        triggers=data.triggers.on_map(id) if data else (),
        landings=[teleport for teleport in teleports if teleport.target.map == id],
        path=[stretch for stretch in path if stretch[0].map == id],
        terrain=Terrain(data) if data else None,
        mesh=mesh,
    )
    if (view := view or scene.whole_view()) is None:
        raise InputError(f"There is nothing to draw on {title}.")
    view = view._replace(radius=radius or view.radius)
    write_atomically(out, render(scene, view, format))
    counts = {
        "zones": sum(view.shows(zone.outline()) for zone in scene.zones),
        "triggers": sum(view.shows(outline(row)) for row in scene.triggers),
        "landings": sum(view.shows([row.target.point[:2]]) for row in scene.landings),
        "path_points": sum(view.shows([p.point[:2]]) for stretch in scene.path for p in stretch),
    }
    if json:
        output.document({"file": str(out), "map": id, **view._asdict(), **counts})
    else:
        drawn = ", ".join(f"{key.replace('_', ' ')} {n}" for key, n in counts.items())
        output.line(f"Drew {out}: {drawn}.")


def check_format(file: Path) -> str:
    """The format that this name asks for, if we can draw it."""
    from wowprobe.report.plot import FORMATS, check_installed

    if (format := file.suffix.lower()[1:]) not in FORMATS:
        raise InputError(f"A plot is a .png or .svg file, and {file} is neither.")
    check_installed()
    return format


def data_beside_navmesh(settings: "Settings") -> "GameData | None":
    """None if --data has only the navmesh."""
    from wowprobe.cli.inputs import data_path, game_data
    from wowprobe.dbc.sources import open_source
    from wowprobe.files import expanded

    try:
        open_source(expanded(data_path(settings)), settings.game_build)
    except InputError:
        return None
    return game_data(settings)


def trigger_of(data: "GameData", id: int) -> "AreaTrigger":
    if (row := data.triggers.get(id)) is None:
        raise InputError(f"AreaTrigger.dbc has no trigger {id}.")
    return row


def map_named(text: str, data: "GameData | None") -> int:
    if text.strip().isdecimal() and len(text) < 11:
        return int(text)
    if data is None:
        raise InputError(f"Without Map.dbc in --data, give the map's number and not {text!r}.")
    from wowprobe.linting import World
    from wowprobe.serverdb.model import ServerTables

    return _map_id(World(data, ServerTables()), text)


def _which_map(given: str | None, data: "GameData | None", used: set[int | None]) -> int:
    if given is not None:
        return map_named(given, data)
    maps = sorted(map for map in used if map is not None)
    if len(maps) != 1:
        choice = f" The zones and the path are on maps {', '.join(str(m) for m in maps)}."
        raise InputError(f"Say what to draw, with --map or --trigger.{choice * bool(maps)}")
    return maps[0]


def _view_at(text: str) -> "View":
    from wowprobe.automation.verbs import numbers_in
    from wowprobe.position import check_coordinates
    from wowprobe.report.plot_scene import View

    if len(point := numbers_in(text)) not in (2, 3):
        raise InputError(f"--at takes the numbers X,Y, not {text!r}.")
    check_coordinates(*point)
    return View(point[0], point[1], 100)
