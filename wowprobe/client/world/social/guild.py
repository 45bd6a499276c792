"""The guild: its members and their ranks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Event
from wowprobe.client.requests import Fields, always, cannot, refused
from wowprobe.client.world.arguments import check_name, check_text, index_of
from wowprobe.client.world.social.charters import Charters
from wowprobe.client.world.subject import handles
from wowprobe.errors import IgnoredError, InputError, RefusedError
from wowprobe.protocol import reasons
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.guilds import ANY_RIGHT, MOST_RANKS, RIGHTS

if TYPE_CHECKING:
    from wowprobe.client.world import World

_EVENT = "SMSG_GUILD_EVENT"
_NEWS = {
    0: ("promoted", "by", "player", "text"),
    1: ("demoted", "by", "player", "text"),
    2: ("motd", "text"),
    3: ("joined", "player"),
    4: ("left", "player"),
    5: ("kicked", "player", "by"),
    7: ("new leader", "by", "player"),
    8: ("disbanded",),
    12: ("online", "player"),
    13: ("offline", "player"),
}
"""By event: its word, and what its texts are."""
_NOT_ALLOWED = 8
_MOTD, _NOTE, _RANK_NAME = 128, 31, 15
"""The longest that the game lets a player type."""


@dataclass(frozen=True, slots=True)
class GuildMember:
    name: str
    guid: Guid
    rank: int
    """An index into the roster's `ranks`. The leader has 0."""
    level: int
    online: bool
    note: str
    officer_note: str


@dataclass(frozen=True, slots=True)
class GuildRank:
    name: str
    rights: frozenset[str]


@dataclass(frozen=True, slots=True)
class Roster:
    name: str
    motd: str
    ranks: tuple[GuildRank, ...]
    members: dict[str, GuildMember]
    """By name."""


@dataclass(frozen=True)
class GuildInvited(Event):
    by: str
    guild: str


@dataclass(frozen=True)
class GuildChanged(Event):
    what: str
    """`joined`, `left`, `kicked`, `promoted`, `demoted`, `new leader`, `online`, `offline`,
    `motd` or `disbanded`."""
    player: str | None = None
    by: str | None = None
    text: str | None = None
    """The message of the day, or the name of the new rank."""


def _check_shown(doing: str, is_shown: bool) -> None:
    """Some cores say nothing, whether or not they obey."""
    if not is_shown:
        raise IgnoredError(f"Cannot {doing}: the roster does not show it. Check the bot's rank.")


