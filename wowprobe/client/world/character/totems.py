"""The bot's totems, one of each element."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from wowprobe.client.requests import cannot
from wowprobe.client.world.arguments import index_of
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import InputError
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.pets import ELEMENTS

_CREATED = "SMSG_TOTEM_CREATED"


@dataclass(frozen=True, slots=True)
class Totem:
    element: str
    unit: Creature
    spell: int
    remaining: float | None
    """Seconds; None in 5875, which does not tell."""


class Totems(Subject):
    """Iterating gives those that stand in sight."""

    _placed: Mapping[int, tuple[int, int, float]] = {}
    """By slot: the guid, the spell, and when it ends."""

    def __iter__(self) -> Iterator[Totem]:
        return self._as_told() if _CREATED in self._session.codec.server else self._by_spell()

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<Totems: {', '.join(totem.element for totem in self) or 'none'}>"

    def get(self, element: str) -> Totem | None:
        """`fire`, `earth`, `water` or `air`."""
        wanted = ELEMENTS[index_of(element, ELEMENTS, "element")]
        return next((totem for totem in self if totem.element == wanted), None)

    async def destroy(self, element: str) -> None:
        """Not in 5875."""
        doing, slot = f"destroy the {element} totem", index_of(element, ELEMENTS, "element")
        if _CREATED in self._session.codec.server and self.get(element) is None:
            raise cannot(doing, "the bot has none")
        await self._world.requests.ask(
            doing, "CMSG_TOTEM_DESTROYED", {"slot": slot}, until=lambda: self.get(element) is None
        )

    def _as_told(self) -> Iterator[Totem]:
        for slot, (guid, spell, end) in sorted(self._placed.items()):
            unit = self._world.objects.get(guid)
            if isinstance(unit, Creature) and unit.is_alive:
                yield Totem(ELEMENTS[slot], unit, spell, max(end - self._session.now(), 0.0))

    def _by_spell(self) -> Iterator[Totem]:
        if not (slots := self._world.game.totem_slots):
            raise InputError(
                "In this build only Spell.dbc tells a totem's element, and the game data has none."
                " bot.me.minions has the totems too."
            )
        ours = [unit for unit in self._world.me.minions if unit.is_alive]
        for slot, element in enumerate(ELEMENTS):
            for unit in ours:
                if unit.created_by_spell and slots.get(unit.created_by_spell) == slot:
                    yield Totem(element, unit, unit.created_by_spell, None)

    @handles(_CREATED)
    def _on_created(self, totem: Any) -> None:
        # cmangos says this of a hunter's trap too.
        if totem.slot < len(ELEMENTS) and Guid(totem.guid).kind == "creature":
            end = self._session.now() + totem.duration_ms / 1000
            self._placed = {**self._placed, totem.slot: (totem.guid, totem.spell, end)}
