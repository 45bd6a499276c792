"""What all of `bot.gm` shares: a core's commands, the selection, and the check of an effect."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from wowprobe.client.requests import cannot
from wowprobe.client.world.character.me import Me
from wowprobe.client.world.character.spellbook import Spell, SpellLike
from wowprobe.client.world.objects.kinds import Unit
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.cores import get_core
from wowprobe.cores.traits import Commands
from wowprobe.errors import IgnoredError, InputError

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot

    Who = Target | Bot | Me | None

T = TypeVar("T")

_MOST = 2**31 - 1
"""Servers read most numbers as signed, of 32 bits."""


def check_number(value: int, what: str, least: int = 1, most: int = _MOST) -> int:
    """Only a number may go into a command: a word could name another one."""
    if isinstance(value, bool) or not (isinstance(value, int) and least <= value <= most):
        raise InputError(f"{what} is a whole number from {least:,} to {most:,}, not {value!r}.")
    return value


def switch(on: bool) -> str:
    return "on" if on else "off"


def check_effect(command: str, effect: Callable[[], T | None], said: str) -> T:
    if not (found := effect()):
        raise IgnoredError(f"`{command}` had no effect. {said or 'The server gave no reason.'}")
    return found


def _unchecked() -> Any:
    """For an effect that no client can see."""
    return True


class Console:
    def __init__(self, bot: "Bot") -> None:
        self._bot, self._world, self._session = bot, bot._world, bot._session
        self._selecting = asyncio.Lock()
        self._has_asked = False
        self._session.log_calls(self, "gm")

    async def core(self) -> str | None:
        """The emulator's name, as `login` was told it or the server says. None if it is unknown."""
        if self._session.core.is_guess and not self._has_asked:
            await self._ask_core()
        return None if self._session.core.is_guess else self._session.core.name

    async def set_mode(self, on: bool) -> None:
        """In GM mode nothing attacks the bot, and few gates stop it."""
        await self._run(self._mode(on))
        if self._bot.me.is_gm != bool(on):
            raise IgnoredError(f"`{self._mode(on)}` had no effect.")

    @property
    def _commands(self) -> Commands:
        """For those that all cores of a build share."""
        return self._session.core.commands

    async def _own_commands(self) -> Commands:
        """For those that differ."""
        await self.core()
        return self._commands

    async def _ask_core(self) -> str | None:
        name, self._has_asked = await self._world.commands.ask_core(), True
        if name and self._session.core.is_guess:
            self._session.core = get_core(name, self._session.build)
        return name

    def _mode(self, on: bool) -> str:
        return self._commands.gm.format(switch=switch(on))

    async def _run(self, *lines: str) -> list[str]:
        self._world.body.check_in_world()
        return await self._world.commands.run(*lines, sight=False)

    def _unit(self, who: "Who", verb: str) -> Unit | Me:
        """As this bot sees it. None is the bot itself."""
        target: Any = getattr(who, "me", who)
        if target is None or guid_of(target) == self._world.guid:
            return self._world.me
        unit = self._world.objects.seen(target, verb)
        if not isinstance(unit, Unit):
            raise cannot(f"{verb} {unit}", "it is not a unit")
        return unit

    def _spell(self, spell: SpellLike) -> Spell:
        """A name has to be that of one spell of the game data, or of one that the bot knows."""
        spells = self._bot.spells
        if isinstance(spell, str) and spell not in spells:
            named = spells._named(spell, self._world.game.spells)
            if len(named) > 1:
                ids = ", ".join(str(each.id) for each in named[:8])
                raise InputError(f"Several spells are named {spell!r}, such as {ids}. Give its id.")
            return spells.get(spell, among=self._world.game.spells)
        found = spells.get(spell)
        check_number(found.id, "A spell")
        return found

    async def _on_self(self, command: str, effect: Callable[[], T | None] = _unchecked) -> T:
        return await self._on(self._world.guid, command, effect)

    async def _on(self, guid: int, command: str, effect: Callable[[], T | None] = _unchecked) -> T:
        """Returns the `effect`, which is something true once the command has worked."""
        return check_effect(command, effect, await self._ask(guid, command))

    async def _ask(self, guid: int, command: str) -> str:
        """Commands act on the selection, and some need one. Returns what the server said."""
        async with self._selecting:
            await self._select(guid)
            return " ".join(await self._run(command))

    async def _select(self, guid: int) -> None:
        world = self._world
        world.body.check_in_world()
        await world.body.wait_ready()
        # The end of an attack empties the target's field, and the selection stays.
        former = {world.objects._selected, world.me.target_guid or 0}
        is_safe = guid == world.guid and former <= {0, guid}
        world.objects._select(guid)
        if not is_safe and self._session.core.timing.several_queues:
            await world.barrier.read()  # or the command could hit the former selection
