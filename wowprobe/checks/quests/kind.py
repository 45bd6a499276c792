"""Quests as a kind of sweep."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.quests.cases import Cases, Passed
from wowprobe.checks.quests.journey import Journey
from wowprobe.checks.quests.player import Content, Player
from wowprobe.checks.quests.routes import Route, Routes, wish_for
from wowprobe.checks.quests.verdicts import FaultError
from wowprobe.checks.visits import Factions
from wowprobe.cores import get_core
from wowprobe.errors import ActionError, InputError
from wowprobe.linting.content.quest_changes import affected
from wowprobe.linting.content.quest_world import quest_dataset
from wowprobe.position import Position
from wowprobe.serverdb.quests import Quests
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.kind import Choice, Kind
from wowprobe.sweeping.model import Check, Result
from wowprobe.sweeping.worker import SetupError, Worker, cannot
from wowprobe.triggers.latch import ExitLatch
from wowprobe.triggers.table import TriggerTable

_REWARDS = ("items", "money", "xp", "reputation")
_RESTS_ON = {"hand-in": ("accept",), **dict.fromkeys((*_REWARDS, "next"), ("accept", "hand-in"))}
_ROUNDS = {"race": 1, "class": 2}
_NEED_ROOM = ("offer", "accept", "hand-in", "reputation", "next")
"""The cases that a used character may have to skip, for its bags or its standings."""
_OWN_FAULTS = {
    "not-accepted": ("accept",),
    "not-taken": ("hand-in",),
    "no-flag": ("offer", "hand-in"),
}
"""Faults that any case can meet on its way, with the cases that they are the fault of."""


@dataclass(frozen=True)
class QuestCheck(Check):
    route: Route | None = field(default=None, compare=False, repr=False)
    busy: frozenset[Hashable] = frozenset()

    @property
    def wish(self) -> Wish:
        return wish_for(self.route.pairs) if self.route else Wish()

    @property
    def uses(self) -> Iterable[Hashable]:
        return self.busy

    @property
    def lingers(self) -> bool:
        quests = (self.route.quest, *(e.quest for e in self.route.errands)) if self.route else ()
        return any(quest.is_scripted for quest in quests)

    @property
    def place(self) -> Position | None:
        ends = (self.route.giver, self.route.taker) if self.route else ()
        return next(filter(None, (end.npc.position for end in ends)), None)

    @property
    def round(self) -> int:
        """A scene uses up its character anyway, and would hold up the end of a short round."""
        return 0 if self.busy else _ROUNDS.get(self.case, 0)


class QuestKind(Kind[QuestCheck]):
    name, noun, rounds_stand_alone = "quests", "quest", True
    on_request: ClassVar[tuple[str, ...]] = ("play",)
    cases: ClassVar[tuple[str, ...]] = (
        "offer",
        "earlier-quest",
        "level",
        "accept",
        "hand-in",
        *_REWARDS,
        "next",
        "race",
        "class",
    )

    def __init__(self, inputs: Inputs, tables: Quests) -> None:
        # The data names the factions. No trigger may fire, as a giver can stand in a portal.
        options = {"data": inputs.data, "latch": ExitLatch(TriggerTable(()))}
        super().__init__(inputs.build, get_core(inputs.core, inputs.build), options)
        self._quests, factions = tables.by_id, Factions(inputs, tables.factions)
        scripted = (quest for quest in self._quests.values() if quest.is_scripted)
        with_scenes = {end.key for quest in scripted for end in (*quest.givers, *quest.takers)}
        self._content = Content(tables, factions, with_scenes)
        self._inputs = inputs
        self._routes = Routes(tables, factions, inputs.build)

    def plan(self, choice: Choice) -> list[QuestCheck]:
        quests, stored = self._quests, {entry.id for entry in choice.baseline}
        unknown = sorted(set(choice.ids) - quests.keys() - stored)
        if unknown and choice.before is None:
            raise InputError(f"The tables have no quest {unknown[0]}.")
        chosen = set(choice.ids) or stored | {
            id for id in quests if choice.every or self._can_visit(id)
        }
        if not chosen:
            raise InputError("The tables have no quest with a spawned giver and taker.")
        return self.narrowed((c for id in sorted(chosen) for c in self._checks(id)), choice.cases)

    def _can_visit(self, id: int) -> bool:
        quest = self._quests[id]
        ends = (quest.givers, quest.takers)
        return not quest.is_disabled and all(any(g.can_be_met for g in end) for end in ends)

    def _checks(self, id: int) -> Iterator[QuestCheck]:
        quest = self._quests.get(id)
        route = self._routes.find(quest) if quest else "It is no longer in the tables."
        if isinstance(route, str):
            yield QuestCheck(id, self.cases[0], skip=route)
            return
        quest = route.quest
        applies = {
            "earlier-quest": route.errands,
            "level": quest.needs.level > 1,
            "accept": not quest.is_instant,
            "reputation": quest.rewards.reputation,
            "next": route.sequel,
        }
        for case in self.cases:
            way = self._routes.misfit(route, case) if case in ("race", "class") else route
            if way and applies.get(case, True):
                yield QuestCheck(id, case, way, self._busy(way))

    def _busy(self, route: Route) -> frozenset[Hashable]:
        """Those on its way whom a quest's script may take from their work."""
        met = [route.giver, route.taker, *(t for e in route.errands for t in e.quest.takers)]
        met += route.sequel[1:] if route.sequel else ()
        return frozenset(each.key for each in met if each.key in self._content.with_scenes)

    def rows(self) -> Mapping[int, object]:
        return self._quests

    def touched(self, before: Kind[Any]) -> set[int]:
        """Those that lint lists: also through an objective, an item or an earlier quest."""
        dataset = quest_dataset(self._inputs.game_data)
        new, old = self._inputs.tables(dataset), self._inputs.before_change.tables(dataset)
        assert old and new
        return set(affected(old, new))

    def title(self, id: int) -> str:
        return self._quests[id].title if id in self._quests else f"quest {id}"

    def position(self, id: int) -> Position | None:
        quest = self._quests.get(id)
        ends = (*quest.givers, *quest.takers) if quest else ()
        return next(filter(None, (end.npc.position for end in ends)), None)

    async def run(
        self, check: QuestCheck, crew: Sequence[Worker], earlier: Mapping[str, Result[QuestCheck]]
    ) -> Result[QuestCheck]:
        for case in _RESTS_ON.get(check.case, ()):
            if case in earlier and not earlier[case].is_pass:
                raise cannot(f"Not tried, as the case `{case}` did not pass.", by_chance=True)
        try:
            text, seen = await self._try(check, crew[0])
        except FaultError as fault:
            if check.case not in _OWN_FAULTS.get(fault.code, (check.case,)):
                raise cannot(str(fault)) from None
            failed = self.untried(check, "failed", fault.code, str(fault))
            return replace(failed, origin=fault.origin)
        return Result(check, "passed", text, seen=seen)

    async def _try(self, check: QuestCheck, worker: Worker) -> Passed:
        """Only a new character can fail a quest: no command undoes all that earlier ones did."""
        journey = await self._journey(check, worker)
        try:
            return await self._cases(journey).run(check.case)
        except (FaultError, SetupError, ActionError) as error:
            is_settled = isinstance(error, SetupError) and (
                error.code == "not-there" or check.case not in (*_NEED_ROOM, *_ROUNDS)
            )
            if is_settled or journey.player.is_new:
                raise
        worker.used_up = True
        return await self._cases(await self._journey(check, worker)).run(check.case)

    def _cases(self, journey: Journey) -> Cases:
        return Cases(journey, self._content.tables, self._routes.top_level)

    async def _journey(self, check: QuestCheck, worker: Worker) -> Journey:
        route, made = check.route, worker.kept(_journeys)
        assert route is not None
        if made and made[0].route is not route:
            # What we do not know of a quest may rest on anything that a character has done.
            player, worker.used_up = made[0].player, True
            if not (player.is_spent or route.quest.needs.unknown):
                with suppress(ActionError):
                    await player.start_over()
                    made[0], worker.used_up = Journey(player, route), False
        await worker.log_in(check.wish)
        if not (made := worker.kept(_journeys)):
            made.append(Journey(Player(worker, self._content), route))
        return made[0]


def _journeys(worker: Worker) -> list[Journey]:
    """The one that its character is on, if any."""
    return []
