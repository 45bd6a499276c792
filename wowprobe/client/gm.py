"""Setting a bot up by GM commands, in the same words on every core.

Each call returns when the bot's state shows it, and raises ActionError if that did not come about.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from wowprobe.client.bot import Bot
from wowprobe.cores import get_core
from wowprobe.cores.traits import Commands
from wowprobe.errors import IgnoredError, RefusedError, UnsupportedError
from wowprobe.position import Position
from wowprobe.protocol.fields import DISHONORED_RANKS

_CLOSE = 0.1
"""Yards."""
_POINTS_PER_RANK = 5000
_WHERE = re.compile(r"Map: (\d+) .*?Zone: (\d+) .*?Area: (\d+) .*?X: (\S+) Y: (\S+) Z: (\S+)", re.S)


class Whereabouts(NamedTuple):
    position: Position
    zone: int
    area: int


class Gm:
    def __init__(self, bot: Bot) -> None:
        self._bot, self._world, self._session = bot, bot._world, bot._session
        self._is_queueing = False
        self._queue: list[tuple[str, Callable[[], object]]] = []

    @property
    def _commands(self) -> Commands:
        return self._session.core.commands

    async def run(self, *lines: str) -> list[str]:
        """As `Bot.command`, with no wait for the objects around. Queued commands go first."""
        queue, self._queue = self._queue, []
        said = await self._world.commands.run(*(line for line, _ in queue), *lines, sight=False)
        for command, has_worked in queue:
            if not has_worked():
                why = " ".join(said) or "The server gave no reason."
                raise IgnoredError(f"`{command}` had no effect. {why}")
        return said

    @contextmanager
    def queueing(self) -> Iterator[None]:
        """Calls on the bot itself return at once here. They share the wait of the next command."""
        self._is_queueing = True
        try:
            yield
        finally:
            self._is_queueing = False

    async def flush(self) -> None:
        if self._queue:
            await self.run()

    def is_unavailable(self, error: RefusedError) -> bool:
        """Whether a command failed because there is none such, or for lack of rights."""
        return self._world.commands.is_unavailable(error)

    async def ask_core(self) -> str | None:
        """The core that the server says it is. If the bot's was a guess, it is this from now on."""
        name = await self._world.commands.ask_core()
        if name and self._session.core.is_guess:
            self._session.core = get_core(name, self._session.build)
        return name

    async def check_rights(self) -> None:
        await self.run(self._mode(True), self._commands.level.format(by=0))

    async def set_mode(self, on: bool) -> None:
        await self.run(self._mode(on))

    async def go(
        self, to: Position, *, gm: bool = True, level: int | None = None, protect: bool = False
    ) -> None:
        """Stand there, in or out of GM mode, at this level, and with `protect` safe from harm.

        Another map is entered in GM mode, which no gate or limit stops. Setting the level also
        resets experience, of which exploring gives some.
        """
        bot, commands = self._bot, self._commands
        as_gm = gm or to.map != bot.position.map
        first = [self._mode(as_gm)]
        if level is not None:
            first.append(commands.level.format(by=level - bot.me.level))
        if protect and commands.invulnerable:
            first.append(commands.invulnerable)
        go = commands.go.format(map=to.map, x=to.x, y=to.y, z=to.z)
        await self.run(*first, go)
        if bot.position.distance_to(to) > _CLOSE:
            raise IgnoredError(
                f"`{go}` left the bot at {bot.position}. No GM command leads into a battleground,"
                " nor into a map that the server lacks."
            )
        if as_gm and not gm:
            await self.set_mode(False)

    async def go_to_spawn(self, guid: int) -> None:
        """To where the creature of this row of `creature` is now."""
        await self.run(self._commands.go_to_spawn.format(guid=guid))

    async def where(self) -> Whereabouts:
        """The server's own idea of where the bot is."""
        said = await self._on_self(self._commands.where, lambda: True)
        if not (found := _WHERE.search(said)):
            raise IgnoredError(f"`{self._commands.where}` did not say where the bot is. {said}")
        map, zone, area, x, y, z = found.groups()
        return Whereabouts(Position(int(map), float(x), float(y), float(z)), int(zone), int(area))

    async def know_taxi_nodes(self) -> None:
        await self._on_self(self._commands.know_taxi_nodes, lambda: True)

    async def die(self) -> None:
        await self._on_self(self._commands.die, lambda: not self._bot.me.is_alive)

    async def revive(self) -> None:
        await self._on_self(self._commands.revive, lambda: self._bot.me.is_alive)

    async def set_level(self, level: int) -> None:
        me = self._bot.me
        command = self._commands.level.format(by=level - me.level)
        await self._on_self(command, lambda: me.level == level)

    async def set_skill(self, skill: int, value: int) -> None:
        """Of a profession, or of a skill that the bot has."""
        me, commands, value = self._bot.me, self._commands, max(value, 1)
        if skill not in me.skills:
            if commands.learn_crafts is None:
                raise UnsupportedError(
                    f"No GM command of this core is known to teach skill {skill}."
                )
            await self._on_self(commands.learn_crafts, lambda: skill in me.skills)
        command = commands.set_skill.format(skill=skill, value=value)
        await self._on_self(command, lambda: me.skills[skill].value >= value)

    async def add_money(self, copper: int) -> None:
        me, command = self._bot.me, self._commands.add_money.format(copper=copper)
        had = me.money
        await self._on_self(command, lambda: me.money == had + copper)

    async def add_item(self, item: int, count: int = 1) -> None:
        inventory, command = self._bot.inventory, self._commands.add_item
        had = inventory.count(item)
        await self._on_self(
            command.format(item=item, count=count), lambda: inventory.count(item) > had
        )

    async def discard_item(self, item: int, count: int) -> None:
        """Unchecked, as a command that is queued after it may give the item again."""
        await self._on_self(self._commands.add_item.format(item=item, count=-count), lambda: True)

    async def add_aura(self, spell: int) -> None:
        command = self._commands.add_aura.format(spell=spell)
        await self._on_self(command, lambda: any(a.spell == spell for a in self._bot.me.auras))

    async def add_quest(self, quest: int) -> None:
        command = self._commands.add_quest.format(quest=quest)
        await self._on_self(command, lambda: quest in self._bot.quests.log)

    async def complete_quest(self, quest: int) -> None:
        """One that is in the log."""
        await self._on_self(self._commands.complete_quest.format(quest=quest), lambda: True)

    async def forget_quest(self, quest: int) -> None:
        """As if it had never been taken, nor handed in. Its rewards stay."""
        command = self._commands.forget_quest.format(quest=quest)
        await self._on_self(command, lambda: quest not in self._bot.quests.log)

    async def finish_automatic_quest(self, quest: int) -> None:
        """One that is handed in as soon as it is complete, and may never show in the log."""
        await self._on_self(self._commands.add_quest.format(quest=quest), lambda: True)
        command = self._commands.complete_quest.format(quest=quest)
        await self._on_self(command, lambda: quest not in self._bot.quests.log)

    async def reward_quest(self, quest: int) -> None:
        """Have a quest count as handed in."""
        commands = self._commands
        if commands.reward_quest is None:
            raise UnsupportedError(f"No GM command of this core hands in quest {quest}.")
        await self.add_quest(quest)
        await self.complete_quest(quest)
        command = commands.reward_quest.format(quest=quest)
        await self._on_self(command, lambda: quest not in self._bot.quests.log)

    @property
    def rank(self) -> int:
        """In PvP, as the server shows it."""
        shown = self._bot.me.fields.get(self._world.at.rank, 0) >> 24
        return max(shown - DISHONORED_RANKS, 0)

    async def give_rank(self, rank: int) -> None:
        """To a character that has none."""
        if (command := self._commands.give_rank_points) is None:
            raise UnsupportedError("No GM command of this core gives a PvP rank.")
        # Rank 2 starts at 2,000 points, rank 3 at 5,000, and each later one 5,000 higher.
        points = max((rank - 2) * _POINTS_PER_RANK + _POINTS_PER_RANK // 2, 1)
        await self._on_self(command.format(points=points), lambda: self.rank == rank)

    async def set_reputation(self, faction: int, value: int) -> None:
        """AzerothCore takes 0 for a typing error, so 1 stands for it."""
        command = self._commands.set_reputation.format(faction=faction, value=value or 1)
        await self._on_self(command, lambda: True)

    def _mode(self, on: bool) -> str:
        return self._commands.gm.format(switch="on" if on else "off")

    async def _on_self(self, command: str, has_worked: Callable[[], object]) -> str:
        """Commands act on the selection, and some need one. Returns what the server said."""
        me = self._bot.me
        if me.target_guid != me.guid:
            self._bot.send("CMSG_SET_SELECTION", guid=me.guid)
        self._queue.append((command, has_worked))
        if self._is_queueing:
            return ""
        return " ".join(await self.run()) or "The server gave no reason."
