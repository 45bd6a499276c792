"""A character that exists only for one run, so that a user's own characters are never touched."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from wowprobe.client.bot import Bot
from wowprobe.client.characters import temporary_name
from wowprobe.client.gm.spawns import Made
from wowprobe.client.login import TIMEOUT, character_screen, login
from wowprobe.config.settings import Settings
from wowprobe.errors import IgnoredError, LoginRefusedError, RefusedError, WowprobeError
from wowprobe.log import log
from wowprobe.triggers.table import TriggerTable


@dataclass(frozen=True)
class Access:
    """How to reach a server."""

    server: str
    password: str = field(repr=False)
    build: int | str = 5875
    realm: str | None = None
    timeout: float = TIMEOUT
    core: str | None = None

    @classmethod
    def from_settings(cls, settings: Settings, password: str) -> "Access":
        return cls(
            settings.server,
            password,
            settings.build,
            settings.realm,
            settings.timeout,
            settings.core,
        )

    @property
    def options(self) -> dict[str, Any]:
        return {
            "build": self.build,
            "realm": self.realm,
            "timeout": self.timeout,
            "core": self.core,
        }


NO_DATA = TriggerTable(())
"""For a bot that is meant to set nothing off. Unlike None, it brings no warning."""


def numbered(account: str, bots: int | None) -> list[str]:
    """NAME1 to NAMEN; or, if no number is given, NAME itself."""
    return [account] if bots is None else [f"{account}{n}" for n in range(1, bots + 1)]


@asynccontextmanager
async def temporary_bot(access: Access, account: str, **options: Any) -> AsyncIterator[Bot]:
    """`wowprobe.login` with a new character, which is deleted afterwards."""
    who, name = (access.server, account, access.password), temporary_name(account)
    options = {"race": "human", **access.options, **options}
    if not await _delete_leftover(access, account):
        # AzerothCore keeps a dropped character in the world for a minute. A login takes it over.
        async with login(*who, character=name, data=NO_DATA, **access.options) as bot:
            await _log_out(bot, wait=True)
        if not await _delete_leftover(access, account):
            raise LoginRefusedError(
                f"The server does not delete {name}, which an earlier run left on the account"
                f" {account}. Delete that character, or use another account.",
                permanent=False,
            )
    async with _dismissed_afterwards(access, account, [], options) as bot:
        yield bot


@asynccontextmanager
async def logged_in_again(
    former: Bot, access: Access, account: str, **options: Any
) -> AsyncIterator[Bot]:
    """The character of a temporary bot, in a new session. What it made stays until that ends."""
    made = former.gm._hand_over()
    try:
        if former.online:
            await former.logout()
    except BaseException:
        former.gm._take_over(made)
        raise
    former._session.close()
    former._session.left = True
    options = {**access.options, **options}
    async with AsyncExitStack() as stack:
        try:
            bot = await stack.enter_async_context(
                _dismissed_afterwards(access, account, made, options)
            )
        except BaseException:
            former.gm._take_over(made)  # its own clean-up comes back for them
            raise
        yield bot


@asynccontextmanager
async def _dismissed_afterwards(
    access: Access, account: str, made: Made, options: dict[str, Any]
) -> AsyncIterator[Bot]:
    who, name = (access.server, account, access.password), temporary_name(account)
    async with login(*who, character=name, **options) as bot:
        bot.gm._take_over(made)
        try:
            yield bot
        finally:
            if bot._session.error is None:
                await _dismiss(bot, account)
            elif any(bot.gm._made):
                await _return_for_spawns(bot, access, account)
            elif not bot._session.left:
                _warn_of_leftover(bot, account)


async def _return_for_spawns(former: Bot, access: Access, account: str) -> None:
    """After a kick or a lost connection. If this fails too, `login` names what is left."""
    who = (access.server, account, access.password)
    with suppress(WowprobeError):
        async with login(*who, character=former.me.name, data=NO_DATA, **access.options) as bot:
            bot.gm._take_over(former.gm._hand_over())
            await _dismiss(bot, account)


async def _delete_leftover(access: Access, account: str) -> bool:
    """Says whether the account is now without one."""
    async with character_screen(
        access.server, account, access.password, **access.options
    ) as screen:
        for character in await screen.list():
            if character.name == temporary_name(account):
                try:
                    await screen.delete(character)
                except (IgnoredError, RefusedError):
                    return False
    return True


async def _dismiss(bot: Bot, account: str) -> None:
    with suppress(WowprobeError):
        if not bot.online or await _log_out(bot, wait=False):
            await bot.characters.delete(bot.me.name)
            return
    _warn_of_leftover(bot, account)


def _warn_of_leftover(bot: Bot, account: str) -> None:
    log.warning("A character is left for the next run to delete", account=account, name=bot.me.name)


async def _log_out(bot: Bot, *, wait: bool) -> bool:
    try:
        return await bot._log_out(wait=wait)
    except RefusedError:  # it is in a fight, which GM mode ends
        await bot.gm.set_mode(True)
        return await bot._log_out(wait=wait)
