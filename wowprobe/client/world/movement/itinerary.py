"""Which portals lead from one place to another. Whether each walk between them can be done is for
the navmesh to say."""

import heapq
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wowprobe.navigation.pacing import Work
from wowprobe.position import Position
from wowprobe.triggers.volume import AreaTrigger

_PORTAL = 20_000.0
"""What a portal counts for, in yards: nobody takes a short cut through a dungeon."""
_DOUBT = 10 * _PORTAL


class Portal(NamedTuple):
    volume: AreaTrigger
    landing: Position
    is_sure: bool = True
    """False if it asks for something that a client cannot tell, such as a quest handed in."""


Walk = tuple[Position, int | None]
"""From a place to the trigger with this id, or with None to the goal."""


def itinerary(
    start: Position,
    goal: Position | int,
    portals: Sequence[Portal],
    blocked: Collection[Walk] = (),
) -> Work[list[Portal] | None]:
    """The fewest portals, and then the least way as the crow flies. A goal may be a whole map."""
    map = goal.map if isinstance(goal, Position) else goal
    queue: list[tuple[float, bool, tuple[int, ...]]] = [(0.0, False, ())]
    reached = set()
    while queue:
        cost, is_whole, chain = heapq.heappop(queue)
        if is_whole:
            return [portals[index] for index in chain]
        if chain[-1:] in reached:
            continue
        yield
        reached.add(chain[-1:])
        here = portals[chain[-1]].landing if chain else start
        if here.map == map and (here, None) not in blocked:
            rest = here.distance_to(goal) if isinstance(goal, Position) else 0.0
            heapq.heappush(queue, (cost + rest, True, chain))
        for index, (volume, _, is_sure) in enumerate(portals):
            if volume.map == here.map and (here, volume.id) not in blocked:
                more = here.distance_to(volume.center) + (_PORTAL if is_sure else _DOUBT)
                heapq.heappush(queue, (cost + more, False, (*chain, index)))
    return None
