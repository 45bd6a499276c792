"""What the live server's world database holds: each core's reference world has its own values."""

import asyncio
import os
from contextlib import asynccontextmanager
from functools import cache
from typing import NamedTuple

import pytest

from tests.support.live import BUILD, CORE, gm
from wowprobe import Position
from wowprobe.serverdb import load_tables
from wowprobe.serverdb.mysql import connect, parse_url

VENDOR, WOLF, QUEST_GIVER = 152, 299, 823
"""Creatures that every reference world has near the human start."""

_SHARABLE = 0x8
_IS_MANGOS = CORE in ("vmangos", "cmangos")


class Item(NamedTuple):
    name: str
    least_damage: float
    most_damage: float
    milliseconds: int
    sell_price: int


def _url():
    return os.environ.get("WOWPROBE_LIVE_WORLD_DB") or pytest.skip("needs WOWPROBE_LIVE_WORLD_DB")


def _rows(query, *values):
    with connect(parse_url(_url())) as cursor:
        cursor.execute(query, values)
        return list(cursor.fetchall())


@cache
def landing(trigger):
    return load_tables([_url()], build=BUILD).teleports[trigger].target


def item(entry):
    price = "sell_price" if CORE == "vmangos" else "SellPrice"
    columns = f"name, dmg_min1, dmg_max1, delay, {price}"
    return Item(*_rows(f"SELECT {columns} FROM item_template WHERE entry = %s", entry)[-1])


def wares(vendor):
    return {entry for (entry,) in _rows("SELECT item FROM npc_vendor WHERE entry = %s", vendor)}


def quest(id):
    """Its title and its summary."""
    columns, key = (
        ("Title, Objectives", "entry") if _IS_MANGOS else ("LogTitle, LogDescription", "ID")
    )
    return _rows(f"SELECT {columns} FROM quest_template WHERE {key} = %s", id)[-1]


@asynccontextmanager
async def sharable(bot, quest):
    """A quest is shared only with this flag, which most reference worlds leave out."""
    column, key = ("QuestFlags", "entry") if _IS_MANGOS else ("Flags", "ID")

    async def set_flags(flags):
        with connect(parse_url(_url()), writable=True) as cursor:
            cursor.execute(
                f"UPDATE quest_template SET {column} = %s WHERE {key} = %s", (flags, quest)
            )
        await bot.command(".reload quest_template")

    (usual,) = _rows(f"SELECT {column} FROM quest_template WHERE {key} = %s", quest)[-1]
    if usual & _SHARABLE:
        yield
        return
    try:
        await set_flags(usual | _SHARABLE)
        yield
    finally:
        await set_flags(usual)


def spawn(entry):
    """Where the first of this creature stands."""
    key = "id1" if CORE == "azerothcore" else "id"
    columns = "map, position_x, position_y, position_z"
    map_id, *point = _rows(f"SELECT {columns} FROM creature WHERE {key} = %s ORDER BY guid", entry)[
        0
    ]
    return Position(map_id, *map(float, point))


@asynccontextmanager
async def wolf_in_camp(bot):
    """Selected by the bot, which stands 18 yards east of it. Afterwards it is there afresh."""
    camp = spawn(WOLF)

    async def find():
        async with asyncio.timeout(30):
            while True:
                for wolf in bot.objects.nearby("creature", entry=WOLF, alive=True):
                    if wolf.position.distance_to(camp) < 4:  # it may wander by 3
                        return wolf
                await bot.stay(0.1)

    await gm(bot).go(Position(camp.map, camp.x + 18, camp.y, camp.z), gm=False, protect=True)
    await bot.objects.learn_names()
    await bot.objects.target(wolf := await find())
    try:
        yield wolf
    finally:
        await bot.objects.target(wolf)
        await bot.command(".die")
        await bot.command(".respawn")
        await find()
