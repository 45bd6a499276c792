"""A bot that opens flight maps, takes off and lands."""

from wowprobe.checks.visits import Factions, visit
from wowprobe.client.world.npcs.taxis import FlightMap
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.errors import ActionError
from wowprobe.position import Position
from wowprobe.serverdb.creatures import Npc
from wowprobe.sweeping.worker import Worker

_PURSE = 10_000_000
"""Copper. Enough for a fare that is far too high."""


class Passenger:
    """One for each character."""

    def __init__(self, worker: Worker) -> None:
        self._worker, self._taxis = worker, worker.controls.taxis
        self._knows_nodes = False
        self._neutral_to: set[int] = set()

    async def meet(self, npc: Npc, factions: Factions) -> Creature:
        """Stand beside it, neutral to it, with money, and knowing every node."""
        worker = self._worker
        with worker.setting_up("not-set-up"):
            if not self._knows_nodes:
                await worker.gm.know_taxi_nodes()
                self._knows_nodes = True
            if worker.bot.me.money < _PURSE // 2:
                await worker.gm.add_money(_PURSE)
        creature = await visit(worker, npc)
        if creature.faction in self._neutral_to:
            return creature
        await factions.make_neutral(worker, creature.faction)
        self._neutral_to.add(creature.faction)
        return await visit(worker, npc)

    async def map(self, master: Creature) -> FlightMap:
        self._worker.note_action()
        return await self._taxis.map(master)

    async def take_off(self, master: Creature, start: int, end: int) -> int | None:
        """The copper that it paid; None if the server agreed, and then did not move the bot."""
        worker, taxis = self._worker, self._taxis
        money = worker.bot.me.money
        worker.note_action()
        await taxis.take(master, start, end)
        if not await taxis.takes_off():
            return None
        await worker.controls.settle()
        return money - worker.bot.me.money

    async def landing(self) -> Position | None:
        """Where the server has the bot after the flight; None if that does not end."""
        return (await self._worker.gm.where()).position if await self._taxis.lands() else None

    async def get_off(self, at: Position) -> None:
        """A GM's teleport ends a flight."""
        worker, taxis = self._worker, self._taxis
        if taxis.is_carried or taxis.is_on_taxi:
            try:
                await worker.gm.go(at)
            except ActionError:
                worker.used_up = True
        worker.used_up = worker.used_up or taxis.is_carried or taxis.is_on_taxi
