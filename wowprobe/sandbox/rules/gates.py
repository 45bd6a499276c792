"""Each gate of a portal or a map: whom it stops, and how the player is told."""

from collections.abc import Iterable, Iterator

from wowprobe.protocol.messages.travel import NO_DIFFICULTY, abort_code
from wowprobe.sandbox.behaviours.traits import Check, Gate, Reply
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import conditions, death
from wowprobe.serverdb.conditions import Need
from wowprobe.serverdb.model import Requirement, Teleport

_HALL_RANK = 6
_HOUR = 3600.0
_FIRST_PATCH_WITH_LEVELS = 2
"""vmangos's WowPatch for 1.4."""


def passes(player: Player, row: Teleport, checks: Iterable[Check]) -> bool:
    """If not, the player is told as the core tells it."""
    failed = [c for c in checks if not _skips(player, c) and _stops(player, row, c.gate)]
    for check in failed:
        if reply := next(_replies(player, row, check), None):
            _refuse(player, row, reply)
            if check.revives:
                death.revive_for(player, row.target.map)
            break
    return not failed


def _skips(player: Player, check: Check) -> bool:
    cheats = "triggerpass" in player.cheats and check.gate != "hour limit"
    return check.gm_skips and (player.is_gm or cheats)


def _stops(player: Player, row: Teleport, gate: Gate) -> bool:
    world, who, map = player.realm.world, player.character, row.target.map
    match gate:
        case "ghost":
            dead_at_a_door = who.is_dead and world.is_instance(map)
            return dead_at_a_door and map not in death.way_to_corpse(player)
        case "raid":
            return world.kind(map) == "raid" and not (who.group and who.group.is_raid)
        case "hour limit":
            limited = world.kind(map) in player.realm.behaviour.entry.hour_limit_kinds
            return limited and _is_over_limit(player, map)
        case "closed":
            return map in world.tables.closed
        case "level":
            patch = world.tables.patch
            in_force = patch is None or patch >= _FIRST_PATCH_WITH_LEVELS
            return in_force and who.level < row.required_level
        case "condition":
            return _failed_condition(player, row) is not None
    return any(_unmet(player, row, gate))


def _is_over_limit(player: Player, map: int) -> bool:
    entered, now = player.entered, player.realm.loop.time()
    recent = sum(now - then < _HOUR for then in entered.values())
    returning = player.bound_instance(map) in entered
    return not returning and recent >= player.realm.settings.instances_per_hour


def _failed_condition(player: Player, row: Teleport) -> Need | None:
    rules = player.realm.behaviour.triggers
    if row.trigger in rules.rank_gates and player.character.rank < _HALL_RANK:
        return Need("rank", _HALL_RANK)
    if not row.condition:
        return None
    rows = player.realm.world.tables.conditions
    need = conditions.numbered(row.condition, rows, rules.condition_types)
    return conditions.failing_part(player, need)


def _unmet(player: Player, row: Teleport, kind: str) -> Iterator[Requirement]:
    """All play here is on normal difficulty."""
    test = "quest rewarded" if kind == "quest" else kind
    for each in row.requirements:
        applies = each.kind == kind and not each.heroic and each.team in (None, player.team)
        if applies and not any(conditions.meets(player, Need(test, id)) for id in each.ids):
            yield each


def _replies(player: Player, row: Teleport, check: Check) -> Iterator[Reply]:
    """Those that apply, with their texts filled in."""
    realm, replies = player.realm, list(check.replies)
    level, item = row.required_level, next((r.ids[0] for r in _unmet(player, row, "item")), 0)
    if check.gate == "condition" and (part := _failed_condition(player, row)):
        name = conditions.TEAMS.get(part.value, "") if part.kind == "team" else part.kind
        replies.append(realm.behaviour.triggers.condition_replies.get(name, Reply("silence")))
        level = item = part.value
    map = realm.world.maps[row.target.map]
    words = {"row": row.message, "map": map.name, "level": level, "item": f"Item {item}"}
    for by, template in replies:
        if by == "difficulty":
            if map.id in realm.settings.difficulty_text_maps:
                yield Reply("abort", NO_DIFFICULTY)
        elif (text := template.format(**words)) or not template:
            yield Reply(by, text)


def _refuse(player: Player, row: Teleport, reply: Reply) -> None:
    match reply.by:
        case "message":
            player.send("SMSG_AREA_TRIGGER_MESSAGE", text=reply.text)
        case "chat":
            player.tell(reply.text)
        case "abort":
            reason = abort_code(player.realm.build, reply.text)
            player.send("SMSG_TRANSFER_ABORTED", map=row.target.map, reason=reason)
        case "raid only":
            player.send(
                "SMSG_RAID_GROUP_ONLY", reason=player.realm.behaviour.entry.raid_only_reason
            )
        case "no corpse":
            player.send("SMSG_CORPSE_NOT_IN_INSTANCE")
