"""Changing the bot's own character: what it is, has and knows."""

import re

from wowprobe.client.gm.console import Console, check_number, switch
from wowprobe.client.world.arguments import index_of
from wowprobe.client.world.character.me import Skill
from wowprobe.client.world.character.reputation import RANKS, THRESHOLDS
from wowprobe.client.world.character.spellbook import Spell, SpellLike
from wowprobe.client.world.npcs.quests import Quest
from wowprobe.client.world.objects.kinds import Item
from wowprobe.errors import RefusedError, UnsupportedError

_LOWEST_STANDING, _HIGHEST_STANDING = -42_000, 42_999
_STANDING_SET = re.compile(r"was set to\s+-?\d+")


class Character(Console):
    async def set_level(self, level: int) -> None:
        """This also resets experience, of which exploring gives some."""
        me = self._bot.me
        command = self._commands.level.format(by=check_number(level, "A level", 1, 255) - me.level)
        await self._on_self(command, lambda: me.level == level)

    async def add_money(self, copper: int) -> None:
        me, had = self._bot.me, self._bot.me.money
        command = self._commands.add_money.format(copper=check_number(copper, "Money", -had))
        if copper:
            await self._on_self(command, lambda: me.money == had + copper)

    async def set_money(self, copper: int) -> None:
        await self.add_money(check_number(copper, "Money", 0) - self._bot.me.money)

    async def set_skill(self, skill: int, value: int) -> Skill:
        """Of a profession, or of a skill that the bot has."""
        me, value = self._bot.me, max(check_number(value, "A skill's value", 0, 0xFFFF), 1)
        if check_number(skill, "A skill") not in me.skills:
            await self._learn_skill(skill)
        command = self._commands.set_skill.format(skill=skill, value=value)

        def reached() -> Skill | None:
            found = me.skills.get(skill)
            return found if found and found.value == value else None

        return await self._on_self(command, reached)

    async def set_reputation(self, faction: int, value: int | str) -> None:
        """With a row of Faction.dbc: a number, or the start of a rank such as `honored`."""
        if isinstance(value, str):
            value = (_LOWEST_STANDING, *THRESHOLDS)[index_of(value, RANKS, "rank")]
        check_number(value, "A reputation", _LOWEST_STANDING, _HIGHEST_STANDING)
        command = self._reputation(check_number(faction, "A faction"), value)
        said = await self._ask(self._world.guid, command)
        if not _STANDING_SET.search(said):  # without Faction.dbc, the state cannot tell
            raise RefusedError(f"The server refused `{command}`: {said}", reason=said)

    async def add_item(self, item: int, count: int = 1) -> Item:
        """Returns a stack that holds some of them."""
        inventory = self._bot.inventory
        command = self._commands.add_item.format(
            item=check_number(item, "An item"), count=check_number(count, "A count")
        )
        had = {stack.guid: stack.count for stack in inventory if stack.entry == item}

        def grown() -> Item | None:
            stacks = (stack for stack in inventory if stack.entry == item)
            return next((stack for stack in stacks if stack.count > had.get(stack.guid, 0)), None)

        return await self._on_self(command, grown)

    async def learn(self, spell: SpellLike) -> Spell:
        spells, found = self._bot.spells, self._spell(spell)
        if found not in spells:
            command = self._commands.learn.format(spell=found.id)
            await self._on_self(command, lambda: found in spells)
        return found

    async def unlearn(self, spell: SpellLike) -> None:
        spells = self._bot.spells
        found = spells.get(spell)
        if found in spells:
            command = self._commands.unlearn.format(spell=found.id)
            await self._on_self(command, lambda: found not in spells)

    async def clear_cooldowns(self) -> None:
        commands = (await self._own_commands()).clear_cooldowns
        for command in commands:
            try:
                await self._ask(self._world.guid, command)
                break
            except RefusedError:
                if command == commands[-1]:
                    raise
        self._bot.spells._ready_at.clear()  # also those that only Spell.dbc told of

    async def add_quest(self, quest: int) -> Quest:
        quests = self._bot.quests
        command = self._commands.add_quest.format(quest=check_number(quest, "A quest"))
        return await self._on_self(command, lambda: quests.log.get(quest))

    async def complete_quest(self, quest: int) -> Quest:
        """Make it ready to hand in. It is added first, if the log lacks it."""
        quests = self._bot.quests
        if quest not in quests.log:
            await self.add_quest(quest)
        command = self._commands.complete_quest.format(quest=check_number(quest, "A quest"))

        def complete() -> Quest | None:
            line = quests.log.get(quest)
            return line if line and line.complete else None

        return await self._on_self(command, complete)

    async def reward_quest(self, quest: int) -> None:
        """Have it count as handed in. Only AzerothCore and TrinityCore can."""
        commands, quests = await self._own_commands(), self._bot.quests
        if commands.reward_quest is None:
            raise UnsupportedError(f"No GM command of this core hands in quest {quest}.")
        if check_number(quest, "A quest") not in quests.log:
            await self.add_quest(quest)
        await self._on_self(commands.complete_quest.format(quest=quest))
        await self._on_self(
            commands.reward_quest.format(quest=quest), lambda: quest not in quests.log
        )

    async def forget_quest(self, quest: int) -> None:
        """As if it had never been taken, nor handed in. Its rewards stay."""
        command = self._commands.forget_quest.format(quest=check_number(quest, "A quest"))
        await self._on_self(command, lambda: quest not in self._bot.quests.log)

    async def know_taxi_nodes(self) -> None:
        await self._on_self(self._commands.know_taxi_nodes)

    async def set_unkillable(self, on: bool) -> None:
        """Creatures still attack. On AzerothCore and TrinityCore they also do no damage."""
        if (command := (await self._own_commands()).unkillable) is None:
            raise UnsupportedError("No GM command of this core makes a player unkillable.")
        await self._on_self(command.format(switch=switch(on)))

    async def _make_ordinary(self) -> None:
        """A GM's new character may start in GM mode, and on vmangos is unkillable."""
        command = (await self._own_commands()).unkillable
        await self._run(self._mode(False), *([command.format(switch="off")] if command else []))

    async def _learn_skill(self, skill: int) -> None:
        commands = await self._own_commands()
        if commands.set_skill_teaches:
            return
        if commands.learn_crafts is None:
            raise UnsupportedError(f"No GM command of this core is known to teach skill {skill}.")
        await self._on_self(commands.learn_crafts, lambda: skill in self._bot.me.skills)

    def _reputation(self, faction: int, value: int) -> str:
        commands = self._commands
        return commands.set_reputation.format(
            faction=faction, value=value or commands.zero_reputation
        )
