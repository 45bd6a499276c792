"""What a condition asks of a character, in the same words for every core."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol, TypeVar

from wowprobe.cores.traits import Schema
from wowprobe.protocol.fields import DISHONORED_RANKS, TOP_RANK
from wowprobe.protocol.races import Class, Race

_TEAMS = {469: "alliance", 67: "horde"}
COMPARISONS: Mapping[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "<=": operator.le,
}
_MOST_ITEMS = 20
_MOST_WAYS = 64
_FIRST_PHASE = 1
_FIRST_PATCH = 2
"""vmangos's patch 0 is 1.2."""
_ITEM_IN_BAGS = 2
_STANDINGS = (
    "hated", "hostile", "unfriendly", "neutral", "friendly", "honored", "revered", "exalted",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Need:
    """A test of a character or of the world; or `and`, `or` or `not` of such `parts`."""

    kind: str
    """As in a core's `Schema.conditions`; `other` for one that we cannot work out."""
    value: int = 0
    count: int = 1
    compare: str = ">="
    parts: tuple["Need", ...] = ()
    detail: tuple[int, ...] = ()
    """The row's type and further values, where the rest does not tell two tests apart."""

    def __str__(self) -> str:
        return self.words()

    def words(self, name: Callable[[str, int], str] = lambda subject, id: str(id)) -> str:
        """`name` spells the id of an "item" or a "quest"."""
        match self.kind:
            case "and" | "or":
                words = (
                    f"({part.words(name)})" if part.kind in ("and", "or") else part.words(name)
                    for part in self.parts
                )
                return f" {self.kind} ".join(words) or "nothing"
            case "not":
                (part,) = self.parts
                return f"not ({part.words(name)})" if part.parts else f"not {part.words(name)}"
            case "team":
                return _TEAMS.get(self.value, f"team {self.value}").capitalize()
            case "level" | "rank":
                return f"{self.kind} " + _AMOUNTS[self.compare].format(self.value)
            case "patch":
                return "patch " + _PATCHES[self.compare].format(f"1.{self.value + _FIRST_PATCH}")
            case "distance":
                return "a distance of " + _AMOUNTS[self.compare].format(f"{self.value} yd")
            case "race" | "class":
                return _members(self.kind, self.value)
            case "reputation":
                standing = _STANDINGS[self.count] + _REPUTATIONS[self.compare]
                return f"{standing} with faction {self.value}"
            case "skill":
                return f"skill {self.value} at {self.count} or more"
            case "item" if self.count > 1:
                return f"{self.count} of item {name('item', self.value)}"
        id = name(self.subject, self.value) if self.subject else self.value
        return _WORDS.get(self.kind, f"{self.kind} {{}}").format(id)

    @property
    def subject(self) -> Literal["item", "quest"] | None:
        """What `value` is the id of, if one of these."""
        if self.kind in ("item", "equipped item"):
            return "item"
        return "quest" if self.kind.startswith("quest") else None

    def tests(self) -> Iterator["Need"]:
        """All that it combines, at any depth."""
        if self.kind not in ("and", "or", "not"):
            yield self
        for part in self.parts:
            yield from part.tests()


def _members(kind: str, mask: int) -> str:
    names = {each.value: str(each) for each in (Race if kind == "race" else Class)}
    members = [names.get(bit + 1, str(bit + 1)) for bit in range(32) if mask >> bit & 1]
    return f"{kind} {'/'.join(members)}"


_PATCHES = {"==": "{}", ">=": "{} or later", "<=": "{} or earlier"}
_REPUTATIONS = {">=": " or better", "<=": " or worse"}
_AMOUNTS = {"==": "{}", ">": "above {}", "<": "below {}", ">=": "{} or more", "<=": "{} or less"}
_WORDS = {
    "quest rewarded": "quest {} handed in",
    "quest taken": "quest {} in the log",
    "quest complete": "quest {} complete",
    "quest untouched": "quest {} never taken",
    "quest available": "quest {} on offer",
    "equipped item": "item {} worn",
    "nearby creature": "creature {} nearby",
    "nearby object": "game object {} nearby",
    "explored": "area {} explored",
    "encounter": "encounter {} done",
    "other": "a condition of type {}",
    "missing": "condition {}, which does not exist",
    "unread": "condition {}",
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


def read_need(type: int, first: int, second: int, schema: Schema, rest: Sequence[int] = ()) -> Need:
    """A row of `conditions` that refers to no other."""
    detail = (type, second, *rest) if second or any(rest) else ()
    match kind := schema.conditions.get(type, "other"):
        case "nothing":
            return NOTHING
        case "no aura" | "no item":
            return negated(Need(kind.removeprefix("no "), first, detail=(type, second, *rest)))
        case "item":
            with_bank = type != _ITEM_IN_BAGS or any(rest)
            return Need(kind, first, count=max(second, 1), detail=(type,) if with_bank else ())
        case "race and class":
            masks = {"race": first, "class": second}
            return all_of(Need(kind, mask) for kind, mask in masks.items() if mask)
        case "reputation" | "reputation at most" if second in range(len(_STANDINGS)):
            return Need("reputation", first, second, ">=" if kind == "reputation" else "<=")
        case "skill":
            return Need(kind, first, second)
        case "team" | "quest rewarded":
            return Need(kind, first)
        case "rank range":  # counted as in the update field
            least, most = max(first - DISHONORED_RANKS, min(first, 1)), second - DISHONORED_RANKS
            return all_of([Need("rank", least), Need("rank", max(most, 0), compare="<=")])
        case "level" | "rank" | "patch" | "distance" if second in range(
            len(schema.level_comparisons)
        ):
            return Need(kind, first, compare=schema.level_comparisons[second])
        case (
            "level" | "rank" | "patch" | "distance" | "reputation" | "reputation at most" | "other"
        ):
            return Need("other", type, detail=(first, second, *rest))
    return Need(kind, first, detail=detail)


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
    @property
    def rank(self) -> int: ...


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
            return None if who.level is None else COMPARISONS[need.compare](who.level, value)
        case "rank":
            return COMPARISONS[need.compare](who.rank, value)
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


Possible = Callable[[Need, Character], bool]
"""Whether this character can be given what a single test asks for."""


def meeting(need: Need, who: C, possible: Possible) -> C | None:
    """`who`, changed so that it meets the need as far as that can be told. None if it cannot."""
    ways = [way for way in _ways(need, who, possible) if holds(need, way) is not False]
    return next((way for way in ways if holds(need, way)), next(iter(ways), None))


def _ways(need: Need, who: C, possible: Possible) -> list[C]:
    if holds(need, who):
        return [who]
    if need.kind == "or":
        return [way for part in need.parts for way in _ways(part, who, possible)][:_MOST_WAYS]
    if need.kind == "and":
        ways = [who]
        for part in need.parts:
            ways = [more for way in ways for more in _ways(part, way, possible)][:_MOST_WAYS]
        return ways
    changes = _changes(need, who) if possible(need, who) else ()
    changed: list[C] = [replace(who, **change) for change in changes]  # type: ignore[type-var]
    return [way for way in (*changed, who) if holds(need, way) is not False]


def _changes(need: Need, who: Character) -> Iterator[dict[str, Any]]:
    value, inner = need.value, need.parts[0] if need.parts else need
    if inner.kind == "team":
        yield {"team": "horde" if who.team == "alliance" else "alliance"}
    elif inner.kind == "level":
        levels = (inner.value, inner.value + 1, inner.value - 1)
        yield from ({"level": level} for level in levels if 1 <= level <= 255)
    elif inner.kind == "rank":
        ranks = (inner.value, inner.value + 1, inner.value - 1)
        yield from ({"rank": rank} for rank in ranks if 0 <= rank <= TOP_RANK)
    elif need.kind == "item" and need.count <= _MOST_ITEMS:
        yield {"items": (*who.items, *[value] * (need.count - who.items.count(value)))}
    elif need.kind == "aura":
        yield {"auras": (*who.auras, value)}
    elif need.kind == "quest taken":
        yield {"quests": (*who.quests, value)}
    elif need.kind == "quest rewarded":
        yield {"rewarded": (*who.rewarded, value)}
