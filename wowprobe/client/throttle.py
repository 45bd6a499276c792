"""Staying under a server's limit of messages a second."""

from collections import deque

_SECOND = 1.25
"""The server counts by the time at which it reads them, and may read two batches together."""


class Throttle:
    __slots__ = ("_turns",)

    def __init__(self, most: int) -> None:
        """A `most` of 0 is no limit."""
        self._turns: deque[float] | None = deque(maxlen=most) if most else None

    def delay(self, now: float) -> float:
        """Book the next message. Returns the seconds for which it has to be held back."""
        turns = self._turns
        if turns is None:
            return 0.0
        turn = max(turns[0] + _SECOND, now) if len(turns) == turns.maxlen else now
        turns.append(turn)
        return turn - now
