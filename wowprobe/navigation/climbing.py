"""What a player can walk up, and how far it is worth going round the rest."""

import math

STEEPEST = math.tan(math.radians(50))
"""Yards up for each yard on."""
_SHEER = math.tan(math.radians(60))
_LEAST_TOLL, _MOST_TOLL = 1.0, 2000.0


def toll_rate(slope: float) -> float:
    """The yards of detour that it is worth to climb one yard less of a slope over `STEEPEST`.

    It grows fast, so that much of what is barely too steep comes before a little of a wall.
    """
    share = min((slope - STEEPEST) / (_SHEER - STEEPEST), 1.0)
    return _LEAST_TOLL * math.pow(_MOST_TOLL / _LEAST_TOLL, share)
