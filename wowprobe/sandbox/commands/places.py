"""Commands that move a GM, or say where things are."""

import math
from collections.abc import Callable

from wowprobe.position import WORLD_EDGE, Position
from wowprobe.sandbox.commands.common import CommandError, reply, wording
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import flights
from wowprobe.sandbox.rules.entry import travel
from wowprobe.triggers.volume import AreaTrigger


def _go_xyz(player: Player, x: str, y: str, z: str, map: str | None = None) -> None:
    here = player.position
    to = Position(here.map if map is None else int(map), float(x), float(y), float(z), here.facing)
    if to.map in player.realm.world.maps and all(abs(value) < WORLD_EDGE for value in to.point):
        flights.end(player)
        travel(player, to)
    else:
        reply(player, wording(player).bad_place, x=to.x, y=to.y, map=to.map)


def _volume(player: Player, trigger: str) -> AreaTrigger:
    if (volume := player.realm.world.volume(int(trigger))) is None:
        raise CommandError(f"Areatrigger ID {trigger} not found!")
    return volume


def _go_trigger(player: Player, trigger: str) -> None:
    travel(player, _volume(player, trigger).center)


def _trigger(player: Player, trigger: str) -> None:
    def described(link: str, label: str, at: Position) -> str:
        place = f"Map {at.map} X:{at.x:f} Y:{at.y:f} Z:{at.z:f}"
        return f"|cffffffff|H{link}:{id}|h[{label} {id}]|h|r {place}"

    id, tables, center = int(trigger), player.realm.world.tables, _volume(player, trigger).center
    distance = math.dist(center.point[:2], player.position.point[:2])
    marked = {" [Tavern]": tables.inns, " [Quest]": tables.quests}
    marks = "".join(mark for mark, rows in marked.items() if id in rows)
    player.tell(f"{described('areatrigger', 'Trigger', center)} (Dist {distance:f}){marks}")
    if (row := tables.teleports.get(id)) is not None:
        player.tell(f" -> {described('areatrigger_target', 'Trigger target', row.target)}")
        player.tell(f"Required level {row.required_level}")


def _gps(player: Player) -> None:
    at = player.position
    name = player.realm.world.maps[at.map].name
    area = player.realm.world.geography.area(at)
    zone, id = (area.zone, area.id) if area else (0, 0)
    player.tell(f"Map: {at.map} ({name}) Zone: {zone} (<unknown>) Area: {id} (<unknown>)")
    player.tell(f"X: {at.x:f} Y: {at.y:f} Z: {at.z:f} Orientation: {at.facing:f}")


def _unbind(player: Player, which: str) -> None:
    binds = player.character.instances
    maps = [m for m in binds if m != player.position.map and (which == "all" or m == int(which))]
    for map in maps:
        del binds[map]
    player.tell(f"instances unbound: {len(maps)}")


COMMANDS: dict[str, Callable[..., None]] = {
    "go trigger": _go_trigger,
    "go xyz": _go_xyz,
    "gps": _gps,
    "instance unbind": _unbind,
    "trigger": _trigger,
}
