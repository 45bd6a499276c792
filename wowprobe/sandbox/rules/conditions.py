"""Whether a player meets a condition."""

import operator
from collections.abc import Mapping

from wowprobe.protocol.fields import QUEST_COMPLETE
from wowprobe.sandbox.player import Player
from wowprobe.serverdb.conditions import Need
from wowprobe.serverdb.model import Condition

TEAMS = {469: "alliance", 67: "horde"}
_OPERATORS = {
    "==": operator.eq,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_ROW_OPERATORS = {0: "==", 1: ">=", 2: "<="}
_REVERSE_RESULT = 0x1
_NORMAL_PHASE = 0x1


def meets(player: Player, need: Need) -> bool:
    who, value = player.character, need.value
    match need.kind:
        case "and":
            return all(meets(player, part) for part in need.parts)
        case "or":
            return any(meets(player, part) for part in need.parts)
        case "not":
            return not all(meets(player, part) for part in need.parts)
        case "team":
            return TEAMS.get(value) == player.team
        case "level":
            return bool(_OPERATORS[need.compare](who.level, value))
        case "rank":
            return bool(_OPERATORS[need.compare](who.rank, value))
        case "item":
            return who.items.get(value, 0) >= need.count
        case "aura":
            return value in who.auras
        case "quest taken":
            return who.quest_state(value) is not None
        case "quest complete":
            return who.quest_state(value) == QUEST_COMPLETE
        case "quest rewarded":
            return value in who.rewarded
        case "quest untouched":
            return who.quest_state(value) is None and value not in who.rewarded
        case "phase":
            return player.is_gm or bool(value & _NORMAL_PHASE)
        case "equipped item" | "achievement":
            return False
    return player.realm.settings.unknown_conditions_hold


def failing_part(player: Player, need: Need) -> Need | None:
    """The first test that stands in the way, if any does."""
    if meets(player, need):
        return None
    if need.kind not in ("and", "or"):
        return need
    return next(filter(None, (failing_part(player, part) for part in need.parts)), need)


def numbered(
    id: int, rows: Mapping[int, Condition], types: Mapping[int, str], above: tuple[int, ...] = ()
) -> Need:
    """A row of a MaNGOS core's `conditions`, with those that it refers to."""
    row = rows.get(id)
    if row is None or id in above:
        return Need("other")
    first, second = (*row.values, 0, 0)[:2]
    match kind := types.get(row.type, "other"):
        case "and" | "or" | "not":
            parts = (numbered(part, rows, types, (*above, id)) for part in row.values if part)
            need = Need(kind, parts=tuple(parts))
        case "level" | "rank":
            need = Need(kind, first, compare=_ROW_OPERATORS.get(second, "=="))
        case "rank range":
            ranks = [n for n in range(15) if first <= (n + 4 if n else 0) <= second]
            need = Need("or", parts=tuple(Need("rank", n, compare="==") for n in ranks))
        case "item":
            need = Need(kind, first, count=second or 1)
        case "no item" | "no aura":
            need = Need("not", parts=(Need(kind.removeprefix("no "), first),))
        case _:
            need = Need(kind, first)
    return Need("not", parts=(need,)) if row.flags & _REVERSE_RESULT else need
