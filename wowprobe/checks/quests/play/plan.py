"""For each objective of a quest: the ways in which a bot can do it, or why there is none."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from wowprobe.checks.quests.play import odds
from wowprobe.checks.quests.verdicts import FaultError
from wowprobe.serverdb.creatures import Spawn
from wowprobe.serverdb.objectives import Lack, Objective, Objectives
from wowprobe.serverdb.quests import Quest
from wowprobe.serverdb.sources import Ref, Source
from wowprobe.serverdb.targets import CHEST, GOOBER, Target
from wowprobe.sweeping.worker import SetupError, cannot
from wowprobe.triggers.table import TriggerTable

How = Literal["buy", "talk", "explore", "cast", "use", "gather", "kill", "hunt", "unpack"]

_HOW: Mapping[str, How] = {
    "vendor": "buy",
    "talk": "talk",
    "trigger": "explore",
    "spell": "cast",
    "use": "use",
    "object loot": "gather",
    "kill": "kill",
    "creature loot": "hunt",
    "item loot": "unpack",
}
_NOT_PLAYED = {
    "quest item": "another quest",
    "quest reward": "another quest",
    "script": "a script",
    "spell loot": "a spell",
    "achievement": "an achievement",
    "starting item": "a new character's outfit",
    "player loot": "another player",
    "vendor": "a vendor with an event",
}
"""In words, where those of a source's way will not do."""
CONTINENTS = (0, 1, 530, 571)
_MOST_WAYS = 3


@dataclass(frozen=True)
class Way:
    how: How
    source: Source
    target: Target | None
    """Where the bot goes or what it opens. A trigger is the source's owner."""
    tool: Target | None = None
    """The item to use."""
    first: "Task | None" = None
    """How to get the item to unpack, unless the quest provides it."""


@dataclass(frozen=True)
class Task:
    objective: Objective
    ways: tuple[Way, ...] = ()
    """The best first."""
    lack: Lack | None = None
    why_not: str = ""
    """Set if it has neither ways nor a lack."""

    def verdict(self) -> FaultError | SetupError:
        """For one that has no way."""
        if self.lack is None:
            return cannot(self.why_not)
        if self.lack.is_certain:
            return FaultError(self.lack.code, self.lack.text, self.lack.origin)
        doubt = self.lack.doubt or "The server's code may summon it."
        return cannot(f"{self.lack.text} {doubt}", self.lack.code)

    @property
    def targets(self) -> Iterator[Ref]:
        for way in self.ways:
            if way.target and way.target.spawns:
                yield way.target.ref
            if way.first:
                yield from way.first.targets


