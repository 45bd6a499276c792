"""Whether any player at all could meet a condition.

Tests that we cannot relate to each other count as independent. That allows more players than
there are, so "nobody" is never said wrongly.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping
from itertools import product

from wowprobe.protocol.races import Race
from wowprobe.serverdb.conditions import COMPARISONS, Need, all_of, negated, team_need

_MOST_PLAYERS = 20_000
_TEAMS = [team_need(team).value for team in ("alliance", "horde")]
_ALLIANCE = (Race.HUMAN, Race.DWARF, Race.NIGHT_ELF, Race.GNOME, Race.DRAENEI)
_RACE_TEAMS = {race.value: _TEAMS[race not in _ALLIANCE] for race in Race}


def is_possible(need: Need) -> bool | None:
    """None if it has too many parts to work out."""
    choices: defaultdict[Hashable, set[int]] = defaultdict(set)
    for test in need.tests():
        choices[_variable(test)] |= _values(test)
    if math.prod(map(len, choices.values())) > _MOST_PLAYERS:
        return None
    players = (dict(zip(choices, each, strict=True)) for each in product(*choices.values()))
    return any(_meets(need, player) for player in players if _exists(player))


def can_fail(need: Need, *, given: Need) -> bool:
    """Whether there is a player who meets `given` and not `need`."""
    return bool(is_possible(all_of([given, negated(need)])))


def _variable(test: Need) -> Hashable:
    if test.kind in ("team", "race", "class", "level", "rank", "patch"):
        return test.kind
    return (test.kind, test.value, test.detail) if test.kind == "item" else test


def _values(test: Need) -> set[int]:
    """Enough values of its variable to give each answer."""
    match test.kind:
        case "team":
            return set(_TEAMS)
        case "race" | "class":
            return set(range(1, max(test.value.bit_length(), max(Race)) + 2))
        case "level":
            return {max(test.value + step, 1) for step in (-1, 0, 1)}
        case "rank" | "patch":
            return {test.value + step for step in (-1, 0, 1)}
        case "item":
            return {0, test.count}
    return {0, 1}


def _exists(player: Mapping[Hashable, int]) -> bool:
    team = _RACE_TEAMS.get(player.get("race", 0))
    return team is None or player.get("team", team) == team


def _meets(need: Need, player: Mapping[Hashable, int]) -> bool:
    match need.kind:
        case "and":
            return all(_meets(part, player) for part in need.parts)
        case "or":
            return any(_meets(part, player) for part in need.parts)
        case "not":
            return not _meets(need.parts[0], player)
    value = player[_variable(need)]
    match need.kind:
        case "team":
            return value == need.value
        case "race" | "class":
            return bool(need.value >> (value - 1) & 1)
        case "level" | "rank" | "patch":
            return COMPARISONS[need.compare](value, need.value)
        case "item":
            return value >= need.count
    return bool(value)
