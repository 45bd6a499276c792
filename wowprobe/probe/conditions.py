"""Whether a new Alliance character, with no items, quests or rank, meets a portal's gates."""

from wowprobe.serverdb.model import ServerTables, Teleport

_NOT, _OR, _AND = -3, -2, -1
_TEAM, _ALLIANCE = 6, 469
_PVP_RANK, _AT_MOST = 51, 2
_NEEDS_EARNING = {1, 2, 3, 8, 9, 23}
"""An aura, an item, an equipped item, a quest done, a quest taken, an item counting the bank."""
_REVERSED = 0x1
_DEEPEST = 20


def newcomer_qualifies(row: Teleport, tables: ServerTables) -> bool | None:
    """None if that hangs on something else, such as a game event."""
    if any(not gate.heroic and gate.team != "horde" for gate in row.requirements):
        return False
    return _holds(row.condition, tables, 0) if row.condition else True


def _holds(id: int, tables: ServerTables, depth: int) -> bool | None:
    condition = tables.conditions.get(id)
    if condition is None or depth > _DEEPEST:
        return None
    first, second = (*condition.values, 0, 0)[:2]
    answer: bool | None = None
    if condition.type in (_NOT, _OR, _AND):
        parts = [_holds(part, tables, depth + 1) for part in condition.values if part]
        decisive = condition.type == _OR
        answer = decisive if decisive in parts else None if None in parts else not decisive
        if condition.type == _NOT and answer is not None:
            answer = not answer
    elif condition.type == _TEAM:
        answer = first == _ALLIANCE
    elif condition.type in _NEEDS_EARNING:
        answer = False
    elif condition.type == _PVP_RANK and tables.core == "vmangos":
        answer = first == 0 or second == _AT_MOST
    return not answer if answer is not None and condition.flags & _REVERSED else answer
