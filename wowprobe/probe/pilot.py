"""One account's character, put by GM commands into the state and the place that a probe needs."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial

from wowprobe.client.bot import Bot
from wowprobe.client.events import TriggerSent
from wowprobe.client.world.group import Invited
from wowprobe.errors import ActionError, LoginRefusedError, WowprobeError
from wowprobe.position import Position
from wowprobe.probe.approach import plan_approach
from wowprobe.probe.knowledge import Knowledge
from wowprobe.probe.model import Probe, Setup
from wowprobe.probe.temporary import Access, temporary_bot
from wowprobe.serverdb.model import Team

_RACES = {"alliance": "human", "horde": "orc"}
_CLOSE = 0.1
_TRIES = 3
_MOST_LAG = 5
"""Barriers. A busy vmangos puts off sending changed fields, while it still answers requests."""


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
        self.account, self.known, self.core = account, known, known.core
        self.traffic: list[str] = []
        """The recording of the present session."""
        self.used_up = False
        """Whether the character has gained something that no command takes away for sure."""
        self.claimed_at = 0.0
        """The loop's time at the last claim."""
        self._access = access
        self._session: AsyncExitStack | None = None

    async def board(self, team: Team = "alliance") -> None:
        """Be in the world with a fit character of this side; with a new one, if need be."""
        if self._session and self.bot.online and self.bot.me.team == team and not self.used_up:
            return
        await self.leave()
        self.traffic, self.used_up, session = [], False, AsyncExitStack()
        options = {"race": _RACES[team], "data": self.known.data, "record": self.traffic.append}
        self.bot = await session.enter_async_context(
            temporary_bot(self._access, self.account, **options)
        )
        self._session, self.world, self._home = session, self.bot._world, self.bot.position
        self.world.checker.enabled = False
        self.bot.on(TriggerSent, self._note_claim)

    async def leave(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            await session.aclose()

    async def check_rights(self) -> None:
        try:
            await self.run(self._gm(True), self.core.level.format(by=0))
        except ActionError as error:
            raise LoginRefusedError(
                f"The account {self.account} lacks GM rights. {error} Give it level"
                f" {self.core.security}, or make accounts with `wowprobe accounts`."
            ) from None

    async def run(self, *commands: str) -> list[str]:
        """The changes that they make to the character's fields may not have arrived yet."""
        return await self.world.chat.command(*commands, trips=2)

    async def prepare(self, probe: Probe, park: Position) -> None:
        """Stand at `park` in the probe's state, with a server that knows of both."""
        setup, me = probe.setup, self.bot.me
        if not me.is_alive:
            await self.bot.command(self.core.revive)
            await self._shows(lambda: me.is_alive)
        await self._equip(setup)
        if setup.corpse_map is not None:
            await self._become_ghost(self._grave(probe, setup.corpse_map, park))
        for _ in range(_TRIES):
            # Setting the level also resets experience, of which exploring gives some.
            level = (
                [] if setup.level is None else [self.core.level.format(by=setup.level - me.level)]
            )
            # Out of GM mode creatures attack, and dying turns the protection off.
            safe = [self.core.invulnerable] if self.core.invulnerable and me.is_alive else []
            await self.go(park, *level, *safe, gm=setup.gm)
            if await self._shows(lambda: self._is_as(setup)):
                return
        raise SetupError("not-set-up", f"The character could not be set up {setup}.")

    async def go(self, to: Position, *first: str, gm: bool = True) -> None:
        """By GM teleport. An instance is entered in GM mode, which no gate or limit stops."""
        bot = self.bot
        as_gm = gm or (to.map != bot.position.map and self.known.kind(to.map) != "world")
        go = self.core.go.format(map=to.map, x=to.x, y=to.y, z=to.z)
        there = await self._lands(to, self._gm(as_gm), *first, go)
        if not (there or as_gm):  # the server takes the map for an instance, though we do not
            as_gm, there = True, await self._lands(to, self._gm(True), go)
        if not there:
            raise SetupError(
                "not-placed",
                f"`{go}` left the bot at {self.known.place(bot.position)}. No GM command leads into"
                " a battleground, nor into a map that the server lacks.",
            )
        if as_gm and not gm:
            await bot.command(self._gm(False))

    async def _lands(self, to: Position, *commands: str) -> bool:
        bot, world = self.bot, self.world
        try:
            await self.run(*commands)
        except ActionError as error:
            raise SetupError("not-placed", str(error)) from None
        server_knows = world.barrier.handled_until > world.body.jumped_at
        if bot.position.distance_to(to) > _CLOSE or not server_knows:
            await bot.barrier()
        return bot.position.distance_to(to) <= _CLOSE

    async def stop_resting(self, probe: Probe, park: Position) -> bool:
        """Have the rest flag clear at `park`, if it can be.

        vmangos clears an inn's flag only on a move, which a far teleport is not, and only outdoors.
        """
        me = self.bot.me
        await self.world.barrier.wait(trips=1)
        if me.is_resting:
            await self._shuffle()
        if me.is_resting:
            await self.go(self._home)
            await self._shuffle()
            await self.prepare(probe, park)
            await self.bot.barrier()
        return not me.is_resting

    async def _shuffle(self) -> None:
        x, y, z = self.bot.position.point
        for spot in ((x + 0.1, y, z), (x, y, z)):
            await self.world.walker.walk([spot])
        await self.world.barrier.wait(trips=3)

    async def form_raid(self, mate: "Pilot") -> None:
        level = self.core.level.format(by=self.known.build.max_level - mate.bot.me.level)
        await mate.run(level, mate._gm(False))  # a GM in GM mode cannot be invited
        async with mate.bot.expect(Invited):
            await self.bot.group.invite(mate.bot.me.name)
        await mate.bot.group.accept()
        await self.bot.barrier()
        await self.bot.group.make_raid()

    async def leave_raid(self) -> None:
        try:
            await self.bot.group.leave()
        except WowprobeError:
            self.used_up = True

    def _note_claim(self, event: TriggerSent) -> None:
        self.claimed_at = self.world.session.now()

    def _gm(self, on: bool) -> str:
        return self.core.gm.format(switch="on" if on else "off")

    async def _shows(self, state: Callable[[], object]) -> bool:
        """Whether the character's fields come to show what a command should have done."""
        for _ in range(_MOST_LAG):
            if state():
                return True
            await self.bot.barrier()
        return bool(state())

    def _has(self, quest: int, item: int) -> bool:
        return quest in self.bot.quests.log if quest else self.bot.inventory.count(item) > 0

    def _is_as(self, setup: Setup) -> bool:
        me = self.bot.me
        state = (me.is_gm, me.is_ghost) == (setup.gm, setup.corpse_map is not None)
        return state and setup.level in (None, me.level)

    async def _equip(self, setup: Setup) -> None:
        bot, core = self.bot, self.core
        wanted = [(core.add_quest.format(quest=quest), quest, 0) for quest in setup.quests]
        wanted += [(core.add_item.format(item=item), 0, item) for item in setup.items]
        for command, quest, item in wanted:
            self.used_up = True
            try:
                replies = await bot.command(command)
            except ActionError as error:
                need = f"{error} It needs an account of level {core.security}."
                raise SetupError("no-rights", need, by_design=True) from None
            if not await self._shows(partial(self._has, quest, item)):
                said = " ".join(replies) or "The server gave no reason."
                raise SetupError("not-set-up", f"`{command}` had no effect. {said}", by_design=True)

    def _grave(self, probe: Probe, map: int, park: Position) -> Position:
        row = self.known.tables.teleports.get(probe.trigger)
        landings = (row.target if row else None, *(e.landing for e in probe.expectations))
        for place in (park, *landings, self._home):
            if place is not None and place.map == map:
                return place
        for volume in self.known.triggers.on_map(map):
            return plan_approach(volume, self.known.triggers).park
        raise SetupError("not-set-up", f"No place to die is known on map {map}.", by_design=True)

    async def _become_ghost(self, grave: Position) -> None:
        await self.go(grave)
        if self.core.die_needs_target:
            self.bot.send("CMSG_SET_SELECTION", guid=self.bot.me.guid)
        await self.bot.command(self.core.die)
        await self._shows(lambda: not self.bot.me.is_alive)
        await self.bot.death.release()
        await self.bot.barrier()
