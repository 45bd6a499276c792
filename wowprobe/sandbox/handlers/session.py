"""The sandbox's answers to small queries, and logging out."""

from typing import Any

from wowprobe.protocol.fields import PLAYER_RESTING
from wowprobe.sandbox.player import Player

_LOGOUT_TIME = 20.0


def _played_time(player: Player, name: str, request: Any) -> None:
    player.send("SMSG_PLAYED_TIME")


def _raid_info(player: Player, name: str, request: Any) -> None:
    player.send("SMSG_RAID_INSTANCE_INFO", lockouts=[])


def _action_bars(player: Player, name: str, request: Any) -> None:
    player.character.action_bars = request.bars


def _swing(player: Player, name: str, request: Any) -> None:
    """Nobody here can be attacked."""
    player.send("SMSG_ATTACKSTOP", attacker=player.guid, victim=0, dead=0)


def _name(player: Player, name: str, request: Any) -> None:
    if (other := player.realm.players.get(request.guid)) is not None:
        fields = {
            key: getattr(other.character, key) for key in ("name", "race", "gender", "class_")
        }
        player.send("SMSG_NAME_QUERY_RESPONSE", guid=other.guid, player={**fields, "realm": ""})


def _far_sight(player: Player, name: str, request: Any) -> None:
    player.look_now()


def _select(player: Player, name: str, request: Any) -> None:
    player.selection = request.guid


def _logout(player: Player, name: str, request: Any) -> None:
    def complete() -> None:
        player.leave()
        player.send("SMSG_LOGOUT_COMPLETE")

    instant = bool(player.account.security or player.character.flags & PLAYER_RESTING)
    if not instant:
        player.order("SMSG_FORCE_MOVE_ROOT")
    player.send("SMSG_LOGOUT_RESPONSE", refusal=0, instant=int(instant))
    if instant:
        complete()
    elif "logout" not in player.timers:
        player.start_timer("logout", _LOGOUT_TIME, complete)


HANDLERS = {
    "CMSG_PLAYED_TIME": _played_time,
    "CMSG_REQUEST_RAID_INFO": _raid_info,
    "CMSG_SET_ACTIONBAR_TOGGLES": _action_bars,
    "CMSG_ATTACKSWING": _swing,
    "CMSG_NAME_QUERY": _name,
    "CMSG_FAR_SIGHT": _far_sight,
    "CMSG_SET_SELECTION": _select,
    "CMSG_LOGOUT_REQUEST": _logout,
}
