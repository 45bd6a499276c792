"""A bot that opens flight maps, takes off and lands."""

import asyncio
from collections.abc import Callable

from wowprobe.checks.visits import Factions, visit
from wowprobe.client.world.npcs.taxis import FlightMap
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.errors import ActionError
from wowprobe.position import Position
from wowprobe.serverdb.creatures import Npc
from wowprobe.sweeping.worker import Worker

_PURSE = 10_000_000
"""Copper. Enough for a fare that is far too high."""
_POLL, _LONGEST_START, _LONGEST_HALT, _LONGEST_FLIGHT = 0.5, 3.0, 30.0, 3600.0
"""Seconds."""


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
        if not await self._comes(lambda: taxis.is_carried, _LONGEST_START):
            return None
        await worker.controls.settle()
        return money - worker.bot.me.money

    async def landing(self) -> Position | None:
        """Where the server has the bot after the flight; None if that does not end."""
        taxis, controls = self._taxis, self._worker.controls
        deadline = controls.now() + _LONGEST_FLIGHT
        while controls.now() < deadline:
            controls.check_open()
            if taxis.is_carried or not controls.is_on_map:
                await asyncio.sleep(_POLL)
            elif not taxis.is_on_taxi:
                return (await self._worker.gm.where()).position
            elif not await self._comes(
                lambda: taxis.is_carried or not taxis.is_on_taxi, _LONGEST_HALT
            ):
                break
        return None

    async def get_off(self, at: Position) -> None:
        """A GM's teleport ends a flight."""
        worker, taxis = self._worker, self._taxis
        if taxis.is_carried or taxis.is_on_taxi:
            try:
                await worker.gm.go(at)
            except ActionError:
                worker.used_up = True
        worker.used_up = worker.used_up or taxis.is_carried or taxis.is_on_taxi

    async def _comes(self, state: Callable[[], bool], seconds: float) -> bool:
        """The last look follows the server's own order, so a slow one is not taken for silent."""
        controls = self._worker.controls
        deadline = controls.now() + seconds
        while not state() and controls.now() < deadline:
            await asyncio.sleep(_POLL)
            await controls.settle()
        return state()
