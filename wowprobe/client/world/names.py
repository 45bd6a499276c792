"""Players' names, which a client has to ask for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from wowprobe.client.world.subject import Subject, handles

if TYPE_CHECKING:
    from wowprobe.client.world import World

_PATIENCE = 2.0
"""Seconds. A server says nothing about a guid that it does not know."""
_MOST_NAMES = 10_000


class Names(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._known = {world.guid: world.name}
        self._asked: dict[int, list[Callable[[str], object]]] = {}

    def known(self, guid: int) -> str | None:
        return self._known.get(guid)

    def look_up(self, guid: int, then: Callable[[str], object]) -> None:
        """Call `then` with the player's name, or with "" if the server does not give one."""
        if guid in self._known or self._session.offline:
            then(self._known.get(guid, ""))
        elif guid in self._asked:
            self._asked[guid].append(then)
        else:
            self._asked[guid] = [then]
            self._session.send("CMSG_NAME_QUERY", guid=guid)
            self._session.loop.call_later(_PATIENCE, self._answer, guid, "")

    @handles("SMSG_NAME_QUERY_RESPONSE")
    def _on_name(self, message: Any) -> None:
        name = message.player.name if message.player else ""
        if len(self._known) >= _MOST_NAMES:
            self._known = {self._world.guid: self._world.name}
        self._known[message.guid] = name
        self._answer(message.guid, name)

    def _answer(self, guid: int, name: str) -> None:
        for then in self._asked.pop(guid, ()):
            then(name)
