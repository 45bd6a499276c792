"""Keeps one bot online, with its rules."""

import asyncio
import math
import random
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Literal

from wowprobe.automation.rulebook import RuleBook
from wowprobe.automation.runner import run_rules
from wowprobe.client.bot import Bot
from wowprobe.client.events import Event, jsonable
from wowprobe.client.login import login
from wowprobe.client.route_tables import RouteTables
from wowprobe.client.temporary import Access
from wowprobe.daemon.hub import Hub
from wowprobe.dbc import GameData
from wowprobe.errors import InputError, LoginRefusedError, WowprobeError
from wowprobe.log import log
from wowprobe.triggers.latch import ExitLatch

State = Literal["connecting", "online", "waiting", "stopped"]

_FIRST_DELAY, _LONGEST_DELAY = 0.8, 60.0
_STABLE = 60.0
"""Seconds online that reset the back-off. Two clients on one account kick each other out at once,
and must not do so for ever at full speed."""


@dataclass(frozen=True)
class Online(Event):
    """The bot is in the world, runs its rules and takes actions."""


@dataclass(frozen=True)
class Retrying(Event):
    seconds: float
    reason: str


@dataclass(frozen=True)
class GaveUp(Event):
    """What went wrong cannot heal by itself."""

    reason: str


class Keeper:
    def __init__(
        self,
        access: Access,
        account: str,
        hub: Hub,
        data: GameData | None = None,
        rules: RuleBook | None = None,
        tables: RouteTables | None = None,
        **character: str | None,
    ) -> None:
        self.account = account
        self.state: State = "connecting"
        self.bot: Bot | None = None
        self.logins = 0
        self.error: str | None = None
        """Why the last session ended, or could not start."""
        self.busy = 0
        """How many actions from the API are under way."""
        self._access, self._hub, self._rules = access, hub, rules
        latch = ExitLatch(data.triggers) if data else None
        self._options: dict[str, Any] = {
            **access.options,
            **character,
            "data": data,
            "latch": latch,
            "tables": tables,
        }
        self._online_since = math.inf

    async def keep(self) -> None:
        """Returns only when trying again cannot help."""
        clock, ceiling = asyncio.get_running_loop().time, _FIRST_DELAY
        while await self._try_once():
            if clock() - self._online_since >= _STABLE:
                ceiling = _FIRST_DELAY
            delay, ceiling = ceiling * random.uniform(0.5, 1), min(2 * ceiling, _LONGEST_DELAY)
            self.state = "waiting"
            self._publish(Retrying(delay, self.error or ""))
            await asyncio.sleep(delay)
        self.state = "stopped"
        log.error("Gave up on a bot", bot=self.account, reason=self.error)
        self._publish(GaveUp(self.error or ""))

    def summary(self) -> dict[str, Any]:
        bot = self.bot
        return {
            "name": self.account,
            "state": self.state,
            "online": bot is not None and bot.online,
            "character": bot and bot.me.name,
            "level": bot and bot.me.level,
            **(jsonable(bot.position) if bot else dict.fromkeys(("map", "x", "y", "z"))),
            "reconnects": max(self.logins - 1, 0),
            "error": self.error,
        }

    def details(self) -> dict[str, Any]:
        if (bot := self.bot) is None:
            return self.summary()
        names = ("race", "class_", "health", "max_health", "is_alive", "is_gm", "is_resting")
        me = {name.removeprefix("is_").rstrip("_"): getattr(bot.me, name) for name in names}
        seconds = asyncio.get_running_loop().time() - self._online_since
        more = {"latency": bot.latency, "seconds_online": seconds, "in_sight": len(bot.objects)}
        return {**self.summary(), **me, **jsonable(more)}

    async def _try_once(self) -> bool:
        """Log in and stay. Says whether another try could succeed."""
        access = self._access
        self.state, self._online_since = "connecting", math.inf
        try:
            async with (
                login(
                    access.server,
                    self.account,
                    access.password,
                    **self._options,
                    on_event=self._publish,
                ) as bot,
                run_rules(bot, self._rules, check=False) if self._rules else nullcontext(),
            ):
                self.bot, self.state, self.error = bot, "online", None
                self.logins += 1
                self._options["character"] = bot.me.name  # the account may gain another
                self._online_since = asyncio.get_running_loop().time()
                self._publish(Online())
                await bot.stay(math.inf)
        except Exception as error:
            if not isinstance(error, WowprobeError):
                log.exception("A bot crashed", bot=self.account)
            self.error = str(error)
            refused = isinstance(error, LoginRefusedError) and error.permanent
            return not (refused or isinstance(error, InputError))
        finally:
            self.bot = None
        return True

    def _publish(self, event: Event) -> None:
        self._hub.publish(event, self.account)
