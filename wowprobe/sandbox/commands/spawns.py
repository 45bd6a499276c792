"""Commands about spawns and game events, and the one that casts a spell."""

from collections.abc import Callable
from functools import partial

from wowprobe.sandbox.commands.common import CommandError
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules.entry import travel

_SELECTS = 10.0
"""Yards."""
_NO_OBJECT = "No gameobjects found!"


def _go(player: Player, row: str, *, is_object: bool) -> None:
    for npc in player.realm.world.npcs.values():
        if (npc.row, npc.is_object) == (int(row), is_object):
            home = npc.home or npc.position
            follows = player.realm.behaviour.commands.go_follows_creatures and not is_object
            travel(player, npc.position if follows and home.map == player.position.map else home)
            return
    raise CommandError("Object not found!" if is_object else "Creature not found!")


def _npc_info(player: Player) -> None:
    if (npc := player.realm.world.npcs.get(player.selection)) is None:
        raise CommandError("You should select a creature.")
    player.tell(f"SpawnID: {npc.row}, current GUID low: {npc.counter}.")


def _select_object(player: Player) -> None:
    def distance(guid: int) -> float:
        return player.position.distance_to(npcs[guid].position)

    npcs = player.realm.world.npcs
    near = [guid for guid, npc in npcs.items() if npc.is_object and distance(guid) <= _SELECTS]
    if not near:
        raise CommandError(_NO_OBJECT)
    player.selected_object = min(near, key=distance)
    npc = npcs[player.selected_object]
    player.tell(f"{npc.row} - |cffffffff|Hgameobject:{npc.row}|h[{npc.name}]|h|r")


def _use_object(player: Player) -> None:
    if (npc := player.realm.world.npcs.get(player.selected_object)) is None:
        raise CommandError(_NO_OBJECT)
    if npc.leads_to:
        travel(player, npc.leads_to)


def _events(player: Player) -> None:
    for id in sorted(player.realm.world.events):
        player.tell(f"{id} - |cffffffff|Hgameevent:{id}|h[Event {id}]|h|r [active]")


def _cast(player: Player, spell: str, triggered: str = "") -> None:
    world, id = player.realm.world, int(spell)

    def go_off() -> None:
        cast = {"source": player.guid, "caster": player.guid, "spell": id, "rest": b""}
        player.send("SMSG_SPELL_GO", **cast, hits=[player.guid], misses=[])
        if to := world.teleport_spells.get(id):
            travel(player, to)

    player.start_timer("cast", world.cast_seconds, go_off)


COMMANDS: dict[str, Callable[..., None]] = {
    "cast self": _cast,
    "event activelist": _events,
    "event list": _events,
    "go creature": partial(_go, is_object=False),
    "go gameobject": partial(_go, is_object=True),
    "go object": partial(_go, is_object=True),
    "gobject select": _select_object,
    "gobject use": _use_object,
    "npc info": _npc_info,
}
