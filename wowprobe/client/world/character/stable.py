"""A hunter's stable."""

from dataclasses import dataclass
from typing import Any

from wowprobe.client.requests import always
from wowprobe.client.world.character.reach import why_silent
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject
from wowprobe.protocol.messages import pets as wire

_LIST, _RESULT = "MSG_LIST_STABLED_PETS", "SMSG_STABLE_RESULT"
_CURRENT = 1
"""The slot of the pet that is not in the stable."""


@dataclass(frozen=True, slots=True)
class StabledPet:
    number: int
    entry: int
    level: int
    name: str


class Stable(Subject):
    """Each call takes a stable master, within 5 yd."""

    async def pets(self, master: Target) -> list[StabledPet]:
        listed = await self._ask("list the stable", _LIST, master, {_LIST: always})
        kept = (pet for pet in listed.pets if pet.slot != _CURRENT)
        return [StabledPet(pet.number, pet.entry, pet.level, pet.name) for pet in kept]

    async def buy_slot(self, master: Target) -> int:
        """Returns the copper that it cost."""
        money = self._world.me.money
        await self._do("buy a stable slot", "CMSG_BUY_STABLE_SLOT", master, wire.SLOT_BOUGHT)
        return money - self._world.me.money

    async def put(self, master: Target) -> None:
        """Leave the bot's pet in a free slot."""
        await self._do("stable the pet", "CMSG_STABLE_PET", master, wire.STABLED)

    async def take(self, master: Target, pet: StabledPet) -> None:
        doing = f"take {pet.name} from the stable"
        await self._do(doing, "CMSG_UNSTABLE_PET", master, wire.UNSTABLED, number=pet.number)

    async def _do(self, doing: str, request: str, master: Target, done: int, **more: int) -> None:
        await self._ask(doing, request, master, {_RESULT: lambda r: r.result == done}, **more)

    async def _ask(
        self, doing: str, request: str, master: Target, answers: Any, **more: int
    ) -> Any:
        build = self._session.build
        reply = await self._world.requests.ask(
            doing,
            request,
            {"guid": guid_of(master), **more},
            answers,
            refusals={_RESULT: lambda answer: wire.STABLE.known(build, answer.result)},
            silence=why_silent(self._world, master, "stable master"),
        )
        return reply.fields
