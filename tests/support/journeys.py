"""A bot in the sandbox whose data folder has a navmesh."""

from contextlib import asynccontextmanager

import pytest

from tests.support.dbc import write_triggers
from tests.support.navmesh import Floor, write_mesh
from tests.support.realm import join
from wowprobe.client.route_tables import RouteTables
from wowprobe.protocol.messages.movement import MOVES
from wowprobe.serverdb.portals import PORTALS
from wowprobe.serverdb.transports import PERIODS

X, Y, Z = -8949.95, -132.493, 83.5312
"""Where a new character stands."""
WALL = "... ##. ..."
"""The way from the first square to `middle(2, 0)` leads round a wall."""


def plan(text, z=Z, size=10):
    """Its first square has the character in its middle."""
    return Floor(text, X - size / 2, Y - size / 2, z, size)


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


def moves(traffic):
    """The bot's movement messages in order, each as a short name and its MovementInfo."""
    return [
        (name.removeprefix("MSG_MOVE_"), traffic.codec.client[name].decode(body).info)
        for _, way, name, body in traffic
        if way == "c2s" and name in MOVES
    ]
