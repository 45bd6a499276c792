"""Finds the creatures, objects and items with a C++ script that may have a part in a quest."""

from collections import defaultdict
from collections.abc import Iterable, Set
from itertools import product

from wowprobe.position import Position
from wowprobe.serverdb.targets import Target

_SHORTEST = 4
"""Letters. Any text may hold a shorter name by chance."""
_NEAR = 150
"""Yards from a quest's giver or taker."""


class Coded:
    """Answers are in the order of `targets`."""

    def __init__(self, targets: Iterable[Target], givers: Set[int]) -> None:
        self._targets = [each for each in targets if each.code]
        self._names: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._places: defaultdict[tuple[int, float, float], list[tuple[int, Position]]]
        self._places = defaultdict(list)
        for index, target in enumerate(self._targets):
            if len(name := target.name.lower()) >= _SHORTEST:
                self._names[name[:_SHORTEST]].setdefault(name, index)
            if target.ref.kind == "creature" and target.ref.entry not in givers:
                for at in (spawn.position for spawn in target.spawns):
                    self._places[_cell(at)].append((index, at))

    def named(self, story: str) -> list[Target]:
        """`story` is in lower case."""
        starts = {story[at : at + _SHORTEST] for at in range(len(story))} & self._names.keys()
        names = (each for start in starts for each in self._names[start].items())
        return self._in_order(index for name, index in names if name in story)

    def near(self, places: Iterable[Position]) -> list[Target]:
        """Creatures that give no quest of their own."""
        return self._in_order(
            index
            for at, dx, dy in product(places, (-1, 0, 1), (-1, 0, 1))
            for index, spawn in self._places.get(_cell(at, dx, dy), ())
            if at.distance_to(spawn) < _NEAR
        )

    def _in_order(self, indexes: Iterable[int]) -> list[Target]:
        return [self._targets[index] for index in sorted(set(indexes))]


def _cell(at: Position, dx: int = 0, dy: int = 0) -> tuple[int, float, float]:
    return at.map, at.x // _NEAR + dx, at.y // _NEAR + dy
