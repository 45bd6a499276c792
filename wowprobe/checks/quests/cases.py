"""What each case does. It returns the words of a pass and what a baseline keeps, or raises."""

from typing import Any

from wowprobe.checks.npcs import RELOAD
from wowprobe.checks.quests.journey import Journey
from wowprobe.checks.quests.offers import expect_offer, expect_refusal
from wowprobe.checks.quests.rewards import Judge
from wowprobe.checks.quests.verdicts import FaultError
from wowprobe.protocol.races import Class, Race
from wowprobe.serverdb.quests import Quests
from wowprobe.sweeping.worker import cannot

Passed = tuple[str, dict[str, Any]]
_REFUSED = {"the quest": "refused"}


class Cases:
    def __init__(self, journey: Journey, tables: Quests, top_level: int) -> None:
        self._journey, self._tables, self._top_level = journey, tables, top_level
        self._route, self._worker = journey.route, journey.player.worker
        self._quest, self._giver = journey.route.quest, journey.route.giver

    async def run(self, case: str) -> Passed:
        return await self._journey.player.despite_scenes(lambda: self._run(case))

    async def _run(self, case: str) -> Passed:
        if case in ("race", "class"):
            return await self._misfit(case)
        if case in ("items", "money", "xp", "reputation"):
            return await self._reward(case)
        return await {
            "offer": self._offer,
            "earlier-quest": self._earlier_quest,
            "level": self._level,
            "accept": self._accept,
            "hand-in": self._hand_in,
            "next": self._next,
        }[case]()

    async def _offer(self) -> Passed:
        if self._route.errands:
            await self._journey.ask_too_early()  # this character will never again be without them
        if self._quest.needs.level > 1:
            await self._journey.ask_too_low()  # on its way up, which saves a change of level
        answer = await self._journey.ask()
        who = f"{self._who} that has done {self._errands}" if self._route.errands else self._who
        text = expect_offer(answer, self._quest, self._giver, who, "not-offered")
        return text, {"the quest": "offered"}

    async def _earlier_quest(self) -> Passed:
        answer, who = (
            await self._journey.ask_too_early(),
            "a character that has done none before it",
        )
        return expect_refusal(answer, self._quest, self._giver, who, self._errands), _REFUSED

    async def _level(self) -> Passed:
        least, me = self._quest.needs.level, self._worker.bot.me
        answer, who = (
            await self._journey.ask_too_low(),
            f"a level {least - 1} {me.race} {me.class_}",
        )
        return expect_refusal(answer, self._quest, self._giver, who, f"level {least}"), _REFUSED

    async def _misfit(self, case: str) -> Passed:
        needs, answer = self._quest.needs, await self._journey.ask()
        every, mask = (list(Race), needs.races) if case == "race" else (list(Class), needs.classes)
        need = f"the {case} " + " or ".join(str(each) for each in every if mask & 1 << each - 1)
        return expect_refusal(answer, self._quest, self._giver, self._who, need), _REFUSED

    async def _accept(self) -> Passed:
        quest, tables = self._quest, self._tables
        await self._journey.accept()
        for item, count in quest.provided.items():
            held = self._worker.bot.inventory.count(item)
            if held < count and item not in tables.items_of_other_patches:
                text = f"{quest} should provide {count} of {tables.item(item)}, but gave {held}."
                if item not in tables.item_names:
                    raise FaultError(
                        "no-such-item", f"{text} `item_template` lacks it.", quest.origin
                    )
                if quest.is_scripted:
                    raise cannot(f"{text} Its script may have taken that.")
                raise FaultError("not-provided", f"{text} {RELOAD}", quest.origin)
        return f"{self._giver} put {quest} in the log.", {"the quest": "accepted"}

    async def _hand_in(self) -> Passed:
        await self._journey.hand_in()
        return f"{self._route.taker} took {self._quest}.", {"the quest": "handed in"}

    async def _reward(self, case: str) -> Passed:
        got, rules = await self._journey.hand_in(), self._worker.controls.core.quests
        judge = Judge(self._quest, got, self._tables, rules, self._top_level)
        if case == "items":
            return judge.items(), {f"item {item}": n for item, n in got.items.items() if n > 0}
        if case == "money":
            return judge.money(), {"the money": got.money}
        if case == "xp":
            return judge.xp(), {"the XP": got.xp}
        changes = {id: now - got.earned_before.get(id, 0) for id, now in got.earned.items()}
        return judge.reputation(), {f"faction {id}": n for id, n in changes.items() if n}

    async def _next(self) -> Passed:
        assert self._route.sequel is not None
        (sequel, giver), player = self._route.sequel, self._journey.player
        await self._journey.hand_in()
        await player.qualify(sequel)
        answer, who = await player.ask(giver, sequel), f"{self._who} that has done {self._quest}"
        return expect_offer(answer, sequel, giver, who, "not-opened"), {"the next quest": "offered"}

    @property
    def _who(self) -> str:
        me = self._worker.bot.me
        return f"a level {me.level} {me.race} {me.class_}"

    @property
    def _errands(self) -> str:
        return " and ".join(str(errand.quest) for errand in self._route.errands)
