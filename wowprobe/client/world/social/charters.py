"""Founding a guild with a charter."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Event
from wowprobe.client.requests import Refusals, always, cannot
from wowprobe.client.world.arguments import check_name
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.objects.kinds import Item
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject, handles
from wowprobe.protocol import reasons
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.guilds import CHARTER

if TYPE_CHECKING:
    from wowprobe.client.world import World

_SIGNATURES = "SMSG_PETITION_SHOW_SIGNATURES"


@dataclass(frozen=True)
class CharterOffered(Event):
    by: Guid


class Charters(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._to_sign: int | None = None

    @property
    def refusals(self) -> Refusals:
        def reason(result: Any) -> reasons.Reason | None:
            return reasons.GUILD.of(self._session.build, result.reason) if result.reason else None

        return {"SMSG_GUILD_COMMAND_RESULT": reason, **self._world.inventory.refusals}

    async def buy_charter(self, guild_master: Target, name: str) -> Item:
        world, name = self._world, check_name(name)
        await world.requests.ask(
            f"buy a charter for {name!r}",
            "CMSG_PETITION_BUY",
            {"guid": guid_of(guild_master), "name": name},
            {
                "SMSG_ITEM_PUSH_RESULT": lambda push: (
                    (push.guid, push.entry) == (world.guid, CHARTER)
                )
            },
            refusals={**world.inventory.purchase_refusals, **self.refusals},
            silence=why_silent(world, guild_master)
            or "it is no guild master, or the bot has a guild or a charter already",
        )
        return await world.inventory.get(CHARTER)

    async def offer_charter(self, player: Target) -> None:
        """Ask a player to sign the bot's charter. Servers do not say if that worked."""
        doing = "offer the charter"
        fields = {"charter": self._charter(doing), "guid": guid_of(player)}
        await self._world.requests.ask(
            doing, "CMSG_OFFER_PETITION", fields, refusals=self.refusals, silence=None
        )

    async def sign_charter(self) -> None:
        """The one of the last CharterOffered."""
        await self._world.barrier.read()  # another bot may have offered it just now
        if self._to_sign is None:
            raise cannot("sign a charter", "none has been offered")
        request, answer = "CMSG_PETITION_SIGN", "SMSG_PETITION_SIGN_RESULTS"
        await self._send("sign the charter", request, self._to_sign, answer, "it is full, or gone")

    async def signatures(self) -> tuple[Guid, ...]:
        """The players who have signed the bot's charter."""
        doing = "read the charter"
        charter = self._charter(doing)
        reply = await self._world.requests.ask(
            doing,
            "CMSG_PETITION_SHOW_SIGNATURES",
            {"charter": charter},
            {_SIGNATURES: lambda shown: shown.charter == charter},
            settles=False,
        )
        return tuple(Guid(guid) for guid, _ in reply.fields.signatures)

    async def turn_in_charter(self) -> None:
        """Found the guild, with all who have signed as its members."""
        doing, answer = "turn in the charter", "SMSG_TURN_IN_PETITION_RESULTS"
        await self._send(doing, "CMSG_TURN_IN_PETITION", self._charter(doing), answer)

    def _charter(self, doing: str) -> Guid:
        if (charter := self._world.inventory.find(CHARTER)) is None:
            raise cannot(doing, "the bot has none")
        return charter.guid

    async def _send(
        self, doing: str, request: str, charter: int, answer: str, silence: str = ""
    ) -> None:
        def refusal(result: Any) -> reasons.Reason | None:
            return reasons.CHARTER.of(self._session.build, result.reason) if result.reason else None

        await self._world.requests.ask(
            doing,
            request,
            {"charter": charter},
            {answer: always},
            refusals={answer: refusal, **self.refusals},
            silence=silence,
        )

    @handles(_SIGNATURES)
    def _on_shown(self, shown: Any) -> None:
        if shown.owner != self._world.guid:
            self._to_sign = shown.charter
            self._session.emit(CharterOffered(Guid(shown.owner)))
