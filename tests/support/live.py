"""The real server that WOWPROBE_LIVE names. CONTRIBUTING.md says how to set one up."""

import os
import random
from contextlib import asynccontextmanager, suppress

import pytest

import wowprobe
from tests.support.shared import shared
from wowprobe.client.controls import Controls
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
BRIEF = [pytest.mark.timeout(120), *LIVE]
"""For tests that sweep nothing. The first timeout is the one that holds."""


def data():
    return os.environ.get("WOWPROBE_LIVE_DATA") or shared(f"data/dbc/{BUILD.number}")


def login(account, **options):
    options = {"build": BUILD.number, "data": data(), "race": "human", **options}
    return wowprobe.login(SERVER, account, PASSWORD, **options)


def gm(bot):
    return Controls(bot).gm


def only_on(*cores, reason):
    return pytest.mark.skipif(CORE not in cores, reason=f"only {' and '.join(cores)}: {reason}")


def new_name():
    """With vowels it could spell a word that the server bans. So could its start: `Mr`."""
    return "Live" + "".join(random.choice(letters) for letters in ("bdfghklmnp", "jqrvwxz") * 4)


@asynccontextmanager
async def newcomer(account, **options):
    """A bot on a new character, which is deleted afterwards."""
    async with login(account, **{"character": new_name(), **options}) as bot:
        try:
            yield bot
        finally:
            with suppress(wowprobe.WowprobeError):
                await gm(bot).set_mode(True)  # it ends a fight, in which nobody can log out
                await bot.logout()
                await bot.characters.delete(bot.me.name)
