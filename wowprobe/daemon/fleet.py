"""The daemon's bots and probes, from its settings."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from wowprobe.automation.rulebook import RuleBook, load_rules
from wowprobe.client.characters import looks
from wowprobe.client.logon import check_credentials
from wowprobe.client.route_tables import RouteTables
from wowprobe.client.temporary import Access, numbered
from wowprobe.config.daemon import BotSettings
from wowprobe.config.settings import Settings
from wowprobe.daemon.hub import Hub
from wowprobe.daemon.keeper import Keeper
from wowprobe.daemon.prober import Prober, Request
from wowprobe.dbc import GameData
from wowprobe.errors import InputError, LoginRefusedError


class Fleet:
    """Making one checks all settings and files, and connects to nothing but `tables`."""

    def __init__(self, settings: Settings, bots: Sequence[BotSettings]) -> None:
        self.hub = Hub()
        self.prober = Prober(settings, self.hub)
        self.keepers: dict[str, Keeper] = {}
        """By account, in lower case."""
        self._tables = RouteTables.from_settings(settings)
        data = GameData(settings.data, settings.game_build) if settings.data else None

        @cache
        def rules(path: str) -> RuleBook:
            book = load_rules(path)
            book.check_triggers(data.triggers if data else None)
            return book

        for entry in bots:
            zones = entry.zones or settings.zones
            self._add(settings, entry, data, rules(zones) if zones else None)
        if self.prober.periods:
            self.check_probe_accounts()
            for kind in self.prober.periods:
                self.prober.prepare(Request(kind))
        elif not self.keepers:
            raise InputError(
                "The daemon has nothing to do. Give --account, [[bots]] or [schedule]."
            )

    def check_probe_accounts(self) -> None:
        for account in self.prober.accounts:
            if account.lower() in self.keepers:
                raise InputError(
                    f"The account {account} is a bot's, and a probe's login would kick that bot."
                    " Give [schedule] another `account`."
                )

    async def run(self) -> None:
        """Until it is cancelled, which logs all out, or until there is nothing left to do."""
        try:
            async with asyncio.TaskGroup() as group:
                for keeper in self.keepers.values():
                    group.create_task(keeper.keep())
                for kind in self.prober.periods:
                    group.create_task(self.prober.keep_schedule(kind))
        finally:
            await self.prober.stop()
        last = list(self.keepers.values())[-1]
        raise LoginRefusedError(f"No bot is left that could log in. {last.account}: {last.error}")

    def _add(
        self, settings: Settings, entry: BotSettings, data: GameData | None, book: RuleBook | None
    ) -> None:
        password = entry.password or settings.password
        if not password:
            raise InputError(
                f"No password is set for {entry.account}. Set WOWPROBE_PASSWORD, or `password`."
            )
        looks(settings.game_build, entry.race, entry.class_, entry.gender)
        access = Access.from_settings(settings, password)
        access = replace(access, realm=entry.realm or settings.realm)
        who = {name: getattr(entry, name) for name in ("character", "race", "class_", "gender")}
        for account in numbered(entry.account, entry.count):
            check_credentials(account, password)
            if account.lower() in self.keepers:
                raise InputError(f"Two bots have the account {account}, and would kick each other.")
            keeper = Keeper(access, account, self.hub, data, book, self._tables, **who)
            self.keepers[account.lower()] = keeper
