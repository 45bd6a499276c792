"""Many walking bots in one process, with the sandbox in another."""

import asyncio
import json
import math
import subprocess
import sys
import tempfile
import time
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
from wowprobe.client.link import Link
from wowprobe.daemon.load import Load
from wowprobe.daemon.scenario import walk_about
from wowprobe.dbc import GameData
from wowprobe.probe.temporary import Access, numbered
from wowprobe.protocol.address import parse_address

RATE = 200
SETTLE = 3.0
MOVE_BYTES = 34

_SINK = """
import asyncio
from wowprobe.cli.running import run

async def main():
    server = await asyncio.get_running_loop().create_server(asyncio.Protocol, "127.0.0.1", 0)
    print('{"address": "127.0.0.1:%d"}' % server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()

run(main())
"""


class Figures(NamedTuple):
    cpu: float
    """Seconds of it for each second."""
    memory: int
    """Bytes more than before the first login."""
    report: dict[str, Any]


@contextmanager
def _server(*arguments: str) -> Iterator[str]:
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["address"]
        finally:
            process.kill()


async def _cpu_share(seconds: float) -> float:
    cpu, wall = time.process_time(), time.monotonic()
    await asyncio.sleep(seconds)
    return (time.process_time() - cpu) / (time.monotonic() - wall)


def _bots(address: str, data: Path, bots: int, seconds: float) -> Figures:
    async def main() -> Figures:
        game, memory = GameData(data), psutil.Process().memory_info
        async with wowprobe.login(address, "warm", "sandbox", data=game):
            before = memory().rss  # with all that loads on first use
        load = Load(Access(address, "sandbox"), numbered("bench", bots), walk_about, data=game)
        running = asyncio.create_task(load.run(RATE, SETTLE + seconds + 1))
        while load.phase == "ramp":
            await asyncio.sleep(0.1)
        await asyncio.sleep(SETTLE)
        cpu, grown = await _cpu_share(seconds), memory().rss - before
        await running
        return Figures(cpu, grown, load.report())

    return run_async(main())


def _writes_per_second(address: str, data: Path) -> float:
    """How many messages one walking bot sends. Counted apart, as counting costs time."""

    async def main() -> float:
        sent, write = [], Link._write
        Link._write = lambda link, *message: sent.append(write(link, *message))
        load = Load(
            Access(address, "sandbox"), numbered("count", 30), walk_about, data=GameData(data)
        )
        running = asyncio.create_task(load.run(RATE, 16))
        while load.phase == "ramp":
            await asyncio.sleep(0.1)
        sent.clear()
        await asyncio.sleep(15)
        rate = (len(sent) / 15 - 10) / 30  # ten a second are the load run's own round trips
        await running
        return rate

    return run_async(main())


def _bare(address: str, bots: int, rate: float, seconds: float) -> float:
    """One loop that writes as many bytes in as many writes, and does nothing else."""

    async def main() -> float:
        loop, message = asyncio.get_running_loop(), bytes(MOVE_BYTES)
        links = [
            (await loop.create_connection(asyncio.Protocol, *parse_address(address)))[0]
            for _ in range(bots)
        ]

        async def write() -> None:
            start, done = loop.time(), 0
            while True:
                await asyncio.sleep(0.1)
                due = math.floor((loop.time() - start) * rate * bots)
                for number in range(done, due):
                    links[number % bots].write(message)
                done = due

        writing = asyncio.create_task(write())
        share = await _cpu_share(seconds)
        writing.cancel()
        for link in links:
            link.abort()
        return share

    return run_async(main())


def _apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """In a new process, so that no run inherits another's memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run(data: Path | None, bots: int, seconds: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        sandbox = ("-m", "wowprobe", "sandbox", "--port=0", "--json", "--write-data", folder)
        data = data or Path(folder)

        def against_sandbox(function: Callable[..., Any], *arguments: Any) -> Any:
            with _server(*sandbox) as address:
                return _apart(function, address, data, *arguments)

        rate = against_sandbox(_writes_per_second)
        few, many = (against_sandbox(_bots, count, seconds) for count in (bots // 10, bots))
    with _server("-c", _SINK) as address:
        bare = _apart(_bare, address, bots, rate, seconds)
    online, errors = many.report["peak_online"], many.report["errors"]
    late, each = many.report["milliseconds"]["tick_lateness"]["p99"], many.memory / bots / 1000
    yield at_most("CPU per walking bot", many.cpu / bots * 1e6, bare / bots * 1e6, 2.5, "µs/s")
    shown = f"{online} online, {errors} errors"
    yield Row("walking bots in one process", shown, "", "", "5000", online >= 5000 and not errors)
    yield Row("memory for each", f"{each:.0f} KB", "", "", "at most 100 KB", each <= 100)
    yield Row("99% of ticks are late by at most", f"{late:g} ms", "", "", "50 ms", late < 50)
    yield at_most("10x the bots: CPU", many.cpu * 100, few.cpu * 100, 11, "%")
    yield at_most("10x the bots: memory", many.memory / 1e6, few.memory / 1e6, 11, "MB")
