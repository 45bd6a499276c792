"""What the bot makes of a real vmangos's messages."""

import shutil
from datetime import datetime

import pytest

import wowprobe
from tests.support.recordings import NAMES, recording
from tests.support.shared import shared
from wowprobe import Area, Replay


async def play(name):
    """The finished replay, and its events."""
    replay = Replay(shared(f"recordings/{name}.jsonl"), data=shared("data/dbc/5875"))
    events = [item async for item in replay if isinstance(item, wowprobe.Event)]
    return replay, events


def of(events, *kinds):
    return [event for event in events if isinstance(event, kinds)]


@pytest.mark.parametrize("name", NAMES)
async def test_every_message_of_a_recording_is_decoded(name):
    replay = Replay(shared(f"recordings/{name}.jsonl"))
    async for item in replay:
        item.to_json()
    sent = sum(line["dir"] == "s2c" for line in recording(name)[1])
    assert (replay.decoded, replay.failed, replay.skipped) == (sent, 0, 0)


async def test_a_mage_shops_fights_and_loots():
    replay, events = await play("11a_npc_combat_loot")
    bot, me = replay.bot, replay.bot.me
    wolf = next(e.object for e in of(events, wowprobe.Appeared) if e.object.entry == 299)
    assert (me.class_, me.power_kind, me.money, me.xp, me.next_level_xp) == (
        "mage",
        "mana",
        979,
        50,
        400,
    )
    assert (me.zone, me.area) == (Area(12, "Elwynn Forest"), Area(9, "Northshire Valley"))
    assert me.area in me.explored
    assert me.home.point == pytest.approx((-8949.95, -132.49, 83.53), abs=0.01)
    assert {"staves", "cloth"} <= me.proficiencies
    assert me.skills[136].max_value == 5
    assert [aura.spell for aura in me.auras] == [168]
    assert {133, 168} <= {spell.id for spell in bot.spells}
    assert bot.inventory.equipment["main hand"].entry == 35
    assert (bot.inventory.count(159), bot.inventory.count(4865)) == (6, 1)
    assert bot.objects.nearest(role="vendor").name == "Brother Danil"
    assert (wolf.is_alive, wolf.distance < 5) == (False, True)
    assert [hit.amount for hit in of(events, wowprobe.Damaged) if hit.victim == wolf.guid] == [
        *(14, 5, 6, 5, 0, 5, 3, 6)
    ]
    assert of(events, wowprobe.CastFailed, wowprobe.Killed, wowprobe.XpGained) == [
        wowprobe.CastFailed(133, "invalid target"),
        wowprobe.Killed(me.guid, wolf.guid),
        wowprobe.XpGained(50, wolf.guid),
    ]


async def test_a_quest_goes_through_its_states():
    replay, states = Replay(shared("recordings/10_quest_explore.jsonl")), [{}]
    async for _ in replay:
        log = replay.bot.quests.log if replay.bot else {}
        if (now := {quest.name: quest.complete for quest in log.values()}) != states[-1]:
            states.append(now)
    title = "Test: explore the mine"
    assert states == [{}, {title: False}, {title: True}, {}]
    assert (replay.bot.me.level, replay.bot.me.xp, replay.bot.me.money) == (2, 75, 125)


async def test_three_deaths_end_in_three_ways():
    _, events = await play("11b_death_ghost_dungeon")
    story = of(events, wowprobe.Died, wowprobe.Released, wowprobe.Revived)
    assert [event.event for event in story] == [
        *("died", "released", "revived", "died", "released", "revived", "died", "revived")
    ]
    assert [event.position.map for event in of(story, wowprobe.Revived)] == [0, 36, 36]


async def test_two_players_talk_and_group():
    replay, events = await play("07_two_clients_a")
    me, other = "Cedutaduvo", "Gurakofilo"
    assert wowprobe.Emoted(me, "wave", other) in events
    assert wowprobe.GroupChanged((me, other), me, is_raid=False) in events
    assert [(e.kind, e.sender) for e in of(events, wowprobe.Heard) if e.text == "psst"] == [
        ("whisper", other)
    ]
    [gone] = [e.object for e in of(events, wowprobe.Vanished) if e.object.kind == "player"]
    assert (gone.name, gone.level, gone.race, replay.bot.group.members) == (other, 1, "human", ())


async def test_the_game_time_agrees_with_the_servers_clock():
    replay = Replay(shared("recordings/01_login_logout.jsonl"))
    async for item in replay:
        if getattr(item, "name", "") == "SMSG_QUERY_TIME_RESPONSE":
            clock = datetime(1970, 1, 1)
            seconds = (replay.bot.me.game_time - clock).total_seconds()
            assert seconds == pytest.approx(item.fields.time, abs=61)
            return
    pytest.fail("the recording has no answer about the time")


@pytest.mark.parametrize(
    "tile", ["5875-z1.3-0004832.map", "8606-v1.2-0004832.map", "azeroth_32_48.adt"]
)
async def test_the_area_is_read_from_the_terrain(tmp_path, tile):
    shutil.copytree(shared("data/dbc/5875"), tmp_path / "dbc", copy_function=shutil.copyfile)
    (tmp_path / "dbc").chmod(0o755)
    (tmp_path / "maps").mkdir()
    shutil.copyfile(shared(f"data/maps/{tile}"), tmp_path / "maps" / tile.split("-")[-1])
    replay = Replay(shared("recordings/01_login_logout.jsonl"), data=tmp_path)
    async for _ in replay:
        pass
    replay.bot._world.surroundings.named_area = None
    assert replay.bot.me.area == Area(9, "Northshire Valley")
