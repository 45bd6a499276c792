"""Buffs and debuffs. They are update fields up to 8606, and have messages of their own later."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.capped import Capped
from wowprobe.client.events import Event
from wowprobe.client.world.subject import OWN_CHANGES, Subject, handles

if TYPE_CHECKING:
    from wowprobe.client.world import World


@dataclass(frozen=True, slots=True)
class Aura:
    spell: int
    name: str | None
    stacks: int
    remaining: float | None
    """Seconds; None if it does not run out, or the server has not said."""


@dataclass(frozen=True)
class AuraGained(Event):
    """On the bot itself."""

    chatty = True
    spell: int


@dataclass(frozen=True)
class AuraLost(Event):
    chatty = True
    spell: int


class Auras(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._listed: dict[int, dict[int, tuple[int, int, float | None]]] = Capped()
        """By guid and slot: the spell, its stacks, and when it ends."""
        self._own_ends: dict[int, float | None] = {}

    def on(self, guid: int, fields: Mapping[int, int]) -> list[Aura]:
        at, slots = self._world.at, dict(self._listed.get(guid, {}))
        ends = self._own_ends if guid == self._world.guid else {}
        for slot, index in enumerate(at.auras):
            if spell := fields.get(index):
                more = fields.get(at.aura_stacks + slot // 4, 0) >> slot % 4 * 8 & 0xFF
                slots[slot] = (spell, more + 1, ends.get(slot))
        now, name = self._session.now(), self._world.game.spell_name
        return [
            Aura(spell, name(spell), stacks, None if end is None else max(end - now, 0.0))
            for _, (spell, stacks, end) in sorted(slots.items())
        ]

    def forget(self, guid: int) -> None:
        self._listed.pop(guid, None)

    @handles(OWN_CHANGES)
    def _on_changes(self, before: Mapping[int, int]) -> None:
        slots, fields = self._world.at.auras, self._world.own_fields
        changed = [index for index in before if index in slots]
        for index in changed:
            if not fields.get(index):
                self._own_ends.pop(index - slots.start, None)
        self._emit_changes({before[i] for i in changed}, {fields.get(i, 0) for i in changed})

    def _emit_changes(self, old: set[int], new: set[int]) -> None:
        for spell in sorted(old - new - {0}):
            self._session.emit(AuraLost(spell))
        for spell in sorted(new - old - {0}):
            self._session.emit(AuraGained(spell))

    def _end(self, milliseconds: int | None) -> float | None:
        lasts = milliseconds is not None and 0 < milliseconds < 2**31
        return self._session.now() + (milliseconds or 0) / 1000 if lasts else None

    @handles("SMSG_UPDATE_AURA_DURATION")
    def _on_duration(self, message: Any) -> None:
        self._own_ends[message.slot] = self._end(message.remaining_ms)

    @handles("SMSG_AURA_UPDATE")
    def _on_some(self, message: Any) -> None:
        self._list(message, dict(self._listed.get(message.guid, {})))

    @handles("SMSG_AURA_UPDATE_ALL")
    def _on_all(self, message: Any) -> None:
        self._list(message, {})

    def _list(self, message: Any, slots: dict[int, tuple[int, int, float | None]]) -> None:
        guid = message["guid"]  # a crowd brings many of these, and items are far the quicker
        old = self._listed.pop(guid, {})
        for aura in message["auras"]:
            if state := aura["state"]:
                end = self._end(state["remaining_ms"])
                slots[aura["slot"]] = (aura["spell"], max(state["stacks"], 1), end)
            else:
                slots.pop(aura["slot"], None)
        if slots:
            self._listed[guid] = slots
        if guid == self._world.guid:
            self._emit_changes(
                {aura[0] for aura in old.values()}, {aura[0] for aura in slots.values()}
            )
