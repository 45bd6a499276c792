"""Rules about single rows: what they refer to, and whether the core gets to them."""

from collections import defaultdict
from collections.abc import Iterator

from wowprobe.linting.findings import Finding
from wowprobe.linting.world import World, noun
from wowprobe.serverdb.loader import LAST_PATCH
from wowprobe.serverdb.model import BattlegroundEntrance, Teleport


def no_volume(world: World) -> Iterator[Finding]:
    for id, rows in world.rows.items():
        for row in () if world.data.triggers.get(id) else rows:
            goal = f", to {world.map_name(row.target.map)}," if isinstance(row, Teleport) else ""
            yield Finding(
                "no-volume",
                "error",
                (id,),
                None,
                row.origin,
                f"The {noun(row)} {world.name_and_place(id)}{goal} never fires: the client's "
                f"AreaTrigger.dbc has no trigger {id}. Correct the id, delete the row, or give "
                "players a patch with this volume.",
            )


def unknown_map(world: World) -> Iterator[Finding]:
    refused = {d.row: d.reason for d in world.tables.dropped if d.cause == "unknown-map"}
    for id, rows in world.rows.items():
        for row in rows:
            if not isinstance(row, Teleport | BattlegroundEntrance):
                continue
            goal = row.target if isinstance(row, Teleport) else row.exit
            if goal and not world.has_map(goal.map):
                why = "the client's Map.dbc has no such map. Correct the row's map"
            elif goal and row in refused:
                why = f"{refused[row]}. Add the map there, or correct the row's map or patch"
            else:
                continue
            message = (
                f"The {noun(row)} {world.name_and_place(id)} leads to "
                f"{world.map_name(goal.map)}, but {why}."
            )
            yield Finding("unknown-map", "error", (id,), goal.map, row.origin, message)


def map_type_drift(world: World) -> Iterator[Finding]:
    entrances = defaultdict(list)
    for id, teleport in world.tables.teleports.items():
        entrances[teleport.target.map].append(id)
    for map, ids in sorted(entrances.items()):
        server, client = world.tables.maps.get(map), world.data.maps.get(map)
        if server and client and server.kind not in (None, client.kind):
            is_raid = server.kind == "raid"
            effect = ", so it refuses a player who is in no raid group" if is_raid else ""
            yield Finding(
                "map-type-drift",
                "warning",
                tuple(ids),
                map,
                server.origin,
                f"The teleport {world.name_and_place(ids[0])} leads to {world.map_name(map)}. "
                f"That is a {client.kind} map in Map.dbc, but a {server.kind} map to the "
                f"server{effect}. Correct `map_type` in `map_template`.",
                subject=server.kind,
            )


def dead_teleport(world: World) -> Iterator[Finding]:
    tables = world.tables
    blank = {dropped.row for dropped in tables.dropped if dropped.cause == "no-target"}
    for teleport in world.teleports:
        id = teleport.trigger
        certain = world.preempted(id)
        if first := certain or tables.inns.get(id):
            whom = "" if certain else f" for the {first.team}"
            why = (
                f"{whom}: {world.core.name} stops at the {noun(first)} row with the same id "
                f"({first.origin}). Delete one of the two, or give it a trigger of its own"
            )
        elif teleport in blank and world.has_map(teleport.target.map):
            why = (
                f": {world.core.name} drops a row whose target is 0, 0, 0. Give it a landing point"
            )
        else:
            continue
        yield Finding(
            "dead-teleport",
            "warning" if first and not certain else "error",
            (id,),
            world.map_of(id),
            teleport.origin,
            f"The teleport {world.name_and_place(id)} is never reached{why}.",
            (first.origin,) if first else (),
        )


def unknown_patch(world: World) -> Iterator[Finding]:
    for id, row in sorted(world.tables.later_rows.items()):
        if row.patch > LAST_PATCH:
            now = world.tables.teleports.get(id)
            instead = "It has no other row"
            if now:
                instead = f"An older row is used, which needs {world.words(world.need(now))}"
            yield Finding(
                "unknown-patch",
                "warning",
                (id,),
                world.map_of(id),
                row.origin,
                f"A row of the teleport {world.name(id)} is for patch {row.patch}, and the last is "
                f"{LAST_PATCH}, so it is never loaded. {instead}. Correct `patch`.",
            )
