"""Taking a GM's bot into a battleground through its queue, and out again."""

from wowprobe.client.bot import Bot
from wowprobe.errors import DeadlineError, IgnoredError
from wowprobe.protocol.messages.battlegrounds import BATTLE_BEGINS


class Battleground:
    def __init__(self, bot: Bot, map: int) -> None:
        self._bot, self._session, self._requests = bot, bot._session, bot._world.requests
        self._map = map

    async def queue(self) -> None:
        """With its window open, as at its portal. Returns once the bot is invited."""
        await self._bot.battlegrounds._join(self._bot.me.guid, self._map)
        try:
            await self._bot.battlegrounds._await_invitation(self._map, None)
        except DeadlineError:
            raise IgnoredError("The bot is in the queue, but no battle was made.") from None

    async def enter(self) -> bool:
        """Says whether the bot is the first that has been in it."""
        return not (await self._bot.battlegrounds._enter(self._map)).elapsed_ms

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
