"""What cmangos, AzerothCore and TrinityCore do unlike vmangos, in bytes as they write them."""

import pytest

import wowprobe
from tests.support.script import WOLF, f32, packed, text, u8, u16, u32, u64
from wowprobe import Cast, Heard, Refused, RootChanged

WRATH = pytest.mark.parametrize("build", [12340])
LATER = pytest.mark.parametrize("build", [8606, 12340])


def sized(string):
    return u32(len(string) + 1) + text(string)


def line(kind, string, sender=0):
    return u8(kind) + u32(0) + u64(sender) + u32(0) + u64(sender) + sized(string) + u8(0)


def system(*strings):
    return [("SMSG_MESSAGECHAT", line(0, string)) for string in strings]


@LATER
@pytest.mark.parametrize("padding", [b"", u8(0)], ids=["cmangos", "padded"])
async def test_another_runner_s_speed_is_read_with_or_without_the_byte_before_it(script, padding):
    wolf = await script.wolf()
    standing = u32(0) + script.pick(u8, u8, u16)(0) + u32(1000) + f32(1, 2, 3, 0) + u32(0)
    await script.send("MSG_MOVE_SET_RUN_SPEED", packed(WOLF), standing, padding, f32(14))
    assert wolf.speeds["run"] == 14


@WRATH
async def test_a_root_that_comes_in_a_bundle_is_obeyed_and_acknowledged(script, traffic):
    order = u16(0x0E8) + packed(script.bot.me.guid) + u32(7)
    events = await script.send("SMSG_MULTIPLE_MOVES", u32(len(order) + 1), u8(len(order)), order)
    assert events == [RootChanged(True)]
    (ack,) = traffic.sent("CMSG_FORCE_MOVE_ROOT_ACK")
    assert (ack.counter, ack.info.flags) == (7, 0x800)


@WRATH
async def test_azerothcore_s_cast_for_a_returning_pet_has_no_targets(script):
    owner = packed(script.bot.me.guid)
    casts = []
    script.bot.on(Cast, casts.append)
    await script.send("SMSG_SPELL_GO", owner, owner, u8(0), u32(688, 256, 0))
    assert [(cast.spell, cast.hits) for cast in casts] == [(688, ())]


@WRATH
async def test_a_ghost_is_told_that_its_corpse_is_elsewhere(script):
    async with script.bot.expect(Refused) as refused:
        script.player.connection.write(0x506, b"")
    assert "corpse" in refused.value.text


@WRATH
async def test_cmangos_asks_for_a_raid_by_aborting_the_transfer(script):
    (refused,) = await script.send("SMSG_TRANSFER_ABORTED", u32(409), u8(0x0B))
    assert refused.reason == "raid-only"


@WRATH
async def test_a_gm_s_achievement_has_no_name_before_it(script):
    earned = line(0x30, "%s has earned $a!", script.bot.me.guid) + u32(6)
    (heard,) = await script.send("SMSG_GM_MESSAGECHAT", earned)
    assert heard == Heard("achievement", "%s has earned $a!", script.bot.me.name, heard.sender_guid)


@WRATH
@pytest.mark.parametrize(
    "reply",
    [
        ["Command 'levelup 0' does not exist"],
        ["Command 'l' is ambiguous:", "|- learn ...", "|- levelup"],
        ["Subcommand 'go x' is ambiguous:", "|- xy", "|- xyz"],
        ["### USAGE: .gm ...", "Possible subcommands:", "|- gm ingame"],
        ["Syntax: .levelup [$playername] [#numberoflevels]"],
    ],
    ids=lambda reply: reply[0],
)
async def test_each_core_s_way_to_refuse_a_command_is_an_error(script, reply):
    script.answer("CMSG_MESSAGECHAT", *system(*reply))
    with pytest.raises(wowprobe.ActionError) as refusal:
        await script.bot.command(".levelup 0")
    assert reply[0] in str(refusal.value)


@WRATH
@pytest.mark.parametrize("command", [".help levelup", "HE levelup"])
async def test_usage_that_was_asked_for_is_no_error(script, command):
    script.answer("CMSG_MESSAGECHAT", *system("Syntax: .levelup"))
    assert await script.bot.command(command) == ["Syntax: .levelup"]


@LATER
async def test_a_command_that_the_server_says_aloud_is_an_error(script):
    script.answer("CMSG_MESSAGECHAT", ("SMSG_MESSAGECHAT", line(1, ".gm on", script.bot.me.guid)))
    with pytest.raises(wowprobe.ActionError, match="took the line for speech"):
        await script.bot.command(".gm on")


@WRATH
@pytest.mark.parametrize("core", ["trinitycore"])
async def test_barriers_stay_under_trinitycore_s_hundred_a_second_through_transfers(realm, gm):
    realm.settings.tick = 0.001
    for turn in range(260):
        await (gm.barrier() if turn % 20 else gm.command(f".go xyz 0 0 0 {turn // 20 % 2}"))
    assert gm.online


@WRATH
async def test_trinitycore_s_line_of_a_party_leader_is_of_the_kind_party(script):
    (heard,) = await script.send("SMSG_MESSAGECHAT", line(0x33, "Ready?", script.bot.me.guid))
    assert (heard.kind, heard.text) == ("party", "Ready?")


@WRATH
@pytest.mark.parametrize(
    ("flags", "request_"),
    [
        (0x83, "CMSG_GOSSIP_HELLO"),
        (0x82, "CMSG_QUESTGIVER_HELLO"),
        (0x1080, "CMSG_LIST_INVENTORY"),
        (0x10, "CMSG_TRAINER_LIST"),
    ],
)
async def test_only_an_npc_that_gossips_is_greeted_as_trinitycore_demands(script, flags, request_):
    npc = await script.wolf(npc_flags=flags)
    script.answer(request_, ("SMSG_TRAINER_LIST", u64(WOLF), u32(0, 0), text("Hail")))
    assert (await script.bot.npcs.gossip(npc)).text == "Hail"
    assert script.sent(request_) == u64(WOLF)


@WRATH
async def test_a_shared_quest_comes_from_the_member_who_shares_it(script):
    async def giver(guid, sharer):
        body = u64(guid, sharer) + u32(62) + text("Mine", "Go.", "Explore.")
        (offer,) = await script.send("SMSG_QUESTGIVER_QUEST_DETAILS", body)
        return offer.giver

    assert await giver(script.bot.me.guid, 77) == 77
    assert await giver(WOLF, 77) == WOLF
