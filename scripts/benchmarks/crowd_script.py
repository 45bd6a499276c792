"""What crowd.py runs in a new process. It uses only what the first release had too.

The arguments are the number of bots and the seconds to walk; WOWPROBE_* name the server.
"""

import asyncio
import json
import math
import os
import random
import sys
import time
from pathlib import Path

import wowprobe

_RANGE = 20.0
_SETTLE = 1.0


def _resident() -> int:
    """psutil would count as part of our start."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


async def _walk_about(bot: "wowprobe.Bot", home: "wowprobe.Position") -> None:
    draw = random.Random(bot.me.name).uniform
    await bot.stay(draw(0, _SETTLE / 2))
    while True:
        turn = draw(0, math.tau)
        await bot.walk_to(
            home.x + _RANGE * math.cos(turn), home.y + _RANGE * math.sin(turn), home.z
        )


async def main(count: int, seconds: float) -> None:
    server, account, password, build, data = (
        os.environ[f"WOWPROBE_{name}"]
        for name in ("SERVER", "ACCOUNT", "PASSWORD", "BUILD", "DATA")
    )
    start = time.monotonic()
    logins = [
        wowprobe.login(server, f"{account}{n + 1}", password, build=build, data=data, timeout=60)
        for n in range(count)
    ]
    bots = [await logins[0].__aenter__()]
    with_one = _resident()
    bots += await asyncio.gather(*(login.__aenter__() for login in logins[1:]))
    figures = {"logins": time.process_time(), "waited": time.monotonic() - start}
    if seconds:
        walks = [asyncio.create_task(_walk_about(bot, bots[0].position)) for bot in bots]
        await asyncio.sleep(_SETTLE)
        cpu, wall = time.process_time(), time.monotonic()
        await asyncio.sleep(seconds)
        figures["walking"] = (time.process_time() - cpu) / (time.monotonic() - wall)
        figures["bot"] = (_resident() - with_one) / (count - 1)
        figures["process"] = _resident()
        figures["seen"] = min(len(bot.objects.nearby("player")) for bot in bots)
        assert not any(walk.done() for walk in walks), "a bot has stopped walking"
        for walk in walks:
            walk.cancel()
        await asyncio.wait(walks)
    await asyncio.gather(*(login.__aexit__(None, None, None) for login in logins))
    print(json.dumps(figures))


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]), float(sys.argv[2])))
