"""The sandbox's parties and raids: inviting, joining and leaving."""

from typing import TYPE_CHECKING, Any

from wowprobe.protocol import reasons
from wowprobe.protocol.messages.groups import raid_flag
from wowprobe.protocol.races import is_horde
from wowprobe.sandbox.accounts import Character, Group
from wowprobe.sandbox.player import Player

if TYPE_CHECKING:
    from wowprobe.sandbox.realm import Sandbox

_PARTY, _RAID = 5, 40
_GROUP_LOOT = {"method": 3, "threshold": 2}


def leave(realm: "Sandbox", who: Character) -> None:
    """The last but one to leave ends the group."""
    if (group := who.group) is None:
        return
    for gone in list(group.members) if len(group.members) == 2 else [who]:
        group.members.remove(gone)
        gone.group = None
        if player := realm.players.get(gone.guid):
            player.send("SMSG_GROUP_LIST", members=[], leader=0)
    send_roster(realm, group)


def send_roster(realm: "Sandbox", group: Group) -> None:
    rows = [
        {"name": m.name, "guid": m.guid, "status": m.guid in realm.players, "subgroup": i // _PARTY}
        for i, m in enumerate(group.members)
    ]
    for own in rows:
        if player := realm.players.get(own["guid"]):  # type: ignore[call-overload]
            player.send(
                "SMSG_GROUP_LIST",
                kind=raid_flag(realm.build) * group.is_raid,
                subgroup=own["subgroup"],
                members=[row for row in rows if row is not own],
                leader=group.members[0].guid,
                loot=_GROUP_LOOT,
            )


def _answer(player: Player, name: str = "", refusal: str = "") -> None:
    reason = reasons.GROUP.code(player.realm.build, refusal) if refusal else 0
    player.send("SMSG_PARTY_COMMAND_RESULT", name=name, reason=reason)


def _is_full(group: Group | None) -> bool:
    return group is not None and len(group.members) >= (_RAID if group.is_raid else _PARTY)


def _invite(player: Player, name: str, request: Any) -> None:
    other, who = player.realm.online(request.name), player.character
    if other is None or other is player:
        refusal = "no such player is online"
    elif is_horde(other.character.race) != is_horde(who.race) and not player.is_gm:
        refusal = "the player is of the other faction"
    elif other.character.group or other.invited_by:
        refusal = "the player is already in a group"
    elif who.group and who.group.members[0] is not who:
        refusal = "the bot is not the leader"
    elif _is_full(who.group):
        refusal = "the group is full"
    else:
        refusal, other.invited_by = "", player
        other.send("SMSG_GROUP_INVITE", name=who.name)
    _answer(player, request.name, refusal)


def _accept(player: Player, name: str, request: Any) -> None:
    host, player.invited_by = player.invited_by, None
    if host is None or host.guid not in player.realm.players or player.character.group:
        return
    group = host.character.group = host.character.group or Group([host.character])
    if _is_full(group):
        _answer(player, refusal="the group is full")
        return
    group.members.append(player.character)
    player.character.group = group
    send_roster(player.realm, group)


def _decline(player: Player, name: str, request: Any) -> None:
    host, player.invited_by = player.invited_by, None
    if host is not None:
        host.send("SMSG_GROUP_DECLINE", name=player.character.name)


def _leave(player: Player, name: str, request: Any) -> None:
    leave(player.realm, player.character)


def _make_raid(player: Player, name: str, request: Any) -> None:
    group = player.character.group
    if group is not None and group.members[0] is player.character:
        group.is_raid = True
        _answer(player)
        send_roster(player.realm, group)


HANDLERS = {
    "CMSG_GROUP_INVITE": _invite,
    "CMSG_GROUP_ACCEPT": _accept,
    "CMSG_GROUP_DECLINE": _decline,
    "CMSG_GROUP_DISBAND": _leave,
    "CMSG_GROUP_RAID_CONVERT": _make_raid,
}
