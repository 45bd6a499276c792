"""Commands about the realm as a whole."""

from collections.abc import Callable

from wowprobe.sandbox.commands.common import reply, wording
from wowprobe.sandbox.player import Player, broadcast


def _account(player: Player) -> None:
    player.tell(f"Your account level is: {player.account.security}")


def _info(player: Player) -> None:
    for line in wording(player).server_info:
        reply(player, line, online=len(player.realm.players))


def _announce(player: Player, first: str, *rest: str) -> None:
    text = wording(player).announcement.format(text=" ".join((first, *rest)))
    broadcast(_everyone(player), "SMSG_MESSAGECHAT", kind="system", text=text)


def _notify(player: Player, first: str, *rest: str) -> None:
    text = " ".join(("Global notify:", first, *rest))
    broadcast(_everyone(player), "SMSG_NOTIFICATION", text=text)


def _everyone(player: Player) -> list[Player]:
    return [other for other in player.realm.players.values() if other.in_world]


COMMANDS: dict[str, Callable[..., None]] = {
    "account": _account,
    "announce": _announce,
    "notify": _notify,
    "server info": _info,
}
