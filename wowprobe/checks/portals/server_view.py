"""Asking the running server where it has the bot, and what it knows of a trigger."""

import re
from contextlib import suppress

from wowprobe.checks.portals.model import ServerView
from wowprobe.errors import ActionError
from wowprobe.position import Position
from wowprobe.sweeping.worker import Worker

_NUMBER = r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)"
"""AzerothCore prints a number in its shortest form, such as 84 or 1e-05."""
_GPS = re.compile(rf"Map: (\d+) .*?X: {_NUMBER} Y: {_NUMBER} Z: {_NUMBER}", re.DOTALL)
_PLACE = rf"\S* Map (\d+) X:{_NUMBER} Y:{_NUMBER} Z:{_NUMBER}"


async def stored_position(worker: Worker) -> Position | None:
    with suppress(ActionError):
        return _position(
            _GPS.search("\n".join(await worker.gm.run(worker.controls.core.commands.where)))
        )
    return None


async def server_view(worker: Worker, trigger: int) -> ServerView | None:
    """None if the core has no such command, or answers in words that we do not know."""
    if (describe := worker.controls.core.commands.describe) is not None:
        with suppress(ActionError):
            return read_view(trigger, await worker.gm.run(describe.format(trigger=trigger)))
    return None


def read_view(trigger: int, reply: list[str]) -> ServerView | None:
    text = "\n".join(reply)
    if f"ID {trigger} not found" in text:
        return ServerView(None)
    center = _position(re.search(rf"\[Trigger {trigger}\]{_PLACE}", text))
    if center is None:
        return None
    target = _position(re.search(rf"\[Trigger target {trigger}\]{_PLACE}", text))
    level = re.search(r"Required level (\d+)", text)
    return ServerView(
        center, target, int(level[1]) if level else 0, "[Tavern]" in text, "[Quest]" in text
    )


def _position(match: re.Match[str] | None) -> Position | None:
    return match and Position(int(match[1]), float(match[2]), float(match[3]), float(match[4]))