class Planner:
    def __init__(self, quest: Quest, tables: Objectives, triggers: TriggerTable) -> None:
        self._quest, self._tables, self._triggers = quest, tables, triggers
        self._start = next(filter(None, (giver.npc.position for giver in quest.givers)), None)

    def tasks(self) -> tuple[Task, ...]:
        """Items come first, as the kills for them may count too."""
        tasks = [
            self._task(objective)
            for objective in self._tables.of(self._quest.id)
            if self._is_to_do(objective)
        ]
        # What a spell needs may be another objective.
        return tuple(sorted(tasks, key=lambda t: (_is_cast(t), t.objective.ref.kind != "item")))

    def _is_to_do(self, objective: Objective) -> bool:
        """A quest that is never in the log can ask only for items."""
        if objective.ref.kind == "item":
            return self._quest.provided.get(objective.ref.entry, 0) < objective.count
        return not self._quest.is_instant

    def _task(self, objective: Objective, *, is_inner: bool = False) -> Task:
        tables = self._tables
        if lack := tables.lack(self._quest, objective) or self._lack_of_volume(objective):
            return Task(objective, lack=lack)
        sources = [each for each in tables.sources(objective.ref) if tables.can_yield(each)]
        sources.sort(key=_likeliest)
        found = [self._way(objective, source, is_inner) for source in sources]
        ways = sorted((way for way in found if isinstance(way, Way)), key=self._rank)
        talkers = {way.source.owner for way in ways if way.how == "talk"}
        ways = [way for way in ways if way.how != "kill" or way.source.owner not in talkers]
        if not ways:
            return Task(
                objective, why_not=f"{self._quest} needs {words(objective, tables)}. {found[0]}"
            )
        return Task(objective, tuple(map(self._nearest_first, ways[:_MOST_WAYS])))

    def _lack_of_volume(self, objective: Objective) -> Lack | None:
        """The game sends only the triggers of its own AreaTrigger.dbc."""
        sources = self._tables.sources(objective.ref) if objective.ref.kind == "event" else []
        ids = [each.owner.entry for each in sources if each.owner and each.way == "trigger"]
        if not (self._triggers and ids) or len(ids) < len(sources):
            return None
        if any(map(self._triggers.get, ids)):
            return None
        text = f"{self._quest} needs trigger {ids[0]}, which AreaTrigger.dbc lacks."
        return Lack("no-such-entry", text, sources[0].origin, self._tables.doubt(self._quest))

    def _way(self, objective: Objective, source: Source, is_inner: bool) -> Way | str:
        """Or a sentence on why the bot cannot take it."""
        how, owner = _HOW.get(source.way), source.owner
        if how is None or owner is None:
            return f"It comes from {_NOT_PLAYED.get(source.way, source.way)}, which is not played."
        if how == "explore":
            if not self._triggers.get(owner.entry):
                return f"Give --data an AreaTrigger.dbc with trigger {owner.entry}."
            return Way(how, source, None)
        if how == "cast":
            return self._cast(source, owner.entry)
        target = self._tables.target(owner)
        assert target is not None
        if source.needs_quest and self._quest.is_instant:
            return "It drops only for a quest in the log, where this one never is."
        if not odds.is_within_reach(source.chance, 1 if how == "buy" else objective.count):
            if source.chance < 1:
                return f"{target} has it {source.chance:.1%} of the time: that takes too long."
            return f"To get {objective.count} takes too long."
        if how == "unpack":
            return self._unpack(objective, source, target, is_inner)
        if why := _why_out_of_bounds(target):
            return why
        if objective.spell is not None and how in ("kill", "use"):
            return self._cast_on(source, target, objective.spell)
        return self._why_unfit(how, source, target) or Way(how, source, target)

    def _why_unfit(self, how: How, source: Source, target: Target) -> str | None:
        if how == "buy" and source.is_conditional:
            return f"{target} has a limited stock of it, or sells it on a condition."
        if how == "talk" and not source.option:
            return f"The gossip option of {target} has no words of its own."
        if how == "gather" and target.type != CHEST:
            return f"It comes from fishing in {target}, which is not played."
        if how == "use" and target.type == GOOBER and target.quest not in (0, self._quest.id):
            return f"{target} works only for a player who also has quest {target.quest}."
        return None

    def _tool(self, spell: int) -> Target | None:
        tools = (self._tables.target(Ref("item", item)) for item in self._quest.provided)
        return next((tool for tool in tools if tool and spell and tool.spell == spell), None)

    def _cast(self, source: Source, spell: int) -> Way | str:
        if (tool := self._tool(spell)) is None:
            return f"It comes from spell {spell}, which no item of the quest casts."
        if (focuses := self._tables.focuses(spell)) is None:
            return Way("cast", source, None, tool)
        spawned = [Way("cast", source, focus, tool) for focus in focuses if focus.spawns]
        return min(spawned, key=self._rank) if spawned else f"Nothing spawns a place to use {tool}."

    def _cast_on(self, source: Source, target: Target, spell: int) -> Way | str:
        if tool := self._tool(spell):
            return Way("cast", source, target, tool)
        which = f"spell {spell}" if spell else "a spell that its row does not name"
        return f"It takes {which}, for which the quest provides no item."

    def _unpack(
        self, objective: Objective, source: Source, box: Target, is_inner: bool
    ) -> Way | str:
        if box.ref.entry in self._quest.provided:
            return Way("unpack", source, box)
        first = None if is_inner else self._task(Objective(box.ref), is_inner=True)
        if first and first.ways:
            chance = source.chance * first.ways[0].source.chance
            if odds.is_within_reach(chance, objective.count):
                return Way("unpack", source, box, first=first)
        return f"It comes out of {box}, which is not to be had often enough."

    def _rank(self, way: Way) -> tuple[object, ...]:
        """What can prove a fault comes first, then what is quick, then what is near."""
        spawns = way.target.spawns if way.target else ()
        return (
            way.source.is_conditional or bool(way.target and way.target.code),
            bool(spawns) and all(spawn.depends_on for spawn in spawns),
            way.how == "unpack",
            -round(way.source.chance, 1),
            list(_HOW.values()).index(way.how),
            min(map(self._distance, spawns), default=0),
        )

    def _nearest_first(self, way: Way) -> Way:
        if way.target is None:
            return way
        spawns = sorted(way.target.spawns, key=lambda s: (bool(s.depends_on), self._distance(s)))
        return replace(way, target=replace(way.target, spawns=tuple(spawns)))

    def _distance(self, spawn: Spawn) -> float:
        return self._start.distance_to(spawn.position) if self._start else math.inf


def words(objective: Objective, tables: Objectives) -> str:
    name = tables.name(objective.ref)
    return name if objective.ref.kind == "event" else f"{objective.count} of {name}"


def _why_out_of_bounds(target: Target) -> str | None:
    if not target.spawns:
        return f"{target} has no spawn of its own, and is not summoned here."
    if target.ref.kind == "game object" and target.code:
        return f"The script of {target} may change the world for good."
    if target.is_boss and any(spawn.position.map in CONTINENTS for spawn in target.spawns):
        return f"The death of {target}, a world boss, may change the world."
    return None


def _is_cast(task: Task) -> bool:
    return any(way.how == "cast" for way in task.ways)


def _likeliest(source: Source) -> tuple[bool, float]:
    """The source that a player would take, to name in a skip."""
    return (source.way not in _HOW or source.way == "spell", -source.chance)
