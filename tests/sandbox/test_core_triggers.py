"""Each core's trigger handler, against what was measured on it."""

from dataclasses import replace

import pytest

import wowprobe
from tests.support.realm import player_of
from wowprobe import Position
from wowprobe.sandbox.world import QUEST
from wowprobe.serverdb.conditions import Need
from wowprobe.serverdb.model import Condition, Origin, Requirement, Script, Teleport

NEAR, BOX, INN, DUNGEON, RAID, MINE = 542, 90002, 708, 78, 90003, 90007
LEVEL_10 = "You must be at least level 10 to enter."
NO_RAID = "You must be in a raid group to enter this instance."
ABORT, CORPSE = "SMSG_TRANSFER_ABORTED", "SMSG_CORPSE_NOT_IN_INSTANCE"
_TELEPORTS = ("MSG_MOVE_TELEPORT_ACK", "SMSG_NEW_WORLD")
_TEXTS = ("SMSG_AREA_TRIGGER_MESSAGE", "SMSG_MESSAGECHAT")


def on(*cores):
    return pytest.mark.parametrize("core", cores)


def serve(realm, **tables):
    realm.world = replace(realm.world, tables=replace(realm.world.tables, **tables))


def change(realm, trigger, **columns):
    rows = realm.world.tables.teleports
    serve(realm, teleports={**rows, trigger: replace(rows[trigger], **columns)})


@pytest.fixture
def send(realm, blind):
    """Sends a trigger from so many yards north of its centre. Gives what came, in a word each."""

    async def send(trigger, north=0.0):
        at = realm.world.volume(trigger).center
        await blind.command(f".go xyz {at.x + north} {at.y} {at.z} {at.map}")
        names = [*_TELEPORTS, *_TEXTS, ABORT, "SMSG_RAID_GROUP_ONLY"]
        with blind.messages(*names, *realm.build.pick((), (), [CORPSE])) as feed:
            blind.send("CMSG_AREATRIGGER", trigger=trigger)
            await blind.barrier()
        return [
            "teleport" if m.name in _TELEPORTS else m.fields.text if m.name in _TEXTS else m.name
            async for m in feed
        ]

    return send


async def become_ghost(bot):
    bot.send("CMSG_SET_SELECTION", guid=bot.me.guid)
    await bot.command(".die")
    await bot.death.release()


@pytest.mark.parametrize(
    ("core", "sphere", "box", "inn"),
    [("cmangos", 5, 5, 5), ("trinitycore", 1.5, 0, 0), ("azerothcore", 1.5, 0, 5)],
)
async def test_the_tolerance_of_a_sphere_a_box_and_an_inn(blind, send, sphere, box, inn):
    for trigger, edge in ((NEAR, 10 + sphere), (BOX, 0.2 + box)):
        assert await send(trigger, edge + 0.05) == []
        assert await send(trigger, edge - 0.05) == ["teleport"]
    for beyond, rests in ((0.1, False), (-0.1, True)):
        await send(INN, 27.53 / 2 + inn + beyond)
        assert blind.me.is_resting == rests


@on("trinitycore")
async def test_a_rest_ends_a_second_after_a_teleport_out(realm, blind, send):
    await send(INN)
    await blind.command(".go xyz 0 0 0")
    await blind.stay(0.8)
    assert blind.me.is_resting
    await blind.stay(0.3)
    assert not blind.me.is_resting


@pytest.mark.parametrize(
    ("core", "at_level_1", "at_level_60"),
    [
        ("vmangos", "You must be at least level 50 to enter.", ["SMSG_RAID_GROUP_ONLY"]),
        ("cmangos", "You must be at least level 50 to enter.", []),
        ("mangos", None, []),
        ("trinitycore", "SMSG_RAID_GROUP_ONLY", ["SMSG_RAID_GROUP_ONLY"]),
        ("azerothcore", NO_RAID, [NO_RAID]),
    ],
)
async def test_the_order_of_the_level_and_raid_gates(blind, send, at_level_1, at_level_60):
    assert await send(RAID) == ([at_level_1] if at_level_1 else [])
    assert await send(DUNGEON) == [LEVEL_10]
    await blind.command(".levelup 59")
    assert await send(RAID) == at_level_60
    await blind.command(".gm on")
    assert await send(RAID) == ["teleport"]


@pytest.mark.parametrize(
    ("core", "refusal", "as_gm"),
    [
        ("cmangos", "You cannot enter Deadmines while in a ghost mode", None),
        ("trinitycore", CORPSE, "teleport"),
        ("azerothcore", CORPSE, "teleport"),
    ],
)
async def test_gm_mode_skips_the_ghost_gate_on_the_12340_cores(blind, send, refusal, as_gm):
    await become_ghost(blind)
    assert await send(DUNGEON) == [refusal]
    await blind.command(".gm on")
    assert await send(DUNGEON) == [as_gm or refusal]


@on("azerothcore")
async def test_releasing_revives_at_once_on_some_maps(realm, blind):
    realm.settings.reviving_maps = {0}
    await become_ghost(blind)
    await blind.barrier()
    assert blind.me.is_alive


@pytest.mark.parametrize(
    ("core", "as_player", "as_gm"),
    [
        ("vmangos", [], ["teleport"]),
        ("cmangos", [], []),
        ("mangos", ["Only the Horde can use that portal"], ["teleport"]),
    ],
)
async def test_gm_mode_skips_a_condition_except_on_cmangos(realm, blind, send, as_player, as_gm):
    serve(realm, conditions={1: Condition(1, 6, (67,))})
    change(realm, NEAR, condition=1)
    assert await send(NEAR) == as_player
    await blind.command(".gm on")
    assert await send(NEAR) == as_gm


