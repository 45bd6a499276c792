"""Changing a unit, be it the bot, another player or a creature: its life, auras and faction."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from typing import TYPE_CHECKING

from wowprobe.client.gm.console import Console, check_number
from wowprobe.client.requests import cannot
from wowprobe.client.world.character.me import Me
from wowprobe.client.world.character.spellbook import SpellLike
from wowprobe.client.world.objects.auras import Aura
from wowprobe.client.world.objects.kinds import Creature, Unit
from wowprobe.errors import IgnoredError, InputError
from wowprobe.protocol.fields import UNIT_PACIFIED

if TYPE_CHECKING:
    from wowprobe.client.gm.console import Who

DEADLY = 100_000_000
_HEALTH = re.compile(r"\(max\): (\d+)\. \(current\): (\d+)")


class Units(Console):
    async def die(self) -> None:
        await self._on_self(self._commands.die, lambda: not self._bot.me.is_alive)

    async def kill(self, unit: "Who") -> None:
        """A creature dies by the bot's hand, with the experience, quest credit and loot of that."""
        found = self._unit(unit, "kill")

        def is_dead() -> bool:
            return not found.is_alive or (isinstance(found, Unit) and not found.in_sight)

        if isinstance(found, Creature) and not is_dead():  # `.die` gives credit only on some cores
            if (await self._own_commands()).kill_needs_a_fight and not found.in_combat:
                await self._on(found.guid, self._commands.damage.format(amount=1))
            await self._on(found.guid, self._commands.damage.format(amount=DEADLY))
        if not is_dead():
            await self._on(found.guid, self._commands.die, is_dead)

    async def revive(self, player: "Who" = None) -> None:
        found = self._unit(player, "revive")
        if isinstance(found, Creature):
            raise InputError(f"Only a player can be revived. Spawn another {found}.")
        await self._on(found.guid, self._commands.revive, lambda: found.is_alive)

    async def damage(self, unit: "Who", amount: int) -> None:
        """From the bot, past armor and shields. A creature fights back."""
        found = self._living(unit, "damage")
        command = self._commands.damage.format(amount=check_number(amount, "Damage"))
        had, _ = await self._health(found)
        async with nullcontext() if isinstance(found, Me) else self._without_swings():
            await self._on(found.guid, command)
        await self._check_health(found, had, max(had - amount, 0), command)

    async def set_health(
        self, health: int | None = None, *, percent: float | None = None, of: "Who" = None
    ) -> None:
        """A creature's can only be lowered, by damage. A player's maximum rises if it has to."""
        found = self._living(of, "set the health of")
        if (health is None) == (percent is None):
            raise InputError("Give either a health or a percent.")
        if percent is not None and not 0 < percent <= 100:
            raise InputError(f"A percent is above 0 and at most 100, not {percent!r}.")
        if health is not None:
            check_number(health, "Health")
        had, most = await self._health(found)
        wanted = health or max(int(most * (percent or 0) / 100), 1)
        if wanted > had:
            if isinstance(found, Creature):
                raise cannot(f"raise the health of {found}", "no command does that on every core")
            had = max(wanted, most)  # most cores set the maximum along with it
            command = self._commands.set_health.format(health=had)
            await self._on(found.guid, command)
        if wanted < had:
            await self.damage(found, had - wanted)

    async def refill(self) -> None:
        """The bot's health, and its mana, rage, energy or runic power."""
        me = self._bot.me
        kind, most = me.power_kind.replace(" ", ""), me.max_power
        await self.set_health(percent=100)
        if (had := me.power) < most:
            command = self._commands.set_power.format(kind=kind, power=most)
            await self._on_self(command, lambda: me.power > had or me.power > most * 0.9)

    async def add_aura(self, spell: SpellLike, to: "Who" = None) -> Aura:
        found, id = self._unit(to, "give an aura to"), self._spell(spell).id

        def shown() -> Aura | None:
            return next((aura for aura in found.auras if aura.spell == id), None)

        return await self._on(found.guid, self._commands.add_aura.format(spell=id), shown)

    async def remove_aura(self, spell: SpellLike, of: "Who" = None) -> None:
        found = self._unit(of, "take an aura from")
        id = self._bot.spells.get(spell, among=[aura.spell for aura in found.auras]).id
        command = self._commands.remove_aura.format(spell=check_number(id, "A spell"))
        await self._on(found.guid, command, lambda: all(a.spell != id for a in found.auras))

    async def set_faction(self, unit: "Who", faction: int) -> None:
        """To a row of FactionTemplate.dbc: 14 attacks all, 35 nobody. It is not saved.

        Only vmangos changes a player's.
        """
        found, at = self._unit(unit, "set the faction of"), self._world.at.faction
        command = self._commands.set_faction.format(faction=check_number(faction, "A faction"))
        await self._on(found.guid, command, lambda: found.fields.get(at) == faction)

    async def stop_combat(self) -> None:
        """What is hostile and near attacks again."""
        await self._on_self((await self._own_commands()).stop_combat)

    @asynccontextmanager
    async def _without_swings(self) -> AsyncIterator[None]:
        """vmangos has whoever deals damage attack, and the first blow may kill what was to live."""
        command = (await self._own_commands()).set_field
        me, at = self._bot.me, self._world.at.unit_flags
        if command is None or self._bot.combat.victim or me.fields.get(at, 0) & UNIT_PACIFIED:
            yield
            return
        await self._on_self(command.format(field=at, value=me.fields.get(at, 0) | UNIT_PACIFIED))
        try:
            yield
        finally:
            if self._bot.online:
                await self._bot.combat.stop()
                value = me.fields.get(at, 0) & ~UNIT_PACIFIED
                await self._on_self(command.format(field=at, value=value))

    def _living(self, who: "Who", verb: str) -> Unit | Me:
        found = self._unit(who, verb)
        if not found.is_alive:
            raise cannot(f"{verb} {found.name or found}", "it is dead")
        return found

    async def _health(self, unit: Unit | Me) -> tuple[int, int]:
        """Now, and at most. Before 12340, the fields of a stranger may hold only a percentage."""
        if isinstance(unit, Me) or unit.max_health != 100:
            return unit.health, unit.max_health
        if not isinstance(unit, Creature):
            raise cannot(f"tell the health of {unit}", "it may be a percentage. Use its own bot")
        said = await self._ask(unit.guid, self._commands.describe_creature)
        if not (found := _HEALTH.search(said)):
            raise IgnoredError(f"`{self._commands.describe_creature}` gave no health. {said}")
        return int(found[2]), int(found[1])

    async def _check_health(self, unit: Unit | Me, had: int, wanted: int, command: str) -> None:
        """Some may have come back since, so a small change cannot be told from none."""
        if not unit.is_alive or (isinstance(unit, Unit) and not unit.in_sight):
            return
        now, most = await self._health(unit)
        if now >= had and had - wanted > most // 5:
            raise IgnoredError(
                f"`{command}` left {unit.name or unit} with {now} health. It may be unkillable."
            )
