"""`wowprobe daemon`."""

import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import typer

from wowprobe.cli.options import LOGIN, TABLES, AllEvents, Bots, Json, credentials, with_settings

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings

_MOST_UNPRINTED = 10_000


@with_settings(*LOGIN, *TABLES, "listen", "token_file", "statsd", "zones")
def daemon(
    settings: "Settings",
    ctx: typer.Context,
    bots: Bots = None,
    all_events: AllEvents = False,
    json: Json = False,
) -> None:
    """Keep bots online, sweep on a schedule, and serve an API.

    The bots are those of the config's [[bots]], or else the one of --account.
    """
    import asyncio

    from wowprobe.cli.logs import conceal, hush
    from wowprobe.cli.running import event_line, run, termination
    from wowprobe.config.daemon import BotSettings
    from wowprobe.daemon.api import serving
    from wowprobe.daemon.fleet import Fleet
    from wowprobe.daemon.metrics import STATSD_PORT, feed_statsd
    from wowprobe.daemon.token import find_token, token_path
    from wowprobe.protocol.address import parse_address

    entries = settings.bots
    if ctx.params["account"] or bots or (settings.account and not entries):
        account, password = credentials(settings)
        settings = replace(settings, password=password)
        entries = [BotSettings(account, bots, character=settings.character)]
    statsd = parse_address(settings.statsd, STATSD_PORT) if settings.statsd else None
    fleet, token = Fleet(settings, entries), find_token(settings, create=True)
    conceal(token)
    hush()  # each of those lines is an event too

    async def main(show: Callable[[dict[str, Any]], None]) -> None:
        terminated = termination()
        async with serving(fleet, settings.api_address, token) as address:
            where = None if settings.token else str(token_path(settings))
            show({"event": "ready", "address": str(address), "token_file": where})
            with fleet.hub.listening(show, chatty=all_events):
                work = [
                    fleet.run(),
                    terminated(),
                    *([feed_statsd(fleet, statsd)] if statsd else []),
                ]
                tasks = [asyncio.ensure_future(each) for each in work]
                try:
                    await next(asyncio.as_completed(tasks))
                finally:
                    for task in tasks:
                        task.cancel()
                    await asyncio.wait(tasks)

    with _printer() as write:
        run(main(lambda event: write(event_line(event, json=json))))


@contextmanager
def _printer() -> Iterator[Callable[[str], None]]:
    """Prints from a thread, and drops lines if nobody reads: a full pipe must stall no bot."""
    lines: queue.Queue[str | None] = queue.Queue(_MOST_UNPRINTED)
    descriptor, encoding = sys.stdout.fileno(), sys.stdout.encoding

    def work() -> None:
        with suppress(OSError):
            while (line := lines.get()) is not None:
                data = f"{line}\n".encode(encoding, "backslashreplace")
                while data:  # past sys.stdout, whose lock a stuck thread would hold at exit
                    data = data[os.write(descriptor, data) :]

    def write(line: str | None) -> None:
        with suppress(queue.Full):
            lines.put_nowait(line)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        yield write
    finally:
        write(None)
        thread.join(1)
