"""A character, and the steps that take it through any quest."""

from collections import Counter
from collections.abc import Awaitable, Callable, Set
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import TypeVar

from wowprobe.checks.quests import meeting
from wowprobe.checks.quests.meeting import Answer
from wowprobe.checks.quests.routes import Errand
from wowprobe.checks.quests.verdicts import FaultError
from wowprobe.checks.visits import Factions
from wowprobe.client.world.npcs.quests import QuestRewarded
from wowprobe.client.world.objects.kinds import WorldObject
from wowprobe.errors import ActionError, IgnoredError, InputError
from wowprobe.serverdb.quest_givers import Giver
from wowprobe.serverdb.quests import Quest, Quests
from wowprobe.sweeping.worker import SetupError, Worker, cannot

T = TypeVar("T")

_MOST_TAKERS = 3
_TURNED_AWAY = ("not-offered", "not-listed", "not-accepted", "not-taken", "not-opened")


@dataclass(frozen=True)
class Content:
    tables: Quests
    factions: Factions
    with_scenes: Set[tuple[str, int]]
    """The givers and takers of quests that have a script."""


class Player:
    """Its set-up commands are queued, to go with the next one that takes the bot somewhere."""

    def __init__(self, worker: Worker, content: Content) -> None:
        self.worker, self._content = worker, content
        self._bot, self._gm = worker.bot, worker.gm
        self.is_new = True
        """Whether it is on its first route."""
        self.is_spent = False
        """Whether a quest's script or spell has run on it, which no command undoes."""
        self._level, self._outfit = 1, self.carried()
        self._quests: set[int] = set()
        self._standings: dict[int, int] = {}
        """What the present quest needs."""
        self._changed: set[int] = set()
        self._in_force: dict[int, int] = {}
        """The standings that were set since the last hand-in."""
        self._met: tuple[Giver, WorldObject] | None = None

    def carried(self) -> Counter[int]:
        found: Counter[int] = Counter()
        for item in self._bot.inventory:
            found[item.entry] += item.count
        return found

    async def start_over(self) -> None:
        """Undo its quests, for another route."""
        self.is_new, gm = False, self._gm
        await gm.flush()
        await self._discard(self.carried() - self._outfit)  # first, as a quest takes its own along
        with gm.queueing():
            for quest in sorted(self._quests | self._bot.quests.log.keys()):
                await gm.forget_quest(quest)
            for faction in sorted(self._changed):
                await gm.set_reputation(faction, 0)
        self._quests, self._standings, self._changed, self._in_force = set(), {}, set(), {}

    async def qualify(self, quest: Quest, level: int | None = None) -> None:
        """But for earlier quests. Level and reputation drift, so `meet` sets those each time."""
        needs, self._standings = quest.needs, {}
        self._level = level or needs.level
        if needs.standing_below:
            self._standings[needs.standing_below[0]] = min(needs.standing_below[1] - 1, 0)
        if needs.least_standing:
            faction, least = needs.least_standing
            self._standings[faction] = max(least, self._standings.get(faction, 0))
        if needs.skill:
            known = self._bot.me.skills.get(needs.skill[0])
            if known is None or known.value < needs.skill[1]:
                with self._setting_up():
                    await self._gm.set_skill(*needs.skill)

    async def meet(self, giver: Giver) -> WorldObject:
        worker, has_scenes = self.worker, giver.key in self._content.with_scenes
        with self._setting_up():
            await self._queue_standings(giver)
            await self._queue_level()
            await meeting.meet(worker, giver, has_scenes=has_scenes)
            await self._gm.flush()
            await self._queue_level()  # arriving may have explored the place
            await self._gm.flush()
        self._met = giver, await meeting.meet(worker, giver, has_scenes=has_scenes)
        return self._met[1]

    async def despite_scenes(self, step: Callable[[], Awaitable[T]]) -> T:
        """An NPC can be called away in mid-talk, which shows only after its empty answer."""
        may_repeat = True
        while True:
            try:
                return await step()
            except FaultError as fault:
                if fault.code not in _TURNED_AWAY or self._met is None:
                    raise
                giver, found = self._met
                await self.worker.controls.settle()
                if may_repeat and giver.key in self._content.with_scenes:
                    may_repeat = False
                elif what := meeting.interruption(found):
                    why = f"{giver} {what} in mid-talk, as by a script."
                    raise cannot(why, "not-there", by_chance=True) from None
                else:
                    raise

    async def _queue_standings(self, giver: Giver) -> None:
        factions, template = self._content.factions, giver.npc.faction
        own = await factions.with_reputation(self.worker, template)
        neutral = {own: 0} if own else {}
        self._changed |= self._standings.keys()
        with self._gm.queueing():
            for faction, value in (neutral | self._standings).items():
                if self._in_force.get(faction) != value:
                    await self._gm.set_reputation(faction, value)
                    self._in_force[faction] = value

    async def _queue_level(self) -> None:
        """Setting it also empties the bar, which exploring might otherwise fill in mid-talk."""
        me = self._bot.me
        if me.level != self._level or me.xp > me.next_level_xp // 2:
            with self._gm.queueing():
                await self._gm.set_level(self._level)

    async def ask(self, giver: Giver, quest: Quest) -> Answer:
        """Twice if it gets no clear answer, as the NPC may have walked on or begun a scene."""
        for _ in range(2):
            answer = await meeting.ask(self.worker, giver, await self.meet(giver), quest.id)
            if answer.is_given or giver.kind == "item":
                self._note(quest)
            if answer.is_listed or answer.refusal:
                break
        return answer

    async def accept(self, giver: Giver, quest: Quest) -> None:
        self._note(quest)
        try:
            await self._bot.quests.accept(await self.meet(giver), quest.id)
        except IgnoredError:
            await self._bot.quests.accept(await self.meet(giver), quest.id)

    async def complete(self, quest: Quest, taker: Giver) -> None:
        """By command, on the way to the taker.

        Raises SetupError if the bot then lacks something that the quest wants.
        """
        bot, gm, tables = self._bot, self._gm, self._content.tables
        if quest.standing_goal:
            faction, value = quest.standing_goal
            self._standings[faction] = max(value, self._standings.get(faction, 0))
        line = bot.quests.log.get(quest.id)
        if not (line.complete if line else quest.is_instant):
            with gm.queueing():
                await gm.complete_quest(quest.id)
        await self.meet(taker)
        with self._setting_up():
            if (lacking := -(quest.rewards.money or 0) - bot.me.money) > 0:
                await gm.add_money(lacking)
            for item, count in quest.wanted.items():
                if item not in tables.item_names:
                    raise cannot(f"{quest} wants item {item}, which this patch's tables lack.")
                if bot.inventory.count(item) < count:
                    await gm.add_item(item, count - bot.inventory.count(item))
                if bot.inventory.count(item) < count:
                    raise cannot(f"The bot cannot carry {count} of {tables.item(item)}.")

    async def choice(self, quest: Quest) -> int | None:
        """The reward to pick: one of the tables', if the server has any of them."""
        ours, theirs = quest.rewards.choices, (await self._bot.quests.details(quest.id)).choices
        return next(iter([item for item in ours if item in theirs] or theirs or ours), None)

    async def hand_in(self, found: WorldObject, quest: Quest, choice: int | None) -> QuestRewarded:
        self.worker.note_action()
        self._note(quest)
        self._in_force = {}
        try:
            return await self._bot.quests.hand_in(found, quest.id, choice=choice)
        except InputError as error:
            raise cannot(f"No reward could be picked. {error}") from None

    async def run_errand(self, errand: Errand) -> None:
        """Its rewards are thrown away: they fill the bags, and may be unique."""
        try:
            await self._gm.flush()
            had = self.carried()
            await self._run_errand(errand)
        except (ActionError, FaultError, SetupError) as error:
            why = f"The earlier quest {errand.quest} could not be done. {error}"
            by_chance = isinstance(error, SetupError) and error.by_chance
            raise cannot(why, "not-set-up", by_chance=by_chance) from None
        if errand.is_handed_in:
            await self._discard(self.carried() - had)

    async def _run_errand(self, errand: Errand) -> None:
        quest = errand.quest
        if errand.must_qualify:
            await self.qualify(quest)
        if errand.item:
            await self.accept(errand.item, quest)
        elif not errand.must_qualify:
            self._note(quest)
            with self._gm.queueing():
                await self._gm.add_quest(quest.id)
        if not errand.is_handed_in:
            return
        *others, last = errand.takers[:_MOST_TAKERS]
        for taker in others:
            with suppress(ActionError, FaultError, SetupError):
                await self._bring(quest, taker)
                return
        await self._bring(quest, last)

    async def _bring(self, quest: Quest, taker: Giver) -> None:
        await self.complete(quest, taker)
        choice = await self.choice(quest)
        await self.hand_in(await self.meet(taker), quest, choice)

    async def _discard(self, items: Counter[int]) -> None:
        with self._gm.queueing():
            for item, count in items.items():
                await self._gm.discard_item(item, count)

    def _note(self, quest: Quest) -> None:
        self._quests.add(quest.id)
        self.is_spent = self.is_spent or quest.is_scripted

    def _setting_up(self) -> AbstractContextManager[None]:
        return self.worker.setting_up("not-set-up", by_design=True)
