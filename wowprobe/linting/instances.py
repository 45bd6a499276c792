"""Rules about an instance as a whole: its row, and how its doors agree with each other."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from wowprobe.linting.findings import Finding
from wowprobe.linting.gates import contradicts_message
from wowprobe.linting.logic import can_fail
from wowprobe.linting.world import FAR, World
from wowprobe.serverdb.conditions import all_of, any_of
from wowprobe.serverdb.gates import further_gates
from wowprobe.serverdb.model import Origin, Teleport

_OF_A_CHARACTER = ("team", "race", "class", "level", "rank", "item", "quest rewarded")
"""Other tests, such as a boss's death, may well come true during a visit."""
_MOST_RIVALS = 4


def no_instance_row(world: World) -> Iterator[Finding]:
    for map, entrances in world.instances():
        if world.tables.has_all_instances and map not in world.tables.maps:
            yield Finding(
                "no-instance-row",
                "error",
                _ids(entrances),
                map,
                entrances[0].origin,
                f"Nobody can enter {world.map_name(map)} by {world.names(_ids(entrances))}: it is "
                f"a {world.map_kind(map)} with no row in `instance_template`. Add that row.",
                subject=map,
            )


def uneven_entrances(world: World) -> Iterator[Finding]:
    """A way in from another instance is left out, as it lies behind that one's gate."""
    if world.core.portals.checks_strictest_entrance:
        return
    for map, entrances in world.instances():
        doors = [
            row
            for row in entrances
            if not world.is_instance(world.map_of(row.trigger))
            and world.level(row) <= world.tables.build.max_level
            and world.has_only_a_level(row)
            and not contradicts_message(world, row)
        ]
        counts = Counter(world.level(row) for row in doors)
        if len(counts) < 2:
            continue
        doors.sort(key=lambda row: (counts[world.level(row)], world.level(row)))
        odd, usual = doors[0], doors[-1]
        yield Finding(
            "uneven-entrances",
            "warning",
            _ids(doors),
            map,
            odd.origin,
            f"The entrances of {world.map_name(map)} disagree: {world.name(odd.trigger)} needs "
            f"{world.level_words(odd)}, and {world.name(usual.trigger)} "
            f"{world.level_words(usual)}. Give them one level, or allow this if its wings differ.",
            _origins(world, doors),
            subject=frozenset(counts),
        )


def stricter_entrance(world: World) -> Iterator[Finding]:
    if not world.core.portals.checks_strictest_entrance:
        return
    tables, core = world.tables, world.core
    kinds: defaultdict[int, dict[object, Teleport]] = defaultdict(dict)
    for each in tables.teleports.values():
        kinds[each.target.map].setdefault((each.required_level, each.requirements), each)
    for map, entrances in world.instances():
        strictest = sorted(
            kinds[map].values(), key=lambda each: (-each.required_level, -len(each.requirements))
        )
        for row in entrances:
            gates = ((each, further_gates(row, each, tables, core)) for each in strictest)
            needs = ((each, all_of(more.values())) for each, more in gates if more)
            failing = (pair for pair in needs if can_fail(pair[1], given=world.need(row)))
            if not (rivals := dict(islice(failing, _MOST_RIVALS))):
                continue
            other, *_ = others = list(rivals)
            yield Finding(
                "stricter-entrance",
                "warning",
                (row.trigger, other.trigger),
                map,
                row.origin,
                f"A player who meets the gate of {world.name(row.trigger)} can be sent back: "
                f"{world.core.name} checks again on arrival, against the strictest entrance of "
                f"{world.map_name(map)}, and {world.name(other.trigger)} needs "
                f"{world.words(rivals[other])}. Give them the same gates, or put what "
                "differs in a condition.",
                _origins(world, others),
                subject=(row.trigger, rivals[other]),
            )


def gated_exit(world: World) -> Iterator[Finding]:
    for map, entrances in world.instances():
        exits = world.exits.get(map, [])
        easiest = min(entrances, key=world.level)
        outward = [row for row in exits if not world.is_instance(row.target.map)]
        gated = [row for row in outward if world.level(row) > max(world.level(easiest), 1)]
        way_in, way_out = (any_of(world.need(row) for row in rows) for rows in (entrances, exits))
        is_clear = all(test.kind in _OF_A_CHARACTER for test in way_out.tests())
        is_known = all(test.kind not in ("missing", "unread") for test in way_in.tests())
        if not gated and outward and is_clear and is_known and can_fail(way_out, given=way_in):
            gated = outward[:1]
        for row in gated:
            which = "the only exit" if len(exits) == 1 else "an exit"
            yield Finding(
                "gated-exit",
                "warning",
                (row.trigger, easiest.trigger),
                map,
                row.origin,
                f"{world.name(row.trigger)}, {which} of {world.map_name(map)}, needs "
                f"{world.words(world.need(row))}, but its entrance {world.name(easiest.trigger)} "
                f"needs {world.words(world.need(easiest))}. A player can get in and be refused on "
                "the way out. Take the gate off the exit.",
                _origins(world, [row, easiest]),
                subject=row.trigger,
            )


def far_ghost_entrance(world: World) -> Iterator[Finding]:
    for map, entrances in world.instances():
        row = world.tables.maps.get(map)
        if row is None or (ghost := row.ghost_entrance) is None:
            continue
        doors = [door for door in world.doors_to(map) if not world.is_instance(door.map)]
        gaps = [math.hypot(d.x - ghost.x, d.y - ghost.y) for d in doors if d.map == ghost.map]
        if doors and min(gaps, default=math.inf) > FAR:
            where = f"{min(gaps):,.0f} yd from the nearest" if gaps else "on a map with no"
            yield Finding(
                "far-ghost-entrance",
                "warning",
                _ids(entrances),
                map,
                row.origin,
                f"A ghost who died in {world.map_name(map)} is led to {world.spot(ghost)}, "
                f"{where} entrance. Set its ghost entrance to {world.spot(doors[0].center)}.",
                subject=ghost,
            )


def _ids(rows: list[Teleport]) -> tuple[int, ...]:
    return tuple(row.trigger for row in rows)


def _origins(world: World, rows: list[Teleport]) -> tuple[Origin, ...]:
    return tuple(origin for row in rows for origin in world.gate_origins(row.trigger))
