"""A group's members, and telling them who they are."""

from wowprobe.protocol.messages.groups import raid_flag
from wowprobe.sandbox.accounts import Character, Group
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.state import Realm

PARTY, RAID = 5, 40
_GROUP_LOOT = {"method": 3, "threshold": 2}


def leave(realm: Realm[Player], who: Character) -> None:
    """The last but one to leave ends the group."""
    if (group := who.group) is None:
        return
    for gone in list(group.members) if len(group.members) == 2 else [who]:
        group.members.remove(gone)
        gone.group = None
        if player := realm.players.get(gone.guid):
            player.send("SMSG_GROUP_LIST", members=[], leader=0)
    send_roster(realm, group)


def send_roster(realm: Realm[Player], group: Group) -> None:
    rows = [
        {"name": m.name, "guid": m.guid, "status": m.guid in realm.players, "subgroup": i // PARTY}
        for i, m in enumerate(group.members)
    ]
    for own in rows:
        if player := realm.players.get(own["guid"]):  # type: ignore[call-overload]
            player.send(
                "SMSG_GROUP_LIST",
                kind=raid_flag(realm.build) if group.is_raid else 0,
                subgroup=own["subgroup"],
                members=[row for row in rows if row is not own],
                leader=group.members[0].guid,
                loot=_GROUP_LOOT,
            )
