"""One account's character, put by GM commands into the state and the place that a probe needs."""

from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

from wowprobe.client.bot import Bot
from wowprobe.client.events import Heard, TriggerSent
from wowprobe.client.temporary import Access, temporary_bot
from wowprobe.client.world.group import Invited
from wowprobe.cores import Core, get_core
from wowprobe.errors import IgnoredError, LoginRefusedError, RefusedError, WowprobeError
from wowprobe.position import Position
from wowprobe.probe.approach import plan_approach
from wowprobe.probe.knowledge import Knowledge
from wowprobe.probe.model import Probe, Setup
from wowprobe.serverdb.model import Team

_RACES = {"alliance": "human", "horde": "orc"}
_CLOSE = 0.1
_TRIES = 3
_GRAVES = 4
"""Places of a map to try, besides the obvious ones, for one where a ghost stays a ghost."""


class SetupError(WowprobeError):
    """Our preparations failed, which says nothing about the portal."""

    def __init__(self, code: str, message: str, *, by_design: bool = False) -> None:
        super().__init__(message)
        self.code = code
        self.by_design = by_design
        """Whether this probe just cannot be made here, and so is skipped."""


class Pilot:
    bot: Bot

    def __init__(self, access: Access, account: str, known: Knowledge) -> None:
        self.account, self.known = account, known
        self.traffic: list[str] = []
        """The recording of the present session."""
        self.used_up = False
        """Whether the character has gained something that no command takes away for sure."""
        self.claimed_at = 0.0
        """The loop's time at the last claim."""
        self.answers: list[Heard] | None = None
        """While this is set, it collects the server's lines. Otherwise they go to `background`."""
        self.background: set[str] = set()
        self._access = access
        self._session: AsyncExitStack | None = None

    @property
    def core(self) -> Core:
        return self.known.core

    async def board(self, team: Team = "alliance") -> None:
        """Be in the world with a fit character of this side; with a new one, if need be."""
        if self._session and self.bot.online and self.bot.me.team == team and not self.used_up:
            return
        await self.leave()
        self.traffic, self.used_up, self.background = [], False, set()
        options = {"race": _RACES[team], "data": self.known.data, "record": self.traffic.append}
        access = self._access if self.core.is_guess else replace(self._access, core=self.core.name)
        session = AsyncExitStack()
        self.bot = await session.enter_async_context(temporary_bot(access, self.account, **options))
        self._session, self.world, self._home = session, self.bot._world, self.bot.position
        self._rewarded: set[int] = set()
        self._runs_scripts = False
        self.world.checker.enabled = False
        self.bot.on(TriggerSent, self._note_claim)
        self.bot.on(Heard, self._note_line)

    async def leave(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            await session.aclose()

    async def recognise_core(self) -> None:
        """Ask the server, if neither the user nor the tables have said."""
        if self.core.is_guess and (name := await self.world.commands.ask_core()):
            self.known = replace(self.known, core=get_core(name, self.known.build))
            self.world.session.core = self.core

    async def check_rights(self) -> None:
        try:
            await self.run(self._gm(True), self.core.commands.level.format(by=0))
            await self._run_scripts()
        except RefusedError as error:
            raise LoginRefusedError(
                f"The account {self.account} lacks GM rights. {error} Give it level"
                f" {self.core.accounts.security}, or make accounts with `wowprobe accounts`."
            ) from None

    async def run(self, *commands: str) -> list[str]:
        return await self.world.commands.run(*commands, sight=False)

    async def settle(self) -> None:
        await self.world.barrier.settle(sight=False)

    async def prepare(self, probe: Probe, park: Position) -> None:
        """Stand at `park` in the probe's state, with a server that knows of both."""
        setup, me, commands = probe.setup, self.bot.me, self.core.commands
        await self._revive()
        await self._run_scripts()
        if not setup.raid:
            await self._leave_group()
        await self._equip(setup)
        if setup.corpse_map is not None:
            await self._become_ghost(probe, setup.corpse_map, park)
        for _ in range(_TRIES):
            # Out of GM mode creatures attack, and dying turns the protection off.
            safe = [commands.invulnerable] if commands.invulnerable else []
            first = [*self._set_level(setup.level), *safe] if me.is_alive else []
            await self.go(park, *first, gm=setup.gm)
            if self._is_as(setup):
                return
        raise SetupError("not-set-up", f"The character could not be set up {setup}.")

    async def go(self, to: Position, *first: str, gm: bool = True) -> None:
        """By GM teleport. Another map is entered in GM mode, which no gate or limit stops."""
        as_gm = gm or to.map != self.bot.position.map
        go = self.core.commands.go.format(map=to.map, x=to.x, y=to.y, z=to.z)
        try:
            await self.run(self._gm(as_gm), *first, go)
        except RefusedError as error:
            raise SetupError("not-placed", str(error)) from None
        if self.bot.position.distance_to(to) > _CLOSE:
            raise SetupError(
                "not-placed",
                f"`{go}` left the bot at {self.known.place(self.bot.position)}. No GM command leads"
                " into a battleground, nor into a map that the server lacks.",
            )
        if as_gm and not gm:
            await self.run(self._gm(False))

    async def stop_resting(self, probe: Probe, park: Position) -> bool:
        """Have the rest flag clear at `park`, if it can be.

        vmangos clears an inn's flag only on a move, which a far teleport is not, and only outdoors.
        """
        me = self.bot.me
        await self._let_rest_follow()
        if me.is_resting:
            await self._shuffle()
        if me.is_resting:
            await self.go(self._home)
            await self._shuffle()
            await self.prepare(probe, park)
            await self._let_rest_follow()
        return not me.is_resting

    async def form_raid(self, mate: "Pilot") -> None:
        pair, members = (self, mate), [member.guid for member in self.bot.group.members]
        if mate.bot.me.guid in members and all(each.bot.group.is_raid for each in pair):
            return
        # Some cores invite nobody who is in GM mode or in another instance, and want level 10.
        for each in pair:
            await each._revive()
            await each._leave_group()
            await each.go(each._home, *each._set_level(self.known.build.max_level), gm=False)
        async with mate.bot.expect(Invited):
            await self.bot.group.invite(mate.bot.me.name)
        await mate.bot.group.accept()
        await self.settle()
        await self.bot.group.make_raid()
        await mate.settle()

    async def _leave_group(self) -> None:
        if self.bot.group.members:
            with suppress(IgnoredError):  # the other has just left, which ended it
                await self.bot.group.leave()

    async def _let_rest_follow(self) -> None:
        if seconds := self.core.portals.rest_timer:
            await self.bot.stay(seconds)
            await self.settle()

    async def _shuffle(self) -> None:
        x, y, z = self.bot.position.point
        for spot in ((x + 0.1, y, z), (x, y, z)):
            await self.world.walker.walk([spot])
        await self.settle()
        await self._let_rest_follow()

    async def _revive(self) -> None:
        if not self.bot.me.is_alive:
            await self.run(self.core.commands.revive)

    async def _run_scripts(self) -> None:
        if (toggle := self.core.commands.run_scripts) and not self._runs_scripts:
            await self.run(toggle)
            self._runs_scripts = True

    def _note_claim(self, event: TriggerSent) -> None:
        self.claimed_at = self.world.session.now()

    def _note_line(self, line: Heard) -> None:
        if self.answers is None:
            self.background.add(line.text)
        else:
            self.answers.append(line)

    def _gm(self, on: bool) -> str:
        return self.core.commands.gm.format(switch="on" if on else "off")

    def _set_level(self, level: int | None) -> list[str]:
        """Setting the level also resets experience, of which exploring gives some."""
        return (
            [] if level is None else [self.core.commands.level.format(by=level - self.bot.me.level)]
        )

    def _is_as(self, setup: Setup) -> bool:
        me = self.bot.me
        state = (me.is_gm, me.is_ghost) == (setup.gm, setup.corpse_map is not None)
        return state and setup.level in (None, me.level)

    async def _equip(self, setup: Setup) -> None:
        commands = self.core.commands
        for quest in setup.rewarded:
            if quest not in self._rewarded:
                if commands.reward_quest is None:
                    text = f"No GM command of this core hands in quest {quest}."
                    raise SetupError("not-set-up", text, by_design=True)
                for step in (commands.add_quest, commands.complete_quest, commands.reward_quest):
                    await self._give(step.format(quest=quest))
                self._rewarded.add(quest)
        for command in self._lacking(setup):
            said = " ".join(await self._give(command)) or "The server gave no reason."
            if command in self._lacking(setup):
                raise SetupError("not-set-up", f"`{command}` had no effect. {said}", by_design=True)

    def _lacking(self, setup: Setup) -> list[str]:
        """The commands that give what the character does not have yet."""
        bot, commands = self.bot, self.core.commands
        items = Counter(setup.items) - Counter({e: bot.inventory.count(e) for e in setup.items})
        auras = {aura.spell for aura in bot.me.auras}
        return [
            *(commands.add_quest.format(quest=q) for q in setup.quests if q not in bot.quests.log),
            *(commands.add_item.format(item=item, count=count) for item, count in items.items()),
            *(commands.add_aura.format(spell=spell) for spell in setup.auras if spell not in auras),
        ]

    async def _give(self, command: str) -> list[str]:
        self.used_up = True
        try:
            if not self.bot.me.target_guid:  # some commands act only on a selection
                self.bot.send("CMSG_SET_SELECTION", guid=self.bot.me.guid)
            return await self.run(command)
        except RefusedError as error:
            if self.world.commands.is_unavailable(error):
                need = f"{error} It needs an account of level {self.core.accounts.security}."
                raise SetupError("no-rights", need, by_design=True) from None
            raise SetupError("not-set-up", str(error), by_design=True) from None

    async def _become_ghost(self, probe: Probe, map: int, park: Position) -> None:
        """Where one needs a flying mount, a server revives a ghost at once."""
        problem = f"No place to die is known on map {map}."
        for grave in self._graves(probe, map, park):
            await self.go(grave, *self._set_level(probe.setup.level))
            if self.core.commands.die_needs_target:
                self.bot.send("CMSG_SET_SELECTION", guid=self.bot.me.guid)
            await self.run(self.core.commands.die)
            await self.bot.death.release()
            if self.bot.me.is_ghost:
                return
            problem = f"The server revives at once whoever releases on {self.known.map_name(map)}."
        raise SetupError("no-ghost", problem, by_design=True)

    def _graves(self, probe: Probe, map: int, park: Position) -> Iterator[Position]:
        row = self.known.tables.teleports.get(probe.trigger)
        landings = (row.target if row else None, *(e.landing for e in probe.expectations))
        obvious = [place for place in (park, *landings, self._home) if place and place.map == map]
        yield from dict.fromkeys(obvious)
        if not obvious or self.known.kind(map) == "world":
            volumes = self.known.triggers.on_map(map)
            for volume in volumes[:: max(len(volumes) // _GRAVES, 1)][:_GRAVES]:
                yield plan_approach(volume, self.known.triggers).park
