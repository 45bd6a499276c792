"""Graveyards as a kind of sweep. Its subjects are areas."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from wowprobe.checks.graveyards.ghost import Trip, die_in, haunt
from wowprobe.checks.graveyards.judge import Judge, Verdict
from wowprobe.checks.graveyards.rules import Rules
from wowprobe.checks.graveyards.spots import Spots
from wowprobe.checks.inputs import Inputs
from wowprobe.client.gm.sweeps import Whereabouts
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
from wowprobe.sweeping.worker import SetupError, Worker, cannot

_ALL_LINKS = Ghosts(("area", "zone", "map"))
_SIDES: tuple[Team, ...] = ("alliance", "horde")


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
    graveyard: Graveyard | None = None
    """The right one, if the ghost came there."""


class GraveyardKind(Kind[GraveyardCheck]):
    name, noun = "graveyards", "area"
    cases = ("alliance", "alliance-healer", "horde", "horde-healer")

    def __init__(self, inputs: Inputs, data: GameData, tables: Graveyards) -> None:
        super().__init__(inputs.build, get_core(inputs.core, inputs.build), {})
        self._data, self._rules = data, Rules(data, tables)
        self._spots = Spots(data, tables.landings, self._rules.has_rows)
        self._judge = Judge(data, self._rules, self._spots, lambda: self._peopled)
        self._spawned = tables.spawned
        self._peopled_maps = {place.map for place in tables.spawned}
        self._revived: dict[tuple[Graveyard, Team], Verdict] = {}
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
        chosen = sorted(set(choice.ids) or {*usual, *stored})
        return self.narrowed((check for id in chosen for check in self._checks(id)), choice.cases)

    def _checks(self, id: int) -> Iterator[GraveyardCheck]:
        """A side that no row gives a graveyard has no healer to look for."""
        area, why = self._data.areas.get(id), None
        map = self._data.maps.get(area.map) if area else None
        is_battle = map is not None and map.kind in ("battleground", "arena")
        if is_battle:
            why = "A battleground chooses its graveyards in code."
        elif id not in self._spots.first:
            why = "No terrain tile in --data has this area, and no portal leads into it."
        for side in _SIDES:
            yield GraveyardCheck(id, side, skip=why)
            if graveyards := self._graveyards(_ALL_LINKS, id, side):
                is_open = any(each.position.map in self._peopled_maps for each in graveyards)
                skip = None if is_open and not is_battle else why
                yield GraveyardCheck(id, f"{side}-healer", skip=skip)

    def _graveyards(self, ghosts: Ghosts, id: int, side: Team) -> list[Graveyard]:
        """Those that the rows give a ghost at the area's spot. With no spot, anywhere in it."""
        if (area := self._data.areas.get(id)) is None:
            return []
        if spot := self.position(id):
            ways = self._rules.right(ghosts, Whereabouts(spot, area.parent or id, id), side)
        else:
            ways = self._rules.open_to(side, ghosts, area.map, area.parent or id, id)
        return [way.to for way in ways if way.to]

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
        if check.case != side:
            return _result(check, await self._healers(check, worker, earlier.get(side)))
        trip = await die_in(worker, self._spots, check.id)
        return _result(check, self._judge.arrival(worker.controls.core.ghosts, side, trip), trip)

    async def _healers(
        self, check: GraveyardCheck, worker: Worker, before: Result[GraveyardCheck] | None
    ) -> Verdict:
        """At the graveyard that the ghost came to, if that was right. Or else at the rows' own."""
        ghosts, side, bot = worker.controls.core.ghosts, check.side, worker.bot
        if before is None and check.id in self._spots.first:  # `--case` has left it out
            with suppress(SetupError):
                before = await self.run(GraveyardCheck(check.id, side), [worker], {})
        if isinstance(before, Arrival) and before.trip and before.graveyard:
            graveyards, is_there = [before.graveyard], before.trip.arrived == bot.position
        else:
            area = self._data.areas[check.id]
            if (area.parent or area.id) in ghosts.zones_in_code:
                raise cannot("Its zone chooses its graveyards in code.")
            graveyards, is_there = self._graveyards(ghosts, check.id, side), False
        if not graveyards:
            raise cannot("No row that this core reads gives that side a graveyard.")
        verdicts = [await self._healer(worker, each, side, is_there) for each in graveyards]
        if (bad := [verdict for verdict in verdicts if verdict.cause]) and bad != verdicts:
            raise cannot(f"{bad[0].text} But another graveyard of its rows may be nearer.")
        return verdicts[0]

    async def _healer(self, worker: Worker, at: Graveyard, side: Team, is_there: bool) -> Verdict:
        if known := self._revived.get((at, side)):
            return known
        if not (is_there and worker.bot.me.is_ghost):
            await haunt(worker, at.position)
        verdict = await self._judge.healer(worker, at)
        if verdict.cause is None:
            self._revived[at, side] = verdict
        return verdict


def _result(check: GraveyardCheck, verdict: Verdict, trip: Trip | None = None) -> Arrival:
    text, seen = verdict.text, verdict.seen
    if verdict.cause is None:
        return Arrival(check, "passed", text, seen=seen, trip=trip, graveyard=verdict.graveyard)
    causes = (Cause(verdict.cause, 1, text),)
    return Arrival(check, "failed", text, causes, seen=seen, origin=verdict.origin)
