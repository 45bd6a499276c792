"""A bot in the sandbox whose data folder has a navmesh."""

from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from tests.support.dbc import dbc_bytes, write_triggers
from tests.support.navmesh import Floor, write_mesh
from tests.support.realm import join
from tests.support.script import text, u32
from wowprobe import Position
from wowprobe.client.route_tables import RouteTables
from wowprobe.client.world.movement.timetable import PathNode
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.messages.movement import MOVES
from wowprobe.sandbox.geography import Geography
from wowprobe.sandbox.world import Npc
from wowprobe.serverdb.portals import PORTALS
from wowprobe.serverdb.transports import PERIODS

X, Y, Z = -8949.95, -132.493, 83.5312
"""Where a new character stands."""
WALL = "... ##. ..."
"""The way from the first square to `middle(2, 0)` leads round a wall."""
FERRY, ENTRY = 0x1FC0000000000007, 7
NODES = [
    PathNode(Position(0, X + 100 * n, Y + 13, 80.0), *((2, 20) if n in (0, 4) else (0, 0)))
    for n in range(-3, 8)
]
"""A straight line, with stops of 20 s that are 400 yd apart."""


def plan(squares, z=Z, size=10):
    """Its first square has the character in its middle."""
    return Floor(squares, X - size / 2, Y - size / 2, z, size)


def middle(line, letter, z=Z):
    return (X + 10 * line, Y + 10 * letter, z)


def tables_of(realm, tables=None):
    """Read already, since the leaping clock does not wait for a thread."""
    loaded = {PORTALS: tables or realm.world.tables, PERIODS: {}}
    return RouteTables([], realm.build, None, loaded=loaded)


@pytest.fixture
def on_mesh(realm, traffic, tmp_path):
    """`async with on_mesh(floor, ...) as bot`. `others` has the floors of other maps."""

    @asynccontextmanager
    async def enter(*floors, others=None, **options):
        write_triggers(tmp_path, realm.triggers)
        for map, each in {0: floors, **(others or {})}.items():
            write_mesh(tmp_path, map, *each)
        async with join(realm, data=tmp_path, record=traffic, **options) as bot:
            yield bot

    return enter


def build_airfield(realm, folder):
    """A flight master at `middle(2, 0)`."""
    places = {1: (X + 20, Y), 2: (X, Y + 320), 3: (X, Y + 640), 4: (X, Y + 900)}
    nodes = {id: Position(0, *at, Z) for id, at in places.items()}
    fares = {(1, 2): 100, (2, 3): 100, (1, 3): 500}
    names = {1: "Home", 2: "High Hill", 3: "Far Hill", 4: "Island"}
    rows = [{0: id, 5: name} for id, name in names.items()]
    (folder / "TaxiNodes.dbc").write_bytes(dbc_bytes(realm.build.pick(16, 24, 24), rows))
    paths = [[id, *ends, fare] for id, (ends, fare) in enumerate(fares.items())]
    (folder / "TaxiPath.dbc").write_bytes(dbc_bytes(4, paths))
    master = Npc(90010, "Wing Wanda", nodes[1], "flight master")
    geography = Geography(taxi_nodes=nodes, fares=fares)
    realm.world = replace(realm.world, geography=geography, travel_npcs=(master,))


def write_ferry_path(realm, folder):
    rows = [[n, 5, n, 0, *node.position.point, *node[1:]] for n, node in enumerate(NODES)]
    (folder / "TaxiPathNode.dbc").write_bytes(dbc_bytes(realm.build.pick(9, 11, 11), rows))


def show_ferry(script):
    names = text("Ferry", *[""] * script.pick(4, 6, 6))
    data = u32(5, 10, 1) + bytes(script.pick(84, 88, 112))
    template = ("SMSG_GAMEOBJECT_QUERY_RESPONSE", u32(ENTRY, 15, 1), names, data)
    script.answer("CMSG_GAMEOBJECT_QUERY", template)
    flags = blocks.TRANSPORT | blocks.HAS_POSITION
    placement = blocks.Placement(flags, pose=(0, 0, 0, 0), path_time=10_000)
    block = blocks.Block(blocks.CREATE, FERRY, 5, placement, {script.at.entry: ENTRY})
    script.player.send("SMSG_UPDATE_OBJECT", blocks=[block])


def moves(traffic):
    """The bot's movement messages in order, each as a short name and its MovementInfo."""
    return [
        (name.removeprefix("MSG_MOVE_"), traffic.codec.client[name].decode(body).info)
        for _, way, name, body in traffic
        if way == "c2s" and name in MOVES
    ]
