"""The way through a portal and into a map: which gates are asked, and of which row."""

from dataclasses import replace

from wowprobe.position import Position
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import death, gates
from wowprobe.sandbox.world import World
from wowprobe.serverdb.model import Teleport


def use_portal(player: Player, row: Teleport) -> None:
    world, rules = player.realm.world, player.realm.behaviour.entry
    if row.target.map not in world.maps:
        return
    way = death.way_to_corpse(player)
    if row.target.map in way:
        if rules.leads_ghosts_inward and row.target.map != way[0]:
            row = _strictest_entrance(world, way[0]) or row
        if rules.revives_at_trigger:
            death.revive(player)
    if not gates.passes(player, row, rules.at_trigger):
        return
    if not rules.checks_strictest_entrance:
        _enter(player, row)
    elif _is_open_to_travel(world, row.target.map):
        player.held_teleport = row.target


def retry_held_teleport(player: Player) -> None:
    """cmangos does so after each message, so a refusal repeats until the map lets the player in."""
    if player.held_teleport is not None and player.in_world:
        travel(player, player.held_teleport)


def travel(player: Player, to: Position) -> None:
    """Teleport as a command or a script does: past a portal's gates, but not past the map's."""
    door = _strictest_entrance(player.realm.world, to.map) or Teleport(0, "", to)
    _enter(player, replace(door, target=to))


def _enter(player: Player, row: Teleport) -> None:
    world, map = player.realm.world, row.target.map
    if not _is_open_to_travel(world, map):
        return
    if map != player.position.map and world.is_instance(map):
        if not gates.passes(player, row, player.realm.behaviour.entry.at_map):
            return
        death.revive_for(player, map)
    player.teleport(row.target)


def _is_open_to_travel(world: World, map: int) -> bool:
    return world.kind(map) not in (None, "battleground", "arena")


def _strictest_entrance(world: World, map: int) -> Teleport | None:
    def strictness(row: Teleport) -> tuple[int, int]:
        return (row.required_level, len(row.requirements))

    rows = (row for row in world.tables.teleports.values() if row.target.map == map)
    return max(rows, key=strictness, default=None)
