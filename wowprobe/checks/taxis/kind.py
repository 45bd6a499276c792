"""Flight masters as a kind of sweep."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.npcs import Fault
from wowprobe.checks.taxis import judge
from wowprobe.checks.taxis.passenger import Passenger
from wowprobe.checks.visits import Factions, why_unvisitable
from wowprobe.cores import get_core
from wowprobe.errors import ActionError, InputError
from wowprobe.linting.content.network import NEAR, Master, Network, Route
from wowprobe.position import Position
from wowprobe.serverdb.model import Team
from wowprobe.serverdb.taxis import Taxis
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.kind import Choice, Kind
from wowprobe.sweeping.model import Cause, Check, Result
from wowprobe.sweeping.worker import Worker, cannot


@dataclass(frozen=True)
class TaxiCheck(Check):
    """A path's case ends in the id of the node that it leads to, as in `fare-4`."""

    side: Team | None = None
    route: Route | None = None

    @property
    def wish(self) -> Wish:
        return Wish(self.side)

    @property
    def family(self) -> str:
        return self.case.rpartition("-")[0] or self.case


@dataclass
class TakeOff(Result[TaxiCheck]):
    paid: int = 0


class TaxiKind(Kind[TaxiCheck]):
    name, noun, cases = "taxis", "flight master", ("map", "take-off", "fare", "flight")
    on_request = ("flight",)

    def __init__(self, inputs: Inputs, tables: Taxis) -> None:
        super().__init__(inputs.build, get_core(inputs.core, inputs.build), {})
        self._factions = Factions(inputs, tables.factions)
        self._network = Network(inputs.game_data, tables, self._factions)
        self._masters = self._network.masters

    def plan(self, choice: Choice) -> list[TaxiCheck]:
        masters, stored = self._masters, {entry.id for entry in choice.baseline}
        unknown = sorted(set(choice.ids) - masters.keys() - stored)
        if unknown and choice.before is None:
            raise InputError(f"The tables have no flight master {unknown[0]}.")
        usual = {id for id, master in masters.items() if choice.every or master.npc.spawns}
        if not (chosen := set(choice.ids) or usual | stored):
            raise InputError("The tables have no flight master with a spawn.")
        checks = [check for id in sorted(chosen) for check in self._checks(id)]
        planned = {check.key for check in checks}
        checks += [
            TaxiCheck(*entry.key, skip="The tables no longer have that path.")
            for entry in choice.baseline
            if entry.id in chosen and entry.key not in planned
        ]
        return self._of_cases(sorted(checks, key=lambda check: check.id), choice.cases)

    def _checks(self, id: int) -> Iterator[TaxiCheck]:
        if (master := self._masters.get(id)) is None:
            yield TaxiCheck(id, "map", skip="It is no longer a flight master.")
            return
        yield TaxiCheck(id, "map", master.team, skip=why_unvisitable(master.npc))
        for route in master.routes:
            for family in self.cases[1:]:
                yield TaxiCheck(id, f"{family}-{route.end.id}", route.team, route)

    def _of_cases(self, checks: list[TaxiCheck], cases: Collection[str]) -> list[TaxiCheck]:
        """`fare` stands for every `fare-N`. A flight takes minutes, so it has to be asked for."""
        if not (typed := {case.strip().lower() for case in cases}):
            return [check for check in checks if check.family != "flight"]
        of_family = [check for check in checks if check.family in typed]
        rest = typed - {check.family for check in of_family}
        return self.narrowed(checks, rest | {check.case for check in of_family})

    def rows(self) -> Mapping[int, object]:
        return self._masters

    def title(self, id: int) -> str:
        return self._masters[id].npc.name if id in self._masters else f"creature {id}"

    def position(self, id: int) -> Position | None:
        return self._masters[id].npc.position if id in self._masters else None

    async def run(
        self, check: TaxiCheck, crew: Sequence[Worker], earlier: Mapping[str, Result[TaxiCheck]]
    ) -> Result[TaxiCheck]:
        worker, master, route = crew[0], self._masters[check.id], check.route
        if route is None:
            return await self._map(check, worker, master)
        start = earlier.get(f"take-off-{route.end.id}")
        if start is not None and not start.is_pass:
            text = f"Not tried, as the case `{start.case}` did not pass."
            return self.untried(check, "skipped", "cannot-try", text)
        if check.family == "fare" and isinstance(start, TakeOff):
            return self._fare(check, master, route, start.paid)
        return await self._fly(check, worker, master, route)

    async def _map(self, check: TaxiCheck, worker: Worker, master: Master) -> Result[TaxiCheck]:
        passenger = worker.kept(Passenger)
        for tries_left in (1, 0):  # it may have walked on
            creature = await passenger.meet(master.npc, self._factions)
            try:
                shown = await passenger.map(creature)
                break
            except ActionError as error:
                if not tries_left:
                    return _failed(check, judge.shut(master, creature, error, self._factions))
        seen = {"the node": shown.node}
        if fault := judge.map_fault(master, shown, self._network):
            return _failed(check, fault, seen)
        return Result(check, "passed", f"Its map opens at {master.node}.", seen=seen)

    async def _fly(
        self, check: TaxiCheck, worker: Worker, master: Master, route: Route
    ) -> Result[TaxiCheck]:
        passenger, end = worker.kept(Passenger), route.end
        for tries_left in (1, 0):
            creature = await passenger.meet(master.npc, self._factions)
            stood = worker.bot.position
            try:
                paid = await passenger.take_off(creature, route.start.id, end.id)
                break
            except ActionError as error:
                here = worker.bot.position
                if here.distance_to(end.position) <= NEAR < here.distance_to(stood):
                    raise cannot("The server has instant flights. Turn them off.") from None
                if not tries_left:
                    return _failed(check, judge.refusal(route, error, stood))
        stays_on = check.family == "flight" and paid is not None
        landed = await passenger.landing() if stays_on else None
        await passenger.get_off(stood)
        if paid is None:
            text = f"It agreed to fly to {end}, but the bot stayed on the ground."
            why = f"Path {route.path.id} may have no rows in the server's TaxiPathNode.dbc."
            return _failed(check, Fault("grounded", f"{text} {why}", route.path.origin))
        if check.family == "fare":
            return self._fare(check, master, route, paid)
        if check.family == "take-off":
            text = f"Took off for {end}."
            return TakeOff(check, "passed", text, seen={"a take-off": "made"}, paid=paid)
        if fault := judge.landing_fault(route, landed):
            return _failed(check, fault)
        return Result(check, "passed", f"Landed at {end}.", seen={"a landing": "made"})

    def _fare(self, check: TaxiCheck, master: Master, route: Route, paid: int) -> Result[TaxiCheck]:
        seen = {"the fare": paid}
        if not (fault := judge.fare_fault(route, paid)):
            return Result(check, "passed", f"Paid {paid} copper to {route.end}.", seen=seen)
        if judge.is_discounted(route, paid):
            raise cannot(self._factions.why_discounted(master.npc.faction))
        return _failed(check, fault, seen)


def _failed(
    check: TaxiCheck, fault: Fault, seen: dict[str, Any] | None = None
) -> Result[TaxiCheck]:
    cause = Cause(fault.code, 1, fault.text)
    return Result(check, "failed", fault.text, (cause,), seen=seen, origin=fault.origin)