async def test_a_condition_is_worked_out(realm, blind, send):
    rows = [
        Condition(1, -1, (2, 3, 4, 5)),
        Condition(2, -2, (6, 7)),
        Condition(3, 9, (5,)),
        Condition(4, 15, (3, 1)),
        Condition(5, 51, (1, 1), flags=1),
        Condition(6, 2, (25, 2)),
        Condition(7, 12, (1,)),
    ]
    serve(realm, conditions={row.id: row for row in rows})
    change(realm, NEAR, condition=1)
    await blind.command(".quest add 5", ".levelup 2", ".additem 25")
    assert await send(NEAR) == []
    await blind.command(".additem 25")
    assert await send(NEAR) == ["teleport"]
    await blind.command(".additem 25 -2")
    realm.settings.unknown_conditions_hold = True
    assert await send(NEAR) == ["teleport"]


@pytest.mark.parametrize(("core", "answer"), [("cmangos", LEVEL_10), ("trinitycore", "teleport")])
async def test_gates_that_belong_to_a_map_do_not_hold_within_it(realm, send, answer):
    change(realm, NEAR, required_level=10)
    assert await send(NEAR) == [answer]


@on("trinitycore", "azerothcore")
async def test_a_maps_requirements_are_told_in_order(realm, blind, send):
    gates = (
        Requirement("quest", (5,)),
        Requirement("item", (25,)),
        Requirement("item level", (9,)),
    )
    change(realm, DUNGEON, requirements=gates, message="Do the quest.")
    serve(realm, closed={36: Origin()})
    assert await send(DUNGEON) == ["This instance is closed."]
    serve(realm, closed={})
    assert await send(DUNGEON) == ["Do the quest."]
    await blind.command(".quest add 5", ".quest complete 5", ".quest reward 5")
    assert "and have item" in (await send(DUNGEON))[0]
    await blind.command(".additem 25")
    realm.settings.difficulty_text_maps = {36}
    assert await send(DUNGEON) == [ABORT]
    await blind.command(".levelup 9")
    assert await send(DUNGEON) == ["teleport"]


@on("cmangos")
async def test_cmangos_checks_again_against_the_strictest_entrance(realm, blind, send):
    rows = realm.world.tables.teleports
    serve(realm, teleports={**rows, BOX: Teleport(BOX, "Side door", rows[DUNGEON].target)})
    refusals = await send(BOX)
    assert (set(refusals), len(refusals) > 1) == ({LEVEL_10}, True)
    async with blind.expect(wowprobe.Teleported, where=lambda event: event.position.map == 36):
        await blind.command(".gm on")


@pytest.mark.parametrize(
    ("core", "answer"), [("cmangos", ABORT), ("trinitycore", ABORT), ("mangos", "teleport")]
)
async def test_entries_in_gm_mode_count_and_coming_back_is_free(realm, blind, send, answer):
    realm.settings.instances_per_hour = 1
    await blind.command(".levelup 9", ".gm on")
    await send(DUNGEON)
    await blind.command(".gm off")
    assert await send(DUNGEON) == ["teleport"]
    await blind.command(".go xyz 0 0 0 0")
    await blind.command(".instance unbind all")
    assert await send(DUNGEON) == [answer]


@pytest.mark.parametrize(("core", "gm_rests"), [("trinitycore", False), ("azerothcore", True)])
async def test_a_smart_trigger_swallows_a_living_players_trigger(realm, blind, send, gm_rests):
    serve(realm, scripts={INN: Script(INN, "SmartTrigger")})
    await blind.command(".gm on", ".debug areatriggers")
    assert (await send(INN), blind.me.is_resting) == (["You have reached areatrigger 708."], False)
    await blind.command(".debug areatriggers")
    assert (await send(INN), blind.me.is_resting) == ([], gm_rests)
    await blind.command(".gm off")
    await become_ghost(blind)
    await send(INN)
    assert blind.me.is_resting


@on("trinitycore")
async def test_a_guard_and_a_scripts_condition_stand_before_the_credit(realm, blind, send):
    script = Script(MINE, "SmartTrigger", condition=Need("aura", 99))
    serve(realm, scripts={MINE: script}, guards={MINE: Need("level", 2)})
    for commands, complete in (
        ([f".quest add {QUEST}", ".aura 99"], False),
        ([".unaura 99", ".levelup"], False),
        ([".aura 99"], True),
    ):
        await blind.command(*commands)
        await send(MINE)
        assert blind.quests.log[QUEST].complete == complete


async def test_a_script_teleports_after_its_delay_and_then_cools_down(realm, blind, send):
    serve(realm, scripts={MINE: Script(MINE, "", cooldown=30, delay=5)})
    realm.settings.script_teleports = {MINE: (goal := Position(0, 1, 2, 3))}
    for teleports in (True, False):
        assert await send(MINE) == []
        await blind.stay(6)
        assert (player_of(realm, blind).position == goal) == teleports


async def test_a_teleport_row_wins_over_a_scripts_teleport(realm, blind, send):
    serve(realm, scripts={NEAR: Script(NEAR, "")})
    realm.settings.script_teleports = {NEAR: Position(0, 1, 2, 3)}
    assert (await send(NEAR), blind.position.map) == (["teleport"], 1)
