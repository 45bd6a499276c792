"""What sweeps need beyond `bot.gm`. Nothing here is public."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from wowprobe.client.events import Teleported
from wowprobe.client.gm import Gm
from wowprobe.client.gm.console import check_effect
from wowprobe.client.world.social.speech import typed
from wowprobe.errors import IgnoredError, RefusedError, UnsupportedError
from wowprobe.position import Position
from wowprobe.protocol.fields import DISHONORED_RANKS

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot

_POINTS_PER_RANK = 5000
_WHERE = re.compile(r"Map: (\d+) .*?Zone: (\d+) .*?Area: (\d+) .*?X: (\S+) Y: (\S+) Z: (\S+)", re.S)


class Whereabouts(NamedTuple):
    position: Position
    zone: int
    area: int


class SweepGm(Gm):
    def __init__(self, bot: "Bot") -> None:
        super().__init__(bot)
        self._spawned, self._selecting = bot.gm._spawned, bot.gm._selecting
        self._is_queueing = False
        self._queue: list[tuple[str, Callable[[], object]]] = []

    async def run(self, *lines: str) -> list[str]:
        """As `Bot.command`, with no wait for the objects around. Queued commands go first."""
        return await self._run(*lines)

    @contextmanager
    def queueing(self) -> Iterator[None]:
        """Calls on the bot itself return None at once here. They share the next command's wait."""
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
        return await self._ask_core()

    async def check_rights(self) -> None:
        await self.run(self._mode(True), self._commands.level.format(by=0))

    async def go(
        self, to: Position, *, gm: bool = True, level: int | None = None, protect: bool = False
    ) -> None:
        """`go_to`, `set_mode`, `set_level` and `set_unkillable` in one round, without sight."""
        bot, commands = self._bot, self._commands
        as_gm = gm or to.map != bot.position.map
        first = [self._mode(as_gm)]
        if level is not None:
            first.append(commands.level.format(by=level - bot.me.level))
        if protect and commands.unkillable:
            first.append(commands.unkillable.format(switch="on"))
        with nullcontext() if gm or not as_gm else self._mode_off_on_arrival():
            await self._jump(to, *first)
        if as_gm and not gm and bot.me.is_gm:
            await self.set_mode(False)

    @contextmanager
    def _mode_off_on_arrival(self) -> Iterator[None]:
        """The command then shares the teleport's barrier."""
        request = typed(self._bot.me.language, self._mode(False))
        send = partial(self._session.send, "CMSG_MESSAGECHAT", **request)
        stop = self._bot.on(Teleported, lambda _: self._world.body.when_ready(send))
        try:
            yield
        finally:
            stop()

    async def go_to_spawn(self, guid: int) -> None:
        """To where the creature of this row of `creature` is now."""
        await self.run(self._commands.go_to_spawn.format(guid=guid))

    async def where(self) -> Whereabouts:
        """The server's own idea of where the bot is."""
        said = await self._ask(self._world.guid, self._commands.where)
        if not (found := _WHERE.search(said)):
            raise IgnoredError(f"`{self._commands.where}` did not say where the bot is. {said}")
        map, zone, area, x, y, z = found.groups()
        return Whereabouts(Position(int(map), float(x), float(y), float(z)), int(zone), int(area))

    async def discard_item(self, item: int, count: int) -> None:
        """Unchecked, as a command that is queued after it may give the item again."""
        await self._on_self(self._commands.add_item.format(item=item, count=-count))

    async def complete_quest(self, quest: int) -> None:  # type: ignore[override]
        """One that is in the log. Whether the log then shows it is for the check to judge."""
        await self._on_self(self._commands.complete_quest.format(quest=quest))

    async def set_reputation(self, faction: int, value: int) -> None:  # type: ignore[override]
        """For a faction or a value of the tables, which the server need not know."""
        await self._on_self(self._reputation(faction, value))

    async def finish_automatic_quest(self, quest: int) -> None:
        """One that is handed in as soon as it is complete, and may never show in the log."""
        await self._on_self(self._commands.add_quest.format(quest=quest))
        command = self._commands.complete_quest.format(quest=quest)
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

    async def _run(self, *lines: str) -> list[str]:
        queue, self._queue = self._queue, []
        said = await super()._run(*(line for line, _ in queue), *lines)
        for command, effect in queue:
            check_effect(command, effect, " ".join(said))
        return said

    async def _on(self, guid: int, command: str, effect: Callable[[], Any] = lambda: True) -> Any:
        if not (self._is_queueing and guid == self._world.guid):
            return await super()._on(guid, command, effect)
        await self._select(guid)
        self._queue.append((command, effect))
        return None
