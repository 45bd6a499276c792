"""Doing a quest's objectives one by one, and judging what came of it."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from wowprobe.checks.quests.play import odds
from wowprobe.checks.quests.play.dealing import Dealing
from wowprobe.checks.quests.play.exploring import explore
from wowprobe.checks.quests.play.fighting import Fight
from wowprobe.checks.quests.play.items import Casting, unpack
from wowprobe.checks.quests.play.objects import Handling
from wowprobe.checks.quests.play.outing import Miss, Outing
from wowprobe.checks.quests.play.plan import Task, Way, words
from wowprobe.checks.quests.verdicts import FaultError
from wowprobe.client.world.npcs.quests import QuestReady
from wowprobe.errors import ActionError
from wowprobe.serverdb.objectives import Objective
from wowprobe.serverdb.sources import Ref
from wowprobe.sweeping.worker import SetupError, cannot

_MOST_SPOILT = 6
"""Tries in a row that showed nothing."""
_HEAD_START = 10
"""Levels above the quest's. vmangos keeps a chest from anyone more than 10 below it."""
_VERBS = {
    "buy": "bought from",
    "talk": "by a talk with",
    "use": "used",
    "gather": "out of",
    "kill": "killed",
    "hunt": "looted from",
    "unpack": "out of",
}


