"""Founding a guild without a charter, and ending it again."""

import re
from typing import TYPE_CHECKING, Any

from wowprobe.client.gm.spawns import Spawns
from wowprobe.client.requests import cannot
from wowprobe.errors import InputError, RefusedError, WowprobeError
from wowprobe.log import log

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot

_NAME = re.compile(r"\w[\w ]{0,22}\w")


class Guilds(Spawns):
    def __init__(self, bot: "Bot") -> None:
        super().__init__(bot)
        self._founded: list[str] = []

    async def create_guild(self, name: str) -> int:
        """With the bot as its leader. Returns its id. It is deleted with the bot's spawns."""
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise InputError(f"A guild's name is 2 to 24 letters and spaces, not {name!r}.")
        guild = self._bot.guild
        if guild.id:
            raise cannot("create a guild", "the bot is in one already")
        id = await self._on_self(self._commands.create_guild.format(name=name), lambda: guild.id)
        self._founded.append(name)
        return id

    async def clean_up(self) -> None:
        """Remove all that this bot has spawned or founded. Logging out does this too."""
        await super().clean_up()
        await self._delete_guilds()

    async def _before_logout(self) -> None:
        await super()._before_logout()
        try:
            await self._delete_guilds()
        except WowprobeError as error:
            log.warning("A guild is left on the server", guilds=self._founded, reason=str(error))

    @property
    def _made(self) -> tuple[list[Any], ...]:
        return *super()._made, self._founded

    async def _delete_guilds(self) -> None:
        """Servers refuse to delete a character that leads one."""
        while self._founded:
            name = self._founded[-1]
            try:
                await self._run(self._commands.delete_guild.format(name=name))
            except RefusedError:
                if self._bot.guild.id and (await self._bot.guild.roster()).name == name:
                    raise  # else it has been disbanded
            self._founded.pop()
