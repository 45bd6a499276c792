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
    json: Json = False,
) -> None:
    """Draw zones, triggers, landings (with --tables) and a path, over any terrain."""
    from wowprobe.cli.inputs import game_data, server_tables
    from wowprobe.cli.running import run
    from wowprobe.config.zones import load_zones
    from wowprobe.dbc.terrain import Terrain
    from wowprobe.files import write_atomically
    from wowprobe.report.plot import FORMATS, check_installed, render
    from wowprobe.report.plot_path import walked
    from wowprobe.report.plot_scene import Scene, View, outline

    if (format := out.suffix.lower()[1:]) not in FORMATS:
        raise InputError(f"A plot is a .png or .svg file, and {out} is neither.")
    if radius is not None and not 0.1 <= radius <= _WIDEST:
        raise InputError(f"--radius takes from 0.1 to {_WIDEST:,} yards, not {radius:g}.")
    if trigger is not None and (at is not None or map is not None):
        raise InputError("--trigger decides the map and the middle. Leave out --map and --at.")
    view = None if at is None else _view_at(at)
    check_installed()
    data = game_data(settings) if settings.data or trigger is not None else None
    shapes = [zone for zone in load_zones(zones).values() if zone.map is not None] if zones else []
    path = run(walked(recording, settings.build)) if recording else []
    if data and trigger is not None:
        if (row := data.triggers.get(trigger)) is None:
            raise InputError(f"AreaTrigger.dbc has no trigger {trigger}.")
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


def _which_map(given: str | None, data: "GameData | None", used: set[int | None]) -> int:
    from wowprobe.linting import World
    from wowprobe.serverdb import ServerTables

    if given is not None and data is not None:
        return _map_id(World(data, ServerTables()), given)
    if given is not None:
        if not (given.strip().isdecimal() and len(given) < 11):
            raise InputError(f"Without --data, give the map's number and not {given!r}.")
        return int(given)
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