class Playing:
    def __init__(self, outing: Outing, top_level: int) -> None:
        self._outing, self._quest, self._top_level = outing, outing.quest, top_level
        self._bot, self._tables = outing.bot, outing.world.tables

    async def run(self, tasks: Sequence[Task]) -> str:
        """With the quest accepted. Returns the words of a pass, or raises."""
        line = self._bot.quests.log.get(self._quest.id)
        if line and line.complete:
            raise cannot(f"{self._quest} is complete as soon as it is accepted.")
        stop = self._bot.on(QuestReady, self._note_event)
        try:
            await self._set_out()
            done, skips = [], []
            for task in sorted(tasks, key=lambda task: not (task.lack and task.lack.is_certain)):
                try:
                    done.append(await self._do(task))
                except SetupError as skip:
                    skips.append(skip)
        finally:
            stop()
            await self._come_back()
        if skips:
            played = [f"Played: {'; '.join(done)}."] if done else []
            text = " ".join([*map(str, skips), *played])
            raise cannot(text, skips[0].code, by_chance=any(skip.by_chance for skip in skips))
        self._check_log()
        return f"Played: {'; '.join(done)}."

    def _note_event(self, ready: QuestReady) -> None:
        if ready.quest == self._quest.id:
            self._outing.has_explored = True

    async def _set_out(self) -> None:
        outing, me = self._outing, self._bot.me
        # The top level may be announced to the whole realm.
        level = max(min(self._quest.level + _HEAD_START, self._top_level - 1), me.level)
        with outing.worker.setting_up("not-set-up", by_design=True):
            await outing.gm.set_level(level)
            await outing.gm.set_unkillable(True)

    async def _come_back(self) -> None:
        """GM mode ends every fight, so that no creature is left chasing."""
        if self._bot.online:
            with suppress(ActionError):
                await self._outing.gm.set_mode(True)

    async def _do(self, task: Task) -> str:
        """Any one way will do. It is a failure only if each that was tried is proved broken."""
        what = self._words(task.objective)
        if not self._outing.lacking(task.objective):
            return f"{what}, on the way"
        if not task.ways:
            raise task.verdict()
        faults, skips = [], []
        for way in task.ways:
            try:
                await self._follow(way, task.objective)
                return f"{what}, {_by(way, task.objective)}"
            except FaultError as fault:
                faults.append(fault)
            except SetupError as skip:
                skips.append(skip)
        if faults and not skips:
            raise faults[0]
        start = f"{faults[0]} Another way is left:" if faults else f"{self._quest} needs {what}."
        raise cannot(f"{start} {skips[0]}", skips[0].code, by_chance=skips[0].by_chance)

    async def _follow(self, way: Way, objective: Objective) -> None:
        outing, try_once = self._outing, self._player(way, objective)
        misses, spoilt, has_yielded = Counter[str](), 0, False
        while lacking := outing.lacking(objective):
            await self._stay_fit()
            try:
                miss, spoilt = await try_once(), 0
            except ActionError as error:
                if (spoilt := spoilt + 1) < _MOST_SPOILT:
                    await self._bot.stay(spoilt / 2)
                    continue
                where = f"{way.target}: " if way.target else ""
                raise cannot(f"{where}{error}", by_chance=True) from None
            if outing.lacking(objective) < lacking:
                misses, has_yielded = Counter(), True
                continue
            misses[miss.code] += 1
            chance = way.source.chance if miss.code == "no-drop" else 1
            if misses[miss.code] >= odds.patience(chance):
                is_mixed = has_yielded or len(misses) > 1
                raise self._verdict(way, objective, miss, misses[miss.code], chance, is_mixed)

    def _player(self, way: Way, objective: Objective) -> Callable[[], Awaitable[Miss]]:
        outing = self._outing
        match way.how:
            case "kill" | "hunt":
                return Fight(outing, way).once
            case "use" | "gather":
                return Handling(outing, way).once
            case "buy" | "talk":
                return Dealing(outing, way, objective).once
            case "cast":
                return Casting(outing, way, objective).once
            case "explore":
                return partial(explore, outing, way)
            case "unpack":
                return partial(self._fetch_and_unpack, way)

    async def _fetch_and_unpack(self, way: Way) -> Miss:
        if way.first:
            self._outing.wanted[way.first.objective.ref.entry] = 1
            await self._do(way.first)
        return await unpack(self._outing, way)

    async def _stay_fit(self) -> None:
        line = self._bot.quests.log.get(self._quest.id)
        if not self._quest.is_instant and (line is None or line.failed):
            raise cannot("The quest failed or left the log meanwhile.", by_chance=True)
        if not self._bot.me.is_alive:
            await self._outing.gm.revive()

    def _verdict(
        self, way: Way, objective: Objective, miss: Miss, count: int, chance: float, is_mixed: bool
    ) -> FaultError | SetupError:
        happened = miss.happened.replace("{}", str(count), 1)
        if miss.code == "no-drop":
            happened += f" Its row has a chance of {chance:.0%}."
        doubt = miss.doubt
        if is_mixed:
            doubt = "Other tries went otherwise."
        elif way.source.is_conditional:
            doubt = "A condition may be why."
        elif not odds.is_proof(count, chance):
            doubt = "That may be bad luck."
        why, origin = miss.why, way.source.origin
        if other_row := self._other_row(objective):  # the server's own word leaves no doubt
            why, origin = other_row, self._quest.origin
        elif doubt:
            return cannot(f"{happened} {doubt}", by_chance=miss.code == "no-drop" or is_mixed)
        elif miss.code in ("cannot-attack", "not-usable") and way.target:
            origin = way.target.origin
        text = f"{self._quest} needs {self._words(objective)}. {happened} {why}"
        return FaultError(miss.code, text.strip(), origin)

    def _asked_by_server(self) -> dict[Ref, int]:
        """What its own row still lacks."""
        line = self._bot.quests.log.get(self._quest.id)
        goals = line.objectives if line else ()
        return {Ref(goal.kind, goal.entry): goal.needed - goal.done for goal in goals}

    def _other_row(self, objective: Objective) -> str | None:
        asked, ours = self._asked_by_server(), self._tables.of(self._quest.id)
        theirs = {ref for ref, count in asked.items() if count} - {each.ref for each in ours}
        if objective not in ours or objective.ref.kind == "event":
            return None
        if objective.ref in asked or not theirs:
            return None
        return f"The server's own row asks for {self._tables.name(min(theirs))} instead."

    def _check_log(self) -> None:
        quest, line = self._quest, self._bot.quests.log.get(self._quest.id)
        if quest.standing_goal:
            raise cannot("It also asks for reputation, which is not played. The rest was played.")
        left = [ref for ref, count in self._asked_by_server().items() if count]
        if line is None or (not left and (line.complete or (quest.rewards.money or 0) < 0)):
            return
        text = f"{quest} is not complete, though all that its row asks for is done."
        if left and left[0] not in {each.ref for each in self._tables.of(quest.id)}:
            why = f"The server's own row also asks for {self._tables.name(left[0])}."
            raise FaultError("not-complete", f"{text} {why}", quest.origin)
        if left:
            raise cannot(f"The bot no longer has enough of {self._tables.name(left[0])}.")
        if doubt := self._tables.doubt(quest):
            raise cannot(f"{text} {doubt}")
        why = "The server likely wants an event or an exploration too."
        raise FaultError("not-complete", f"{text} {why}", quest.origin)

    def _words(self, objective: Objective) -> str:
        return words(objective, self._tables)


def _by(way: Way, objective: Objective) -> str:
    if way.how == "explore" and way.source.owner:
        return f"in trigger {way.source.owner.entry}"
    if way.how == "cast":
        return f"by using {way.tool}"
    is_itself = way.target and way.target.ref == objective.ref and way.how != "talk"
    return _VERBS[way.how] if is_itself else f"{_VERBS[way.how]} {way.target}"
