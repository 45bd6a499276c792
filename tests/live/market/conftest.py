from contextlib import asynccontextmanager

import pytest

from tests.support.live import CORE, GM, newcomer
from tests.support.market import BAND, CLERK, MAILBOX, SQUARE
from wowprobe import ActionError


@asynccontextmanager
async def visitor(number):
    async with newcomer(f"{GM}{number}", class_="warrior") as bot:
        try:
            await bot.inventory.details(BAND)
        except ActionError:
            pytest.skip(f"needs tests/live/market/{CORE}.sql in the server's world database")
        await bot.gm.set_unkillable(False)
        await bot.gm.go_to(SQUARE)
        yield bot


@pytest.fixture
async def ann():
    async with visitor(15) as bot:
        yield bot


@pytest.fixture
async def bob(ann):
    async with visitor(16) as bot:
        await ann.objects.find("player", name=bot.me.name)
        await bot.objects.find("player", name=ann.me.name)
        yield bot


@pytest.fixture
async def cat(ann):
    async with visitor(18) as bot:
        yield bot


@pytest.fixture
async def party(ann, bob):
    await ann.group.invite(bob.me.name)
    await bob.group.accept()
    await ann.barrier()


@pytest.fixture
async def clerk(ann):
    """A banker, auctioneer, guild master, battlemaster and quest giver."""
    return await ann.gm.spawn(CLERK)


@pytest.fixture
async def mailbox(ann):
    return await ann.gm.spawn_object(MAILBOX)
