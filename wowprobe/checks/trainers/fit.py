"""Which lessons a server shows to a race and a class."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from wowprobe.checks.inputs import Inputs
from wowprobe.dbc import GameData
from wowprobe.serverdb.trainers import Ability, Course
from wowprobe.sweeping.characters import Pair, Wish

_NOT_TRAINABLE = 0x100


class Fit:
    def __init__(self, inputs: Inputs, from_tables: Mapping[int, Sequence[Ability]]) -> None:
        def rows(name: str) -> Iterable[dict[str, Any]]:
            return (inputs.data.table(name) if isinstance(inputs.data, GameData) else None) or ()

        abilities = defaultdict(list)
        for row in () if from_tables else rows("SkillLineAbility"):
            abilities[row["spell"]].append(Ability(row["skill"], row["races"], row["classes"]))
        self._abilities: Mapping[int, Sequence[Ability]] = from_tables or abilities
        self._skills = defaultdict(list)
        for row in rows("SkillRaceClassInfo"):
            self._skills[row["skill"]].append(row)
        self._fits = cache(self._work_out)

    def shows(self, course: Course, pair: Pair) -> bool | None:
        """Whether every core lists it. None if the game data that would tell is missing."""
        if not self._abilities:
            return None
        # Some cores ask this of the lesson, and others of the spell that it teaches.
        answers = {self._fits(spell, pair) for spell in (course.id, *course.taught[:1])}
        return False if False in answers else None if None in answers else True

    def best_classes(self, courses: Sequence[Course], pairs: Sequence[Pair]) -> int:
        """A mask of those that see the most. A weapon master has nothing for some classes."""
        counts = {
            class_: sum(self.shows(course, (race, class_)) is not False for course in courses)
            for class_, race in {class_: race for race, class_ in pairs}.items()
        }
        most = max(counts.values(), default=0)
        return sum(1 << class_ - 1 for class_, count in counts.items() if count == most)

    def _work_out(self, spell: int, pair: Pair) -> bool | None:
        if not (abilities := self._abilities.get(spell)):
            return True
        if not (skills := [a.skill for a in abilities if _allows(a.races, a.classes, pair)]):
            return False
        if not self._skills:
            return None
        rows = [
            r for s in skills for r in self._skills[s] if _allows(r["races"], r["classes"], pair)
        ]
        return bool(rows) and not any(row["flags"] & _NOT_TRAINABLE for row in rows)


def _allows(races: int, classes: int, pair: Pair) -> bool:
    return Wish(races=races, classes=classes).fits(*pair)