class Guild(Charters):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.invited_by: str | None = None
        """Whose invitation is open."""

    @property
    def id(self) -> int | None:
        """None without a guild."""
        return self._world.me.fields.get(self._world.at.guild) or None

    @property
    def rank(self) -> int | None:
        """The leader has 0."""
        return self._world.me.fields.get(self._world.at.guild_rank, 0) if self.id else None

    async def roster(self) -> Roster:
        """The guild as the server has it now."""
        about, shown = await self._look_up()
        ranks = tuple(
            GuildRank(name, frozenset(word for word, bit in RIGHTS.items() if rank.rights & bit))
            for name, rank in zip(about.ranks, shown.ranks, strict=False)
        )
        members = {
            row.name: GuildMember(
                row.name,
                Guid(row.guid),
                row.rank,
                row.level,
                bool(row.status),
                row.note,
                row.officer_note,
            )
            for row in shown.members
        }
        return Roster(about.name, shown.motd, ranks, members)

    async def invite(self, name: str) -> None:
        """Returns once the invitation is out."""
        await self._ask(f"invite {name}", "CMSG_GUILD_INVITE", {"name": check_name(name)})

    async def accept(self) -> None:
        if self.id:
            raise cannot("join a guild", "the bot is in one already")
        await self._world.requests.ask(
            "join a guild",
            "CMSG_GUILD_ACCEPT",
            {},
            until=lambda: self.id,
            silence="there is no invitation",
            scarce=True,
        )
        self.invited_by = None

    async def decline(self) -> None:
        await self._world.requests.ask(
            "decline", "CMSG_GUILD_DECLINE", {}, silence=None, scarce=True
        )
        self.invited_by = None

    async def leave(self) -> None:
        """A leader can leave only as the last member, which ends the guild."""
        doing = "leave the guild"
        await self._check_member(doing)
        try:
            await self._world.requests.ask(  # some cores tell only those who stay
                doing,
                "CMSG_GUILD_LEAVE",
                {},
                until=lambda: not self.id,
                refusals=self.refusals,
                scarce=True,
            )
        except RefusedError as error:
            if error.code != _NOT_ALLOWED:
                raise
            why = reasons.Reason("the bot leads it, and it has other members", error.code)
            raise refused(doing, why) from None

    async def disband(self) -> None:
        await self._ask("disband the guild", "CMSG_GUILD_DISBAND", {}, "disbanded")

    async def kick(self, name: str) -> None:
        await self._ask(f"kick {name}", "CMSG_GUILD_REMOVE", {"name": check_name(name)}, "kicked")

    async def promote(self, name: str) -> None:
        """By one rank."""
        fields = {"name": check_name(name)}
        await self._ask(f"promote {name}", "CMSG_GUILD_PROMOTE", fields, "promoted")

    async def demote(self, name: str) -> None:
        fields = {"name": check_name(name)}
        await self._ask(f"demote {name}", "CMSG_GUILD_DEMOTE", fields, "demoted")

    async def make_leader(self, name: str) -> None:
        fields = {"name": check_name(name)}
        await self._ask(f"make {name} the leader", "CMSG_GUILD_LEADER", fields, "new leader")

    async def say(self, text: str) -> None:
        await self._world.chat.speak("guild", text)

    async def set_motd(self, text: str) -> None:
        """Set the message of the day."""
        check_text(text, _MOTD, "A message of the day")
        doing = "set the message of the day"
        await self._ask(doing, "CMSG_GUILD_MOTD", {"text": text})
        _check_shown(doing, (await self.roster()).motd == text)

    async def set_note(self, name: str, text: str, *, officer: bool = False) -> None:
        check_text(text, _NOTE, "A note")
        doing, name = f"set the note of {name}", check_name(name)
        await self._member(doing, name)
        request = "CMSG_GUILD_SET_OFFICER_NOTE" if officer else "CMSG_GUILD_SET_PUBLIC_NOTE"
        await self._ask(doing, request, {"name": name, "text": text})
        if not officer:  # a rank may set an officer's note and not see it
            _check_shown(doing, (await self._member(doing, name)).note == text)

    async def add_rank(self, name: str) -> int:
        """Below all others. Returns its index."""
        check_text(check_name(name), _RANK_NAME, "The name of a rank")
        doing, count = f"add the rank {name!r}", len((await self.roster()).ranks)
        if count >= MOST_RANKS:
            raise cannot(doing, f"a guild has at most {MOST_RANKS}")
        await self._ask(doing, "CMSG_GUILD_ADD_RANK", {"name": name})
        _check_shown(doing, len((await self.roster()).ranks) > count)
        return count

    async def set_rights(self, rank: int, rights: Iterable[str]) -> None:
        """Give a rank these rights and no others. Those to the guild's bank stay as they are."""
        names = list(RIGHTS)
        wanted = {RIGHTS[names[index_of(right, names, "right")]] for right in rights}
        about, shown = await self._look_up()
        if rank not in range(1, min(len(shown.ranks), MOST_RANKS)):
            last = len(shown.ranks) - 1
            raise InputError(f"The ranks below the leader's are 1 to {last}, not {rank!r}.")
        old = shown.ranks[rank]
        fields = {
            "rank": rank,
            "rights": old.rights & ~sum(RIGHTS.values()) | sum(wanted) | ANY_RIGHT,
            "name": about.ranks[rank],
            "bank_rights": old.bank_rights,
        }
        doing = f"set the rights of rank {rank}"
        await self._ask(doing, "CMSG_GUILD_RANK", fields)
        now = (await self.roster()).ranks[rank].rights
        _check_shown(doing, {RIGHTS[right] for right in now} == wanted)

    async def _member(self, doing: str, name: str) -> GuildMember:
        for member in (await self.roster()).members.values():
            if member.name.casefold() == name.casefold():
                return member
        raise cannot(doing, "the player is not in the guild")

    async def _check_member(self, doing: str) -> None:
        if not self.id:
            await self._world.barrier.settle()  # another bot may have founded it just now
        if not self.id:
            raise cannot(doing, "the bot is not in a guild")

    async def _look_up(self) -> tuple[Any, Any]:
        """The names of the guild and its ranks, and its roster."""
        doing, ask = "read the roster", self._world.requests.ask
        await self._check_member(doing)
        about, shown = [
            await ask(
                doing, request, fields, {answer: always}, refusals=self.refusals, settles=False
            )
            for request, fields, answer in (
                ("CMSG_GUILD_QUERY", {"guild": self.id}, "SMSG_GUILD_QUERY_RESPONSE"),
                ("CMSG_GUILD_ROSTER", {}, "SMSG_GUILD_ROSTER"),
            )
        ]
        return about.fields, shown.fields

    async def _ask(self, doing: str, request: str, fields: Fields, *news: str) -> None:
        """Without `news` to wait for, it has worked unless it is refused."""
        await self._check_member(doing)
        await self._world.requests.ask(
            doing,
            request,
            fields,
            {_EVENT: lambda said: said.event in _NEWS and _NEWS[said.event][0] in news},
            refusals=self.refusals,
            silence="the bot's rank does not allow it, or there is no such member"
            if news
            else None,
            scarce=True,
        )

    @handles("SMSG_GUILD_INVITE")
    def _on_invitation(self, invitation: Any) -> None:
        self.invited_by = invitation.name
        self._session.emit(GuildInvited(invitation.name, invitation.guild))

    @handles(_EVENT)
    def _on_news(self, said: Any) -> None:
        if said.event in _NEWS:
            what, *parts = _NEWS[said.event]
            self._session.emit(GuildChanged(what, **dict(zip(parts, said.texts, strict=False))))
