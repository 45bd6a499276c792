"""Pings and time sync: what keeps a session alive, and what shows that it is dead."""

from typing import Any

from wowprobe.client.session import Session
from wowprobe.errors import DisconnectedError

PING_INTERVAL = 30.0
"""vmangos and cmangos kick on the third ping in a row sent under 27 s apart."""


class KeepAlive:
    def __init__(self, session: Session) -> None:
        self.latency: float | None = None
        """Seconds that the last ping took."""
        self._session = session
        self._sequence = 0
        self._unanswered_since: float | None = None
        self._timer = session.loop.call_later(PING_INTERVAL, self._ping)
        session.on_close.append(lambda: self._timer.cancel())
        session.handlers.add("SMSG_PONG", self._on_pong)
        session.handlers.add("SMSG_TIME_SYNC_REQ", self._on_time_sync)

    def _ping(self) -> None:
        session = self._session
        if self._unanswered_since is not None:
            silence = f"The world server has not answered a ping for {PING_INTERVAL:g} s."
            session.close(DisconnectedError(silence))
            return
        self._sequence += 1
        self._unanswered_since = session.now()
        self._timer = session.loop.call_later(PING_INTERVAL, self._ping)
        session.send("CMSG_PING", sequence=self._sequence, latency=int((self.latency or 0) * 1000))

    def _on_pong(self, pong: Any) -> None:
        if self._unanswered_since is not None and pong.sequence == self._sequence:
            self.latency = self._session.now() - self._unanswered_since
            self._unanswered_since = None

    def _on_time_sync(self, request: Any) -> None:
        time = self._session.client_time()
        self._session.send("CMSG_TIME_SYNC_RESP", counter=request.counter, time=time)
