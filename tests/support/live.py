"""The real server that WOWPROBE_LIVE names. CONTRIBUTING.md says how to set one up."""

import os
import random
from contextlib import asynccontextmanager, suppress

import pytest

import wowprobe
from tests.support.shared import shared
from wowprobe.protocol.builds import get_build

SERVER = os.environ.get("WOWPROBE_LIVE")
BUILD = get_build(os.environ.get("WOWPROBE_LIVE_BUILD", 5875))
CORE = os.environ.get("WOWPROBE_LIVE_CORE", BUILD.pick("vmangos", "cmangos", "azerothcore"))
PASSWORD = os.environ.get("WOWPROBE_LIVE_PASSWORD", "secret")
GM = os.environ.get("WOWPROBE_LIVE_GM", "gm")
PLAYER = os.environ.get("WOWPROBE_LIVE_PLAYER", "player")

LIVE = [
    pytest.mark.live,
    pytest.mark.timeout(900),
    pytest.mark.skipif(not SERVER, reason="needs a real server, named by WOWPROBE_LIVE"),
]


def data():
    return os.environ.get("WOWPROBE_LIVE_DATA") or shared(f"data/dbc/{BUILD.number}")


def login(account, **options):
    options = {"build": BUILD.number, "data": data(), "race": "human", **options}
    return wowprobe.login(SERVER, account, PASSWORD, **options)


def only_on(*cores, reason):
    return pytest.mark.skipif(CORE not in cores, reason=f"only {' and '.join(cores)}: {reason}")


@asynccontextmanager
async def newcomer(account, **options):
    """A bot on a new character, which is deleted afterwards."""
    name = "".join(random.choice(letters) for letters in ("bdfgklmnrstvz", "aeiou") * 5)
    async with login(account, character=name.title(), **options) as bot:
        try:
            yield bot
        finally:
            with suppress(wowprobe.WowprobeError):
                await bot.logout()
                await bot.characters.delete(bot.me.name)
