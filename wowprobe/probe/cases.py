"""The probes that a server's tables call for, with what each should show."""

from collections.abc import Iterator

from wowprobe.config.suite import Outcome
from wowprobe.probe.conditions import newcomer_qualifies
from wowprobe.probe.knowledge import Knowledge
from wowprobe.probe.model import ENTER, Expectation, Probe, Setup
from wowprobe.serverdb.model import BattlegroundEntrance, ExploreQuest, Inn, Teleport

CASES = (
    *(ENTER, "no-gate", "under-level", "at-level", "condition", "no-raid", "raid", "quest"),
    *("ghost-outside", "ghost-inside"),
)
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
    tables = known.tables

    def simple(case: str, setup: Setup, outcome: Outcome) -> Probe:
        return Probe(trigger, case, setup, (Expectation("tables", (outcome,)),))

    entered = True
    if (teleport := tables.teleports.get(trigger)) is not None:
        yield from _teleport_cases(teleport, known)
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


def _teleport_cases(row: Teleport, known: Knowledge) -> Iterator[Probe]:
    volume = known.triggers.get(row.trigger)
    here = volume.map if volume else None
    leads_to = known.kind(row.target.map) if row.target.map != here else None
    level = max(row.required_level, 1)
    arrives = Expectation("tables", ("teleported",), row.target)
    refused = Expectation("tables", ("refused",))
    not_let_in = Expectation("tables", ("refused", "silent"))
    gated = Expectation("tables", ("refused",), own_gate=known.core.gates_before_raid)

    def probe(case: str, setup: Setup, expected: Expectation, skip: str | None = None) -> Probe:
        return Probe(row.trigger, case, setup, (expected,), skip)

    yield probe(ENTER, Setup(gm=True), arrives)
    if level > 1:
        yield probe("under-level", Setup(level=level - 1), gated)
    qualifies = newcomer_qualifies(row, known.tables)
    if qualifies is None:
        unknown = f"Whether a new character meets condition {row.condition} cannot be told."
        yield probe("condition", Setup(level=level), gated, unknown)
        if leads_to == "raid":  # either gate may be the one that answers
            yield probe("no-raid", Setup(level=level), not_let_in)
    elif not qualifies:
        # vmangos says nothing when a condition fails and the row has no message.
        outcomes: tuple[Outcome, ...] = ("refused",) if row.message else ("refused", "silent")
        kept_out = Expectation("tables", outcomes, own_gate=gated.own_gate)
        yield probe("condition", Setup(level=level), kept_out)
    elif leads_to == "raid":
        yield probe(
            "no-raid", Setup(level=level), not_let_in if known.core.refuses_silently else refused
        )
        yield probe("raid", Setup(level=level, raid=True), arrives)
    else:
        yield probe("at-level" if level > 1 else "no-gate", Setup(level=level), arrives)
    # A ghost that is taken into the instance where its corpse lies comes back to life, so a door
    # inside an instance cannot be reached dead.
    if here is not None and leads_to in ("dungeon", "raid") and known.kind(here) == "world":
        yield probe("ghost-outside", Setup(gm=True, corpse_map=here), refused)
        yield probe("ghost-inside", Setup(gm=True, corpse_map=row.target.map), arrives)
