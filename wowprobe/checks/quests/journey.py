"""One character's way through one quest. Each step is taken once, by the first case to need it."""

from collections import Counter

from wowprobe.checks.quests import meeting
from wowprobe.checks.quests.meeting import Answer
from wowprobe.checks.quests.player import Player
from wowprobe.checks.quests.rewards import Receipt
from wowprobe.checks.quests.routes import Route, may_change_the_world
from wowprobe.checks.quests.verdicts import FaultError
from wowprobe.client.world.objects.kinds import WorldObject
from wowprobe.errors import ActionError, RefusedError
from wowprobe.sweeping.worker import cannot

_BAG_TROUBLE = ("full", "unique", "carry")
"""Words of a refusal that is about the bot's bags, and not about the quest."""


class Journey:
    def __init__(self, player: Player, route: Route) -> None:
        self.player, self.route = player, route
        self._bot = player.worker.bot
        self._too_early: Answer | None = None
        self._too_low: Answer | None = None
        self._is_prepared = self._is_accepted = False
        self._receipt: Receipt | None = None

    async def ask_too_early(self) -> Answer:
        """With all that the quest needs but the earlier quests."""
        if self._too_early is None:
            await self.player.qualify(self.route.quest)
            self._too_early = await self.player.ask(self.route.giver, self.route.quest)
        return self._too_early

    async def ask_too_low(self) -> Answer:
        """With all that the quest needs but one level."""
        if self._too_low is None:
            await self._prepare(self.route.quest.needs.level - 1)
            self._too_low = await self.player.ask(self.route.giver, self.route.quest)
        return self._too_low

    async def ask(self) -> Answer:
        await self._prepare()
        return await self.player.ask(self.route.giver, self.route.quest)

    async def accept(self) -> None:
        quest, giver = self.route.quest, self.route.giver
        if self._is_accepted:
            return
        await self._prepare()
        try:
            if not quest.is_instant:
                self.player.worker.note_action()
                await self.player.accept(giver, quest)
        except ActionError as error:
            text = f"{giver} offers {quest}, but does not give it. {error}"
            if _is_about_bags(error) or quest.is_scripted or giver.npc.is_scripted:
                raise cannot(f"{text} The bot's bags or a script may be why.") from None
            raise FaultError("not-accepted", text, quest.origin) from None
        self._is_accepted = True

    async def hand_in(self) -> Receipt:
        if may_change_the_world(self.route.taker):
            raise cannot(f"The script of {self.route.taker} may change the world for good.")
        if self._receipt is None:
            await self.accept()
            await self.player.complete(self.route.quest, self.route.taker)
            self._receipt = await self._collect()
        return self._receipt

    async def _prepare(self, level: int | None = None) -> None:
        if not self._is_prepared:
            for errand in self.route.errands:
                await self.player.run_errand(errand)
            self._is_prepared = True
        await self.player.qualify(self.route.quest, level)

    async def _collect(self) -> Receipt:
        player, me, quest, taker = self.player, self._bot.me, self.route.quest, self.route.taker
        choice, shown = await player.choice(quest), await self._bot.quests.details(quest.id)
        found = await self._find_taker()
        items, money, level, standings = player.carried(), me.money, me.level, self._standings()
        try:
            rewarded = await player.hand_in(found, quest, choice)
        except ActionError as error:
            text = f"{taker} does not take {quest}, though it is complete. {error}"
            if _is_about_bags(error):
                raise cannot(f"The bot's bags cannot hold the rewards. {error}") from None
            raise FaultError(
                "not-taken",
                f"{text} The server may want more than the row does, or have another taker.",
                taker.origin,
            ) from None
        gained: Counter[int] = player.carried()
        gained.subtract(items)
        return Receipt(
            level,
            me.race == "human",
            {item: count for item, count in gained.items() if count},
            dict(shown.choices),
            choice,
            me.money - money,
            rewarded.xp,
            standings,
            self._standings(),
            {each.faction: each.name for each in me.reputation if each.faction and each.name},
        )

    async def _find_taker(self) -> WorldObject:
        """A player can hand in only what the taker lists."""
        quest, taker = self.route.quest, self.route.taker
        for _ in range(2):
            found = await self.player.meet(taker)
            if quest.is_instant:
                return found
            line = self._bot.quests.log.get(quest.id)
            if line is None or line.failed or not line.complete:
                raise cannot(f"The command did not leave {quest} complete in the log.")
            if listed := await meeting.lists(self.player.worker, found, quest.id):
                return found
        if listed is None:
            raise cannot(f"{taker} does not talk to the bot.", "not-there", by_chance=True)
        text = f"{taker} does not list {quest} when it is complete."
        if taker.npc.is_scripted:
            raise cannot(f"{text} Its script may show it later in the talk.")
        why = "The server may have another taker, or its gossip menu hides quests."
        raise FaultError("not-taken", f"{text} {why}", taker.origin)

    def _standings(self) -> dict[int, int]:
        known = self._bot.me.reputation
        return {each.faction: each.earned for each in known if each.faction}


def _is_about_bags(error: ActionError) -> bool:
    return isinstance(error, RefusedError) and any(word in error.reason for word in _BAG_TROUBLE)
