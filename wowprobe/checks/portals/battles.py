"""The way to a trigger inside a battleground, where no teleport leads."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.lone_queue import LoneQueue
from wowprobe.checks.portals.model import Probe
from wowprobe.checks.portals.tester import Tester
from wowprobe.client.battlegrounds import Battleground
from wowprobe.cores.traits import Battlegrounds
from wowprobe.errors import WowprobeError
from wowprobe.position import Position
from wowprobe.sweeping.worker import SetupError


def battleground_of(probe: Probe, known: Knowledge) -> int | None:
    """The map of its volume, if that is a battleground or an arena."""
    volume = known.triggers.get(probe.trigger)
    return volume.map if volume and known.kind(volume.map) in ("battleground", "arena") else None


def why_out_of_reach(probe: Probe, known: Knowledge, *, server_wide: bool) -> str | None:
    if (map := battleground_of(probe, known)) is None:
        return None
    why = _why_no_way_in(probe, map, known, server_wide)
    return why and f"It is in the {known.kind(map)} {known.map_name(map)}. {why}"


def _why_no_way_in(probe: Probe, map: int, known: Knowledge, server_wide: bool) -> str | None:
    rules = known.core.battlegrounds
    if rules is None or map not in rules.windows:
        return (
            f"Only its queue leads there, which wowprobe does not join on {known.core.title}."
            " Try it with a game client, after `.debug bg`."
        )
    if probe.setup.raid or probe.setup.corpse_map is not None:
        return "Its queue takes no ghost and no raid of ours."
    if not server_wide:
        return (
            f"A lone bot gets in only with `{rules.lone_queue}`, which acts on the whole server."
            " Give --server-wide to allow that."
        )
    return None


class Battles:
    """One for a run. It lets in one bot at a time, so that each has a new battle to itself."""

    def __init__(self) -> None:
        self._turn, self._switch = asyncio.Lock(), LoneQueue()

    @asynccontextmanager
    async def reaching(self, probe: Probe, tester: Tester) -> AsyncIterator[Probe]:
        """Be in the probe's battleground, if it has one. Gives the probe with all its landings."""
        known, worker = tester.known, tester.worker
        if (map := battleground_of(probe, known)) is None:
            yield probe
            return
        # The plan may have been made before the server had said which core it is.
        if why := why_out_of_reach(probe, known, server_wide=True):
            raise SetupError("cannot-try", why, by_design=True)
        rules, battle = known.core.battlegrounds, Battleground(tester.bot, map)
        assert rules is not None
        worker.used_up = True  # it may leave as a deserter
        await tester.prepare(probe, worker.home)
        await tester.go(worker.home, level=known.build.max_level)
        async with self._turn:
            try:
                with worker.setting_up("no-way-in", by_design=True):
                    way_back = await self._enter(battle, map, tester, rules)
                    if not probe.setup.before_battle:
                        await battle.start(rules.start)
                expectations = tuple(
                    replace(e, landing=way_back) if e.goes_back else e for e in probe.expectations
                )
                yield replace(probe, expectations=expectations)
            finally:
                with suppress(WowprobeError):
                    await battle.leave()

    async def _enter(
        self, battle: Battleground, map: int, tester: Tester, rules: Battlegrounds
    ) -> Position:
        """Returns where the bot queued."""
        await tester.gm.run(rules.windows[map])
        queued_at = tester.bot.position
        async with self._switch.switched_on(tester.worker, rules):
            await battle.queue()
        if not await battle.enter():
            text = "The queue led into a battle that others have entered, which is left alone."
            raise SetupError("no-way-in", text, by_design=True)
        return queued_at
