"""The character sheet, which a server tells only to a character and to a pet's owner."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass

from wowprobe.protocol.fields import SCHOOLS, Fields


@dataclass(frozen=True, slots=True)
class Stats:
    """As they were when it was read, so that one can be compared with a later one."""

    strength: int
    agility: int
    stamina: int
    intellect: int
    spirit: int
    armor: int
    resistances: Mapping[str, int]
    attack_power: int
    ranged_attack_power: int
    damage: Mapping[str, tuple[float, float]]
    """The least and the most, for `main hand`, `off hand` and `ranged`."""
    attack_speeds: Mapping[str, float]
    """Seconds between swings, likewise."""
    cast_speed: float
    """What cast times are multiplied by."""
    chances: Mapping[str, float]
    """Percent, to `block`, `dodge`, `parry` and so on. This and the rest are empty for a pet."""
    spell_power: Mapping[str, int]
    """The bonus damage of each school and, from 8606, `healing`."""
    ratings: Mapping[str, int]


def read_stats(at: Fields, fields: Mapping[int, int], *, is_player: bool) -> Stats:
    def read(code: str, index: int) -> tuple[int, ...]:
        return struct.unpack(code, fields.get(index, 0).to_bytes(4, "little"))

    def whole(index: int) -> int:
        return read("<i", index)[0]

    def real(index: int) -> float:
        return round(float(read("<f", index)[0]), 4)

    def attack_power(index: int) -> int:
        return int((whole(index) + sum(read("<2h", index + 1))) * (1 + real(index + 2)))

    schools = tuple(enumerate(SCHOOLS))[1:]
    chances, spell_power, ratings = {}, {}, {}
    if is_player:
        chances = {name: real(index) for name, index in at.chances.items()}
        for n, school in schools:
            less = abs(whole(at.spell_power + len(SCHOOLS) + n))
            spell_power[school] = whole(at.spell_power + n) - less
        if at.healing_power is not None:
            spell_power["healing"] = whole(at.healing_power)
        ratings = {name: whole(index) for name, index in at.ratings.items()}
    return Stats(
        strength=whole(at.stats),
        agility=whole(at.stats + 1),
        stamina=whole(at.stats + 2),
        intellect=whole(at.stats + 3),
        spirit=whole(at.stats + 4),
        armor=whole(at.resistances),
        resistances={school: whole(at.resistances + n) for n, school in schools},
        attack_power=attack_power(at.attack_power),
        ranged_attack_power=attack_power(at.attack_power + 3),
        damage={hand: (real(index), real(index + 1)) for hand, index in at.damage.items()},
        attack_speeds={hand: whole(at.attack_times + n) / 1000 for n, hand in enumerate(at.damage)},
        cast_speed=real(at.cast_speed),
        chances=chances,
        spell_power=spell_power,
        ratings=ratings,
    )
