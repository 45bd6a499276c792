"""Characters built for both sides of a gate: ranks, quests handed in, and the ways of an "or"."""

from dataclasses import replace

import pytest

from tests.serverdb.test_cores import table, teleport
from tests.support.cores import on_cores
from tests.support.probing import knowledge, plant, sweep
from tests.support.sql import write_sql
from wowprobe import AreaTrigger, Position, TriggerTable
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.portals.doors import Door
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.model import Setup
from wowprobe.checks.portals.plan import plan
from wowprobe.checks.portals.takers import QuestTakers
from wowprobe.checks.portals.ways import other_ways
from wowprobe.protocol.builds import VANILLA, WRATH
from wowprobe.sandbox.world import QUEST, QUEST_GIVER
from wowprobe.serverdb.conditions import Need, all_of, any_of, negated
from wowprobe.serverdb.creatures import Npc, Spawn
from wowprobe.serverdb.model import Condition, Origin
from wowprobe.serverdb.takers import TAKERS, Takers
from wowprobe.sweeping.kind import Choice

DOOR = 542
AND, OR, ITEM, TEAM, HANDED_IN, RANK = -1, -2, 2, 6, 8, 51
ALLIANCE, HORDE = Need("team", 469), Need("team", 67)
KEY, AURA, EVENT = Need("item", 7), Need("aura", 9), Need("game event", 3)


def gate(realm, *rows):
    """Each row is a type and its values. They count from 1, and the last is the door's."""
    conditions = {id: Condition(id, row[0], row[1:]) for id, row in enumerate(rows, 1)}
    plant(realm, conditions=dict.fromkeys(realm.world.tables.conditions))
    plant(realm, teleports={DOOR: {"condition": len(rows)}}, conditions=conditions)
    return knowledge(realm)


def unpassed(results):
    return {case: r.status for (_, case), r in results.items() if r.status != "passed"}


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ([(TEAM, 469), (RANK, 6, 1), (AND, 1, 2)], {}),
        ([(TEAM, 469), (RANK, 7, 1), (AND, 1, 2)], {"qualified": "failed"}),
        ([(TEAM, 469), (RANK, 5, 1), (AND, 1, 2)], {"condition-2": "failed"}),
        ([(RANK, 6, 1)], {"condition-3": "failed"}),
    ],
    ids=["as it was", "raised", "lowered", "side lost"],
)
async def test_a_rank_gate_that_has_changed(realm, rows, fault):
    known = gate(realm, (TEAM, 469), (RANK, 6, 1), (AND, 1, 2))
    gate(realm, *rows)
    assert unpassed(await sweep(realm, DOOR, known=known)) == fault


@pytest.mark.parametrize(("core", "build"), [("cmangos", 5875)])
@pytest.mark.parametrize("rank", [1, 2, 3, 14])
async def test_cmangos_counts_the_dishonored_ranks_first(realm, rank):
    gate(realm, (11, rank + 4, rank + 4))
    results = await sweep(realm, DOOR)
    assert (unpassed(results), results[DOOR, "qualified"].check.setup.rank) == ({}, rank)


@on_cores("mangos")
async def test_a_rank_is_skipped_on_a_core_with_no_command_for_it(realm):
    gate(realm, (39, 6, 1))
    assert unpassed(await sweep(realm, DOOR)) == {"qualified": "skipped"}


def with_taker(known, at):
    npc = Npc(QUEST_GIVER.entry, "Sandy", 0, False, (Spawn(1, at, None, 0),), Origin())
    loaded = {TAKERS: Takers({QUEST: (npc,)}, set(), {})}
    return replace(known, takers=QuestTakers(Inputs(known.build, known.data, loaded=loaded)))


@on_cores("vmangos", "cmangos")
async def test_a_quest_is_handed_in_to_its_taker(realm):
    known = with_taker(gate(realm, (HANDED_IN, QUEST)), QUEST_GIVER.position)
    results = await sweep(realm, DOOR, known=known)
    assert (unpassed(results), results[DOOR, "qualified"].check.setup.rewarded) == ({}, (QUEST,))


async def test_a_taker_that_is_not_there_is_no_fault_of_the_portal(realm):
    known = with_taker(gate(realm, (HANDED_IN, QUEST)), Position(1, 0, 0, 0))
    results = await sweep(realm, DOOR, known=known)
    assert unpassed(results) == {"qualified": "skipped"}
    assert "Sandy (90001) did not take quest" in results[DOOR, "qualified"].message


