"""What a condition asks of a character, in the same words for every core."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from wowprobe.cores.traits import Schema

_TEAMS = {469: "alliance", 67: "horde"}
_COMPARISONS: Mapping[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "<=": operator.le,
}
_MOST_ITEMS = 20
_MOST_WAYS = 64
_FIRST_PHASE = 1


@dataclass(frozen=True, slots=True)
class Need:
    """A test of a character or of the world; or `and`, `or` or `not` of such `parts`."""

    kind: str
    """As in a core's `Schema.conditions`; `other` for one that we cannot work out."""
    value: int = 0
    count: int = 1
    compare: str = ">="
    parts: tuple["Need", ...] = ()

    def __str__(self) -> str:
        match self.kind:
            case "and" | "or":
                words = (f"({p})" if p.kind in ("and", "or") else str(p) for p in self.parts)
                return f" {self.kind} ".join(words) or "nothing"
            case "not":
                (part,) = self.parts
                return f"not ({part})" if part.parts else f"not {part}"
            case "team":
                return _TEAMS.get(self.value, f"team {self.value}").capitalize()
            case "level" | "rank":
                return f"{self.kind} " + _AMOUNTS[self.compare].format(self.value)
            case "item" if self.count > 1:
                return f"{self.count} of item {self.value}"
        return _WORDS.get(self.kind, f"{self.kind} {{}}").format(self.value)


_AMOUNTS = {"==": "{}", ">": "above {}", "<": "below {}", ">=": "{} or more", "<=": "{} or less"}
_WORDS = {
    "quest rewarded": "quest {} handed in",
    "quest taken": "quest {} in the log",
    "quest complete": "quest {} complete",
    "quest untouched": "quest {} never taken",
    "equipped item": "item {} worn",
    "other": "a condition of type {}",
    "missing": "condition {}, which does not exist",
    "code": "a check in the server's code",
}
NOTHING = Need("and")


def all_of(parts: Iterable[Need]) -> Need:
    return _joined("and", parts)


def any_of(parts: Iterable[Need]) -> Need:
    return _joined("or", parts)


def negated(need: Need) -> Need:
    return Need("not", parts=(need,))


def team_need(team: str) -> Need:
    return Need("team", next(number for number, name in _TEAMS.items() if name == team))


def _joined(kind: str, parts: Iterable[Need]) -> Need:
    flat = [inner for part in parts for inner in (part.parts if part.kind == kind else (part,))]
    return flat[0] if len(flat) == 1 else Need(kind, parts=tuple(flat))


def read_need(type: int, first: int, second: int, schema: Schema) -> Need:
    """A row of `conditions` that refers to no other."""
    match kind := schema.conditions.get(type, "other"):
        case "nothing":
            return NOTHING
        case "no aura" | "no item":
            return negated(Need(kind.removeprefix("no "), first))
        case "item":
            return Need(kind, first, count=max(second, 1))
        case "rank range":
            return all_of([Need("rank", first), Need("rank", second, compare="<=")])
        case "level" | "rank" if second in range(len(schema.level_comparisons)):
            return Need(kind, first, compare=schema.level_comparisons[second])
        case "level" | "rank" | "other":
            return Need("other", type)
    return Need(kind, first)


class Character(Protocol):
    """A new character, but for these. It is a frozen dataclass."""

    @property
    def team(self) -> str: ...
    @property
    def level(self) -> int | None: ...
    @property
    def items(self) -> tuple[int, ...]: ...
    @property
    def quests(self) -> tuple[int, ...]: ...
    @property
    def rewarded(self) -> tuple[int, ...]: ...
    @property
    def auras(self) -> tuple[int, ...]: ...


C = TypeVar("C", bound=Character)


def holds(need: Need, who: Character) -> bool | None:
    """None if that hangs on something else, such as a game event."""
    value = need.value
    match need.kind:
        case "and" | "or":
            answers, decisive = [holds(part, who) for part in need.parts], need.kind == "or"
            return decisive if decisive in answers else None if None in answers else not decisive
        case "not":
            answer = holds(need.parts[0], who)
            return None if answer is None else not answer
        case "team":
            return _TEAMS.get(value) == who.team
        case "level":
            return None if who.level is None else _COMPARISONS[need.compare](who.level, value)
        case "rank":
            return _COMPARISONS[need.compare](0, value)
        case "item":
            return who.items.count(value) >= need.count
        case "aura":
            return value in who.auras
        case "quest taken":
            return value in who.quests
        case "quest rewarded":
            return value in who.rewarded
        case "quest untouched":
            return value not in (*who.quests, *who.rewarded)
        case "equipped item" | "achievement":
            return False
        case "quest complete":
            return None if value in who.quests else False
        case "phase":
            return True if value & _FIRST_PHASE else None
    return None


def meeting(need: Need, who: C, *, can_reward: bool) -> C | None:
    """`who`, changed so that it meets the need as far as that can be told. None if it cannot."""
    ways = [way for way in _ways(need, who, can_reward) if holds(need, way) is not False]
    return next((way for way in ways if holds(need, way)), next(iter(ways), None))


def _ways(need: Need, who: C, can_reward: bool) -> list[C]:
    if holds(need, who):
        return [who]
    if need.kind == "or":
        return [way for part in need.parts for way in _ways(part, who, can_reward)][:_MOST_WAYS]
    if need.kind == "and":
        ways = [who]
        for part in need.parts:
            ways = [more for way in ways for more in _ways(part, way, can_reward)][:_MOST_WAYS]
        return ways
    changed: list[C] = [replace(who, **change) for change in _changes(need, who, can_reward)]  # type: ignore[type-var]
    return [way for way in (*changed, who) if holds(need, way) is not False]


def _changes(need: Need, who: Character, can_reward: bool) -> Iterator[dict[str, Any]]:
    value, inner = need.value, need.parts[0] if need.parts else need
    if inner.kind == "team":
        yield {"team": "horde" if who.team == "alliance" else "alliance"}
    elif inner.kind == "level":
        levels = (inner.value, inner.value + 1, inner.value - 1)
        yield from ({"level": level} for level in levels if 1 <= level <= 255)
    elif need.kind == "item" and need.count <= _MOST_ITEMS:
        yield {"items": (*who.items, *[value] * (need.count - who.items.count(value)))}
    elif need.kind == "aura":
        yield {"auras": (*who.auras, value)}
    elif need.kind == "quest taken":
        yield {"quests": (*who.quests, value)}
    elif need.kind == "quest rewarded" and can_reward:
        yield {"rewarded": (*who.rewarded, value)}
