"""The probes that a server's tables call for, with what each should show.

A case that tries one gate meets all the others, so that nothing else can be what refuses it.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from wowprobe.checks.portals.doors import Door, door_of, stays_on_map, stricter_entrances
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import ENTER, Doubt, Expectation, Probe, Setup
from wowprobe.checks.portals.ways import other_ways
from wowprobe.config.suite import Outcome
from wowprobe.cores import Gate
from wowprobe.serverdb.conditions import Need, holds
from wowprobe.serverdb.model import BattlegroundEntrance, ExploreQuest, Inn, Teleport

_MORE_WAYS = ("qualified-2", "qualified-3", "qualified-4")
_MORE_CONDITIONS = ("condition-2", "condition-3")
CASES = (
    *(ENTER, "no-gate", "under-level", "at-level", "condition", "qualified", "no-raid", "raid"),
    *("closed", "quest", "ghost-outside", "ghost-inside", "before-battle"),
    *_MORE_WAYS,
    *_MORE_CONDITIONS,
)
LET_IN = ("no-gate", "at-level", "qualified", "raid")
"""The cases in which a player who meets every gate arrives."""
_MEANT: dict[type, Outcome] = {
    Teleport: "teleported",
    Inn: "rested",
    BattlegroundEntrance: "battleground",
    ExploreQuest: "quest-credit",
}


def listed_triggers(known: Knowledge) -> set[int]:
    tables = known.tables
    loaded = {*tables.teleports, *tables.inns, *tables.battlegrounds, *tables.quests}
    return loaded | {dropped.row.trigger for dropped in known.dropped}


def cases(trigger: int, known: Knowledge) -> Iterator[Probe]:
    """`enter` first, if the tables have a row for this trigger."""
    tables, door = known.tables, door_of(trigger, known)

    def simple(case: str, setup: Setup, outcome: Outcome) -> Probe:
        return _let_in(trigger, case, door, setup, Expectation("tables", (outcome,)))

    entered = True
    if exit_cases := list(_battleground_exit(trigger, door)):
        yield from exit_cases
    elif (teleport := tables.teleports.get(trigger)) is not None:
        yield from _TeleportCases(teleport, door).all()
    elif (inn := tables.inns.get(trigger)) is not None:
        yield simple(ENTER, Setup(gm=True, team=inn.team or "alliance"), "rested")
    elif (gate := tables.battlegrounds.get(trigger)) is not None:
        # GM mode does not bypass a battleground's own checks of level and side.
        setup = Setup(level=known.build.max_level, team=gate.team or "alliance")
        yield simple(ENTER, setup, "battleground")
    elif dropped := next((d for d in known.dropped if d.row.trigger == trigger), None):
        # The row is there, so somebody meant it to work.
        row = dropped.row
        quests = (row.quest,) if isinstance(row, ExploreQuest) else ()
        yield simple(ENTER, Setup(gm=True, quests=quests), _MEANT[type(row)])
    else:
        entered = False
    if (explore := tables.quests.get(trigger)) is not None:
        setup = Setup(gm=True, quests=(explore.quest,))
        yield simple("quest" if entered else ENTER, setup, "quest-credit")


def _battleground_exit(trigger: int, door: Door) -> Iterator[Probe]:
    """The server's code takes such a trigger first, and leaves only some players to its row."""
    known = door.known
    rules, volume = known.core.battlegrounds, known.triggers.get(trigger)
    if known.core.is_guess or not (rules and volume and volume.map in rules.windows):
        return
    if (side := rules.exits.get(trigger)) is None:
        return
    own = Setup(level=known.build.max_level, team=side)
    yield Probe(trigger, ENTER, own, (Expectation("tables", ("teleported",), goes_back=True),))
    if (row := known.tables.teleports.get(trigger)) is not None:
        by_row = _TeleportCases(row, door)
        yield by_row.just_as(_enemy_of(own), "no-gate", "condition")
        if volume.map in rules.waiting_maps:
            yield by_row.just_as(replace(own, before_battle=True), "before-battle", "before-battle")


def _let_in(trigger: int, case: str, door: Door, who: Setup, expected: Expectation) -> Probe:
    """A probe whose character meets every gate that holds for it."""
    known = door.known
    gates = known.core.portals.gm_is_held_by if who.gm else None
    who = door.fit(who, gates)
    doubts = door.doubts(who, gates)
    script = known.tables.scripts.get(trigger)
    # Such a script stands in for the row. None can give rest, whatever it asks for.
    if script and known.is_swallowed(trigger) and expected.outcomes != ("rested",):
        who = known.meeting(script.condition, who) or who
        if not holds(script.condition, who):
            doubts += (Doubt("condition", f"{script.condition}, for its script"),)
    skip = None
    if lacking := [doubt for doubt in doubts if doubt.certain]:
        needs = (door.needs[doubt.gate] for doubt in lacking if doubt.gate in door.needs)
        quests = dict.fromkeys(quest for need in needs for quest in _handed_in(need))
        reasons = filter(None, (known.why_no_hand_in(quest, who.team) for quest in quests))
        words = ", ".join(doubt.need for doubt in lacking)
        skip = " ".join((f"It needs {words}, which no GM command of this core gives.", *reasons))
    return Probe(trigger, case, who, (replace(expected, doubts=doubts),), skip=skip)


