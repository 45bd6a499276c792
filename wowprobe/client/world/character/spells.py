"""Casting: the bot's own, and what it sees of others'."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Event
from wowprobe.client.requests import cannot, refused
from wowprobe.client.world.character.spellbook import Spellbook, SpellLike
from wowprobe.client.world.game_tables import USUAL_GLOBAL_COOLDOWN
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.objects.templates import word_for
from wowprobe.client.world.subject import handles
from wowprobe.errors import IgnoredError
from wowprobe.position import Position, check_coordinates
from wowprobe.protocol import reasons
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages import spells as wire
from wowprobe.protocol.messages.pets import TAMING

if TYPE_CHECKING:
    from wowprobe.client.world import World

Aim = Target | Position | None
"""An object, a place on the ground, or None for the bot itself."""
Start = tuple[int, float, float]
"""A spell, when its cast began, and the cast speed at that time."""

_START, _GO, _RESULT = "SMSG_SPELL_START", "SMSG_SPELL_GO", "SMSG_CAST_RESULT"
_BROKEN = "SMSG_SPELL_FAILED_OTHER"
_PET_RESULT, _NOT_TAMED = "SMSG_PET_CAST_FAILED", "SMSG_PET_TAME_FAILURE"
_MOST_RECENT = 15
_MASKS = {"item": wire.TARGET_ITEM, "game object": wire.TARGET_OBJECT}


@dataclass(frozen=True)
class CastStarted(Event):
    chatty = True
    caster: Guid
    spell: int
    seconds: float


@dataclass(frozen=True)
class Cast(Event):
    """A spell went off. What it does follows, a missile's damage after its flight."""

    chatty = True
    caster: Guid
    spell: int
    hits: tuple[Guid, ...]
    misses: Mapping[Guid, str]
    """Why it did not land, such as `resist`."""


@dataclass(frozen=True)
class CastInterrupted(Event):
    chatty = True
    caster: Guid
    spell: int


@dataclass(frozen=True)
class CastFailed(Event):
    """The server turned down a cast of the bot's."""

    spell: int
    reason: str


