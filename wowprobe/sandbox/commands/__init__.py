"""The sandbox's GM commands: finding the one that a line names, and running it."""

from collections.abc import Callable

from wowprobe.sandbox.commands import character, modes, places, quests, server, spawns
from wowprobe.sandbox.commands.common import CommandError
from wowprobe.sandbox.player import Player

_COMMANDS: dict[str, Callable[..., None]] = {
    **character.COMMANDS,
    **modes.COMMANDS,
    **places.COMMANDS,
    **quests.COMMANDS,
    **server.COMMANDS,
    **spawns.COMMANDS,
}


def is_command(player: Player, text: str) -> bool:
    """Whether the core takes this line of chat for a command, be it a known one or not."""
    if len(text) < 2 or text[0] not in ".!" or text[1] == text[0]:
        return False
    rules = player.realm.behaviour.commands
    if rules.players_speak_unknown and not player.account.security:
        return _named(player, text[1:].split()) in _available(player)
    return True


def run(player: Player, line: str) -> None:
    if not player.in_world:
        return
    words, wording = line.split(), player.realm.behaviour.commands.wording
    name = _named(player, words)
    if name not in _available(player):
        player.tell(_why_not(player, line, exists=bool(name)))
        return
    try:
        _COMMANDS[name](player, *words[len(name.split()) :])
    except CommandError as error:
        player.tell(str(error))
    except (TypeError, ValueError):
        player.tell(wording.syntax.format(command=name))
    player.realm.wake(player)


def _named(player: Player, words: list[str]) -> str:
    names = (" ".join(words[:length]).lower() for length in (2, 1))
    return next((name for name in names if name in player.realm.behaviour.commands.levels), "")


def _available(player: Player) -> list[str]:
    levels = player.realm.behaviour.commands.levels
    return [name for name, level in levels.items() if level <= player.account.security]


def _why_not(player: Player, line: str, *, exists: bool) -> str:
    wording, parent = player.realm.behaviour.commands.wording, line.partition(" ")[0].lower()
    if exists and wording.forbidden:
        return wording.forbidden
    if any(name.split()[0] == parent for name in _available(player)):
        return wording.unknown_subcommand.format(command=parent)
    return wording.unknown.format(line=line)
