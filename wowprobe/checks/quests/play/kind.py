"""The sweep of quests, with the case `play` after all the others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.quests.cases import Passed
from wowprobe.checks.quests.kind import QuestCheck, QuestKind
from wowprobe.checks.quests.play.outing import Outing, World
from wowprobe.checks.quests.play.plan import Planner, Task
from wowprobe.checks.quests.play.playing import Playing
from wowprobe.serverdb.objectives import Objectives
from wowprobe.serverdb.quests import Quests
from wowprobe.sweeping.model import Result
from wowprobe.sweeping.worker import SetupError, Worker

_LAST_ROUND = 9


@dataclass(frozen=True)
class PlayCheck(QuestCheck):
    @property
    def round(self) -> int:
        """Its fights would keep NPCs from the other cases."""
        return _LAST_ROUND


class PlayedQuests(QuestKind):
    cases = (*QuestKind.cases, "play")
    on_request = ()

    def __init__(self, inputs: Inputs, tables: Quests, objectives: Objectives) -> None:
        super().__init__(inputs, tables)
        self._world = World(inputs.build, objectives, self._content.factions, inputs.triggers)
        self._planned: dict[int, tuple[Task, ...]] = {}

    def remarks(self, checks: Sequence[QuestCheck]) -> list[str]:
        plans = [self._tasks(check.id) for check in checks if check.case == "play"]
        count = Counter(_reach(tasks) for tasks in plans)
        return [
            f"Of {len(plans):,} quests with objectives, the tables show how to play"
            f" {count['all']:,} in full and {count['some']:,} in part."
        ]

    def _tasks(self, id: int) -> tuple[Task, ...]:
        if id not in self._planned:
            world = self._world
            self._planned[id] = Planner(self._quests[id], world.tables, world.triggers).tasks()
        return self._planned[id]

    def _checks(self, id: int) -> Iterator[QuestCheck]:
        checks = [check for check in super()._checks(id) if check.case != "play"]
        yield from checks
        if (route := checks[0].route) and (tasks := self._tasks(id)):
            # No two bots work on one kind of creature or object, nor on another's giver.
            uses = checks[0].busy.union([route.giver.key], *(task.targets for task in tasks))
            yield PlayCheck(id, "play", replace(route, sequel=None), uses)

    def without_server(self, check: QuestCheck) -> Result[QuestCheck] | None:
        tasks = self._tasks(check.id) if check.case == "play" else ()
        verdicts = [None if task.ways else task.verdict() for task in tasks]
        skips = [verdict for verdict in verdicts if isinstance(verdict, SetupError)]
        if tasks and len(skips) == len(tasks):
            return self.untried(check, "skipped", skips[0].code, " ".join(map(str, skips)))
        return super().without_server(check)

    async def _try(self, check: QuestCheck, worker: Worker) -> Passed:
        if check.case != "play":
            return await super()._try(check, worker)
        journey = await self._journey(check, worker)
        if not journey.player.is_new:
            worker.used_up = True
            journey = await self._journey(check, worker)
        journey.player.is_spent = True
        await journey.player.despite_scenes(journey.accept)
        outing = Outing(worker, journey.route.quest, self._world)
        text = await Playing(outing, self._routes.top_level).run(self._tasks(check.id))
        return text, {"the objectives": "played"}


def _reach(tasks: Sequence[Task]) -> str:
    played = [bool(task.ways) for task in tasks]
    return "all" if all(played) else "some" if any(played) else "none"
