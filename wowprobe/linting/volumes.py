"""Rules about the volumes themselves."""

from collections.abc import Iterator
from itertools import pairwise

from wowprobe.linting.findings import Finding
from wowprobe.linting.shapes import difference, is_empty, overlap, share_inside
from wowprobe.linting.world import World, noun
from wowprobe.serverdb.model import Origin
from wowprobe.triggers.volume import AreaTrigger

_ROUNDING = 0.1
"""Yards. A dump gives six digits, which far from a map's middle is one decimal."""

_SAME_LANDING = 1.0
"""Yards between two landings that a player would take for the same."""


def volume_drift(world: World) -> Iterator[Finding]:
    tables = world.tables
    missing = {d.row.trigger: d for d in tables.dropped if d.cause == "no-volume"}
    for client in world.data.triggers:
        id, server = client.id, tables.volumes.get(client.id)
        if dropped := missing.get(id):
            message = (
                f"The server drops the {noun(dropped.row)} {world.name_and_place(id)}, as "
                f"{dropped.reason}. Add it there, with {_values(client)}."
            )
            yield Finding("volume-drift", "error", (id,), client.map, dropped.row.origin, message)
        if server is None:
            continue
        tolerance = world.core.portals.tolerance.yards(
            sphere=server.is_sphere, inn=id in tables.inns
        )
        believed = server.map == client.map and (
            is_empty(client) or server.within(client.x, client.y, client.z, tolerance)
        )
        gap = difference(client, server)
        if believed and gap <= _ROUNDING:
            continue
        apart = f", {gap:,.1f} yd off" if server.map == client.map else ""
        effect = "A player near its edge may be" if believed else "A player at its centre is"
        yield Finding(
            "volume-drift",
            "warning" if believed else "error",
            (id,),
            client.map,
            tables.volume_origins.get(id, Origin()),
            f"The trigger {world.name_and_place(id)} is a {client.shape} to the client. The "
            f"server has a {server.shape} at {world.place(server.center)}{apart}. {effect} "
            f"ignored. Set the server's row to {_values(client)}, or give players the same DBC.",
            subject=server,
        )


def _values(volume: AreaTrigger) -> str:
    size = f"radius {volume.radius:.6g}"
    if not volume.is_sphere:
        size += f", box {volume.length:.6g} x {volume.width:.6g} x {volume.height:.6g}"
        size += f", orientation {volume.yaw:.4g}"
    return f"map {volume.map}, x {volume.x:.2f}, y {volume.y:.2f}, z {volume.z:.2f}, {size}"


def zero_size(world: World) -> Iterator[Finding]:
    for id, (row, *_) in world.rows.items():
        volume = world.data.triggers.get(id)
        if volume and is_empty(volume):
            yield Finding(
                "zero-size",
                "error",
                (id,),
                volume.map,
                row.origin,
                f"Nobody can enter the {noun(row)} {world.name_and_place(id)}: it is a "
                f"{volume.shape}. Give it a size in AreaTrigger.dbc, or use another trigger.",
            )


def shadowed(world: World) -> Iterator[Finding]:
    for id, teleport in world.portals.items():
        volume = world.data.triggers.get(id)
        assert volume
        low, high = ((volume.x + d, volume.y + d, 0.0) for d in (-volume.reach, volume.reach))
        for earlier in world.data.triggers.near(volume.map, low, high):
            if earlier is volume:
                break
            rival = world.portals.get(earlier.id)
            if rival and rival.target.distance_to(teleport.target) <= _SAME_LANDING:
                continue
            if not overlap(earlier, volume):
                continue
            share = share_inside(volume, earlier)
            part = f"{share:.0%}" if share >= 0.01 else "Under 1%"
            centre = ", with its centre," if earlier.contains(*volume.center.point) else ""
            effect = f"leads to {world.place(rival.target)}" if rival else "is no teleport"
            yield Finding(
                "shadowed",
                "warning",
                (id, earlier.id),
                volume.map,
                teleport.origin,
                f"{part} of the teleport {world.name_and_place(id)}{centre} lies inside trigger "
                f"{world.name(earlier.id)}, which comes first in AreaTrigger.dbc and {effect}. "
                f"The client reports only {earlier.id} there. Give {earlier.id} the same "
                "teleport, part the two volumes, or allow this.",
            )


def dbc_order(world: World) -> Iterator[Finding]:
    """One finding for each row at which the order breaks."""
    table = world.data.table("AreaTrigger")
    for earlier, volume in pairwise(world.data.triggers):
        if volume.map < earlier.map:
            yield Finding(
                "dbc-order",
                "warning",
                (volume.id,),
                volume.map,
                Origin("" if table is None else table.where),
                f"AreaTrigger.dbc is not in map order: {world.name(volume.id)}, on map "
                f"{volume.map}, comes after {earlier.id}, on map {earlier.map}. The game may "
                "never report it. Sort the rows by map.",
            )
