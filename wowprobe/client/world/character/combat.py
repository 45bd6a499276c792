"""Melee, and the combat log."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Arrived, Event
from wowprobe.client.requests import cannot
from wowprobe.client.world.objects.kinds import Unit
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.objects.templates import word_for
from wowprobe.client.world.subject import Subject, family, handles
from wowprobe.errors import DeadlineError, RefusedError
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.combat import SWING_ERRORS, swing_outcome
from wowprobe.protocol.reasons import Reason

if TYPE_CHECKING:
    from wowprobe.client.world import World

_CAUSES = ("fatigue", "drowning", "falling", "lava", "slime", "fire")
_HURTS, _HEALS = (3, 89), (8, 20)
"""Types of aura."""
_CRITICAL_SPELL, _HOSTILE = 0x2, 2
_GLANCE = 0.25
"""Seconds between looks at an opponent."""


@dataclass(frozen=True)
class Damaged(Event):
    """A swing, a spell or the surroundings hit a unit in sight, or tried to."""

    chatty = True
    attacker: Guid | None
    victim: Guid
    amount: int
    spell: int | None
    outcome: str
    """`hit`, `critical`, `miss`, `dodge` and so on; `tick`; or a cause, such as `falling`."""


@dataclass(frozen=True)
class Healed(Event):
    chatty = True
    healer: Guid
    target: Guid
    amount: int
    spell: int


@dataclass(frozen=True)
class Aggroed(Event):
    """A creature in sight has picked a fight."""

    chatty = True
    creature: Guid


@dataclass(frozen=True)
class Killed(Event):
    """The bot, or its group, has the kill."""

    killer: Guid
    victim: Guid


@dataclass(frozen=True)
class SwingFailed(Event):
    reason: str


class Combat(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.victim: Guid | None = None
        """Whom the bot is swinging at."""

    async def attack(self, target: Target) -> None:
        """Select and face the target, and start to swing. Too far away, each swing fails."""
        guid, own = guid_of(target), self._world.guid
        await self._world.barrier.catch_up()
        self._world.objects.face(guid)
        if self.victim == guid:
            return
        unit = self._world.objects.get(guid)
        dead = isinstance(unit, Unit) and not unit.is_alive
        reason = "the target is dead" if dead else "the target is friendly, or out of sight"

        def stopped(stop: Any) -> Reason | None:
            ours = stop.attacker == own and stop.victim in (guid, 0, None)
            return Reason(reason) if ours and not self._world.barrier.swing_was_marker else None

        self._session.send("CMSG_SET_SELECTION", guid=guid)
        await self._world.requests.ask(
            f"attack {unit or target}",
            "CMSG_ATTACKSWING",
            {"guid": guid},
            {"SMSG_ATTACKSTART": lambda start: start.attacker == own},
            refusals={"SMSG_ATTACKSTOP": stopped},
            silence="" if self._world.me.is_alive else "the bot is dead",
        )

    async def stop(self) -> None:
        await self._world.requests.tell("CMSG_ATTACKSTOP")

    async def kill(self, target: Target, *, timeout: float = 120.0) -> None:
        """Run up to the target, and keep at it with the weapon until it is dead."""
        world, deadline = self._world, self._session.now() + timeout
        unit = world.objects.seen(target, "kill")
        if not isinstance(unit, Unit):
            raise cannot(f"kill {unit}", "it is not a unit")
        while unit.is_alive:
            if not world.me.is_alive:
                raise cannot(f"kill {unit}", "the bot is dead")
            if self._session.now() > deadline:
                left = f"{unit.health} of {unit.max_health}"
                raise DeadlineError(
                    f"Waited {timeout:g} s for {unit} to die. Its health is {left}."
                )
            end = await world.objects.walk_to(unit)
            await world.barrier.catch_up()
            if isinstance(end, Arrived) and unit.is_alive and self.victim != unit.guid:
                try:
                    await self.attack(unit)
                except RefusedError:
                    await world.barrier.settle()  # it may have died, and its health be on the way
                    if unit.is_alive:
                        raise
            await self._session.sleep(_GLANCE)
        await world.barrier.settle()  # the experience, the quest's count and the loot follow

    def _log(self, entry: Any, outcome: str) -> None:
        attacker, victim = Guid(entry.get("attacker", 0)) or None, Guid(entry.victim)
        self._session.emit(Damaged(attacker, victim, entry.amount, entry.get("spell"), outcome))

    @handles("SMSG_ATTACKSTART")
    def _on_start(self, start: Any) -> None:
        if start.attacker == self._world.guid:
            self.victim = Guid(start.victim)

    @handles("SMSG_ATTACKSTOP", "SMSG_CANCEL_COMBAT")
    def _on_stop(self, stop: Any) -> None:
        if "attacker" in stop and self._world.barrier.swing_was_marker:
            return
        own = stop.get("attacker", self._world.guid) == self._world.guid
        if own and stop.get("victim") in (self.victim, 0, None):
            self.victim = None

    @handles("SMSG_ATTACKERSTATEUPDATE")
    def _on_swing(self, swing: Any) -> None:
        if self._session.listeners:
            self._log(swing, swing_outcome(self._session.build, swing))

    @handles("SMSG_SPELLNONMELEEDAMAGELOG")
    def _on_spell_damage(self, entry: Any) -> None:
        self._log(entry, "critical" if entry.flags & _CRITICAL_SPELL else "hit")

    @handles("SMSG_ENVIRONMENTALDAMAGELOG")
    def _on_surroundings(self, entry: Any) -> None:
        self._log(entry, word_for(_CAUSES, entry.cause, "cause"))

    @handles("SMSG_PERIODICAURALOG")
    def _on_tick(self, entry: Any) -> None:
        if entry.aura in _HURTS:
            self._log(entry, "tick")
        elif entry.aura in _HEALS:
            self._on_heal(entry)

    @handles("SMSG_SPELLHEALLOG")
    def _on_heal(self, heal: Any) -> None:
        self._session.emit(Healed(Guid(heal.attacker), Guid(heal.victim), heal.amount, heal.spell))

    @handles("SMSG_AI_REACTION")
    def _on_reaction(self, message: Any) -> None:
        if message.reaction == _HOSTILE:
            self._session.emit(Aggroed(Guid(message.guid)))

    @handles("SMSG_PARTYKILLLOG")
    def _on_kill(self, kill: Any) -> None:
        self._session.emit(Killed(Guid(kill.killer), Guid(kill.victim)))

    @handles("SMSG_POWER_UPDATE")
    def _on_power(self, message: Any) -> None:
        world = self._world
        unit = world.me if message.guid == world.guid else world.objects.get(message.guid)
        if unit is not None and (index := world.at.health + 1 + message.kind) < world.at.max_health:
            unit.fields[index] = message.amount

    def _on_swing_error(self, message: Any, reason: str) -> None:
        self._session.emit(SwingFailed(reason))

    _handlers = (*family(_on_swing_error, {name: row[1] for name, row in SWING_ERRORS.items()}),)
