"""The daemon's memory over many forced reconnects."""

import asyncio
import gc
from collections.abc import Iterator

import psutil

import wowprobe
from benchmarks.rows import Row
from wowprobe.config.daemon import BotSettings
from wowprobe.config.settings import Settings
from wowprobe.daemon import keeper
from wowprobe.daemon.fleet import Fleet

BOTS, WARM_UP, RECONNECTS = 10, 200, 1000


async def _measure() -> list[tuple[int, int]]:
    keeper._FIRST_DELAY = keeper._LONGEST_DELAY = 0.01  # the real back-off would take hours
    async with wowprobe.Sandbox() as realm:
        fleet = Fleet(Settings(realm.address, password=realm.password), [BotSettings("bot", BOTS)])
        online: asyncio.Queue[str] = asyncio.Queue()
        marks = []
        with fleet.hub.listening(lambda e: e["event"] == "online" and online.put_nowait(e["bot"])):
            running = asyncio.create_task(fleet.run())
            for kicks in (WARM_UP, RECONNECTS):
                for _ in range(kicks // BOTS):
                    for account in [await online.get() for _ in range(BOTS)]:
                        realm.account(account).connection.close()
                gc.collect()
                marks.append((psutil.Process().memory_info().rss, len(gc.get_objects())))
            running.cancel()
            await asyncio.wait([running])
    return marks


def run() -> Iterator[Row]:
    (before, objects_before), (after, objects) = asyncio.run(_measure())
    ours, baseline = f"{after / 1e6:.1f} MB", f"{before / 1e6:.1f} MB before"
    growth = f"{(after - before) / 1e6:+.2f} MB, {objects - objects_before:+d} objects"
    flat = after - before < 2e6 and objects - objects_before < RECONNECTS
    yield Row(f"memory after {RECONNECTS:,} reconnects", ours, baseline, growth, "flat", flat)
