"""Commands about spawns and game events, and the one that casts a spell."""

from collections.abc import Callable
from functools import partial

from wowprobe.sandbox.commands.common import CommandError
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules.entry import travel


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


def _events(player: Player) -> None:
    for id in sorted(player.realm.world.events):
        player.tell(f"{id} - |cffffffff|Hgameevent:{id}|h[Event {id}]|h|r [active]")


def _cast(player: Player, spell: str, triggered: str = "") -> None:
    if to := player.realm.world.teleport_spells.get(int(spell)):
        travel(player, to)


COMMANDS: dict[str, Callable[..., None]] = {
    "cast self": _cast,
    "event activelist": _events,
    "event list": _events,
    "go creature": partial(_go, is_object=False),
    "go gameobject": partial(_go, is_object=True),
    "go object": partial(_go, is_object=True),
    "npc info": _npc_info,
}