class Spells(Spellbook):
    """Iterating gives the known spells."""

    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._spell, self._until, self._channels = 0, 0.0, False
        self._recent: tuple[Start, ...] = ()
        """The bot's latest casts, each of which may have begun a global cooldown."""

    @property
    def casting(self) -> int | None:
        """The spell that the bot is casting or channelling."""
        return self._spell or None

    @property
    def cast_remaining(self) -> float:
        return max(self._until - self._session.now(), 0.0) if self._spell else 0.0

    @property
    def global_cooldown(self) -> float:
        """Seconds that remain of it. A spell that Spell.dbc lacks counts as the usual 1.5."""
        return self._global_cooldown(None)

    async def ready(self, spell: SpellLike | None = None, *, timeout: float | None = None) -> None:
        """Wait out the global cooldown and, if a spell is given, that spell's own."""
        chosen = None if spell is None else self.get(spell)
        seconds = self._global_cooldown(None if chosen is None else chosen.id)
        if chosen is not None:
            seconds = max(seconds, self.cooldown(chosen))
        if seconds > (self._session.timeout if timeout is None else timeout):
            doing = f"wait for {chosen or 'the global cooldown'}"
            raise cannot(doing, f"it is ready in {seconds:.1f} s, which is past the timeout")
        await self._session.sleep(seconds)
        await self._world.barrier.settle()  # a server ends a cooldown only on its tick

    async def cast(self, spell: SpellLike, target: Aim = None, *, wait: bool = False) -> Cast:
        """Face the target and cast. Returns when the spell goes off, or a channel begins.

        With `wait`, the spell's cooldown and the global one are waited out first.
        """
        chosen = self.get(spell)
        if wait:
            await self.ready(chosen)
        silence = "" if chosen.id in self._ids() else "the spell is not known"
        fields = {"spell": chosen.id}
        return await self._cast(f"cast {chosen}", "CMSG_CAST_SPELL", fields, target, silence)

    async def stop(self) -> None:
        """Break off the cast or channel, if there is one."""
        if self._spell and self._channels:
            await self._world.requests.tell("CMSG_CANCEL_CHANNELLING", spell=self._spell)
        elif self._spell:
            await self._world.requests.tell("CMSG_CANCEL_CAST", spell=self._spell)

    async def cancel_aura(self, spell: SpellLike) -> None:
        def active() -> list[int]:
            return [aura.spell for aura in self._world.me.auras]

        chosen = self.get(spell, active())
        if chosen.id not in active():
            raise cannot(f"cancel {chosen}", "the bot does not have that aura")
        await self._world.requests.ask(
            f"cancel {chosen}",
            "CMSG_CANCEL_AURA",
            {"spell": chosen.id},
            {"SMSG_AURA_UPDATE": lambda _: chosen.id not in active()},
            until=lambda: chosen.id not in active(),
            silence="it is harmful, or cannot be cancelled",
        )

    async def _cast_for(
        self, doing: str, spell: int, target: Aim, has_worked: Callable[[], object], silence: str
    ) -> None:
        """Cast a spell that stands for an action. Its effect may yet fail, with a reason or not."""
        unknown = "" if spell in self._ids() else f"the bot does not know spell {spell}"
        refusals = {_RESULT: lambda no: self._reason(no) if no.spell == spell else None}
        with self._world.requests.watching(doing, {}, refusals) as late:
            await self._cast(doing, "CMSG_CAST_SPELL", {"spell": spell}, target, unknown)
            if late.done():
                late.result()
        if not has_worked():
            raise IgnoredError(f"Cannot {doing}: {silence or 'the spell had no effect'}.")

    async def _cast(
        self,
        doing: str,
        request: str,
        fields: dict[str, Any],
        target: Aim,
        silence: str = "",
        *,
        caster: int | None = None,
    ) -> Cast:
        """The steps that a spell, an item's spell and that of a pet, the `caster`, share."""
        world, spells = self._world, {fields["spell"]}
        requests, guid = world.requests, caster or world.guid

        def ours(message: Any) -> bool:
            return message.caster == guid and message.spell in spells

        def starts(message: Any) -> bool:
            if message.caster == guid and self._is_rank_of(message.spell, fields["spell"]):
                spells.add(message.spell)
            return ours(message)

        def refusal(result: Any) -> reasons.Reason | None:
            return self._reason(result) if result.spell in spells else None

        await world.barrier.catch_up()
        fields = {**fields, "targets": _aim(target)}
        if caster is None and "guid" in fields["targets"]:
            world.objects.face(fields["targets"]["guid"])
        failures = {_RESULT: refusal, _PET_RESULT: refusal, _NOT_TAMED: self._not_tamed}
        with requests.watching(doing, {_GO: ours}, failures) as end:
            # A cast that is broken off may come without a reason, or before it.
            def broken(message: Any) -> None:
                if ours(message):
                    self._give_up(doing, end)

            with requests.watching(doing, {_BROKEN: broken}, {}):
                first = await requests.ask(
                    doing,
                    request,
                    fields,
                    {_START: starts, _GO: ours},
                    refusals={**failures, **world.inventory.refusals},
                    silence=silence,
                    settles=False,
                )
                if caster is None:
                    self._note_start(first.fields.spell)
                patience = first.fields.get("cast_ms", 0) / 1000 + self._session.timeout
                gone = await self._session.wait(end, "the spell to go off", patience)
        await world.barrier.settle()
        return _cast_of(gone.fields)

    def _note_start(self, spell: int) -> None:
        speed = self._world.me.stats.cast_speed
        self._recent = (*self._recent[-_MOST_RECENT:], (spell, self._session.now(), speed))

    def _global_cooldown(self, of: int | None) -> float:
        """Spells of one category share it. For None, it is the longest of any."""
        now, ends = self._session.now(), []
        rows = self._world.game.global_cooldowns if self._recent else {}
        for spell, start, speed in self._recent:
            row = rows.get(spell, USUAL_GLOBAL_COOLDOWN)
            if of is None or rows.get(of, row).category == row.category:
                ends.append(start + row.lasts(speed))
        return max([now, *ends]) - now

    def _give_up(self, doing: str, end: Any) -> None:
        def fail() -> None:
            if not end.done():
                end.set_exception(refused(doing, reasons.Reason("interrupted")))

        self._world.barrier.after_read(fail)

    def _is_rank_of(self, cast: int, asked: int) -> bool:
        """A server lowers a buff's rank for a low target. Without names, any start may be that."""
        name = self._world.game.spell_name
        return name(cast) == name(asked)

    def _not_tamed(self, message: Any) -> reasons.Reason:
        return TAMING.of(self._session.build, message.reason)

    def _reason(self, result: Any) -> reasons.Reason | None:
        failed = result.reason is not None
        return reasons.CAST.of(self._session.build, result.reason) if failed else None

    def _is_own(self, message: Any) -> bool:
        return bool(message.get("caster", self._world.guid) == self._world.guid)

    def _begin(self, spell: int, milliseconds: int, *, channels: bool) -> None:
        self._spell, self._channels = spell if milliseconds else 0, channels
        self._until = self._session.now() + milliseconds / 1000

    def _finish(self, spell: int) -> None:
        if spell == self._spell and not self._channels:
            self._spell = 0

    @handles(_START)
    def _on_start(self, start: Any) -> None:
        if self._is_own(start) and start.cast_ms:
            self._begin(start.spell, start.cast_ms, channels=False)
        if self._session.listeners:
            self._session.emit(CastStarted(Guid(start.caster), start.spell, start.cast_ms / 1000))

    @handles(_GO)
    def _on_go(self, go: Any) -> None:
        if self._is_own(go):
            self._finish(go.spell)
            self._cool_as_usual(go.spell)
        if self._session.listeners:
            self._session.emit(_cast_of(go))

    @handles(_RESULT)
    def _on_result(self, result: Any) -> None:
        if reason := self._reason(result):
            if reason.text == "interrupted":  # that gives the global cooldown back
                self._recent = tuple(cast for cast in self._recent if cast[0] != result.spell)
            self._session.emit(CastFailed(result.spell, reason.text))

    @handles(_BROKEN)
    def _on_broken(self, message: Any) -> None:
        if self._is_own(message):
            self._finish(message.spell)
        self._session.emit(CastInterrupted(Guid(message.caster), message.spell))

    @handles("SMSG_SPELL_DELAYED")
    def _on_delayed(self, message: Any) -> None:
        if self._is_own(message):
            self._until += message.delay_ms / 1000

    @handles("MSG_CHANNEL_START", "MSG_CHANNEL_UPDATE")
    def _on_channel(self, message: Any) -> None:
        if self._is_own(message) and ("spell" in message or self._channels):
            self._begin(message.get("spell", self._spell), message.remaining_ms, channels=True)


def _aim(target: Aim) -> dict[str, Any]:
    if target is None:
        return {"mask": 0}
    if isinstance(target, Position):
        check_coordinates(*target.point)
        return {"mask": wire.TARGET_PLACE, "place": dict(zip("xyz", target.point, strict=True))}
    guid = Guid(guid_of(target))
    return {"mask": _MASKS.get(guid.kind, wire.TARGET_UNIT), "guid": guid}


def _cast_of(go: Any) -> Cast:
    misses = {Guid(m.guid): word_for(wire.MISSES, m.reason, "miss") for m in go.misses or ()}
    return Cast(Guid(go.caster), go.spell, tuple(map(Guid, go.hits or ())), misses)
