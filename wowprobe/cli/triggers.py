"""`wowprobe triggers`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wowprobe.cli import output
from wowprobe.cli.dbc import tidy
from wowprobe.cli.inputs import game_data, server_tables
from wowprobe.cli.options import TABLES, Json, group, with_settings
from wowprobe.errors import InputError, suggestion
from wowprobe.position import check_coordinates

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings
    from wowprobe.linting import World
    from wowprobe.triggers.volume import AreaTrigger

app = group("Look up trigger volumes, and with --tables their rows.")

_MEASURES = ("x", "y", "z", "radius", "length", "width", "height", "yaw")
Map = Annotated[str | None, typer.Option("--map", metavar="MAP", help="A map's id or name.")]


@app.command("list")
@with_settings(*TABLES)
def list_triggers(settings: "Settings", map: Map = None, as_json: Json = False) -> None:
    """List the volumes in the order of AreaTrigger.dbc."""
    world = _world(settings)
    triggers = world.data.triggers
    volumes = list(triggers if map is None else triggers.on_map(_map_id(world, map)))
    if as_json:
        output.document({"triggers": [_as_json(world, volume) for volume in volumes]})
    else:
        _print_volumes(world, volumes)


# Unknown options are let through, since a negative coordinate looks like one.
@app.command(context_settings={"ignore_unknown_options": True})
@with_settings(*TABLES)
def at(
    settings: "Settings",
    place: Annotated[list[str], typer.Argument(metavar="MAP X Y Z", help="Or MAP X,Y,Z.")],
    map: Map = None,
    as_json: Json = False,
) -> None:
    """Show the volumes that hold a point, or else the nearest. The client sends the first."""
    map, x, y, z = _parse_place(place if map is None else [map, *place])
    world = _world(settings)
    id = _map_id(world, map)
    inside = world.data.triggers.containing(id, x, y, z)
    others = () if inside else world.data.triggers.on_map(id)
    nearest = min(others, key=lambda volume: volume.distance(x, y, z), default=None)
    gap = round(nearest.distance(x, y, z), 2) if nearest else None
    if as_json:
        closest = nearest and _as_json(world, nearest) | {"distance": gap}
        output.document({"triggers": [_as_json(world, v) for v in inside], "nearest": closest})
    elif inside:
        _print_volumes(world, inside)
        output.line(f"The client sends {inside[0].id}.")
    elif nearest:
        name = world.name_and_place(nearest.id)
        output.line(f"No trigger holds this point. The nearest is {name}, {gap:g} yd away.")
    else:
        output.line(f"There is no trigger in {world.map_name(id)}.")


@app.command()
@with_settings(*TABLES)
def show(
    settings: "Settings", id: Annotated[int, typer.Argument(metavar="ID")], as_json: Json = False
) -> None:
    """Tell all about one trigger: its volume, its rows, its neighbours and its faults."""
    from wowprobe.linting.portrait import Portrait

    world = _world(settings)
    portrait = Portrait(world, id, settings.lint.allow)
    if not as_json:
        for label, text in portrait.lines(with_tables=bool(settings.table_sources)):
            output.line(f"{label:<14}{text}")
        return
    server = world.tables.volumes.get(id)
    output.document(
        {
            "id": id,
            "volume": portrait.volume and _as_json(world, portrait.volume),
            "server_volume": server and _as_json(world, server),
            **{effect: asdict(row) for effect, row in world.tables.rows(id).items()},
            "dropped": [asdict(dropped) for dropped in portrait.dropped],
            "overlaps": [volume.id for volume in portrait.overlaps],
            "arrivals": [teleport.trigger for teleport in portrait.arrivals],
            "findings": [finding.to_json() for finding in portrait.findings],
            "allowed": [f.to_json() | {"reason": rule.reason} for f, rule in portrait.allowed],
        }
    )


def _world(settings: "Settings") -> "World":
    from wowprobe.linting import World
    from wowprobe.serverdb.model import ServerTables

    data = game_data(settings)
    return World(data, server_tables(settings) if settings.table_sources else ServerTables())


def _parse_place(words: list[str]) -> tuple[str, float, float, float]:
    for word in words:
        if word.startswith("--"):
            raise InputError(f"There is no option {word.partition('=')[0]}.")
    map, _, attached = words[0].partition(",")
    numbers = " ".join([attached, *words[1:]]).replace(",", " ").split()
    try:
        x, y, z = (float(number.strip("()")) for number in numbers)
    except ValueError:
        raise InputError(
            f"{' '.join(words)!r} is not a place. Write MAP X Y Z, such as 0 -11208.5 1685.3 25.8."
        ) from None
    check_coordinates(x, y, z)
    return map, x, y, z


def _map_id(world: "World", text: str) -> int:
    wanted = text.strip().lower()
    if wanted.isdecimal() and len(wanted) < 11:
        return int(wanted)
    maps = world.data.maps.values()
    ids = {m.directory.lower(): m.id for m in maps} | {m.name.lower(): m.id for m in maps}
    if wanted not in ids:
        hint = suggestion(wanted, ids) if ids else "Without Map.dbc, give the map's number."
        raise InputError(f"There is no map {text!r}. {hint}")
    return ids[wanted]


def _as_json(world: "World", volume: "AreaTrigger") -> dict[str, Any]:
    return {
        "id": volume.id,
        "map": volume.map,
        "map_name": world.data.map_name(volume.map),
        "shape": "sphere" if volume.is_sphere else "box",
        **{measure: tidy(getattr(volume, measure)) for measure in _MEASURES},
        "name": world.title(volume.id) or None,
        "effects": list(world.tables.rows(volume.id)),
    }


def _print_volumes(world: "World", volumes: list["AreaTrigger"]) -> None:
    header = ("id", "map", "x", "y", "z", "shape", *(("effect", "name") if world.rows else ()))
    rows = [
        (
            volume.id,
            world.map_name(volume.map),
            *(f"{value:.2f}" for value in volume.center.point),
            volume.shape,
            ", ".join(world.tables.rows(volume.id)),
            world.title(volume.id),
        )[: len(header)]
        for volume in volumes
    ]
    output.table(header, rows)
