"""What the sandbox does with CMSG_AREATRIGGER: vmangos's steps, in its order, with its silences."""

from typing import Any

from wowprobe.position import Position
from wowprobe.protocol.fields import PLAYER_RESTING
from wowprobe.protocol.messages.travel import TOO_MANY_INSTANCES, abort_code
from wowprobe.protocol.races import is_horde
from wowprobe.sandbox import death, quests
from wowprobe.sandbox.player import Player
from wowprobe.serverdb.model import BattlegroundEntrance, Teleport

_SLACK = 5.0
_HOUR = 3600.0
_BATTLEGROUNDS = {1: (30, 51), 2: (489, 10), 3: (529, 20)}
"""The map and the least level, by type."""


def _claim(player: Player, name: str, claim: Any) -> None:
    world, trigger, here = player.realm.world, claim.trigger, player.position
    volume, tables = world.volume(trigger), world.tables
    if "ignoretriggers" in player.cheats or volume is None:
        return
    if volume.map != here.map or not volume.within(*here.point, _SLACK):
        return
    if trigger in tables.quests:
        quests.explore(player, tables.quests[trigger].quest)
    if trigger in tables.inns:
        player.inn = trigger
        player.set_flag(PLAYER_RESTING, True)
    elif trigger in tables.battlegrounds:
        _offer_battleground(player, tables.battlegrounds[trigger])
    elif trigger in tables.teleports:
        row = _for_ghosts(player, tables.teleports[trigger])
        if row is not None and _passes_gate(player, row):
            travel(player, row.target)


def _for_ghosts(player: Player, row: Teleport) -> Teleport | None:
    """The dead enter only the instance with their corpse, or one that it is entered from."""
    world, corpse = player.realm.world, player.character.corpse
    if player.is_alive or not world.is_instance(row.target.map):
        return row
    chain = [corpse.map if corpse else 0]
    while world.is_instance(chain[-1]) and world.maps[chain[-1]].parent not in chain:
        chain.append(world.maps[chain[-1]].parent)
    if row.target.map not in chain:
        text = f"You cannot enter {world.maps[row.target.map].name} while in ghost form."
        player.send("SMSG_AREA_TRIGGER_MESSAGE", text=text)
        return None
    inner = (other for other in world.tables.teleports.values() if other.target.map == chain[0])
    return row if row.target.map == chain[0] else next(inner, row)


def travel(player: Player, to: Position) -> None:
    """Teleport, if the map lets the player in. GM commands come this way too."""
    realm = player.realm
    target = realm.world.maps.get(to.map)
    if target is None or target.kind in ("battleground", "arena"):
        return
    if to.map != player.position.map and target.kind != "world":
        group, corpse = player.character.group, player.character.corpse
        if target.kind == "raid" and not (player.skips_gates or (group and group.is_raid)):
            player.send("SMSG_RAID_GROUP_ONLY", reason=1)
            return
        if not player.is_gm and _is_over_limit(player, to.map):
            reason = abort_code(realm.build, TOO_MANY_INSTANCES)
            player.send("SMSG_TRANSFER_ABORTED", map=to.map, reason=reason)
            return
        if corpse is not None and corpse.map == to.map:
            death.revive(player)
    player.teleport(to)


def _is_over_limit(player: Player, map: int) -> bool:
    entered, now = player.account.entered, player.realm.loop.time()
    recent = sum(now - then < _HOUR for then in entered.values())
    returning = player.bound_instance(map) in entered
    return not returning and recent >= player.realm.settings.instances_per_hour


def _passes_gate(player: Player, row: Teleport) -> bool:
    """The sandbox does not work conditions out, so nobody meets one."""
    too_low = player.character.level < row.required_level
    if player.skips_gates or (not too_low and row.level_is_only_gate):
        return True
    stock = f"You must be at least level {row.required_level} to enter." if too_low else ""
    if text := row.message or stock:
        player.send("SMSG_AREA_TRIGGER_MESSAGE", text=text)
    return False


def _offer_battleground(player: Player, row: BattlegroundEntrance) -> None:
    if row.battleground not in _BATTLEGROUNDS:
        return
    map, least = _BATTLEGROUNDS[row.battleground]
    build, horde = player.realm.build, is_horde(player.character.race)
    if not least <= player.character.level <= build.max_level or (row.team == "horde") != horde:
        side, ending = "Alliance" if horde else "Horde", "st" if least % 2 else "th"
        text = f"You must be in the {side} and at least {least}{ending} level to enter."
        player.send("SMSG_AREA_TRIGGER_MESSAGE", text=text)
    else:
        named = build.pick(map, row.battleground, row.battleground)
        player.send(
            "SMSG_BATTLEFIELD_LIST", guid=player.guid, battleground=named, instances=bytes(5)
        )


HANDLERS = {"CMSG_AREATRIGGER": _claim}
