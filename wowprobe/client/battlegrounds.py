"""Taking a GM's bot into a battleground through its queue, and out again."""

from collections.abc import Callable
from typing import Any

from wowprobe.client.bot import Bot
from wowprobe.client.events import Teleported
from wowprobe.errors import DeadlineError, IgnoredError
from wowprobe.protocol.messages.battlegrounds import BATTLE_BEGINS, INSIDE, INVITED, QUEUED

_STATUS = "SMSG_BATTLEFIELD_STATUS"


class Battleground:
    def __init__(self, bot: Bot, map: int) -> None:
        self._bot, self._session, self._requests = bot, bot._session, bot._world.requests
        self._map = map

    async def queue(self) -> None:
        """With its window open, as at its portal. Returns once the bot is invited."""
        doing, invitation = "queue for the battleground", {_STATUS: self._is(INVITED)}
        with self._requests.watching(doing, invitation, {}) as invited:
            await self._requests.ask(
                doing,
                "CMSG_BATTLEMASTER_JOIN",
                {"guid": self._bot.me.guid, "map": self._map},
                {_STATUS: self._is(QUEUED)},
                silence="the server ignored it. Check its row of `battleground_template`",
            )
            try:
                await self._session.wait(invited, "an invitation")
            except DeadlineError:
                raise IgnoredError("The bot is in the queue, but no battle was made.") from None

    async def enter(self) -> bool:
        """Says whether the bot is the first that has been in it."""
        async with self._bot.expect(Teleported, where=lambda e: e.position.map == self._map):
            reply = await self._requests.ask(
                "enter the battleground",
                "CMSG_BATTLEFIELD_PORT",
                {"map": self._map, "enter": 1},
                {_STATUS: self._is(INSIDE)},
                sight=False,
            )
        return not reply.fields.place.elapsed_ms

    async def start(self, command: str) -> None:
        """The command ends the countdown, and is lost if that has yet to begin."""
        begins = {"SMSG_PLAY_SOUND": lambda message: message.sound == BATTLE_BEGINS}
        deadline = self._session.now() + self._session.timeout
        with self._requests.watching("start the battle", begins, {}) as begun:
            while not begun.done():
                if self._session.now() > deadline or self._bot.position.map != self._map:
                    raise IgnoredError(f"`{command}` did not start the battle.")
                await self._bot.gm._run(command)

    async def leave(self) -> None:
        """In GM mode, which ends a fight and makes no deserter."""
        if self._bot.position.map == self._map:
            await self._bot.gm.set_mode(True)
            await self._requests.tell("CMSG_LEAVE_BATTLEFIELD", map=self._map)

    def _is(self, status: int) -> Callable[[Any], bool]:
        return lambda said: said.map == self._map and said.place and said.place.status == status
