"""How many tries a drop is worth, and how many misses show that it is not just bad luck."""

import math

_BAD_LUCK = 1e-9
"""The chance that a sound row fails. A whole world has a few thousand."""
_FEWEST_MISSES, _MOST_MISSES = 5, 150
_LEAST_CHANCE = 0.03
_MOST_TRIES = 80
"""On average, for one objective."""


def is_within_reach(chance: float, count: int) -> bool:
    return chance >= _LEAST_CHANCE and count / chance <= _MOST_TRIES


def patience(chance: float) -> int:
    """Misses in a row, after which the bot gives up."""
    return min(_proof(chance), _MOST_MISSES)


def is_proof(misses: int, chance: float) -> bool:
    return misses >= _proof(chance)


def _proof(chance: float) -> int:
    if chance >= 1:
        return _FEWEST_MISSES
    return max(math.ceil(math.log(_BAD_LUCK) / math.log1p(-chance)), _FEWEST_MISSES)
