"""What the commands that log in have in common."""

import asyncio
import gc
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, suppress
from json import dumps
from typing import TYPE_CHECKING, Any, TypeVar

from wowprobe.cli import output
from wowprobe.cli.options import credentials
from wowprobe.cli.signals import on_request_to_end
from wowprobe.text import printable

if TYPE_CHECKING:
    from wowprobe.client.bot import Bot
    from wowprobe.client.events import Event
    from wowprobe.config.settings import Settings

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T]) -> T:
    """A request to end cancels `main`, so that bots log out, and raises KeyboardInterrupt."""
    if sys.platform != "win32":
        import resource

        # Each bot has a socket, and the usual soft limit is 1,024 of them.
        with suppress(ValueError, OSError):
            hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))

    async def until_terminated() -> T:
        task = asyncio.current_task()
        assert task is not None
        _on_request(task.cancel)
        return await main

    # The modules are half of what a full collection would go through, while all ticks wait.
    gc.freeze()
    try:
        return asyncio.run(until_terminated())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        gc.unfreeze()
        on_request_to_end(None)


def _on_request(callback: Callable[[], object]) -> None:
    loop = asyncio.get_running_loop()
    on_request_to_end(lambda: loop.is_closed() or loop.call_soon_threadsafe(callback))


def termination() -> Callable[[], Awaitable[object]]:
    """From now on a request to end is no interrupt. Returns a function that waits for it."""
    asked = asyncio.Event()
    _on_request(asked.set)
    return asked.wait


def log_in(settings: "Settings", **options: Any) -> "AbstractAsyncContextManager[Bot]":
    """`wowprobe.login` as the settings have it. A missing password is asked for at once."""
    from wowprobe.client.login import login
    from wowprobe.client.route_tables import RouteTables

    names = ("build", "data", "realm", "character", "timeout", "core")
    options |= {name: getattr(settings, name) for name in names}
    options["tables"] = RouteTables.from_settings(settings)
    return login(settings.server, *credentials(settings), **options)


def event_printer(*, json: bool, everything: bool = False) -> Callable[["Event"], None]:
    """A listener that prints events, without the chatty ones unless `everything`."""

    def show(event: "Event") -> None:
        if everything or not event.chatty:
            show_event(event.to_json(), json=json)

    return show


def show_event(event: dict[str, Any], *, json: bool) -> None:
    output.line(event_line(event, json=json))


def event_line(event: dict[str, Any], *, json: bool) -> str:
    """One line for an event, given as its JSON."""
    if json:
        return dumps(event, allow_nan=False)
    rest = {key: value for key, value in event.items() if key != "origin"}
    words = [rest.pop(key) for key in ("time", "bot") if key in rest]
    words.append(f"{rest.pop('event').replace('_', ' '):<13}")
    if "map" in rest:
        place = ", ".join(f"{rest.pop(axis) or 0:.2f}" for axis in "xyz")
        words.append(f"map {rest.pop('map')} ({place})")
    if event["event"] == "heard":
        who = " ".join(filter(None, (event["kind"], event["channel"], event["sender"])))
        words.append(f"[{who}] {event['text']}")
    elif event["event"] == "rule_explained":
        name, message = rest.pop("rule"), rest.pop("message")
        stages = (f"{key.replace('_', ' ')}: {'yes' if ok else 'no'}" for key, ok in rest.items())
        words.append(f"{name} ({', '.join(stages)}). {message}")
    else:
        words += [f"{key}={_short(value)}" for key, value in rest.items() if value is not None]
    return printable(" ".join(words).rstrip())


def _short(value: object) -> object:
    return value.get("name") or value.get("guid") or value if isinstance(value, dict) else value
