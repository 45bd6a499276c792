"""What commands share: their target, their switches and their replies."""

from wowprobe.sandbox.behaviours.traits import Wording
from wowprobe.sandbox.player import Player


class CommandError(Exception):
    """Its text is what the GM is told."""


def wording(player: Player) -> Wording:
    return player.realm.behaviour.commands.wording


def reply(player: Player, template: str, **words: object) -> None:
    if template:
        player.tell(template.format(**words))


def is_on(player: Player, switch: str) -> bool:
    if switch.lower() not in ("on", "off"):
        raise CommandError(wording(player).bad_switch)
    return switch.lower() == "on"


def selected(player: Player) -> Player:
    """Whom a command is about: the selected player, or else the one who gave it."""
    target = player.realm.players.get(player.selection, player)
    player.realm.wake(target)
    return target


def link(player: Player) -> str:
    return f"|cffffffff|Hplayer:{player.character.name}|h[{player.character.name}]|h|r"
