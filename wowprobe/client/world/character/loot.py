"""The loot window."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from wowprobe.client.requests import always, cannot
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import IgnoredError, RefusedError
from wowprobe.protocol import reasons
from wowprobe.protocol.guid import Guid

if TYPE_CHECKING:
    from wowprobe.client.world import World

_OPENED, _CLOSED = "SMSG_LOOT_RESPONSE", "SMSG_LOOT_RELEASE_RESPONSE"
_FREE = (0, 4)
_NO_SUCH_PLAYER = 10


@dataclass(frozen=True, slots=True)
class Drop:
    slot: int
    entry: int
    count: int
    is_free: bool
    """Whether the bot may take it. If not, it is rolled for or is a master looter's to give."""


@dataclass(frozen=True, slots=True)
class Spoils:
    source: Guid
    money: int
    drops: tuple[Drop, ...]


class Loot(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.window: Spoils | None = None
        """What is left in the open window. A spell that opens a chest opens it too."""
        self.candidates: tuple[Guid, ...] = ()
        """The members to whom a master looter may give from it."""

    async def open(self, source: Target) -> Spoils:
        """A corpse or a chest within reach, or an item of the bot's that holds something."""
        guid = Guid(guid_of(source))
        if guid.kind == "game object":
            return await self._open_chest(guid)
        name = self._world.objects.get(guid) or repr(guid)

        def turned_away(message: Any) -> reasons.Reason | None:
            why = why_silent(self._world, guid) or "it has no loot for the bot"
            return reasons.Reason(why) if message.guid == guid else None

        request, fields = "CMSG_LOOT", {"guid": int(guid)}
        if guid.kind == "item":
            bag, slot = self._world.inventory.place_of(guid)
            request, fields = "CMSG_OPEN_ITEM", {"bag": bag, "slot": slot}
        await self.close()
        refusals = {_OPENED: self._refusal, _CLOSED: turned_away, **self._world.inventory.refusals}
        reply = await self._world.requests.ask(
            f"loot {name}", request, fields, {_OPENED: always}, refusals=refusals
        )
        return _spoils(reply.fields)

    async def take(self, drop: Drop) -> None:
        self._open_window()
        await self._world.requests.ask(
            f"take item {drop.entry}",
            "CMSG_AUTOSTORE_LOOT_ITEM",
            {"slot": drop.slot},
            {"SMSG_LOOT_REMOVED": lambda removed: removed.slot == drop.slot},
            refusals=self._world.inventory.refusals,
        )

    async def give(self, drop: Drop, player: Target) -> None:
        """As the master looter, hand a drop to a member of the group."""
        guid, world = guid_of(player), self._world

        def refusal(loot: Any) -> reasons.Reason | None:
            if loot.reason == _NO_SUCH_PLAYER:
                return reasons.Reason("the player was not found", loot.reason)
            return self._refusal(loot)

        window = self._open_window()
        try:
            await world.requests.ask(
                f"give item {drop.entry} to {world.names.known(guid) or repr(Guid(guid))}",
                "CMSG_LOOT_MASTER_GIVE",
                {"guid": window.source, "slot": drop.slot, "player": guid},
                {"SMSG_LOOT_REMOVED": lambda removed: removed.slot == drop.slot},
                refusals={_OPENED: refusal, **world.inventory.refusals},
                silence="it is not the master looter's to give",
            )
        except RefusedError:
            self.window = window  # this refusal leaves it open
            raise

    async def take_money(self) -> int:
        """Returns the copper that lay there. A group shares it."""
        if money := self._open_window().money:
            answers = {"SMSG_LOOT_CLEAR_MONEY": always}
            await self._world.requests.ask("take the money", "CMSG_LOOT_MONEY", {}, answers)
        return money

    async def close(self) -> None:
        if self.window is not None:
            guid, self.window, self.candidates = self.window.source, None, ()
            await self._world.requests.tell("CMSG_LOOT_RELEASE", guid=guid)

    async def take_all(self, source: Target | None = None) -> Spoils:
        """Take all that is free from `source`, or from the open window, and close it."""
        spoils = self._open_window() if source is None else await self.open(source)
        free = tuple(drop for drop in spoils.drops if drop.is_free)
        try:
            await self.take_money()
            for drop in free:
                await self.take(drop)
        finally:
            if self._session.error is None:
                await self.close()
        return replace(spoils, drops=free)

    async def _open_chest(self, guid: Guid) -> Spoils:
        world = self._world
        chest = world.objects.seen(guid, "loot")
        await self.close()
        with world.requests.watching(f"loot {chest}", {}, {_OPENED: self._refusal}) as refusal:
            cast = await world.locks.open(chest)
            if refusal.done():
                refusal.result()
        if self.window is None:
            why = "it opened no loot window" if cast else "it has no lock, and a click gave no loot"
            raise IgnoredError(f"Cannot loot {chest}: {why_silent(world, guid) or why}.")
        return self.window

    def _refusal(self, loot: Any) -> reasons.Reason | None:
        return None if loot.kind else reasons.LOOT.of(self._session.build, loot.reason)

    def _open_window(self) -> Spoils:
        if self.window is None:
            raise cannot("take loot", "no loot window is open")
        return self.window

    def _set_free(self, slot: int, entry: int) -> None:
        """Everyone has passed on it."""
        if self.window is not None:
            drops = (
                replace(drop, is_free=True) if (drop.slot, drop.entry) == (slot, entry) else drop
                for drop in self.window.drops
            )
            self.window = replace(self.window, drops=tuple(drops))

    @handles("SMSG_LOOT_MASTER_LIST")
    def _on_candidates(self, message: Any) -> None:
        self.candidates = tuple(map(Guid, message.players))

    @handles(_OPENED)
    def _on_opened(self, loot: Any) -> None:
        self.window = _spoils(loot) if loot.kind else None

    @handles(_CLOSED)
    def _on_closed(self, message: Any) -> None:
        if (window := self.window) is not None and window.source == message.guid:
            self.window, self.candidates = None, ()
            # cmangos shuts an emptied window itself, but ends a box only on the client's release.
            if not (window.drops or window.money):
                self._session.send("CMSG_LOOT_RELEASE", guid=window.source)

    @handles("SMSG_LOOT_REMOVED")
    def _on_taken(self, removed: Any) -> None:
        if self.window is not None:
            left = tuple(drop for drop in self.window.drops if drop.slot != removed.slot)
            self.window = replace(self.window, drops=left)

    @handles("SMSG_LOOT_CLEAR_MONEY")
    def _on_money_taken(self, message: Any) -> None:
        if self.window is not None:
            self.window = replace(self.window, money=0)


def _spoils(loot: Any) -> Spoils:
    drops = (Drop(d.slot, d.entry, d.count, d.access in _FREE) for d in loot.drops)
    return Spoils(Guid(loot.guid), loot.money, tuple(drops))
