import pytest

import wowprobe
from tests.support.realm import ALL_BUILDS, join
from tests.support.script import f32, i32, text, u8, u16, u32, u64
from wowprobe import ActionError, InputError, UnsupportedError

pytestmark = ALL_BUILDS


async def test_a_roster_is_read(gm, script):
    pick = script.pick
    head = pick(u8(1, 0x81), u8(1, 0, 1, 1) + u64(5), u8(2, 1, 1, 0) + u64(5) + u32(9))
    member = text("Ann") + u64(77) + pick(u8(0, 2), u8(0, 2, 0), u8(0, 2, 0, 0))
    loot = u8(1) + u64(0) + u8(2) + pick(u8(0), u8(0), u8(0, 0, 0))
    events = await script.send("SMSG_GROUP_LIST", head, u32(1), member, u64(77), loot)
    assert events == [wowprobe.GroupChanged((gm.me.name, "Ann"), "Ann", is_raid=True)]
    assert [(m.online, m.subgroup) for m in gm.group.members] == [(True, 2), (False, 3)]
    assert (gm.group.loot_method, gm.group.is_leader) == ("round robin", False)
    await script.send("SMSG_GROUP_LIST", pick(bytes(24), bytes(24), u8(0x10) + bytes(27)))
    assert (gm.group.members, gm.group.leader, gm.group.is_raid) == ((), None, False)


async def test_a_refused_invitation_gives_the_reason(gm, script):
    reason = script.pick(u32(4), u32(5), u32(5, 0))
    script.answer("CMSG_GROUP_INVITE", ("SMSG_PARTY_COMMAND_RESULT", u32(0), text("Ann"), reason))
    with pytest.raises(ActionError, match="Cannot invite Ann: the player is already in a group"):
        await gm.group.invite("Ann")
    assert script.sent("CMSG_GROUP_INVITE") == text("Ann") + script.pick(b"", b"", u32(0))
    with pytest.raises(InputError, match="not a name"):
        await gm.group.invite(" ")


async def test_a_channel_is_joined_listed_and_left(gm, script):
    pick, name = script.pick, text("Probes")
    script.answer("CMSG_JOIN_CHANNEL", ("SMSG_CHANNEL_NOTIFY", u8(4), name))
    with pytest.raises(ActionError, match="the password is wrong"):
        await gm.channels.join("probes", "hunter2")
    recorded = pick(b"", bytes(6), bytes(6)) + text("probes", "")
    assert script.sent("CMSG_JOIN_CHANNEL") == recorded
    script.answer("CMSG_JOIN_CHANNEL", ("SMSG_CHANNEL_NOTIFY", u8(2), name, bytes(9)))
    await gm.channels.join("probes")
    listed = pick(b"", u8(1), u8(1)) + name + u8(1) + u32(1) + u64(gm.me.guid) + u8(3)
    script.answer("CMSG_CHANNEL_LIST", ("SMSG_CHANNEL_LIST", listed))
    assert (list(gm.channels), await gm.channels.members("Probes")) == (["Probes"], [gm.me.name])
    script.answer("CMSG_LEAVE_CHANNEL", ("SMSG_CHANNEL_NOTIFY", u8(3), name))
    await gm.channels.leave("Probes")
    assert "Probes" not in gm.channels


async def test_friends_and_the_ignored_are_listed(realm, gm, script, build):
    async with join(realm, "other") as other:
        guid, online = u64(other.me.guid), u8(1) + u32(12, 1, 1)
        if build == 5875:
            script.write("SMSG_FRIEND_LIST", u8(1), guid, online)
            await script.send("SMSG_IGNORE_LIST", u8(1), guid)
        else:
            await script.send("SMSG_CONTACT_LIST", u32(7, 1), guid, u32(3), text("a note"), online)
        name = other.me.name
        assert (await gm.friends.listed(), await gm.friends.ignored()) == ({name: True}, [name])
        events = await script.send("SMSG_FRIEND_STATUS", u8(3), guid)
        assert events == [wowprobe.FriendChanged(name, online=False)]
        script.answer("CMSG_DEL_FRIEND", ("SMSG_FRIEND_STATUS", u8(5), guid))
        await gm.friends.remove(name.upper())
        assert await gm.friends.listed() == {}


async def test_the_zone_and_reputation_are_followed(gm, script):
    pick = script.pick
    await script.send(
        "SMSG_INIT_WORLD_STATES", u32(0, 12), pick(b"", u32(9), u32(9)), u16(1), u32(5, 6)
    )
    await script.send("SMSG_UPDATE_WORLD_STATE", u32(7), i32(-1))
    await script.send(
        "SMSG_WEATHER", pick(u32(2), u32(7), u32(7)), f32(0.5), pick(bytes(5), u8(0), u8(0))
    )
    me = gm.me
    assert (me.zone.id, me.world_states, me.weather) == (12, {5: 6, 7: -1}, "snow")
    assert (me.area and me.area.id) == pick(None, 9, 9)
    await script.send("SMSG_INITIALIZE_FACTIONS", u32(2), u8(0), i32(0), u8(3), i32(-40))
    head = pick(b"", f32(0), f32(0) + u8(0))
    [event] = await script.send("SMSG_SET_FACTION_STANDING", head, u32(1, 1), i32(60))
    assert (event.change, me.reputation) == (100, [wowprobe.Standing(1, 60, at_war=True)])


async def test_lockouts_are_listed(gm, script):
    row = script.pick(
        u32(409, 600, 8),
        u32(409, 600, 8, 0),
        u32(409, 0) + u64(0x1F4 << 52 | 8) + u8(1, 0) + u32(600),
    )
    script.answer("CMSG_REQUEST_RAID_INFO", ("SMSG_RAID_INSTANCE_INFO", u32(1), row))
    assert [(x.map, x.instance, x.resets_in) for x in await gm.instances.lockouts()] == [
        (409, 8, 600)
    ]
    script.answer("CMSG_RESET_INSTANCES", ("SMSG_INSTANCE_RESET_FAILED", u32(0, 36)))
    with pytest.raises(ActionError, match="Cannot reset map 36: players are still inside"):
        await gm.instances.reset()


async def test_an_action_that_the_build_lacks_says_so(gm, script, build):
    if build == 12340:
        answer = ("SMSG_QUERY_QUESTS_COMPLETED_RESPONSE", u32(2, 62, 7))
        script.answer("CMSG_QUERY_QUESTS_COMPLETED", answer)
        assert await gm.quests.completed() == {7, 62}
    else:
        with pytest.raises(UnsupportedError, match=f"list completed quests: build {build}"):
            await gm.quests.completed()
    if build == 5875:
        with pytest.raises(UnsupportedError, match="set the difficulty: build 5875"):
            await gm.instances.set_difficulty("heroic")
    else:
        await gm.instances.set_difficulty("Heroic")
        assert script.sent("MSG_SET_DUNGEON_DIFFICULTY") == u32(1)


async def test_an_action_after_a_logout_says_so(gm):
    await gm.logout()
    for action in (gm.group.leave, gm.objects.learn_names, gm.death.corpse, gm.me.sit):
        with pytest.raises(ActionError, match="has logged out"):
            await action()
    with pytest.raises(ActionError, match="has logged out"):
        await gm.spells.cast(133)
