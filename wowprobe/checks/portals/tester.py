"""One character, put by GM commands into the state and the place that a probe needs."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from wowprobe.checks.portals.hand_in import hand_in
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import Probe, Setup
from wowprobe.client.events import Heard, TriggerSent
from wowprobe.client.world.social.group import Invited
from wowprobe.errors import IgnoredError
from wowprobe.position import Position
from wowprobe.sweeping.worker import SetupError, Worker
from wowprobe.triggers.approach import plan_approach

_TRIES = 3
_GRAVES = 4
"""Places of a map to try, besides the obvious ones, for one where a ghost stays a ghost."""


class Tester:
    __test__ = False

    def __init__(self, worker: Worker, known: Knowledge) -> None:
        self.worker, self.known = worker, known
        self.bot, self.controls, self.gm = worker.bot, worker.controls, worker.gm
        self.answers: list[Heard] | None = None
        """While this is set, it collects the server's lines. Otherwise they go to `background`."""
        self.background: set[str] = set()
        self._rewarded: set[int] = set()
        self._runs_scripts = False
        self.controls.send_triggers("off")
        self.bot.on(TriggerSent, lambda _: worker.note_action())
        self.bot.on(Heard, self._note_line)

    async def prepare(self, probe: Probe, park: Position) -> None:
        """Stand at `park` in the probe's state, with a server that knows of both."""
        setup, me = probe.setup, self.bot.me
        await self._revive()
        if (toggle := self.known.core.commands.run_scripts) and not self._runs_scripts:
            with self.worker.setting_up("not-set-up"):
                await self.gm.run(toggle)
            self._runs_scripts = True
        # A battleground keeps each side in a group of its own.
        if not setup.raid and self.known.kind(self.bot.position.map) != "battleground":
            await self._leave_group()
        await self._equip(setup)
        if setup.corpse_map is not None:
            await self._become_ghost(probe, setup.corpse_map, park)
        for _ in range(_TRIES):
            # Out of GM mode creatures attack, and dying turns the protection off.
            level = setup.level if me.is_alive else None
            await self.go(park, gm=setup.gm, level=level, protect=me.is_alive)
            state = (me.is_gm, me.is_ghost) == (setup.gm, setup.corpse_map is not None)
            if state and setup.level in (None, me.level):
                return
        raise SetupError("not-set-up", f"The character could not be set up {setup}.")

    async def go(
        self, to: Position, *, gm: bool = True, level: int | None = None, protect: bool = False
    ) -> None:
        with self.worker.setting_up("not-placed"):
            await self.gm.go(to, gm=gm, level=level, protect=protect)

    async def stop_resting(self, probe: Probe, park: Position) -> bool:
        """Have the rest flag clear at `park`, if it can be.

        vmangos clears an inn's flag only on a move, which a far teleport is not, and only outdoors.
        """
        me = self.bot.me
        await self._let_rest_follow()
        if me.is_resting:
            await self._shuffle()
        if me.is_resting:
            await self.go(self.worker.home)
            await self._shuffle()
            await self.prepare(probe, park)
            await self._let_rest_follow()
        return not me.is_resting

    async def form_raid(self, mate: "Tester") -> None:
        pair, members = (self, mate), [member.guid for member in self.bot.group.members]
        if mate.bot.me.guid in members and all(each.bot.group.is_raid for each in pair):
            return
        # Some cores invite nobody who is in GM mode or in another instance, and want level 10.
        for each in pair:
            await each._revive()
            await each._leave_group()
            await each.go(each.worker.home, gm=False, level=self.known.build.max_level)
        async with mate.bot.expect(Invited):
            await self.bot.group.invite(mate.bot.me.name)
        await mate.bot.group.accept()
        await self.controls.settle()
        await self.bot.group.make_raid()
        await mate.controls.settle()

    async def _leave_group(self) -> None:
        if self.bot.group.members:
            with suppress(IgnoredError):  # the other has just left, which ended it
                await self.bot.group.leave()

    async def _let_rest_follow(self) -> None:
        if seconds := self.known.core.portals.rest_timer:
            await self.bot.stay(seconds)
            await self.controls.settle()

    async def _shuffle(self) -> None:
        x, y, z = self.bot.position.point
        for spot in ((x + 0.1, y, z), (x, y, z)):
            await self.controls.walk([spot])
        await self.controls.settle()
        await self._let_rest_follow()

    async def _revive(self) -> None:
        if not self.bot.me.is_alive:
            await self.gm.revive()

    def _note_line(self, line: Heard) -> None:
        if self.answers is None:
            self.background.add(line.text)
        else:
            self.answers.append(line)

    async def _equip(self, setup: Setup) -> None:
        """What the world lacks, such as a quest, cannot be given: that probe is skipped."""
        bot, gm = self.bot, self.gm
        if setup.rewarded or setup.quests or setup.items or setup.auras or setup.rank:
            self.worker.used_up = True
        with self.worker.setting_up("not-set-up", by_design=True):
            for quest in setup.rewarded:
                if quest not in self._rewarded:
                    await hand_in(self.worker, quest, self.known)
                    self._rewarded.add(quest)
            for quest in setup.quests:
                if quest not in bot.quests.log:
                    await gm.add_quest(quest)
            for item, count in Counter(setup.items).items():
                if (lacking := count - bot.inventory.count(item)) > 0:
                    await gm.add_item(item, lacking)
            for spell in set(setup.auras) - {aura.spell for aura in bot.me.auras}:
                await gm.add_aura(spell)
            if setup.rank and setup.rank != gm.rank:
                await gm.give_rank(setup.rank)

    async def _become_ghost(self, probe: Probe, map: int, park: Position) -> None:
        """Where one needs a flying mount, a server revives a ghost at once."""
        problem = f"No place to die is known on map {map}."
        for grave in self._graves(probe, map, park):
            await self.go(grave, level=probe.setup.level)
            await self.gm.die()
            await self.bot.death.release()
            if self.bot.me.is_ghost:
                return
            problem = f"The server revives at once whoever releases on {self.known.map_name(map)}."
        raise SetupError("no-ghost", problem, by_design=True)

    def _graves(self, probe: Probe, map: int, park: Position) -> Iterator[Position]:
        row = self.known.tables.teleports.get(probe.trigger)
        landings = (row.target if row else None, *(e.landing for e in probe.expectations))
        obvious = [at for at in (park, *landings, self.worker.home) if at and at.map == map]
        yield from dict.fromkeys(obvious)
        if not obvious or self.known.kind(map) == "world":
            volumes = self.known.triggers.on_map(map)
            for volume in volumes[:: max(len(volumes) // _GRAVES, 1)][:_GRAVES]:
                yield plan_approach(volume, self.known.triggers).park
