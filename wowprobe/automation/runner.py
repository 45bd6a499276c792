"""Runs a rule book on one bot."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wowprobe.automation.actions import Action, FailedError
from wowprobe.automation.explain import RuleExplained, Trace
from wowprobe.automation.placeholders import Scene, fill
from wowprobe.automation.rulebook import RuleBook, load_rules
from wowprobe.automation.sight import Sight, keep_checking
from wowprobe.client.controls import Controls
from wowprobe.client.events import Event, Heard
from wowprobe.errors import WowprobeError
from wowprobe.files import StrPath
from wowprobe.log import log
from wowprobe.position import Position
from wowprobe.triggers.movers import Kind, Mover
from wowprobe.triggers.rules import Area, Edge, Matcher, Rule, area_name
from wowprobe.triggers.table import TriggerTable
from wowprobe.triggers.zones import EntityZone

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot

MAX_RUNS = 64
"""How many runs of one rule can be under way on one bot. Past that, a firing is dropped."""
_MOST_SPEAKERS = 256
_MOST_FAILURES = 100
_EVERYONE: tuple[Kind, ...] = ("player", "creature")


@dataclass(frozen=True)
class EnteredArea(Event):
    area: Area
    mover: Mover
    position: Position


@dataclass(frozen=True)
class LeftArea(Event):
    """For a mover that has gone out of sight, `position` is where it was last seen."""

    area: Area
    mover: Mover
    position: Position


@dataclass(frozen=True)
class RuleFired(Event):
    rule: str
    mover: Mover


@dataclass(frozen=True)
class RuleFailed(Event):
    """A rule came to its `fail` action."""

    rule: str
    mover: Mover
    message: str


@dataclass(frozen=True)
class ActionFailed(Event):
    """An action could not be done. The rest of that run of the rule is left out."""

    rule: str
    action: str
    reason: str


class RuleRunner:
    """Made by `run_rules`. It holds one bot's edges and running actions."""

    def __init__(self, bot: "Bot", book: RuleBook, explain: bool) -> None:
        table = Controls(bot).latch.table
        book.check_triggers(table)
        self.zones = book.zones
        self.failures: deque[RuleFailed] = deque(maxlen=_MOST_FAILURES)
        """The latest of them."""
        self._bot, self._explains, self._rules = bot, explain, book.rules
        ids = {rule.area for rule in self._rules if isinstance(rule.area, int)}
        self._triggers = TriggerTable(row for id in sorted(ids) if (row := table.get(id)))
        self._matcher = Matcher(self._rules)
        self._movers = list({str(rule.movers): rule.movers for rule in self._rules}.values())
        kinds = {kind for movers in self._movers for kind in movers.kinds}
        self._sight = Sight(bot, _EVERYONE if explain else kinds, ())
        self._traces = {rule: Trace(rule) for rule in self._rules}
        self._runs: dict[Rule[Action], set[asyncio.Task[None]]] = {}
        self._said: OrderedDict[int, str] = OrderedDict()
        self._revision, self._checks = -1, 0
        self._deleted: set[Rule[Action]] = set()

    def explain(self) -> list[RuleExplained]:
        """How far each rule has come. Only `explain=True` also finds the near misses."""
        return [
            trace.report(self._checks, rule in self._deleted)
            for rule, trace in self._traces.items()
        ]

    def _check(self, now: float, here: Position) -> None:
        if self._revision != self.zones.revision:
            self._notice_edits()
        self._checks += 1
        seen = self._sight.look(now, here)
        if self._explains:
            for rule, trace in self._traces.items():
                area = rule.area
                shape = self.zones.get(area) if isinstance(area, str) else self._triggers.get(area)
                trace.observe(now, shape, seen)
        edges = self._matcher.keep_only({mover.guid for mover, _ in seen})
        for mover, at in seen:
            if mover.kind == "bot" or any(mover in movers for movers in self._movers):
                areas: list[Area] = [z.name for z in self.zones.containing(at.map, *at.point)]
                if self._triggers:
                    areas += [row.id for row in self._triggers.containing(at.map, *at.point)]
                edges += self._matcher.step(now, mover, at, areas)
        for edge in edges:
            if edge.on != "stayed":
                kind = EnteredArea if edge.on == "entered_area" else LeftArea
                self._emit(kind(edge.area, edge.mover, edge.position))
            for rule in edge.rules:
                self._fire(rule, edge)

    def _notice_edits(self) -> None:
        zones, self._revision = self.zones, self.zones.revision
        self._sight.carry(zone for zone in zones.values() if isinstance(zone, EntityZone))
        self._matcher.forget(
            {a for a in self._matcher.areas() if isinstance(a, str) and a not in zones}
        )
        deleted = [r for r in self._rules if isinstance(r.area, str) and r.area not in zones]
        for rule in deleted:
            if rule not in self._deleted:
                log.warning("The zone of a rule was deleted", rule=rule.name, zone=rule.area)
        self._deleted = set(deleted)

    def _hear(self, line: Heard) -> None:
        self._said[line.sender_guid] = line.text
        self._said.move_to_end(line.sender_guid)
        if len(self._said) > _MOST_SPEAKERS:
            self._said.popitem(last=False)

    def _fire(self, rule: Rule[Action], edge: Edge) -> None:
        self._traces[rule].matched += 1
        self._emit(RuleFired(rule.name, edge.mover))
        runs = self._runs.setdefault(rule, set())
        if len(runs) >= MAX_RUNS:
            self._give_up(rule, rule.actions[0], f"{MAX_RUNS} runs of the rule are under way.")
            return
        names = (rule.name, area_name(edge.area), self._bot.me.name)
        scene = Scene(*names, edge.mover, edge.position, self._said.get(edge.mover.guid, ""))
        runs.add(task := asyncio.create_task(self._run(rule, scene)))
        task.add_done_callback(runs.discard)

    async def _run(self, rule: Rule[Action], scene: Scene) -> None:
        commands = Controls(self._bot).core.commands
        try:
            for action in rule.actions:
                await fill(action, scene, commands).perform(self._bot)
        except FailedError as error:
            self.failures.append(RuleFailed(rule.name, scene.mover, str(error)))
            self._emit(self.failures[-1])
        except asyncio.CancelledError:
            self._give_up(rule, action, "It was still running when the rules were stopped.")
            raise
        except Exception as error:
            if not isinstance(error, WowprobeError):
                log.exception("An action crashed", rule=rule.name)
            self._give_up(rule, action, str(error))
            return
        self._traces[rule].ran += 1

    def _give_up(self, rule: Rule[Action], action: Action, reason: str) -> None:
        self._traces[rule].trouble = f"The {action.word} action failed: {reason}"
        self._emit(ActionFailed(rule.name, action.word, reason))

    def _emit(self, event: Event) -> None:
        Controls(self._bot).emit(event)

    def _tasks(self) -> list[asyncio.Task[None]]:
        return [task for runs in self._runs.values() for task in runs]


@asynccontextmanager
async def run_rules(
    bot: "Bot", rules: RuleBook | StrPath, *, check: bool = True, explain: bool = False
) -> AsyncIterator[RuleRunner]:
    """Run a rule book, or a zone file, during the block.

    Leaving the block gives running actions the bot's timeout to end; an exception cancels them at
    once. Then, with `check`, it raises FailedError if a `fail` action ran.
    """
    book = rules if isinstance(rules, RuleBook) else load_rules(rules)
    runner, controls = RuleRunner(bot, book, explain), Controls(bot)
    stops = [bot.on(Heard, runner._hear), keep_checking(bot, runner._check)]
    try:
        try:
            runner._check(controls.now(), bot.position)
            yield runner
            if bot.online:
                runner._check(controls.now(), bot.position)
        finally:
            for stop in stops:
                stop()
            runner._sight.drop_zones()
        if tasks := runner._tasks():
            await asyncio.wait(tasks, timeout=controls.timeout)
    finally:
        if tasks := runner._tasks():
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        for report in runner.explain() if explain else ():
            controls.emit(report)
    if check and runner.failures:
        first = runner.failures[0]
        raise FailedError(f"Rule {first.rule!r} failed: {first.message}")
