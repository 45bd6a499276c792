"""Many walking bots in one process, with the sandbox in another."""

import asyncio
import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import wowprobe
from benchmarks.rows import Row, at_most
from wowprobe.cli.running import run as run_async
from wowprobe.client import keepalive
from wowprobe.client.link import Link
from wowprobe.client.temporary import Access, numbered
from wowprobe.client.ticker import Ticker
from wowprobe.daemon.load import Load
from wowprobe.daemon.scenario import walk_about
from wowprobe.dbc import GameData

RATE = 200
SETTLE = 3.0
TOGETHER = 32


class Figures(NamedTuple):
    cpu: float
    """Seconds of it for each second."""
    memory: int
    """Bytes more than before the first login."""
    report: dict[str, Any]


@contextmanager
def server(*arguments: str) -> Iterator[str]:
    plain = {name: value for name, value in os.environ.items() if not name.startswith("WOWPROBE_")}
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=plain) as process:
        try:
            yield json.loads(process.stdout.readline())["address"]
        finally:
            process.kill()


async def _cpu_share(seconds: float) -> float:
    cpu, wall = time.process_time(), time.monotonic()
    await asyncio.sleep(seconds)
    return (time.process_time() - cpu) / (time.monotonic() - wall)


async def _fill_the_start(address: str, data: GameData) -> None:
    """The sandbox's first characters start together. Their hearing each other is not walking."""
    for account in numbered("first", TOGETHER):
        async with wowprobe.login(address, account, "sandbox", data=data):
            pass


def _bots(address: str, data: Path, bots: int, seconds: float) -> Figures:
    async def main() -> Figures:
        game, memory = GameData(data), psutil.Process().memory_info
        await _fill_the_start(address, game)
        before = memory().rss
        load = Load(Access(address, "sandbox"), numbered("bench", bots), walk_about, data=game)
        running = asyncio.create_task(load.run(RATE, SETTLE + seconds + 1))
        while load.phase == "ramp":
            await asyncio.sleep(0.1)
        await asyncio.sleep(SETTLE)
        cpu, grown = await _cpu_share(seconds), memory().rss - before
        await running
        return Figures(cpu, grown, load.report())

    return run_async(main())


def _bare(address: str, data: Path, bots: int, seconds: float) -> float:
    """The CPU share of a loop that does nothing but write, to the same server, what bots wrote.

    The bots first walk with their sockets cut off, which collects each write with its time.
    """

    async def main() -> float:
        game, loop = GameData(data), asyncio.get_running_loop()
        await _fill_the_start(address, game)
        load = Load(Access(address, "sandbox"), numbered("bench", bots), walk_about, data=game)
        keepalive.PING_INTERVAL = 3600
        playing = [asyncio.create_task(load.crowd.play(a, walk_about)) for a in load.accounts]
        while load.crowd.tried < bots:
            await asyncio.sleep(0.1)
        await asyncio.sleep(SETTLE)
        writes: deque[tuple[float, Callable[[bytes], None], bytes]] = deque()

        def collect(link: Link) -> None:
            writes.append((loop.time() + seconds, link._transport.write, link._unsent))
            link._unsent = b""

        Link.flush = collect
        await asyncio.sleep(seconds)
        Ticker._beat = lambda *arguments: None
        gc.freeze()

        async def write_again() -> None:
            while writes:
                await asyncio.sleep(0.1)
                now = loop.time()
                while writes and writes[0][0] <= now:
                    _, write, data = writes.popleft()
                    write(data)

        share, _ = await asyncio.gather(_cpu_share(seconds), write_again())
        assert len(load.crowd.online) == len(playing), "the server did not take the bytes"
        return share

    return run_async(main())


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """In a new process, so that no run inherits another's memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run(data: Path | None, bots: int, seconds: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        sandbox = ("-m", "wowprobe", "sandbox", "--port=0", "--json", "--write-data", folder)
        data = data or Path(folder)

        def against_sandbox(function: Callable[..., Any], *arguments: Any) -> Any:
            with server(*sandbox) as address:
                return apart(function, address, data, *arguments)

        bare = against_sandbox(_bare, bots, seconds)
        few, many = (against_sandbox(_bots, count, seconds) for count in (bots // 10, bots))
    online, errors = many.report["peak_online"], many.report["errors"]
    late, each = many.report["milliseconds"]["tick_lateness"]["p99"], many.memory / bots / 1000
    yield at_most("CPU per walking bot", many.cpu / bots * 1e6, bare / bots * 1e6, 2.5, "µs/s")
    shown = f"{online} online, {errors} errors"
    yield Row("walking bots in one process", shown, "", "", "5000", online >= 5000 and not errors)
    yield Row("memory for each", f"{each:.0f} KB", "", "", "at most 100 KB", each <= 100)
    yield Row("99% of ticks are late by at most", f"{late:g} ms", "", "", "50 ms", late < 50)
    yield at_most("10x the bots: CPU", many.cpu * 100, few.cpu * 100, 11, "%")
    yield at_most("10x the bots: memory", many.memory / 1e6, few.memory / 1e6, 11, "MB")
