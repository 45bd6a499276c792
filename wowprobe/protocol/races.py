"""Races, classes and genders, with the numbers that the wire uses."""

from enum import IntEnum
from functools import cache
from typing import Self

from wowprobe.errors import InputError, suggestion
from wowprobe.protocol.builds import Build


class Named(IntEnum):
    """A number that players know by a name."""

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")

    @classmethod
    def named(cls, wanted: "str | int") -> Self:
        """The member with this name, in any case and with or without spaces, or this number."""
        letters = "".join(filter(str.isalnum, str(wanted))).upper()
        for member in cls:
            if letters in (member.name.replace("_", ""), str(member.value)):
                return member
        hint = suggestion(str(wanted), map(str, cls))
        raise InputError(f"Unknown {cls.__name__.lower()} {wanted!r}. {hint}")

    @classmethod
    def describe(cls, number: int) -> str:
        """The name for a number from a server, which a modded one may have added."""
        return next((str(m) for m in cls if m == number), f"{cls.__name__.lower()} {number}")


class Race(Named):
    HUMAN = 1
    ORC = 2
    DWARF = 3
    NIGHT_ELF = 4
    UNDEAD = 5
    TAUREN = 6
    GNOME = 7
    TROLL = 8
    BLOOD_ELF = 10
    DRAENEI = 11


class Class(Named):
    WARRIOR = 1
    PALADIN = 2
    HUNTER = 3
    ROGUE = 4
    PRIEST = 5
    DEATH_KNIGHT = 6
    SHAMAN = 7
    MAGE = 8
    WARLOCK = 9
    DRUID = 11


class Gender(Named):
    MALE = 0
    FEMALE = 1


_HORDE = (Race.ORC, Race.UNDEAD, Race.TAUREN, Race.TROLL, Race.BLOOD_ELF)
_ORCISH, _COMMON = 1, 7


def is_horde(race: int) -> bool:
    return race in _HORDE


def language(race: int) -> int:
    """The language of the race's faction. Servers drop chat in one that the speaker lacks."""
    return _ORCISH if is_horde(race) else _COMMON


def check_playable(b: Build, race: Race, class_: Class) -> None:
    """Refuse what the build does not have at all. Which pairs are allowed is up to the server."""
    if race in b.pick((Race.BLOOD_ELF, Race.DRAENEI), (), ()):
        raise InputError(f"Build {b} has no {race} race.")
    if class_ is Class.DEATH_KNIGHT and b.pick(True, True, False):
        raise InputError(f"Build {b} has no {class_} class.")


_CLASSES = {
    Race.HUMAN: "warrior paladin rogue priest mage warlock",
    Race.ORC: "warrior hunter rogue shaman warlock",
    Race.DWARF: "warrior paladin hunter rogue priest",
    Race.NIGHT_ELF: "warrior hunter rogue priest druid",
    Race.UNDEAD: "warrior rogue priest mage warlock",
    Race.TAUREN: "warrior hunter shaman druid",
    Race.GNOME: "warrior rogue mage warlock",
    Race.TROLL: "warrior hunter rogue priest shaman mage",
    Race.BLOOD_ELF: "paladin hunter rogue priest mage warlock",
    Race.DRAENEI: "warrior paladin hunter priest shaman mage",
}


@cache
def stock_pairs(b: Build) -> tuple[tuple[Race, Class], ...]:
    """What the game lets a player make. Death knights, who start in a world apart, come last."""
    races = list(Race)[: b.pick(8, 10, 10)]
    pairs = [(race, Class.named(name)) for race in races for name in _CLASSES[race].split()]
    knights = [(race, Class.DEATH_KNIGHT) for race in races if b.pick(False, False, True)]
    return (*pairs, *knights)
