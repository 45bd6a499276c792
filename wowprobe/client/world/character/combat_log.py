"""The combat log: its entries as events, and a stretch of it to add up."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar

from wowprobe.client.capped import MAX_ENTRIES
from wowprobe.client.events import Event
from wowprobe.client.world.character.spellbook import SpellLike
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.objects.templates import word_for
from wowprobe.client.world.objects.vitals import power_name, power_points
from wowprobe.client.world.subject import Subject, family, handles
from wowprobe.errors import ActionError, InputError
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages import combat_log as wire
from wowprobe.protocol.messages.spells import MISSES

if TYPE_CHECKING:
    from wowprobe.client.world import World

_CAUSES = ("fatigue", "drowning", "falling", "lava", "slime", "fire")


@dataclass(frozen=True)
class Damaged(Event):
    """A swing, a spell or the surroundings hit a unit in sight, or tried to."""

    chatty = True
    attacker: Guid | None
    victim: Guid
    amount: int
    """What got through."""
    spell: int | None
    outcome: str
    """`hit`, `critical`, `miss`, `dodge` and so on; `tick`; `shield`; or a cause: `falling`."""
    school: str | None = None
    absorbed: int = 0
    resisted: int = 0
    blocked: int = 0
    critical: bool = False
    off_hand: bool = False
    overkill: int | None = None
    """None where the build does not tell."""


@dataclass(frozen=True)
class Healed(Event):
    chatty = True
    healer: Guid
    target: Guid
    amount: int
    spell: int
    critical: bool = False
    tick: bool = False
    absorbed: int = 0
    overheal: int | None = None
    """The part of `amount` that was not needed; None where the build does not tell."""


@dataclass(frozen=True)
class SpellMissed(Event):
    """A spell, or a tick of one, did not land."""

    chatty = True
    caster: Guid
    target: Guid
    spell: int
    reason: str
    """`miss`, `resist`, `dodge`, `immune`, `reflect` and so on."""


@dataclass(frozen=True)
class Energized(Event):
    chatty = True
    caster: Guid
    target: Guid
    amount: int
    spell: int
    power_kind: str


@dataclass(frozen=True)
class Dispelled(Event):
    chatty = True
    caster: Guid
    target: Guid
    aura: int


Entry = Damaged | Healed | SpellMissed | Energized | Dispelled
E = TypeVar("E", Damaged, Healed, SpellMissed)


class CombatLog:
    """The entries that come during an `async with`, in order. Iterating gives all of them.

    Each method takes who did it, to whom, and with which spell. Any of the three may be left out.
    """

    def __init__(self, world: "World") -> None:
        self._world = world
        self._entries: list[Entry] = []
        self._has_begun = False

    async def __aenter__(self) -> Self:
        self._has_begun = True
        self._stop = self._world.session.listeners.add(Event, self._keep)
        return self

    async def __aexit__(self, error: type[BaseException] | None, *rest: object) -> None:
        try:
            if error is None:
                await self._world.barrier.settle()
                if delay := self._world.session.core.timing.effect_delay:
                    await self._world.session.sleep(delay)
                    await self._world.barrier.settle()
        finally:
            self._stop()

    def __iter__(self) -> Iterator[Entry]:
        return iter(list(self._whole()))

    def __len__(self) -> int:
        return len(self._whole())

    def __repr__(self) -> str:
        return f"<CombatLog of {len(self._entries)} entries, ending in {self._entries[-5:]}>"

    def hits(
        self, *, by: Target | None = None, to: Target | None = None, spell: SpellLike | None = None
    ) -> list[Damaged]:
        """With the swings that missed."""
        return self._select(Damaged, by, to, spell)

    def heals(
        self, *, by: Target | None = None, to: Target | None = None, spell: SpellLike | None = None
    ) -> list[Healed]:
        return self._select(Healed, by, to, spell)

    def misses(
        self, *, by: Target | None = None, to: Target | None = None, spell: SpellLike | None = None
    ) -> list[SpellMissed]:
        return self._select(SpellMissed, by, to, spell)

    def damage(
        self, *, by: Target | None = None, to: Target | None = None, spell: SpellLike | None = None
    ) -> int:
        return sum(hit.amount for hit in self.hits(by=by, to=to, spell=spell))

    def _whole(self) -> list[Entry]:
        """A log that has missed entries would pass any test of their absence."""
        if not self._has_begun:
            raise InputError("A combat log keeps nothing until `async with` enters it.")
        if len(self._entries) > MAX_ENTRIES:
            raise ActionError(f"The combat log grew past its limit of {MAX_ENTRIES:,} entries.")
        return self._entries

    def _keep(self, event: Event) -> None:
        if isinstance(event, Entry) and len(self._entries) <= MAX_ENTRIES:
            self._entries.append(event)

    def _select(
        self, kind: type[E], by: Target | None, to: Target | None, spell: SpellLike | None
    ) -> list[E]:
        found = [entry for entry in self if isinstance(entry, kind)]
        for side, unit in enumerate((by, to)):
            if unit is not None:
                guid = guid_of(unit)
                found = [entry for entry in found if _sides(entry)[side] == guid]
        if spell is not None:
            ids = self._world.spells._ranks(spell)
            found = [entry for entry in found if entry.spell in ids]
        return found


def _sides(entry: Damaged | Healed | SpellMissed) -> tuple[Guid | None, Guid]:
    if isinstance(entry, Damaged):
        return entry.attacker, entry.victim
    return entry.healer if isinstance(entry, Healed) else entry.caster, entry.target


class LogReader(Subject):
    """Its messages are only news: while nobody listens, they are not even decoded."""

    def _damage(self, entry: Any, outcome: str, **known: Any) -> None:
        school = known.pop("school", entry.get("school"))
        details: dict[str, Any] = {
            "school": None if school is None else wire.school_name(self._session.build, school),
            "absorbed": entry.get("absorbed") or 0,
            "resisted": entry.get("resisted") or 0,
            "blocked": entry.get("blocked") or 0,
            "critical": outcome == "critical" or bool(entry.get("critical")),
            "overkill": entry.get("overkill"),
            **known,
        }
        attacker, victim = Guid(entry.get("attacker", 0)) or None, Guid(entry.victim)
        event = Damaged(attacker, victim, entry.amount, entry.get("spell"), outcome, **details)
        self._session.emit(event)

    @handles("SMSG_ATTACKERSTATEUPDATE")
    def _on_swing(self, swing: Any) -> None:
        self._damage(
            swing,
            wire.swing_outcome(self._session.build, swing),
            school=swing.parts[0].school if swing.parts else None,
            absorbed=wire.swing_total(swing, "absorbed"),
            resisted=wire.swing_total(swing, "resisted"),
            off_hand=bool(swing.flags & wire.OFF_HAND),
        )

    @handles("SMSG_SPELLNONMELEEDAMAGELOG")
    def _on_spell_damage(self, entry: Any) -> None:
        self._damage(entry, "critical" if entry.flags & wire.CRITICAL_SPELL else "hit")

    @handles("SMSG_SPELLDAMAGESHIELD")
    def _on_shield(self, entry: Any) -> None:
        self._damage(entry, "shield")

    @handles("SMSG_ENVIRONMENTALDAMAGELOG")
    def _on_surroundings(self, entry: Any) -> None:
        self._damage(entry, word_for(_CAUSES, entry.cause, "cause"))

    @handles("SMSG_PERIODICAURALOG")
    def _on_tick(self, entry: Any) -> None:
        if entry.aura in wire.HURTING_AURAS:
            self._damage(entry, "tick")
        elif entry.aura in wire.HEALING_AURAS:
            self._on_heal(entry)
        elif entry.aura in wire.ENERGIZING_AURAS:
            self._on_power(entry)

    @handles("SMSG_SPELLHEALLOG")
    def _on_heal(self, heal: Any) -> None:
        event = Healed(
            Guid(heal.attacker),
            Guid(heal.victim),
            heal.amount,
            heal.spell,
            critical=bool(heal.get("critical")),
            tick="aura" in heal,
            absorbed=heal.get("absorbed") or 0,
            overheal=heal.get("overheal"),
        )
        self._session.emit(event)

    @handles("SMSG_SPELLENERGIZELOG")
    def _on_power(self, gain: Any) -> None:
        caster, target, kind = Guid(gain.attacker), Guid(gain.victim), power_name(gain.power)
        amount = power_points(kind, gain.amount)
        self._session.emit(Energized(caster, target, amount, gain.spell, kind))

    @handles("SMSG_SPELLDISPELLOG")
    def _on_dispel(self, entry: Any) -> None:
        for aura, *_ in entry.auras:
            self._session.emit(Dispelled(Guid(entry.attacker), Guid(entry.victim), aura))

    @handles("SMSG_SPELL_GO")
    def _on_cast(self, go: Any) -> None:
        for miss in go.misses or ():
            self._miss(go.caster, miss.guid, go.spell, word_for(MISSES, miss.reason, "miss"))

    @handles("SMSG_SPELLLOGMISS")
    def _on_late_misses(self, entry: Any) -> None:
        for target, reason in entry.misses:
            self._miss(entry.attacker, target, entry.spell, word_for(MISSES, reason, "miss"))

    def _on_shrugged_off(self, entry: Any, reason: str) -> None:
        self._miss(entry.attacker, entry.victim, entry.spell, reason)

    def _miss(self, caster: int, target: int, spell: int, reason: str) -> None:
        self._session.emit(SpellMissed(Guid(caster), Guid(target), spell, reason))

    _handlers = (
        *family(
            _on_shrugged_off, {"SMSG_PROCRESIST": "resist", "SMSG_SPELLORDAMAGE_IMMUNE": "immune"}
        ),
    )
