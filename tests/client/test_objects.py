import asyncio
import math
import zlib

import pytest

import wowprobe
from tests.support.realm import ALL_BUILDS, join
from tests.support.script import WOLF, f32, packed, text, u8, u16, u32, u64
from wowprobe import ActionError, Guid, InputError
from wowprobe.protocol.update_blocks import CREATE, Block, Spline


def spline(script, guid, start, *tail):
    return (packed(guid), script.pick(b"", b"", u8(0)), f32(*start), u32(77), *tail)


def quarters(x, y, z):
    return u32(int(x * 4) & 0x7FF | (int(y * 4) & 0x7FF) << 11 | (int(z * 4) & 0x3FF) << 22)


@pytest.mark.parametrize(
    ("number", "kind", "counter"),
    [
        (14, "player", 14),
        (WOLF, "creature", 3),
        (0x4000000000000021, "item", 33),
        (0x4700000000000021, "item", 33),
        (0xF11000EA61000005, "game object", 5),
        (0xF101000000000009, "corpse", 9),
        (0xF500000000000009, "corpse", 9),
        (0xF100000000000002, "dynamic object", 2),
    ],
)
def test_a_guid_tells_its_kind(number, kind, counter):
    guid = Guid(number)
    assert (guid.kind, guid.counter, guid, f"{guid}") == (kind, counter, number, str(number))


async def test_an_idle_bot_asks_for_no_names(realm, gm, traffic):
    async with join(realm, "other"):
        await gm.stay(60)
        assert [thing.name for thing in gm.objects] == [None, None]
    assert [name for name in traffic.names() if "QUERY" in name] == []


@ALL_BUILDS
async def test_names_are_asked_for_once(realm, gm, traffic):
    async with join(realm, "other") as other:
        for _ in range(2):
            await gm.objects.learn_names()
        assert {thing.name for thing in gm.objects} == {"Marshal Sandy", other.me.name}
    assert len([name for name in traffic.names() if "QUERY" in name]) == 2


async def test_kept_names_come_without_asking(realm, gm):
    gm.objects.keep_names()
    async with join(realm, "other") as other:
        await gm.barrier()
        assert gm.objects.nearest("player").name == other.me.name


async def test_a_crowd_is_named_without_a_flood(gm, script, traffic):
    place = script.player.placement(gm.position)
    crowd = [Block(CREATE, WOLF + n, 3, place, {script.at.entry: n}) for n in range(1, 121)]
    script.player.send("SMSG_UPDATE_OBJECT", blocks=crowd)
    await gm.barrier()
    await gm.objects.learn_names()
    times = traffic.times("CMSG_CREATURE_QUERY")
    assert len(times) == 121
    assert sum(time < times[0] + 0.05 for time in times) == 50


async def test_filters_pick_the_nearest_first(gm, script):
    wolf = await script.wolf(health=0)
    marshal = await gm.objects.find(name=" MARSHAL sandy")
    assert gm.objects.nearby("creature") == [wolf, marshal]
    assert gm.objects.nearby(radius=2.5) == gm.objects.nearby(entry=299) == [wolf]
    assert gm.objects.nearby(alive=True) == gm.objects.nearby(role="quest giver") == [marshal]
    assert gm.objects.nearest("player") is None
    with pytest.raises(InputError, match="Did you mean 'game object'"):
        gm.objects.nearby("gameobject")
    with pytest.raises(InputError, match="Did you mean 'vendor'"):
        gm.objects.nearby(role="vender")
    with pytest.raises(ActionError, match="name 'Hogger'.*Nearest: creature 299, Marshal Sandy"):
        await gm.objects.find("creature", name="Hogger", timeout=1)


@pytest.mark.parametrize("away", [".go xyz -9300 -132 83 0", ".go xyz 0 0 0 1"])
async def test_what_is_left_behind_is_forgotten_where_it_stood(gm, away):
    marshal = gm.objects.nearest()
    place = marshal.position
    async with gm.expect(wowprobe.Vanished):
        await gm.command(away)
    assert (list(gm.objects), marshal.in_sight, marshal.position) == ([], False, place)
    with pytest.raises(ActionError, match="not in sight"):
        await gm.objects.walk_to(marshal)


@ALL_BUILDS
async def test_a_creature_follows_its_spline_round_a_corner(gm, script, clock):
    wolf = await script.wolf()
    # From (0, 0) by (10, 0) to (10, 10). vmangos counts from the end, the others from the middle.
    corner = script.pick(quarters(0, 10, 0), quarters(-5, 5, 0), quarters(-5, 5, 0))
    route = (u8(4), f32(1.25), u32(0, 20_000, 2), f32(10, 10, 0), corner)
    script.write("SMSG_MONSTER_MOVE", *spline(script, WOLF, (0, 0, 0), *route))
    for wait, point, facing in [(5, (5, 0, 0), 0), (10, (10, 5, 0), math.pi / 2)]:
        await gm.stay(wait)
        assert wolf.position.point == pytest.approx(point, abs=0.3)
        assert wolf.position.facing == pytest.approx(facing)
    await gm.stay(10)
    assert wolf.position == wowprobe.Position(0, 10, 10, 0, 1.25)
    await script.send("SMSG_MONSTER_MOVE", *spline(script, WOLF, (3, 4, 5), u8(1)))
    assert wolf.position == wowprobe.Position(0, 3, 4, 5, 1.25)


