"""A character that exists only for one run, so that a user's own characters are never touched."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from wowprobe.client.bot import Bot
from wowprobe.client.characters import temporary_name
from wowprobe.client.login import TIMEOUT, character_screen, login
from wowprobe.config.settings import Settings
from wowprobe.errors import WowprobeError
from wowprobe.log import log

_PATIENCE = 3.0
"""Seconds. A server says nothing when asked to delete a character that is still in the world."""


@dataclass(frozen=True)
class Access:
    """How to reach a server."""

    server: str
    password: str = field(repr=False)
    build: int | str = 5875
    realm: str | None = None
    timeout: float = TIMEOUT

    @classmethod
    def from_settings(cls, settings: Settings, password: str) -> "Access":
        return cls(settings.server, password, settings.build, settings.realm, settings.timeout)

    @property
    def options(self) -> dict[str, Any]:
        return {"build": self.build, "realm": self.realm, "timeout": self.timeout}


def numbered(account: str, bots: int | None) -> list[str]:
    """NAME1 to NAMEN; or, if no number is given, NAME itself."""
    return [account] if bots is None else [f"{account}{n}" for n in range(1, bots + 1)]


@asynccontextmanager
async def temporary_bot(access: Access, account: str, **options: Any) -> AsyncIterator[Bot]:
    """`wowprobe.login` with a new character, which is deleted afterwards."""
    who, name = (access.server, account, access.password), temporary_name(account)
    async with character_screen(*who, **access.options) as screen:
        if any(character.name == name for character in await screen.list()):
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE):
                    await screen.delete(name)
    options = {"race": "human", **access.options, **options}
    async with login(*who, character=name, **options) as bot:
        try:
            yield bot
        finally:
            try:
                async with asyncio.timeout(_PATIENCE):
                    if bot.online:
                        await bot.logout(wait=False)
                    await bot.characters.delete(name)
            except (WowprobeError, TimeoutError):
                log.warning(
                    "A character is left for the next run to delete", account=account, name=name
                )
