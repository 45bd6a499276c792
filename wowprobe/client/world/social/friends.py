"""The friends list and the ignore list."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.capped import Capped
from wowprobe.client.events import Event
from wowprobe.client.requests import cannot
from wowprobe.client.world.arguments import check_name
from wowprobe.client.world.subject import Subject, handles
from wowprobe.protocol import reasons
from wowprobe.protocol.messages.social import FRIEND, IGNORED

if TYPE_CHECKING:
    from wowprobe.client.world import World

_STATUS = "SMSG_FRIEND_STATUS"
_ONLINE, _OFFLINE, _REMOVED, _ADDED_ONLINE, _ADDED_OFFLINE = 2, 3, 5, 6, 7
_IGNORING, _NOT_IGNORING = 15, 16


@dataclass(frozen=True)
class FriendChanged(Event):
    """A friend has logged in or out."""

    name: str
    online: bool


class Friends(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._online: dict[int, bool] = Capped()
        self._ignored: dict[int, None] = Capped()

    async def listed(self) -> dict[str, bool]:
        """Whether each friend is online, by name."""
        named = await self._named(self._online)
        return {name: self._online.get(guid, False) for name, guid in named.items()}

    async def ignored(self) -> list[str]:
        return list(await self._named(self._ignored))

    async def add(self, name: str) -> None:
        fields = {"name": check_name(name)}
        await self._ask(
            f"befriend {name}", "CMSG_ADD_FRIEND", fields, _ADDED_ONLINE, _ADDED_OFFLINE
        )

    async def remove(self, name: str) -> None:
        doing = f"remove the friend {name}"
        fields = await self._listed(doing, name, self._online)
        await self._ask(doing, "CMSG_DEL_FRIEND", fields, _REMOVED)

    async def ignore(self, name: str) -> None:
        await self._ask(f"ignore {name}", "CMSG_ADD_IGNORE", {"name": check_name(name)}, _IGNORING)

    async def unignore(self, name: str) -> None:
        doing = f"stop ignoring {name}"
        fields = await self._listed(doing, name, self._ignored)
        await self._ask(doing, "CMSG_DEL_IGNORE", fields, _NOT_IGNORING)

    async def _named(self, listed: Iterable[int]) -> dict[str, int]:
        names, guids = self._world.names, list(listed)
        await names.fetch(("player", guid) for guid in guids)
        return {name: guid for guid in guids if (name := names.known(guid))}

    async def _listed(self, doing: str, name: str, listed: Iterable[int]) -> dict[str, int]:
        for known, guid in (await self._named(listed)).items():
            if known.casefold() == name.casefold():
                return {"guid": guid}
        raise cannot(doing, "the player is not on the list")

    async def _ask(self, doing: str, request: str, fields: Any, *results: int) -> None:
        build = self._session.build
        await self._world.requests.ask(
            doing,
            request,
            fields,
            {_STATUS: lambda status: status.result in results},
            refusals={_STATUS: lambda status: reasons.CONTACT.known(build, status.result)},
            settles=False,
            silence="there is no such player",
        )

    @handles("SMSG_FRIEND_LIST")
    def _on_friends(self, listed: Any) -> None:
        self._online = Capped((friend.guid, bool(friend.status)) for friend in listed.friends)

    @handles("SMSG_IGNORE_LIST")
    def _on_ignored(self, listed: Any) -> None:
        self._ignored = Capped.fromkeys(listed.guids)

    @handles("SMSG_CONTACT_LIST")
    def _on_contacts(self, listed: Any) -> None:
        rows = listed.contacts
        self._online = Capped((c.guid, bool(c.presence.status)) for c in rows if c.flags & FRIEND)
        self._ignored = Capped.fromkeys(c.guid for c in rows if c.flags & IGNORED)

    @handles(_STATUS)
    def _on_status(self, status: Any) -> None:
        result, guid = status.result, status.guid
        online = result in (_ONLINE, _ADDED_ONLINE)
        if online or result in (_OFFLINE, _ADDED_OFFLINE):
            self._online[guid] = online
        elif result == _REMOVED:
            self._online.pop(guid, None)
        elif result == _IGNORING:
            self._ignored[guid] = None
        elif result == _NOT_IGNORING:
            self._ignored.pop(guid, None)
        if result in (_ONLINE, _OFFLINE) and self._session.listeners:
            self._world.names.look_up(
                guid, lambda who: self._session.emit(FriendChanged(who, online))
            )
