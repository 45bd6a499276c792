"""The sandbox's parties and raids: inviting, joining and leaving."""

from typing import Any

from wowprobe.protocol import reasons
from wowprobe.sandbox.accounts import Group
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules.groups import PARTY, RAID, leave, send_roster


def _answer(player: Player, name: str = "", refusal: str = "") -> None:
    reason = reasons.GROUP.code(player.realm.build, refusal) if refusal else 0
    player.send("SMSG_PARTY_COMMAND_RESULT", name=name, reason=reason)


def _is_full(group: Group | None) -> bool:
    return group is not None and len(group.members) >= (RAID if group.is_raid else PARTY)


def _in_other_instance(player: Player, other: Player) -> bool:
    return other.position.map == player.position.map and other.instance != player.instance


def _invite(player: Player, name: str, request: Any) -> None:
    other, who = player.realm.online(request.name), player.character
    across_instances = player.realm.behaviour.sessions.invite_across_instances
    if other is None or other is player:
        refusal = "no such player is online"
    elif other.team != player.team and not player.is_gm:
        refusal = "the player is of the other faction"
    elif across_instances and _in_other_instance(player, other):
        refusal = across_instances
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
    if group is None or group.members[0] is not player.character:
        return
    if any(one.level < player.realm.behaviour.sessions.least_raid_level for one in group.members):
        _answer(player, refusal="a member's level is too low for a raid")
    else:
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
