"""A new character, and the steps that take it through any quest."""

from collections import Counter
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass

from wowprobe.checks.quests import meeting
from wowprobe.checks.quests.meeting import Answer
from wowprobe.checks.quests.routes import Errand
from wowprobe.checks.quests.verdicts import FaultError, cannot
from wowprobe.checks.visits import Factions
from wowprobe.client.world.npcs.quests import QuestRewarded
from wowprobe.client.world.objects.kinds import WorldObject
from wowprobe.errors import ActionError, IgnoredError, InputError
from wowprobe.serverdb.quest_givers import Giver
from wowprobe.serverdb.quests import Quest, Quests
from wowprobe.sweeping.worker import SetupError, Worker

_MOST_TAKERS = 3


@dataclass(frozen=True)
class Content:
    tables: Quests
    factions: Factions
    with_scenes: Set[tuple[str, int]]
    """The givers and takers of quests that have a script."""


class Player:
    def __init__(self, worker: Worker, content: Content) -> None:
        self.worker, self._content = worker, content
        self._bot, self._gm = worker.bot, worker.gm
        self._level = 1
        self._standings: dict[int, int] = {}

    def carried(self) -> Counter[int]:
        found: Counter[int] = Counter()
        for item in self._bot.inventory:
            found[item.entry] += item.count
        return found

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
            with self.worker.setting_up("not-set-up", by_design=True):
                await self._gm.set_skill(*needs.skill)

    async def meet(self, giver: Giver) -> WorldObject:
        content, worker = self._content, self.worker
        has_scenes = giver.key in content.with_scenes
        await meeting.meet(worker, giver, has_scenes=has_scenes)
        await content.factions.make_neutral(worker, giver.npc.faction)
        with worker.setting_up("not-set-up", by_design=True):
            for faction, value in self._standings.items():
                await self._gm.set_reputation(faction, value)
            if self._bot.me.level != self._level or self._bot.me.xp:
                await self._gm.set_level(self._level)
        return await meeting.meet(worker, giver, has_scenes=has_scenes)

    async def ask(self, giver: Giver, quest: Quest) -> Answer:
        """Twice if it gets no clear answer, as the NPC may have walked on or begun a scene."""
        for _ in range(2):
            answer = await meeting.ask(self.worker, giver, await self.meet(giver), quest.id)
            if answer.is_listed or answer.refusal:
                break
        return answer

    async def accept(self, giver: Giver, quest: Quest) -> None:
        try:
            await self._bot.quests.accept(await self.meet(giver), quest.id)
        except IgnoredError:
            await self._bot.quests.accept(await self.meet(giver), quest.id)

    async def complete(self, quest: Quest) -> None:
        """By command. Raises SetupError if the bot then lacks something that the quest wants."""
        bot, gm, tables = self._bot, self._gm, self._content.tables
        if quest.standing_goal:
            faction, value = quest.standing_goal
            self._standings[faction] = max(value, self._standings.get(faction, 0))
        with self.worker.setting_up("not-set-up", by_design=True):
            line = bot.quests.log.get(quest.id)
            if line and not line.complete:
                await gm.complete_quest(quest.id)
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
        try:
            return await self._bot.quests.hand_in(found, quest.id, choice=choice)
        except InputError as error:
            raise cannot(f"No reward could be picked. {error}") from None

    async def run_errand(self, errand: Errand) -> None:
        """Its rewards are thrown away: they fill the bags, and may be unique."""
        had = self.carried()
        try:
            await self._run_errand(errand)
        except (ActionError, FaultError, SetupError) as error:
            why = f"The earlier quest {errand.quest} could not be done. {error}"
            by_chance = isinstance(error, SetupError) and error.by_chance
            raise cannot(why, "not-set-up", by_chance=by_chance) from None
        for item in self.carried().keys() - had.keys() if errand.is_handed_in else ():
            with suppress(ActionError):
                await self._bot.inventory.destroy(item)

    async def _run_errand(self, errand: Errand) -> None:
        quest = errand.quest
        if errand.must_qualify:
            await self.qualify(quest)
        if errand.item:
            await self.accept(errand.item, quest)
        elif not errand.must_qualify:
            await self._gm.add_quest(quest.id)
        if not errand.is_handed_in:
            return
        await self.complete(quest)
        *others, last = errand.takers[:_MOST_TAKERS]
        choice = await self.choice(quest)
        for taker in others:
            with suppress(ActionError, FaultError, SetupError):
                await self.hand_in(await self.meet(taker), quest, choice)
                return
        await self.hand_in(await self.meet(last), quest, choice)
