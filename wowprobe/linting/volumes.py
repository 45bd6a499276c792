"""Rules about the volumes themselves."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

from wowprobe.linting.findings import Finding
from wowprobe.linting.shapes import difference, is_empty, overlap, share_inside
from wowprobe.linting.world import World, noun
from wowprobe.serverdb.model import Origin, Teleport
from wowprobe.triggers.volume import AreaTrigger

_ROUNDING = 0.1
"""Yards. A dump gives six digits, which far from a map's middle is one decimal."""

_SAME_LANDING = 1.0
"""Yards between two landings that a player would take for the same."""

_FEW = 5
"""Overlaps of one volume that are worth a finding each."""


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
    """A finding for each pair, but only one for a trigger that hides many teleports."""
    earlier = {id: list(islice(_hiding(world, row), _FEW)) for id, row in world.portals.items()}
    hidden: defaultdict[AreaTrigger, list[int]] = defaultdict(list)
    for id, volumes in earlier.items():
        if volumes:
            hidden[volumes[0]].append(id)
    for id, volumes in earlier.items():
        heap = hidden[volumes[0]] if volumes else []
        if len(heap) <= _FEW:
            yield from (_of_pair(world, world.portals[id], volume) for volume in volumes)
        elif id == heap[0]:
            yield _of_heap(world, heap, volumes[0])


def _hiding(world: World, teleport: Teleport) -> Iterator[AreaTrigger]:
    """The earlier volumes that overlap it, and do something else."""
    volume, unlike = world.volume(teleport), (teleport.target, _SAME_LANDING)
    near = world.neighbours(volume.map).before(volume, unlike)
    return (earlier for earlier in near if overlap(earlier, volume))


def _of_pair(world: World, teleport: Teleport, earlier: AreaTrigger) -> Finding:
    id, volume = teleport.trigger, world.volume(teleport)
    share = share_inside(volume, earlier)
    part = f"{share:.0%}" if share >= 0.01 else "Under 1%"
    centre = ", with its centre," if earlier.contains(*volume.center.point) else ""
    return Finding(
        "shadowed",
        "warning",
        (id, earlier.id),
        volume.map,
        teleport.origin,
        f"{part} of the teleport {world.name_and_place(id)}{centre} lies inside trigger "
        f"{world.name(earlier.id)}, {_comes_first(world, earlier)} Give {earlier.id} the same "
        "teleport, part the two volumes, or allow this.",
    )


def _of_heap(world: World, ids: list[int], earlier: AreaTrigger) -> Finding:
    return Finding(
        "shadowed",
        "warning",
        (*ids, earlier.id),
        earlier.map,
        world.portals[ids[0]].origin,
        f"The teleports {world.names(ids)} overlap trigger {world.name_and_place(earlier.id)}, "
        f"{_comes_first(world, earlier)} Part the volumes, or allow this.",
        tuple(world.portals[id].origin for id in ids),
    )


def _comes_first(world: World, earlier: AreaTrigger) -> str:
    rival = world.portals.get(earlier.id)
    effect = f"leads to {world.place(rival.target)}" if rival else "is no teleport"
    return (
        f"which comes first in AreaTrigger.dbc and {effect}. "
        f"The client reports only {earlier.id} there."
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
