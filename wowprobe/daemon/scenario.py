"""What the bots of a load run do."""

import inspect
import math
import random
import runpy
import sys
import traceback
from collections.abc import Awaitable, Callable
from dataclasses import replace
from itertools import count, cycle
from pathlib import Path

from wowprobe.automation.verbs import Travel
from wowprobe.client.bot import Bot
from wowprobe.client.controls import Controls
from wowprobe.client.events import Arrived, Died
from wowprobe.errors import ActionError, InputError
from wowprobe.position import Position

Scenario = Callable[[Bot], Awaitable[object]]

_REST = 1.0
"""Seconds between journeys."""
_RANGE = 20.0
"""Yards from where the bot logged in."""


async def walk_about(bot: Bot) -> None:
    """Run between random points near the start, on the level."""
    home, turn = bot.position, random.uniform(0, math.tau)
    while True:
        turn += random.uniform(0.3, 0.7) * math.tau
        x, y = home.x + _RANGE * math.cos(turn), home.y + _RANGE * math.sin(turn)
        if not isinstance(await bot.walk_to(x, y, home.z), Arrived):
            home = bot.position


def commute(there: Travel) -> Scenario:
    """Travel there, and back to where the bot logged in, over and over."""

    async def travel(bot: Bot) -> None:
        home = bot.position
        there_from_anywhere = replace(there, map=home.map if there.map is None else there.map)
        for journey in cycle((there_from_anywhere, Travel(home.point, home.map))):
            if (await journey.perform(bot))["event"] == Died.event:
                raise ActionError("The bot died on its way.")
            await bot.stay(_REST)

    return travel


def spread_out(scenario: Scenario, yards: float, bots: int) -> Scenario:
    """First a GM teleport to a place of its own, on a square grid that starts at the first bot."""
    side, places = math.isqrt(bots - 1) + 1, count()
    first: list[Position] = []

    async def spread(bot: Bot) -> None:
        first[:] = first or [bot.position]
        origin, (row, column) = first[0], divmod(next(places), side)
        x = origin.x - math.copysign(row * yards, origin.x)  # towards the middle of the map
        y = origin.y - math.copysign(column * yards, origin.y)
        await bot.command(
            Controls(bot).core.commands.go.format(map=origin.map, x=x, y=y, z=origin.z)
        )
        await scenario(bot)

    return spread


def load_scenario(path: Path) -> Scenario:
    """The `async def scenario(bot)` of a Python file, which may import its neighbours."""
    if not path.is_file():
        raise InputError(f"Cannot read the scenario {path}: there is no such file.")
    sys.path.insert(0, str(path.resolve().parent))
    try:
        scenario = runpy.run_path(str(path), run_name="scenario").get("scenario")
    except Exception as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)
        ]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise InputError(f"{where}: {type(error).__name__}: {error}") from None
    if not inspect.iscoroutinefunction(scenario) or not inspect.signature(scenario).parameters:
        raise InputError(f"{path} has no `async def scenario(bot)`.")
    return scenario
