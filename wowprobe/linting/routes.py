"""Rules about where teleports lead: into each other, or into a place with no way out."""

from collections.abc import Iterator, Mapping
from itertools import islice

from wowprobe.linting.findings import Finding
from wowprobe.linting.world import World

_MOST_LISTED = 8


def landings(world: World) -> Iterator[Finding]:
    """`bounce-loop` for each cycle, and `lands-in-trigger` for each teleport that is in none."""
    hits = {id: ids for id in world.portals if (ids := _portals_at_landing(world, id))}
    loops = list(_cycles({id: ids[0] for id, ids in hits.items()}))
    for loop in loops:
        first = world.portals[loop[0]]
        chain = " -> ".join(map(world.name, (*loop, loop[0])))
        fault = (
            "Teleports land in each other for ever" if loop[1:] else "A teleport lands in itself"
        )
        yield Finding(
            "bounce-loop",
            "error",
            loop,
            world.map_of(loop[0]),
            first.origin,
            f"{fault}: {chain}. {loop[0]} lands at {world.place(first.target)}. "
            "Move each landing out of the volume that it is in.",
            tuple(world.portals[id].origin for id in loop),
        )
    looping = {id for loop in loops for id in loop}
    for id, ids in hits.items():
        teleport, onward = world.portals[id], world.portals[ids[0]]
        volume = world.data.triggers.get(ids[0])
        if volume and id not in looping:
            yield Finding(
                "lands-in-trigger",
                "error",
                tuple(dict.fromkeys((id, *ids))),
                teleport.target.map,
                teleport.origin,
                f"The teleport {world.name(id)} lands at {world.place(teleport.target)}, inside "
                f"{world.name(ids[0])}, which sends the player on to "
                f"{world.place(onward.target)}. Move the landing out of that {volume.shape} "
                f"around ({volume.x:.1f}, {volume.y:.1f}, {volume.z:.1f}).",
            )


def _portals_at_landing(world: World, id: int) -> list[int]:
    """In the client's order. A face counts as inside, as one step from there fires the trigger."""
    target = world.portals[id].target
    near = world.neighbours(target.map, only_portals=True).touching(target.point)
    return list(islice((v.id for v in near if v.within(*target.point)), _MOST_LISTED))


def _cycles(following: Mapping[int, int]) -> Iterator[tuple[int, ...]]:
    """Each cycle once, starting at its lowest id."""
    seen: set[int] = set()
    for id in following:
        path = []
        while id in following and id not in seen:
            seen.add(id)
            path.append(id)
            id = following[id]
        if id in path:
            loop = path[path.index(id) :]
            start = loop.index(min(loop))
            yield (*loop[start:], *loop[:start])


def no_exit(world: World) -> Iterator[Finding]:
    for map, entrances in world.instances():
        if map in world.exits:
            continue
        ids = [row.trigger for row in entrances]
        spare = [str(v.id) for v in world.data.triggers.on_map(map) if v.id not in world.rows]
        hint = f" (with no row yet: {', '.join(spare[:8])}{', ...' if spare[8:] else ''})"
        yield Finding(
            "no-exit",
            "warning",
            tuple(ids),
            map,
            world.portals[ids[0]].origin,
            f"No teleport leads out of {world.map_name(map)}, which players enter by "
            f"{world.name_and_place(ids[0])}. Add one on a trigger of that map"
            f"{hint if spare else ''}, or allow this if a script or a spell is the way out.",
            subject=map,
        )
