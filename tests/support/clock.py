"""A clock that leaps to the next timer whenever the loop is idle, over real loopback sockets."""

import sys

_DELIVERY = 0 if sys.platform == "linux" else 0.002
"""Linux has loopback bytes readable by the time the write returns."""


def speed_up(loop, monkeypatch):
    """Only for tests whose peers all run on this loop: nothing else gets time to answer."""
    now = [1000.0]
    select = loop._selector.select

    def leap(timeout=None):
        if timeout is None:
            return select(None)
        events = select(min(timeout, _DELIVERY))
        now[0] += 1e-6 if events else timeout + 1e-6
        return events

    monkeypatch.setattr(loop, "time", lambda: now[0])
    monkeypatch.setattr(loop._selector, "select", leap)