def world(*, takes=5, spawned=8, enemies=0, flags=0):
    place = {"map": 0, "position_x": 1, "position_y": 2, "position_z": 3}
    return "".join(
        [
            table("creature_template", {"entry": 8, "name": "Ann", "npc_flags": 2, "faction": 1}),
            table("creature", {"guid": 1, "id": spawned, **place}),
            table("creature_involvedrelation", {"id": 8, "quest": takes}),
            table("faction_template", {"id": 1, "hostile_mask": enemies}),
            table("quest_template", {"entry": 5, "QuestFlags": flags}),
        ]
    )


def inputs_with(tmp_path, more, type=HANDED_IN):
    values = {"value1": 5, "value2": 1 if type == ITEM else 0}
    condition = table("conditions", {"condition_entry": 1, "type": type, **values})
    paths = write_sql(tmp_path, teleport(required_condition=1) + condition + more)
    return Inputs(VANILLA, TriggerTable([AreaTrigger(1, 0, 0, 0, 0, 5)]), paths, "vmangos")


def qualified(inputs):
    return next(p for p in plan(Knowledge.from_inputs(inputs), Choice()) if p.case == "qualified")


@pytest.mark.parametrize(
    ("more", "team"),
    [(world(), "alliance"), (world(enemies=2), "horde"), (world(takes=6, flags=1024), "alliance")],
    ids=["a taker", "a Horde taker", "a quest that needs none"],
)
def test_the_tables_say_who_can_hand_a_quest_in(tmp_path, more, team):
    probe = qualified(inputs_with(tmp_path, more))
    assert (probe.skip, probe.setup.rewarded, probe.setup.team) == (None, (5,), team)


@pytest.mark.parametrize(
    ("more", "why"),
    [
        (world(takes=6), "No quest giver in `creature_involvedrelation` takes quest 5."),
        (world(spawned=9), "The taker of quest 5, Ann (8), has no spawn."),
        ("", "The taker of quest 5 is not known. None of the tables of quests and creatures"),
    ],
    ids=["no taker", "no spawn", "no tables"],
)
def test_a_skip_says_why_a_quest_cannot_be_handed_in(tmp_path, more, why):
    assert why in qualified(inputs_with(tmp_path, more)).skip


@pytest.mark.parametrize(("type", "is_read"), [(HANDED_IN, True), (ITEM, False)])
def test_the_takers_are_read_only_for_a_gate_that_needs_them(tmp_path, type, is_read):
    inputs = inputs_with(tmp_path, world(), type)
    qualified(inputs)
    assert (TAKERS in inputs.loaded) is is_read


def for_side(team, quest):
    return any_of([Need("quest rewarded", quest), negated(team)])


@pytest.mark.parametrize(
    ("need", "others"),
    [
        (all_of([KEY, AURA]), []),
        (any_of([KEY, AURA]), [{"auras": (9,)}]),
        (any_of([ALLIANCE, KEY]), [{"team": "horde", "items": (7,)}]),
        (any_of([HORDE, KEY]), [{"items": (7,)}]),
        (any_of([KEY, all_of([KEY, AURA])]), []),
        (any_of([KEY, EVENT]), []),
        (any_of([KEY, Need("achievement", 4)]), []),
        (all_of([EVENT, any_of([KEY, AURA])]), [{"auras": (9,)}]),
        (negated(all_of([negated(KEY), ALLIANCE])), [{"items": (7,)}]),
        (any_of([KEY, Need("level", 40)]), [{"level": 40}]),
        (any_of([KEY, Need("level", 5, compare="<=")]), []),
        (
            all_of([for_side(ALLIANCE, 1), for_side(HORDE, 2)]),
            [{"team": "horde", "rewarded": (2,)}],
        ),
    ],
    ids=lambda value: str(value) if isinstance(value, Need) else "",
)
def test_each_way_gets_a_character_that_meets_no_other(need, others):
    known = Knowledge.of(WRATH, TriggerTable(()), core="trinitycore")
    door, player = Door(known, {"condition": need}, level=10), Setup(level=10)
    expected = [replace(player, **changes) for changes in others]
    assert other_ways(door, player, door.fit(player)) == expected


async def test_four_ways_are_tried_and_one_that_is_lost_fails_alone(realm):
    keys = [(ITEM, item) for item in range(101, 106)]
    known = gate(realm, *keys, (OR, 1, 2, 3, 4), (OR, 6, 5))
    gate(realm, *keys, (OR, 1, 2, 4, 5))
    results = await sweep(realm, DOOR, known=known)
    assert unpassed(results) == {"qualified-3": "failed"}
    assert sum(case.startswith("qualified") for _, case in results) == 4
