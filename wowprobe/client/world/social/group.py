"""The party or raid."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Event
from wowprobe.client.requests import always, cannot
from wowprobe.client.world.arguments import check_name, index_of
from wowprobe.client.world.objects.templates import word_for
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import InputError
from wowprobe.protocol import reasons
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.groups import LOOT_METHODS, raid_flag

if TYPE_CHECKING:
    from wowprobe.client.world import World

_RESULT, _ROSTER = "SMSG_PARTY_COMMAND_RESULT", "SMSG_GROUP_LIST"
_NOT_LEADER = "the bot is not the leader of a group"
_UNCOMMON = 2
_THRESHOLDS = ("uncommon", "rare", "epic", "legendary")


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    guid: Guid
    online: bool
    subgroup: int
    """From 1 to 8."""


@dataclass(frozen=True)
class Invited(Event):
    by: str


@dataclass(frozen=True)
class InvitationDeclined(Event):
    by: str


@dataclass(frozen=True)
class GroupChanged(Event):
    members: tuple[str, ...]
    leader: str | None
    is_raid: bool


@dataclass(frozen=True)
class Rolled(Event):
    player: str
    roll: int
    least: int
    most: int


class Group(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.members: tuple[Member, ...] = ()
        """The bot first, then the others. Empty without a group."""
        self.leader: Member | None = None
        self.is_raid = False
        self.loot_method: str | None = None
        self.master_looter: Member | None = None
        self.invited_by: str | None = None
        """Whose invitation is open."""

    @property
    def is_leader(self) -> bool:
        return self.leader is not None and self.leader.guid == self._world.guid

    async def invite(self, name: str) -> None:
        """Returns once the invitation is out. The group begins when the other accepts."""
        fields = {"name": check_name(name)}
        await self._ask(f"invite {name}", "CMSG_GROUP_INVITE", fields, {_RESULT: always})

    async def accept(self) -> None:
        await self._ask(
            "join a group",
            "CMSG_GROUP_ACCEPT",
            {},
            {_ROSTER: lambda roster: roster.members},
            "there is no invitation",
        )

    async def decline(self) -> None:
        self.invited_by = None
        await self._world.requests.tell("CMSG_GROUP_DECLINE")

    async def leave(self) -> None:
        """Leave the group. A leader with no group yet takes the invitations back."""
        done = {_RESULT: always, _ROSTER: lambda _: not self.members}
        await self._ask("leave", "CMSG_GROUP_DISBAND", {}, done, "the bot is not in a group")

    async def make_raid(self) -> None:
        done = {_ROSTER: lambda _: self.is_raid}
        await self._ask("make a raid", "CMSG_GROUP_RAID_CONVERT", {}, done, _NOT_LEADER)

    async def kick(self, name: str) -> None:
        member = self._member(name, "kick")
        gone = {_ROSTER: lambda _: member.guid not in [m.guid for m in self.members]}
        await self._ask(f"kick {name}", "CMSG_GROUP_UNINVITE", {"name": member.name}, gone)

    async def promote(self, name: str) -> None:
        """Make another member the leader."""
        guid = self._member(name, "promote").guid
        done = {_ROSTER: lambda roster: roster.leader == guid}
        await self._ask(
            f"promote {name}", "CMSG_GROUP_SET_LEADER", {"guid": guid}, done, _NOT_LEADER
        )

    async def move(self, name: str, subgroup: int) -> None:
        """Put a member of a raid in the subgroup 1 to 8."""
        if subgroup not in range(1, 9):
            raise InputError(f"A raid has the subgroups 1 to 8, not {subgroup!r}.")
        member = self._member(name, "move")
        if member.subgroup != subgroup:
            await self._ask(
                f"move {name}",
                "CMSG_GROUP_CHANGE_SUB_GROUP",
                {"name": member.name, "subgroup": subgroup - 1},
                {_ROSTER: always},
                "the subgroup is full, or the bot does not lead a raid",
            )

    async def set_loot_method(
        self, method: str, *, master: str | None = None, threshold: str = "uncommon"
    ) -> None:
        """`free for all`, `round robin`, `master`, `group` or `need before greed`.

        The `master` is the bot unless named. What is below the `threshold` is not rolled or given.
        """
        number = index_of(method, LOOT_METHODS, "loot method")
        quality = _UNCOMMON + index_of(threshold, _THRESHOLDS, "threshold")
        guid = self._world.guid if master is None else self._member(master, "give the loot to").guid

        def is_set(roster: Any) -> bool:
            loot = roster.loot
            return loot is not None and (loot.method, loot.threshold) == (number, quality)

        await self._world.requests.ask(
            "set the loot method",
            "CMSG_LOOT_METHOD",
            {"method": number, "master": guid, "threshold": quality},
            {_ROSTER: is_set},
            silence=_NOT_LEADER,
            scarce=True,
        )

    async def roll(self, least: int = 1, most: int = 100) -> int:
        """Have the server roll a die for the group to see."""
        mine = {"MSG_RANDOM_ROLL": lambda roll: roll.guid == self._world.guid}
        fields = {"least": least, "most": most}
        reply = await self._world.requests.ask(
            "roll", "MSG_RANDOM_ROLL", fields, mine, settles=False
        )
        return int(reply.fields.roll)

    async def _ask(
        self, doing: str, request: str, fields: Any, answers: Any, silence: str = ""
    ) -> None:
        def refusal(result: Any) -> reasons.Reason | None:
            return reasons.GROUP.of(self._session.build, result.reason) if result.reason else None

        await self._world.requests.ask(
            doing,
            request,
            fields,
            answers,
            refusals={_RESULT: refusal},
            silence=silence,
        )

    def _member(self, name: str, verb: str) -> Member:
        for member in self.members:
            if member.name.casefold() == name.casefold():
                return member
        raise cannot(f"{verb} {name}", "the player is not in the group")

    def _become(self, members: tuple[Member, ...], leader: int, is_raid: bool) -> None:
        before = self._summary()
        self.members, self.is_raid = members, is_raid
        self.leader = next((member for member in members if member.guid == leader), None)
        if not members:
            self.loot_method = self.master_looter = None
        if self._summary() != before:
            self._session.emit(self._summary())

    def _summary(self) -> GroupChanged:
        leader = self.leader.name if self.leader else None
        return GroupChanged(tuple(member.name for member in self.members), leader, self.is_raid)

    @handles(_ROSTER)
    def _on_roster(self, roster: Any) -> None:
        if not roster.leader:
            self._on_end(roster)
            return
        world = self._world
        members = [Member(world.name, Guid(world.guid), True, (roster.subgroup & 0x7F) + 1)]
        for row in roster.members:
            online, subgroup = bool(row.status & 1), (row.subgroup & 0x7F) + 1
            members.append(Member(row.name, Guid(row.guid), online, subgroup))
            world.names.note(row.guid, row.name)
        self.invited_by = None
        self.loot_method = roster.loot and word_for(LOOT_METHODS, roster.loot.method, "method")
        master = roster.loot.master if self.loot_method == "master" else None
        self.master_looter = next((member for member in members if member.guid == master), None)
        is_raid = bool(roster.kind & raid_flag(self._session.build))
        self._become(tuple(members), roster.leader, is_raid)

    @handles("SMSG_GROUP_DESTROYED", "SMSG_GROUP_UNINVITE")
    def _on_end(self, message: Any) -> None:
        self._become((), 0, False)

    @handles("SMSG_GROUP_INVITE")
    def _on_invitation(self, invitation: Any) -> None:
        if invitation.get("is_open", True):  # 12340 also tells of those that it turned down
            self.invited_by = invitation.name
            self._session.emit(Invited(invitation.name))

    @handles("SMSG_GROUP_DECLINE")
    def _on_declined(self, message: Any) -> None:
        self._session.emit(InvitationDeclined(message.name))

    @handles("MSG_RANDOM_ROLL")
    def _on_roll(self, roll: Any) -> None:
        name = self._world.names.known(roll.guid) or ""
        self._session.emit(Rolled(name, roll.roll, roll.least, roll.most))
