"""Graveyards as a kind of sweep. Its subjects are areas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from wowprobe.checks.graveyards.ghost import Trip, die_in
from wowprobe.checks.graveyards.judge import Judge, Verdict
from wowprobe.checks.graveyards.rules import Rules
from wowprobe.checks.graveyards.spots import Spots
from wowprobe.checks.inputs import Inputs
from wowprobe.cores import get_core
from wowprobe.cores.traits import Ghosts
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.position import Position
from wowprobe.serverdb.graveyards import Graveyard, Graveyards
from wowprobe.serverdb.model import Team
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.kind import Choice, Kind
from wowprobe.sweeping.model import Cause, Check, Result
from wowprobe.sweeping.worker import Worker

_ALL_LINKS = Ghosts(("area", "zone", "map"))


@dataclass(frozen=True)
class GraveyardCheck(Check):
    @property
    def side(self) -> Team:
        return "horde" if self.case.startswith("horde") else "alliance"

    @property
    def wish(self) -> Wish:
        return Wish(self.side)

    @property
    def round(self) -> int:
        return int(self.side == "horde")


@dataclass
class Arrival(Result[GraveyardCheck]):
    trip: Trip | None = None


class GraveyardKind(Kind[GraveyardCheck]):
    name, noun = "graveyards", "area"
    cases = ("alliance", "alliance-healer", "horde", "horde-healer")

    def __init__(self, inputs: Inputs, data: GameData, tables: Graveyards) -> None:
        super().__init__(inputs.build, get_core(inputs.core, inputs.build), {})
        self._data, self._rules = data, Rules(data, tables)
        self._spots = Spots(data, tables.landings, self._rules.has_rows)
        self._judge = Judge(data, self._rules, lambda: self._peopled)
        self._spawned = tables.spawned
        self._revived: dict[tuple[Graveyard | None, Team], Verdict] = {}
        """Many areas share a graveyard. A healer that has revived one ghost is not asked again."""

    @cached_property
    def _peopled(self) -> set[int]:
        areas = self._spots.areas_with(self._spawned)
        return areas | set(filter(self._spots.is_instance, self._data.areas))

    def plan(self, choice: Choice) -> list[GraveyardCheck]:
        self._revived.clear()
        areas, stored = self._data.areas, {entry.id for entry in choice.baseline}
        if unknown := sorted(set(choice.ids) - areas.keys() - stored):
            raise InputError(f"AreaTable.dbc has no area {unknown[0]}.")
        if not self._spots.first:
            raise InputError(f"The data at {self._data.path} has no terrain tiles with areas.")
        usual = (
            areas if choice.every else {*self._spots.first, *filter(self._rules.has_rows, areas)}
        )
        checks = (
            GraveyardCheck(id, case, skip=self._why_not(id))
            for id in sorted(set(choice.ids) or {*usual, *stored})
            for case in self.cases
        )
        return self.narrowed(checks, choice.cases)

    def _why_not(self, id: int) -> str | None:
        if id in self._spots.first:
            return None
        map = self._data.maps.get(self._data.areas[id].map) if id in self._data.areas else None
        if map and map.kind in ("battleground", "arena"):
            return "A battleground chooses its graveyards in code."
        return "No terrain tile in --data has this area, and no portal leads into it."

    def rows(self) -> Mapping[int, object]:
        found = {}
        for area in self._data.areas.values():
            lists = self._rules.ways(_ALL_LINKS, area.map, area.parent or area.id, area.id)
            ways = [way for ways in lists for way in ways]
            healers = [h for way in ways if way.to for h in self._rules.healers(way.to.position)]
            found[area.id] = (ways, [(healer.spawn, healer.npc.faction) for healer in healers])
        return found

    def title(self, id: int) -> str:
        return self._data.areas[id].name if id in self._data.areas else f"area {id}"

    def position(self, id: int) -> Position | None:
        return self._spots.first.get(id)

    def is_blocked(self, check: GraveyardCheck, first: Result[GraveyardCheck]) -> bool:
        """One side's graveyard says nothing of the other's."""
        return False

    async def run(
        self,
        check: GraveyardCheck,
        crew: Sequence[Worker],
        earlier: Mapping[str, Result[GraveyardCheck]],
    ) -> Result[GraveyardCheck]:
        worker, side = crew[0], check.side
        before = earlier.get(side)
        if before is not None and not before.is_pass:
            text = f"Not tried, as the case `{side}` did not pass."
            result = self.untried(check, "skipped", "cannot-try", text)
            result.by_chance = True
            return result
        trip = before.trip if isinstance(before, Arrival) else None
        if not (trip and trip.arrived == worker.bot.position and worker.bot.me.is_ghost):
            trip = await die_in(worker, self._spots, check.id)
        verdict = self._judge.arrival(worker.controls.core.ghosts, side, trip)
        if check.case == side:
            return _result(check, verdict, trip)
        if verdict.cause:
            return self.untried(check, "skipped", "cannot-try", verdict.text)
        key = (verdict.graveyard, side)
        verdict = self._revived.get(key) or await self._judge.healer(worker, verdict)
        if verdict.cause is None:
            self._revived[key] = verdict
        return _result(check, verdict, trip)


def _result(check: GraveyardCheck, verdict: Verdict, trip: Trip) -> Arrival:
    text, seen = verdict.text, verdict.seen
    if verdict.cause is None:
        return Arrival(check, "passed", text, seen=seen, trip=trip)
    causes = (Cause(verdict.cause, 1, text),)
    return Arrival(check, "failed", text, causes, seen=seen, origin=verdict.origin)
