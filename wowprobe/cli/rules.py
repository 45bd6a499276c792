"""What the commands that run a zone file have in common."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.automation.rulebook import RuleBook
    from wowprobe.automation.runner import RuleRunner
    from wowprobe.client.bot import Bot
    from wowprobe.config.settings import Settings


def rule_book(path: Path, settings: "Settings") -> "RuleBook":
    """The file, checked against the game data before any connection is made."""
    from wowprobe.automation.rulebook import load_rules
    from wowprobe.dbc import GameData

    book = load_rules(path)
    data = GameData(settings.data, settings.game_build) if settings.data else None
    try:
        book.check_triggers(data.triggers if data else None)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return book


async def stay_on(bot: "Bot", seconds: float, rules: "RuleRunner | None") -> None:
    """A stay without end does end when a rule fails, or that could never be reported."""
    from wowprobe.automation.runner import RuleFailed

    if rules is None or seconds < math.inf:
        await bot.stay(seconds)
    elif not rules.failures:
        async with bot.expect(RuleFailed, timeout=math.inf):
            pass
