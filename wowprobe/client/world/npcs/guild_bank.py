"""A guild's bank, which 5875 does not have."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wowprobe.client.requests import Fields, Reply, cannot
from wowprobe.client.world.arguments import check_money
from wowprobe.client.world.character.bags import ItemLike
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.character.stacks import Stack
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject
from wowprobe.errors import InputError
from wowprobe.protocol.messages.bank import GUILD_TABS, TAB_SLOTS

_LIST = "SMSG_GUILD_BANK_LIST"


@dataclass(frozen=True, slots=True)
class Vault:
    money: int
    tabs: int
    """How many the guild has bought."""
    items: tuple[Stack, ...]
    """Those of one tab."""


class GuildBank(Subject):
    """`vault` is the game object. Tabs count from 0."""

    async def look(self, vault: Target, tab: int = 0) -> Vault:
        if tab not in range(GUILD_TABS):
            raise InputError(f"A guild's bank has the tabs 0 to {GUILD_TABS - 1}, not {tab!r}.")
        bank = await self._open(vault)
        if tab >= len(bank.tabs):
            return Vault(bank.money, len(bank.tabs), ())
        reply = await self._ask(
            f"look into tab {tab} of the guild's bank",
            "CMSG_GUILD_BANK_QUERY_TAB",
            vault,
            {"tab": tab},
            "the bot's rank does not allow it",
            listed=lambda shown: (
                shown.tab == tab and (shown.whole or len(shown.slots) == TAB_SLOTS)
            ),
        )
        items = (Stack(s.entry, s.item.count, s.slot) for s in reply.fields.slots if s.entry)
        return Vault(reply.fields.money, len(bank.tabs), tuple(items))

    async def buy_tab(self, vault: Target) -> int:
        """Returns the copper spent."""
        fields = {"tab": len((await self._open(vault)).tabs)}
        doing, silence = "buy a tab", "not enough money, or all have been bought"
        return -await self._pay(doing, "CMSG_GUILD_BANK_BUY_TAB", vault, fields, silence)

    async def deposit_money(self, vault: Target, copper: int) -> None:
        check_money(copper, least=1)
        doing, silence = f"deposit {copper} copper", "not enough money, or the bank has no tab"
        await self._open(vault)
        await self._pay(doing, "CMSG_GUILD_BANK_DEPOSIT_MONEY", vault, {"money": copper}, silence)

    async def withdraw_money(self, vault: Target, copper: int) -> None:
        check_money(copper, least=1)
        doing = f"withdraw {copper} copper"
        silence = "the guild has not enough, or the bot's rank does not allow it"
        await self._open(vault)
        await self._pay(doing, "CMSG_GUILD_BANK_WITHDRAW_MONEY", vault, {"money": copper}, silence)

    async def deposit(self, vault: Target, item: ItemLike, tab: int = 0) -> None:
        """Put a whole stack in the tab's first free slot."""
        inventory = self._world.inventory
        item, bank = await inventory.get(item), await self.look(vault, tab)
        doing, taken = f"deposit {item}", {stack._place for stack in bank.items}
        if tab >= bank.tabs:
            raise cannot(doing, f"the guild has not bought tab {tab}")
        if (free := min(set(range(TAB_SLOTS)) - taken, default=None)) is None:
            raise cannot(doing, "the tab is full")
        bag, slot = inventory.place_of(item)
        fields = {"tab": tab, "tab_slot": free, "place": {"bag": bag, "slot": slot}}
        await self._move(doing, vault, fields, lambda: inventory.find(item) is None)

    async def withdraw(self, vault: Target, entry: int, tab: int = 0) -> None:
        """Take the first stack of this item."""
        doing, inventory = f"withdraw item {entry}", self._world.inventory
        stacks = [stack for stack in (await self.look(vault, tab)).items if stack.entry == entry]
        if not stacks:
            raise cannot(doing, f"it is not in tab {tab}")
        had = inventory.count(entry)
        fields = {"tab": tab, "tab_slot": stacks[0]._place, "entry": entry, "to_any_slot": 1}
        fields |= {"stack": stacks[0].count, "to_bags": 1}
        await self._move(doing, vault, fields, lambda: inventory.count(entry) > had)

    async def _open(self, vault: Target) -> Any:
        reply = await self._ask(
            "open the guild's bank",
            "CMSG_GUILD_BANKER_ACTIVATE",
            vault,
            {},
            "that is not a guild's vault",
            listed=lambda shown: shown.tabs is not None,
        )
        return reply.fields

    async def _move(
        self, doing: str, vault: Target, fields: Fields, moved: Callable[[], object]
    ) -> None:
        silence = "the bot's rank does not allow it"
        await self._ask(doing, "CMSG_GUILD_BANK_SWAP_ITEMS", vault, fields, silence, until=moved)

    async def _pay(
        self, doing: str, request: str, vault: Target, fields: Fields, silence: str
    ) -> int:
        """Returns by how much the bot's money has changed."""
        me = self._world.me
        had = me.money
        await self._ask(doing, request, vault, fields, silence, until=lambda: me.money != had)
        return me.money - had

    async def _ask(
        self,
        doing: str,
        request: str,
        vault: Target,
        fields: Fields,
        silence: str,
        *,
        listed: Callable[[Any], object] | None = None,
        until: Callable[[], object] | None = None,
    ) -> Reply:
        return await self._world.requests.ask(
            doing,
            request,
            {"vault": guid_of(vault), **fields},
            {_LIST: listed} if listed else None,
            until=until,
            refusals=self._world.guild.refusals,
            silence=why_silent(self._world, vault) or silence,
            settles=listed is None,
            scarce=listed is None,
        )
