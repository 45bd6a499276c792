"""What the fields of any unit say, be it the bot or another."""

from typing import TYPE_CHECKING

from wowprobe.protocol import fields as flags
from wowprobe.protocol.fields import Fields, wide
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.races import Class, Race

if TYPE_CHECKING:
    from wowprobe.client.world import World
    from wowprobe.client.world.objects.auras import Aura

_POWERS = ("mana", "rage", "focus", "energy", "happiness", "runes", "runic power")
_IN_TENTHS = ("rage", "runic power")


def power_name(kind: int) -> str:
    return _POWERS[kind] if kind < len(_POWERS) else f"power {kind}"


def power_points(kind: str, value: int) -> int:
    """As a player sees it."""
    return value // 10 if kind in _IN_TENTHS else value


class Vitals:
    __slots__ = ()

    fields: dict[int, int]
    _world: "World"

    @property
    def guid(self) -> Guid:
        raise NotImplementedError

    @property
    def _at(self) -> Fields:
        return self._world.at

    @property
    def level(self) -> int:
        return self.fields.get(self._at.level, 0)

    @property
    def health(self) -> int:
        """Of other units, a 5875 or 8606 server may give only a percentage."""
        return self.fields.get(self._at.health, 0)

    @property
    def max_health(self) -> int:
        return self.fields.get(self._at.max_health, 0)

    @property
    def power_kind(self) -> str:
        """`mana`, `rage`, `energy` and so on."""
        return power_name(self._identity(3))

    @property
    def power(self) -> int:
        return self._power(self._at.health)

    @property
    def max_power(self) -> int:
        return self._power(self._at.max_health)

    @property
    def race(self) -> str:
        return Race.describe(self._identity(0))

    @property
    def class_(self) -> str:
        return Class.describe(self._identity(1))

    @property
    def is_ghost(self) -> bool:
        return self._has(flags.PLAYER_GHOST)

    @property
    def is_alive(self) -> bool:
        return self.health > 0 and not self.is_ghost

    @property
    def in_combat(self) -> bool:
        return bool(self.fields.get(self._at.unit_flags, 0) & flags.UNIT_IN_COMBAT)

    @property
    def states(self) -> frozenset[str]:
        """Of `stunned`, `silenced`, `pacified`, `disarmed`, `confused` and `fleeing`."""
        unit_flags = self.fields.get(self._at.unit_flags, 0)
        return frozenset(state for state, flag in flags.UNIT_STATES.items() if unit_flags & flag)

    @property
    def target_guid(self) -> Guid | None:
        return Guid(wide(self.fields, self._at.target)) or None

    @property
    def auras(self) -> "list[Aura]":
        return self._world.auras.on(self.guid, self.fields)

    def _power(self, after: int) -> int:
        return power_points(self.power_kind, self.fields.get(after + 1 + self._identity(3), 0))

    def _has(self, flag: int) -> bool:
        return bool(self.fields.get(self._at.player_flags, 0) & flag)

    def _identity(self, byte: int) -> int:
        return self.fields.get(self._at.unit_bytes, 0) >> 8 * byte & 0xFF
