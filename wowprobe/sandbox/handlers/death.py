"""The sandbox's ghosts and corpses. Outside any area, a ghost starts a short run away."""

from dataclasses import replace
from typing import Any

from wowprobe.position import Position
from wowprobe.protocol.fields import PLAYER_GHOST
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules.death import revive
from wowprobe.sandbox.world import ALLIANCE_START

_RECLAIM_DELAY = 30.0
_RECLAIM_RANGE = 39.0
_GRAVEYARD_DISTANCE = 60.0
_REACH = 5.0


def _release(player: Player, name: str, request: Any) -> None:
    who = player.character
    if not who.is_dead or who.corpse is not None:
        return
    who.corpse, who.released_at = player.position, player.realm.loop.time()
    player.set_flag(PLAYER_GHOST, True)
    player.send("SMSG_CORPSE_RECLAIM_DELAY", delay_ms=int(_RECLAIM_DELAY * 1000))
    near = _outside(player, who.corpse) or ALLIANCE_START
    if who.corpse.map in player.realm.settings.reviving_maps:
        revive(player)
    geography = player.realm.world.geography
    if (area := geography.area(player.position)) is None:
        player.teleport(replace(near, x=near.x + _GRAVEYARD_DISTANCE))
    elif graveyard := geography.graveyards.get((area.id, player.team)):
        player.teleport(graveyard)


def _outside(player: Player, place: Position) -> Position | None:
    """The place itself or, if it is in an instance, the door in the open world."""
    world, seen = player.realm.world, set()
    while world.is_instance(place.map) and place.map not in seen:
        seen.add(place.map)
        ways_in = [row for row in world.tables.teleports.values() if row.target.map == place.map]
        doors = [door for row in ways_in if (door := world.volume(row.trigger))]
        doors.sort(key=lambda door: (door.map in seen, world.is_instance(door.map)))
        place = doors[0].center if doors else place
    return None if world.is_instance(place.map) else place


def _find(player: Player, name: str, request: Any) -> None:
    corpse = player.character.corpse
    if corpse is None:
        player.send(name, found=0)
        return
    at = corpse if corpse.map == player.position.map else _outside(player, corpse) or corpse
    place = {"map": at.map, "x": at.x, "y": at.y, "z": at.z, "corpse_map": corpse.map}
    player.send(name, found=1, at=place)


def _reclaim(player: Player, name: str, request: Any) -> None:
    who = player.character
    waited = player.realm.loop.time() - who.released_at >= _RECLAIM_DELAY
    if waited and who.corpse and who.corpse.distance_to(player.position) <= _RECLAIM_RANGE:
        revive(player)


def _heal(player: Player, name: str, request: Any) -> None:
    npc = player.realm.world.npcs.get(request.guid)
    if npc and npc.role == "spirit healer" and npc.position.distance_to(player.position) <= _REACH:
        revive(player)


HANDLERS = {
    "CMSG_SPIRIT_HEALER_ACTIVATE": _heal,
    "CMSG_REPOP_REQUEST": _release,
    "MSG_CORPSE_QUERY": _find,
    "CMSG_RECLAIM_CORPSE": _reclaim,
}
