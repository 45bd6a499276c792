"""Chat channels."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from wowprobe.client.capped import Capped
from wowprobe.client.world.arguments import check_name
from wowprobe.client.world.subject import Subject, handles
from wowprobe.protocol import reasons
from wowprobe.protocol.messages.social import YOU_JOINED, YOU_LEFT

if TYPE_CHECKING:
    from wowprobe.client.world import World

_NOTICE = "SMSG_CHANNEL_NOTIFY"


class Channels(Subject):
    """Iterating gives the names of those that the bot is in."""

    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._joined: dict[str, str] = Capped()

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._joined.values()))

    def __contains__(self, channel: str) -> bool:
        return channel.casefold() in self._joined

    async def join(self, channel: str, password: str = "") -> None:
        """The channel is made if there is none of that name."""
        if channel not in self:
            joined = {_NOTICE: lambda notice: notice.notice == YOU_JOINED}
            await self._ask("join", "CMSG_JOIN_CHANNEL", channel, joined, password=password)

    async def leave(self, channel: str) -> None:
        left = {_NOTICE: lambda notice: notice.notice == YOU_LEFT}
        await self._ask("leave", "CMSG_LEAVE_CHANNEL", channel, left)

    async def say(self, channel: str, text: str) -> None:
        await self._world.chat.speak("channel", text, to=check_name(channel))

    async def members(self, channel: str) -> list[str]:
        answers = {"SMSG_CHANNEL_LIST": lambda listed: True}
        listed = await self._ask("list", "CMSG_CHANNEL_LIST", channel, answers)
        names, guids = self._world.names, [guid for guid, _ in listed.members]
        await names.fetch(("player", guid) for guid in guids)
        return sorted(filter(None, map(names.known, guids)))

    async def _ask(self, verb: str, request: str, channel: str, answers: Any, **more: str) -> Any:
        build = self._session.build
        reply = await self._world.requests.ask(
            f"{verb} the channel {channel}",
            request,
            {"channel": check_name(channel), **more},
            answers,
            refusals={_NOTICE: lambda notice: reasons.CHANNEL.known(build, notice.notice)},
            settles=False,
        )
        return reply.fields

    @handles(_NOTICE)
    def _on_notice(self, notice: Any) -> None:
        if notice.notice == YOU_JOINED:
            self._joined[notice.channel.casefold()] = notice.channel
        elif notice.notice == YOU_LEFT:
            self._joined.pop(notice.channel.casefold(), None)
