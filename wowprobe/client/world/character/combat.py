"""Melee, and who fights whom."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Arrived, Event
from wowprobe.client.requests import cannot
from wowprobe.client.world.character.combat_log import CombatLog
from wowprobe.client.world.objects.kinds import Creature, Unit
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject, family, handles
from wowprobe.errors import DeadlineError, RefusedError
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.combat import SWING_ERRORS
from wowprobe.protocol.reasons import Reason

if TYPE_CHECKING:
    from wowprobe.client.world import World

_HOSTILE = 2
_GLANCE = 0.25
"""Seconds between looks at an opponent."""


@dataclass(frozen=True)
class AttackStarted(Event):
    """A unit in sight starts to swing at a victim, or turns to another."""

    chatty = True
    attacker: Guid
    victim: Guid


@dataclass(frozen=True)
class AttackStopped(Event):
    chatty = True
    attacker: Guid
    victim: Guid | None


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

    @property
    def attackers(self) -> list[Creature]:
        """The creatures whose aggro the bot has, nearest first."""
        near = self._world.objects.nearby("creature", alive=True)
        fighting = (unit for unit in near if isinstance(unit, Creature) and unit.in_combat)
        return [unit for unit in fighting if unit.target_guid == self._world.guid]

    def log(self) -> CombatLog:
        """`async with` this around a fight, to keep what the combat log says of it."""
        return CombatLog(self._world)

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

        self._world.objects._select(guid)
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

    @handles("SMSG_ATTACKSTART")
    def _on_start(self, start: Any) -> None:
        if start.attacker == self._world.guid:
            self.victim = Guid(start.victim)
        if self._session.listeners:
            self._session.emit(AttackStarted(Guid(start.attacker), Guid(start.victim)))

    @handles("SMSG_ATTACKSTOP", "SMSG_CANCEL_COMBAT")
    def _on_stop(self, stop: Any) -> None:
        if "attacker" in stop and self._world.barrier.swing_was_marker:
            return
        own = stop.get("attacker", self._world.guid) == self._world.guid
        if own and stop.get("victim") in (self.victim, 0, None):
            self.victim = None
        if "attacker" in stop and self._session.listeners:
            self._session.emit(AttackStopped(Guid(stop.attacker), Guid(stop.victim or 0) or None))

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
