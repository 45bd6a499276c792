"""What the sandbox does with CMSG_AREATRIGGER: the cores' steps, in order, with their silences."""

from typing import Any

from wowprobe.protocol.fields import PLAYER_RESTING
from wowprobe.protocol.races import is_horde
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import conditions, entry, quests
from wowprobe.serverdb.model import BattlegroundEntrance, Script

_BATTLEGROUNDS = {1: (30, 51), 2: (489, 10), 3: (529, 20)}
"""The map and the least level, by type."""


def _trigger(player: Player, name: str, packet: Any) -> None:
    trigger, tables = packet.trigger, player.realm.world.tables
    is_inn = trigger in tables.inns and tables.inns[trigger].team in (None, player.team)
    if "ignoretriggers" in player.cheats or not _is_inside(player, trigger, is_inn=is_inn):
        return
    if "debug areatriggers" in player.cheats:
        player.tell(f"You have reached areatrigger {trigger}.")
    if trigger in tables.guards and not conditions.meets(player, tables.guards[trigger]):
        return
    if trigger in tables.scripts and _run_script(player, tables.scripts[trigger]):
        return
    _give_credit(player, trigger)
    if is_inn:
        player.inn = trigger
        player.set_flag(PLAYER_RESTING, True)
    elif trigger in tables.battlegrounds:
        _offer_battleground(player, tables.battlegrounds[trigger])
    elif trigger in tables.teleports:
        entry.use_portal(player, tables.teleports[trigger])


def _is_inside(player: Player, trigger: int, *, is_inn: bool) -> bool:
    volume, rules = player.realm.world.volume(trigger), player.realm.behaviour.triggers
    if volume is None or volume.map != player.position.map:
        return False
    tolerance = rules.sphere_tolerance if volume.is_sphere else rules.box_tolerance
    return volume.within(*player.position.point, tolerance + (rules.inn_tolerance if is_inn else 0))


def _give_credit(player: Player, trigger: int) -> None:
    if (row := player.realm.world.tables.quests.get(trigger)) is not None:
        quests.explore(player, row.quest)


def _run_script(player: Player, script: Script) -> bool:
    """Whether it ends the handling of the trigger packet."""
    realm, rules = player.realm, player.realm.behaviour.triggers
    swallows = script.name in rules.swallowing_scripts
    if player.is_gm and rules.gm_skips_scripts and "debug areatriggers" not in player.cheats:
        return False
    if swallows and not player.is_alive:
        return False
    key, now = (script.trigger, player.instance), realm.loop.time()
    if now >= realm.cooldowns.get(key, now) and conditions.meets(player, script.condition):
        realm.cooldowns[key] = now + script.cooldown
        if swallows:
            _give_credit(player, script.trigger)
        _teleport_by_script(player, script)
    return swallows


def _teleport_by_script(player: Player, script: Script) -> None:
    to, map = player.realm.settings.script_teleports.get(script.trigger), player.position.map

    def teleport() -> None:
        if to is not None and player.in_world and player.position.map == map:
            entry.travel(player, to)

    if script.delay:
        player.start_timer(f"script {script.trigger}", script.delay, teleport)
    else:
        teleport()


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


HANDLERS = {"CMSG_AREATRIGGER": _trigger}
