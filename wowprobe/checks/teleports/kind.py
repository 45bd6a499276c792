"""Teleports as a kind of sweep. Its subjects are spells, objects and NPCs."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.npcs import RELOAD, Fault
from wowprobe.checks.teleports import judge
from wowprobe.checks.teleports.spells import Spells
from wowprobe.checks.teleports.traveller import NotOfferedError, Traveller, Trip
from wowprobe.checks.teleports.ways import CREATURES, OBJECTS, Way, all_ways
from wowprobe.checks.visits import AT_NEUTRAL, Factions
from wowprobe.cores import get_core
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.position import Position
from wowprobe.serverdb.teleports import Teleports
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.kind import Again, Choice, Kind
from wowprobe.sweeping.model import Cause, Check, Result
from wowprobe.sweeping.worker import Worker


@dataclass(frozen=True)
class TeleportCheck(Check):
    way: Way | None = None
    character: Wish = field(default_factory=Wish)

    @property
    def wish(self) -> Wish:
        return self.character

    @property
    def uses(self) -> Iterable[Hashable]:
        """An object or a script serves one player at a time, and a trap takes any that is near."""
        host = self.way and self.way.host
        return {spawn.position.map for spawn in host.npc.spawns[:1]} if host else ()


Outcome = Result[TeleportCheck] | Again


class TeleportKind(Kind[TeleportCheck]):
    name, noun, cases = "teleports", "teleport", ("cast", "use", "option")

    def __init__(self, inputs: Inputs, tables: Teleports) -> None:
        super().__init__(inputs.build, get_core(inputs.core, inputs.build), {})
        self._spells, self._factions = Spells(inputs, tables), Factions(inputs, tables.factions)
        self._ways = all_ways(tables, self._spells)
        self._maps = inputs.data.maps if isinstance(inputs.data, GameData) else {}

    def plan(self, choice: Choice) -> list[TeleportCheck]:
        ways, stored = self._ways, {entry.id for entry in choice.baseline}
        unknown = sorted(set(choice.ids) - ways.keys() - stored)
        if unknown and choice.before is None:
            raise InputError(
                f"The tables have no teleport {unknown[0]}. Give a spell's id, an object's entry"
                f" plus {OBJECTS}, or a creature's plus {CREATURES}."
            )
        usual = {id for id in ways if choice.every or any(way.is_in_use for way in ways[id])}
        if not (chosen := set(choice.ids) or usual | stored):
            raise InputError("The tables have no spell, object or gossip option that teleports.")
        checks = {
            (id, way.case): self._check(id, way, server_wide=choice.server_wide)
            for id in chosen
            for way in ways.get(id, ())
        }
        before = choice.before._ways if isinstance(choice.before, TeleportKind) else {}
        former = [(id, way.case) for id in chosen for way in before.get(id, ())]
        for key in (*former, *(entry.key for entry in choice.baseline if entry.id in chosen)):
            checks.setdefault(
                key, TeleportCheck(*key, skip="By the tables, it no longer teleports.")
            )
        return self._of_cases([checks[key] for key in sorted(checks)], choice.cases)

    def _of_cases(self, checks: list[TeleportCheck], cases: Collection[str]) -> list[TeleportCheck]:
        """`option` stands for every `option-M-N`. No case rests on the first."""
        if not (typed := {case.strip().lower() for case in cases}):
            return checks
        chosen = [c for c in checks if typed & {c.case, c.case.partition("-")[0]}]
        self.narrowed(checks, typed - {check.case.partition("-")[0] for check in chosen})
        return chosen

    def _check(self, id: int, way: Way, *, server_wide: bool) -> TeleportCheck:
        team = self._factions.team(way.host.npc.faction) if way.host else None
        return TeleportCheck(id, way.case, way, Wish(team), skip=self._why_not(way, server_wide))

    def _why_not(self, way: Way, server_wide: bool) -> str | None:
        if way.host and not way.is_in_use:
            return "No row spawns it, and no spell summons it."
        if all(self._is_battleground(landing.position) for landing in way.landings):
            return "It leads into a battleground, which takes only those whom its queue has sent."
        if not way.host and self._spells.hits_others(way.spell):
            return "It chooses its own targets, and the bot is not one."
        if way.harm and not server_wide:
            return (
                f"It also changes the world for others, by {way.harm.source}. Give --server-wide to"
                " allow that."
            )
        return None

    def _is_battleground(self, place: Position | None) -> bool:
        map = self._maps.get(place.map) if place else None
        return map is not None and map.kind in ("battleground", "arena")

    def rows(self) -> Mapping[int, object]:
        return self._ways

    def title(self, id: int) -> str:
        return self._ways[id][0].name if id in self._ways else f"teleport {id}"

    def position(self, id: int) -> Position | None:
        return self._ways[id][0].position if id in self._ways else None

    async def run(
        self,
        check: TeleportCheck,
        crew: Sequence[Worker],
        earlier: Mapping[str, Result[TeleportCheck]],
    ) -> Outcome:
        worker, way = crew[0], check.way
        assert way is not None
        auras = len(worker.bot.me.auras)
        try:
            trip = await Traveller(worker, way, self._factions).travel()
            if trip.landed is None:
                worker.used_up = True
                player = Traveller(worker, way, self._factions, self.build.max_level)
                trip.landed = (await player.travel()).landed
        except NotOfferedError as error:
            return _by_the_other_side(self._not_offered(check, way, error), worker)
        if len(worker.bot.me.auras) != auras or not worker.bot.me.is_alive:
            worker.used_up = True
        if trip.landed is None:
            return self._not_moved(check, way, trip, worker)
        if fault := judge.landing_fault(way, trip.landed, worker.bot.me.home):
            if way.host and way.host.has_code:
                return self._skipped(check, f"Its script may choose another place. {fault.text}")
            return _failed(check, fault)
        is_fixed = len(way.landings) == 1 and way.landings[0].position is not None
        seen = {"its landing": str(trip.landed)} if is_fixed else {}
        note = " A GM command used it, as its flags bar a click." if trip.by_command else ""
        return Result(check, "passed", f"The bot landed at {trip.landed}.{note}", seen=seen)

    def _not_moved(self, check: TeleportCheck, way: Way, trip: Trip, worker: Worker) -> Outcome:
        if (excuse := next(judge.excuses(way, trip), None)) is None:
            return _failed(check, judge.silence_fault(way, trip, set(self._maps)))
        result = self._skipped(check, f"The bot was not moved. {excuse}")
        has_conditions = any(landing.is_conditional for landing in way.landings)
        return _by_the_other_side(result, worker) if has_conditions else result

    def _not_offered(
        self, check: TeleportCheck, way: Way, error: NotOfferedError
    ) -> Result[TeleportCheck]:
        assert way.host is not None
        npc, option = way.host.npc, error.click.option
        if option.is_conditional:
            return self._skipped(
                check, f"{error} That has a condition, which the bot may not meet."
            )
        if excuse := next(judge.excuses(way, Trip(spawn=next(iter(npc.spawns), None))), None):
            return self._skipped(check, f"{error} {excuse}")
        if npc.is_scripted:
            return self._skipped(check, f"{error} Its script may have given it another menu.")
        if way.kind == "creature" and not self._factions.knows(npc.faction):
            return self._skipped(check, f"{error} {AT_NEUTRAL}")
        text = f"{error} By {option.origin}, it should offer {option}. {RELOAD}"
        return _failed(check, Fault("option-missing", text, option.origin))

    def _skipped(self, check: TeleportCheck, why: str) -> Result[TeleportCheck]:
        return self.untried(check, "skipped", "cannot-try", why)


def _by_the_other_side(otherwise: Result[TeleportCheck], worker: Worker) -> Again:
    return Again(otherwise, "horde" if worker.bot.me.team == "alliance" else "alliance")


def _failed(check: TeleportCheck, fault: Fault) -> Result[TeleportCheck]:
    causes = (Cause(fault.code, 1, fault.text),)
    return Result(check, "failed", fault.text, causes, origin=fault.origin)
