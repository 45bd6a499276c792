"""What the bots of one process share, and what they are spared."""

import subprocess
import sys

from wowprobe import ExitLatch, TriggerTable
from wowprobe.client.session import Session
from wowprobe.client.world import World
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.builds import WRATH
from wowprobe.protocol.messages import world_codec
from wowprobe.protocol.movement_info import MovementInfo

OTHER = 77
SERVER = world_codec(WRATH).server


def onlookers():
    return [World(Session(WRATH, 1), n, "A", ExitLatch(TriggerTable(())), None) for n in (1, 2)]


def tell(worlds, name, trailing=b"", **fields):
    for world in worlds:
        world.session.receive(SERVER[name].opcode, SERVER[name].encode(**fields) + trailing)


def at(x):
    return MovementInfo(0, 0, 1, x, 0, 0, 0)


def appear(worlds):
    placement = blocks.Placement(blocks.LIVING, at(0), (7.0,) * 9)
    block = blocks.Block(blocks.SPAWN, OTHER, blocks.ObjectType.PLAYER, placement, {24: 100})
    tell(worlds, "SMSG_UPDATE_OBJECT", blocks=[block])


async def test_what_one_bot_is_told_does_not_change_what_another_sees():
    one, other = worlds = onlookers()
    for _ in range(2):  # as a new object, and as one that is known
        appear(worlds)
        change = blocks.Block(blocks.VALUES, OTHER, fields={24: 5})
        tell([one], "SMSG_UPDATE_OBJECT", blocks=[change])
        assert [world.objects.get(OTHER).fields for world in (one, other)] == [{24: 5}, {24: 100}]


async def test_a_move_is_decoded_once_for_all_who_see_it_unless_it_is_large():
    worlds = onlookers()
    appear(worlds)
    for x, trailing, is_shared in ((1, b"", True), (2, bytes(2000), False)):
        tell(worlds, "MSG_MOVE_HEARTBEAT", trailing, guid=OTHER, info=at(x))
        one, other = (world.objects.get(OTHER) for world in worlds)
        assert (one.position.x, other.position.x, one._place is other._place) == (x, x, is_shared)


def test_a_login_imports_no_large_library(tmp_path):
    script = """
import asyncio, pathlib, sys, wowprobe

async def main():
    async with wowprobe.Sandbox() as realm:
        pathlib.Path("AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())
        async with wowprobe.login(realm.address, "gm", realm.password, data="."):
            print({"aiohttp", "numpy", "rich", "sqlglot", "structlog"} & sys.modules.keys())

asyncio.run(main())
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.stdout.strip() == b"set()", done.stderr