@ALL_BUILDS
async def test_a_flier_goes_round_and_round(gm, script):
    wolf = await script.wolf()
    flags = script.pick(0x100200, 0x100200, 0x82000)
    route = (u8(0), u32(flags, 40_000, 3), f32(10, 0, 0, 10, 10, 0, 0, 10, 0))
    script.write("SMSG_MONSTER_MOVE", *spline(script, WOLF, (0, 0, 0), *route))
    await gm.stay(75)
    assert wolf.position.point == pytest.approx((0, 5, 0), abs=0.3)


@ALL_BUILDS
async def test_a_creature_may_appear_halfway_along_a_spline(gm, script):
    place = script.player.placement(gm.position)
    points = ((-10, 0, 0), (0, 0, 0), (10, 0, 0), (10, 0, 0))
    place = place._replace(
        info=place.info._replace(flags=gm._world.body.flag.spline),
        spline=Spline(0, None, None, None, 50_000, 100_000, 1, points, points[-1]),
    )
    script.player.send("SMSG_UPDATE_OBJECT", blocks=[Block(CREATE, WOLF, 3, place, {})])
    await gm.stay(10)
    assert gm.objects.get(WOLF).position.point == pytest.approx((6, 0, 0), abs=0.1)


async def test_the_messages_inside_compressed_moves_are_handled(gm, script):
    wolf = await script.wolf()
    inner = [
        u16(0x0DD) + b"".join(spline(script, WOLF, (3, 4, 5), u8(1))),
        u16(0x2FE) + packed(WOLF) + f32(3.5),
        u16(0x30E) + packed(WOLF),
    ]
    content = b"".join(u8(len(message)) + message for message in inner)
    await script.send("SMSG_COMPRESSED_MOVES", u32(len(content)), zlib.compress(content))
    assert (wolf.position.point, wolf.speeds["run"], wolf.is_walking) == ((3, 4, 5), 3.5, True)
    script.write("SMSG_COMPRESSED_MOVES", u32(len(content) - 1), zlib.compress(content[:-1]))
    await gm.barrier()
    assert (gm._session.failed, gm.online) == (1, True)


@ALL_BUILDS
async def test_a_charge_ends_a_walk_and_is_reported_done(gm, script, traffic):
    x, y, z = start = gm.position.point
    walk = asyncio.create_task(gm.walk_to(x + 100, y, z))
    await gm.stay(0.3)
    route = (u8(0), u32(0, 1000, 1), f32(x, y + 10, z))
    script.write("SMSG_MONSTER_MOVE", *spline(script, gm.me.guid, start, *route))
    end = await walk
    assert isinstance(end, wowprobe.Carried)
    [done] = traffic.sent("CMSG_MOVE_SPLINE_DONE")
    assert (done.id, done.info[3:6]) == (77, pytest.approx((x, y + 10, z)))
    assert len(script.sent("CMSG_MOVE_SPLINE_DONE")) == script.pick(36, 33, 36)
    assert isinstance(await gm.walk_to(*start), wowprobe.Arrived)


async def test_a_bot_without_control_stands_until_it_has_it_back(gm, script, traffic):
    x, y, z = start = gm.position.point
    await script.send("SMSG_CLIENT_CONTROL_UPDATE", packed(gm.me.guid), u8(0))
    walk = asyncio.create_task(gm.walk_to(x + 5, y, z))
    await gm.stay(3)
    assert gm.position.point == start
    script.write("SMSG_CLIENT_CONTROL_UPDATE", packed(gm.me.guid), u8(1))
    assert isinstance(await walk, wowprobe.Arrived)
    assert len(traffic.sent("CMSG_SET_ACTIVE_MOVER")) == 2


async def test_walking_to_an_object_follows_it_and_faces_it(gm, script):
    wolf, (x, y, z) = await script.wolf(), gm.position.point
    route = (u8(0), u32(0, 8000, 1), f32(x + 20, y + 20, z))
    await script.send("SMSG_MONSTER_MOVE", *spline(script, WOLF, (x + 20, y, z), *route))
    await gm.objects.walk_to(wolf, within=2)
    here, there = gm.position, wolf.position
    assert wolf.distance < 2.1
    assert here.facing == pytest.approx(
        math.atan2(there.y - here.y, there.x - here.x) % math.tau, abs=0.05
    )


async def test_walking_to_a_runner_ends_within_reach(gm, script):
    wolf, (x, y, z) = await script.wolf(), gm.position.point
    route = (u8(0), u32(0, 200_000, 1), f32(x + 1000, y, z))
    await script.send("SMSG_MONSTER_MOVE", *spline(script, WOLF, (x + 20, y, z), *route))
    await gm.objects.walk_to(wolf)
    assert wolf.distance < 3.1


@ALL_BUILDS
async def test_a_door_is_named_and_used(gm, script):
    guid, at = 0xF11000EA61000005, script.at
    door = await script.create(guid, 5, {at.entry: 60001, at.object_state: 1}, gm.position)
    tail = script.pick(
        text("") + bytes(24), text("", "", "") + bytes(28), text("", "", "") + bytes(52)
    )
    answer = ("SMSG_GAMEOBJECT_QUERY_RESPONSE", u32(60001, 0, 1), text("Gate", "", "", ""), tail)
    script.answer("CMSG_GAMEOBJECT_QUERY", answer)
    script.answer("CMSG_GAMEOBJ_USE", lambda: script.change(guid, {at.object_state: 0}))
    assert (await gm.objects.find("game object", name="gate"), door.is_active) == (door, False)
    await gm.objects.use(door)
    assert (door.type, door.is_active, script.sent("CMSG_GAMEOBJ_USE")) == ("door", True, u64(guid))
