"""Flight masters: their maps, and taking off."""

from typing import NamedTuple

from wowprobe.client.requests import always
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.movement.state import Gait
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject
from wowprobe.protocol.reasons import Reasons

TOO_FAR = 4
_REASONS = Reasons(
    (1, "the server has an unspecified error"),
    (2, "there is no such path"),
    (3, "not enough money"),
    (TOO_FAR, "it is too far away"),
    (5, "no flight master is near"),
    (6, "the bot has not been there"),
    (7, "the bot is busy"),
    (8, "the bot is mounted"),
    (9, "the bot is shapeshifted"),
    (10, "the bot is moving"),
    (11, "the bot is there already"),
    (12, "the bot is not standing"),
)
_UNIT_ON_TAXI = 0x100000


class FlightMap(NamedTuple):
    node: int
    """Where its flights start."""
    known: frozenset[int]


class Taxis(Subject):
    @property
    def is_on_taxi(self) -> bool:
        """By the server's word."""
        return bool(self._world.own_fields.get(self._world.at.unit_flags, 0) & _UNIT_ON_TAXI)

    @property
    def is_carried(self) -> bool:
        """Whether the bot is following a spline of the server's."""
        return self._world.body.gait is Gait.CARRIED

    async def map(self, master: Target) -> FlightMap:
        """The first click at a new node only discovers it."""
        guid, shown = guid_of(master), "SMSG_SHOWTAXINODES"
        answers = {shown: lambda map: map.guid == guid}
        for also in ({"SMSG_NEW_TAXI_PATH": always}, {}):
            reply = await self._world.requests.ask(
                "open the flight map",
                "CMSG_TAXIQUERYAVAILABLENODES",
                {"guid": guid},
                {**answers, **also},
                silence=why_silent(self._world, master, "flight master"),
                settles=False,
            )
            if reply.name == shown:
                break
        mask = int.from_bytes(reply.fields.known, "little")
        known = frozenset(bit + 1 for bit in range(mask.bit_length()) if mask >> bit & 1)
        return FlightMap(reply.fields.node, known)

    async def take(self, master: Target, start: int, end: int) -> None:
        """Returns once the server has agreed to the flight between these nodes."""
        answer, build = "SMSG_ACTIVATETAXIREPLY", self._session.build
        await self._world.requests.ask(
            "take off",
            "CMSG_ACTIVATETAXI",
            {"guid": guid_of(master), "start": start, "end": end},
            {answer: always},
            refusals={answer: lambda m: _REASONS.of(build, m.reason) if m.reason else None},
            silence=why_silent(self._world, master, "flight master"),
            sight=False,
        )
