"""Bounds on the control API's connections, so that the bots keep their share of sockets."""

import asyncio

from aiohttp import web

MAX_STRANGERS = 64
"""Connections that have not shown the token. One more closes the one that was idle longest."""
IDLE_SECONDS = 30
BACKLOG = MAX_STRANGERS // 2
"""asyncio accepts this many at once. Each gets to send its request before it can be closed."""


class Doorman:
    def __init__(self) -> None:
        self._strangers: dict[web.RequestHandler, asyncio.TimerHandle] = {}

    def watch(self, connection: web.RequestHandler) -> web.RequestHandler:
        """It is new, or has just made a request without the token."""
        self.trust(connection)
        if len(self._strangers) >= MAX_STRANGERS:
            self._close(next(iter(self._strangers)))
        timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._close, connection)
        self._strangers[connection] = timer
        return connection

    def trust(self, connection: web.RequestHandler) -> None:
        if timer := self._strangers.pop(connection, None):
            timer.cancel()

    def close(self) -> None:
        for connection in list(self._strangers):
            self._close(connection)

    def _close(self, connection: web.RequestHandler) -> None:
        self.trust(connection)
        if connection.transport:  # at once, even if it reads no answer
            connection.transport.abort()