def _enemy_of(who: Setup) -> Setup:
    return replace(who, team="horde" if who.team == "alliance" else "alliance")


def _handed_in(need: Need) -> Iterator[int]:
    """The quests that it asks for."""
    if need.kind == "quest rewarded":
        yield need.value
    elif need.kind != "not":
        for part in need.parts:
            yield from _handed_in(part)


class _TeleportCases:
    def __init__(self, row: Teleport, door: Door) -> None:
        self._row, self._door, self._known = row, door, door.known
        self._player = Setup(level=door.level, raid=bool(door.raid))

    def all(self) -> Iterator[Probe]:
        door, player = self._door, self._player
        yield self._arrives(ENTER, Setup(gm=True))
        if door.closed:
            yield self._kept_out("closed", {"closed"}, door.fit(player))
            return
        # This comes first, as its pass shows that the gates which we cannot work out are open.
        first = self._arrives(self._name_of_pass(), player)
        yield first
        for case, who in zip(_MORE_WAYS, other_ways(door, player, first.setup), strict=False):
            yield self._arrives(case, who)
        if door.level > 1:
            yield self._kept_out(
                "under-level", {"level"}, replace(door.fit(player), level=door.level - 1)
            )
        yield from self._condition()
        if door.raid:
            yield self._kept_out("no-raid", {"raid"}, replace(door.fit(player), raid=False))
        yield from self._ghosts()

    def just_as(self, who: Setup, if_let_in: str, if_kept_out: str) -> Probe:
        """What the row does with this very character."""
        if unmet := {doubt.gate for doubt in self._door.doubts(who) if doubt.certain}:
            return self._kept_out(if_kept_out, unmet, who)
        return self._arrives(if_let_in, who)

    def _name_of_pass(self) -> str:
        door, player = self._door, self._player
        if door.raid:
            return "raid"
        if any(doubt.certain for doubt in door.doubts(player)):
            return "qualified"
        return "at-level" if door.level > 1 else "no-gate"

    def _condition(self) -> Iterator[Probe]:
        door, player = self._door, self._player
        for who in (player, replace(player, team="horde")):
            if unmet := {doubt.gate for doubt in door.doubts(who) if doubt.certain}:
                yield self._kept_out("condition", unmet, who)
                yield from self._near_misses(who)
                return
        if unsure := [doubt for doubt in door.doubts(player) if doubt.gate == "condition"]:
            skip = f"No character can be made that surely fails it: {unsure[0].need}."
            yield replace(self._kept_out("condition", {"condition"}, player), skip=skip)

    def _near_misses(self, tried: Setup) -> Iterator[Probe]:
        """One who lacks everything is still refused if a rank is lowered, or its side is lost."""
        fit = self._door.fit(self._player)
        if not fit.rank:
            return
        names = iter(_MORE_CONDITIONS)
        for who in (replace(fit, rank=fit.rank - 1), _enemy_of(fit)):
            unmet = {doubt.gate for doubt in self._door.doubts(who) if doubt.certain}
            if unmet and who != tried:
                yield self._kept_out(next(names), unmet, who)

    def _ghosts(self) -> Iterator[Probe]:
        """A ghost that is taken into the instance where its corpse lies comes back to life, so a
        door inside an instance cannot be reached dead."""
        row, known = self._row, self._known
        volume = known.triggers.get(row.trigger)
        if volume is None or known.kind(volume.map) != "world" or stays_on_map(row, known):
            return
        if known.kind(row.target.map) in ("dungeon", "raid"):
            as_gm = "ghost" in known.core.portals.gm_is_held_by
            who = Setup(gm=True) if as_gm else self._player
            fitted = self._arrives("", who).setup
            yield self._kept_out("ghost-outside", {"ghost"}, replace(fitted, corpse_map=volume.map))
            yield self._arrives("ghost-inside", replace(who, corpse_map=row.target.map))

    def _arrives(self, case: str, who: Setup) -> Probe:
        expected = Expectation("tables", ("teleported",), self._row.target)
        return _let_in(self._row.trigger, case, self._door, who, expected)

    def _kept_out(self, case: str, gates: Collection[Gate], who: Setup) -> Probe:
        door, row = self._door, self._row
        if who.raid and not any(map(door.hides_behind_raid, gates)):
            who = replace(who, raid=False)
        held_by = self._known.core.portals.gm_is_held_by if who.gm else None
        doubts = [doubt for doubt in door.doubts(who, held_by) if doubt.gate not in gates]
        if not who.gm:
            others = stricter_entrances(row.trigger, self._known).items()
            doubts += [replace(d, need=f"{d.need} at {id}") for id, more in others for d in more]
        silent = any(map(door.may_be_silent, gates))
        outcomes: tuple[Outcome, ...] = ("refused", "silent") if silent else ("refused",)
        expected = Expectation("tables", outcomes, gates=frozenset(gates), doubts=tuple(doubts))
        return Probe(row.trigger, case, who, (expected,))
