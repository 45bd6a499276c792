"""The bot's pet, or a creature that it has charmed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wowprobe.client.events import Event
from wowprobe.client.requests import always, cannot
from wowprobe.client.world.arguments import check_count, check_name, index_of
from wowprobe.client.world.character.controlled import Controlled
from wowprobe.client.world.character.spellbook import Spell, SpellLike
from wowprobe.client.world.character.spells import Aim
from wowprobe.client.world.character.talents import LOCKED, MOST_RANKS, TalentLike
from wowprobe.client.world.objects.kinds import Unit
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.objects.stats import Stats, read_stats
from wowprobe.client.world.objects.templates import word_for
from wowprobe.client.world.subject import handles
from wowprobe.errors import IgnoredError
from wowprobe.position import Position
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages import pets as wire
from wowprobe.protocol.reasons import Reason

_BAR, _ACTION = "SMSG_PET_SPELLS", "CMSG_PET_ACTION"
_DISMISS_PET = 2641
"""The hunter's spell."""


@dataclass(frozen=True)
class PetChanged(Event):
    """The bot has a new pet, or with None no longer any."""

    pet: Guid | None


class Pet(Controlled):
    """True while the bot has one."""

    _LACK = "the bot has no pet"

    def __bool__(self) -> bool:
        return self._bar is not None

    def __repr__(self) -> str:
        return f"<Pet: {self.unit or self.guid or 'none'}>"

    @property
    def guid(self) -> Guid | None:
        return Guid(self._guid) or None

    @property
    def unit(self) -> Unit | None:
        """Its health, auras and place; None while it is out of sight."""
        found = self._world.objects.get(self._guid)
        return found if isinstance(found, Unit) else None

    @property
    def stats(self) -> Stats:
        return read_stats(self._world.at, self._seen("read the stats").fields, is_player=False)

    @property
    def stance(self) -> str | None:
        """`passive`, `defensive` or `aggressive`."""
        return word_for(wire.STANCES, self._bar.stance, "stance") if self else None

    @property
    def command(self) -> str | None:
        """`follow` or `stay`."""
        return word_for(wire.COMMANDS, self._bar.command, "command") if self else None

    @property
    def autocast(self) -> list[Spell]:
        """The spells that it casts by itself."""
        buttons = self._buttons().items()
        return [self._world.spells.get(spell) for spell, kind in buttons if kind == wire.AUTOCAST]

    @property
    def talent_points(self) -> int:
        """Of a hunter's pet in 12340, as are `talents`."""
        return self._world.talents._of_pet[0] if self._is_tamed() else 0

    @property
    def talents(self) -> Mapping[int, int]:
        """Ranks, by talent."""
        told = self._world.talents._of_pet[1] if self._is_tamed() else ()
        return {talent: rank + 1 for talent, rank in told}

    async def attack(self, target: Target) -> None:
        """Returns when it has taken the target. It may have yet to run there."""
        guid = guid_of(target)
        doing = f"send the pet at {self._world.objects.get(guid) or repr(Guid(guid))}"
        pet, build = self._seen(doing), self._session.build
        await self._world.requests.ask(
            doing,
            _ACTION,
            {**self._button(wire.COMMAND, wire.COMMANDS.index("attack")), "target": guid},
            {"SMSG_ATTACKSTART": lambda start: (start.attacker, start.victim) == (pet.guid, guid)},
            until=lambda: pet.target_guid == guid,
            refusals={"SMSG_PET_ACTION_FEEDBACK": lambda no: wire.FEEDBACK.of(build, no.reason)},
            silence=self._why_silent() or "the target is friendly, dead or out of reach",
        )

    async def follow(self) -> None:
        """This also calls it off its target."""
        await self._order("follow")

    async def stay(self) -> None:
        await self._order("stay")

    async def set_stance(self, stance: str) -> None:
        index = index_of(stance, wire.STANCES, "stance")
        doing = f"make the pet {wire.STANCES[index]}"
        await self._change(doing, _ACTION, self._button(wire.STANCE, index))
        self._check(doing, self.stance == wire.STANCES[index])

    async def set_autocast(self, spell: SpellLike, on: bool = True) -> None:
        self._need("change the autocast")
        chosen = self._world.spells.get(spell, self._buttons())
        doing, fields = f"change the autocast of {chosen}", {"guid": self._guid, "spell": chosen.id}
        await self._change(doing, "CMSG_PET_SPELL_AUTOCAST", {**fields, "on": int(bool(on))})
        kind = self._buttons().get(chosen.id)
        if kind is None:
            raise IgnoredError(f"Cannot {doing}: the spell is not known.")
        self._check(doing, (kind == wire.AUTOCAST) == bool(on))

    async def name(self) -> str:
        """Its own name. `unit.name` is that of its kind."""
        doing = "ask for the pet's name"
        number = self._seen(doing).fields.get(self._world.at.pet_number, 0)
        reply = await self._world.requests.ask(
            doing,
            "CMSG_PET_NAME_QUERY",
            {"number": number, "guid": self._guid},
            {"SMSG_PET_NAME_QUERY_RESPONSE": lambda answer: answer.number == number},
            settles=False,
        )
        return str(reply.fields.name)

    async def rename(self, name: str) -> None:
        doing, name = "rename the pet", check_name(name)
        self._need(doing)
        await self._world.requests.ask(
            doing,
            "CMSG_PET_RENAME",
            {"guid": self._guid, "name": name},
            refusals={"SMSG_PET_NAME_INVALID": lambda _: Reason("the name is not allowed")},
            silence=None,
        )
        if await self.name() != name:
            raise IgnoredError(f"Cannot {doing}: only a hunter's can be renamed, and only once.")

    async def learn_talent(self, talent: TalentLike, rank: int = 1) -> None:
        check_count(rank, MOST_RANKS)
        doing = f"teach the pet rank {rank} of talent {talent}"
        self._need(doing)
        id, had = self._world.talents._id(talent, of_pet=True), self.talent_points
        await self._world.requests.ask(
            doing,
            "CMSG_PET_LEARN_TALENT",
            {"guid": self._guid, "talent": id, "rank": rank - 1},
            {"SMSG_TALENTS_INFO": lambda _: self.talent_points < had},
            silence=LOCKED if had else "it has no talent points",
        )

    async def dismiss(self) -> None:
        """Send it away, or set a charmed creature free. A hunter can call its pet back."""
        doing = "dismiss the pet"
        self._need(doing)
        if self._is_tamed():  # AzerothCore would take the command below for abandoning it
            await self._world.spells._cast_for(doing, _DISMISS_PET, None, lambda: not self, "")
        else:
            button = self._button(wire.COMMAND, wire.COMMANDS.index("dismiss"))
            await self._part(doing, _ACTION, button, self._why_silent())

    async def abandon(self) -> None:
        """Give a hunter's pet up for good."""
        doing = "abandon the pet"
        self._need(doing)
        silence = "" if self._is_tamed() else "it is not a hunter's"
        await self._part(doing, "CMSG_PET_ABANDON", {"guid": self._guid}, silence)

    def _cast_request(self, spell: int, target: Aim) -> tuple[str, dict[str, int]]:
        if isinstance(target, Position):
            return super()._cast_request(spell, target)
        guid = 0 if target is None else guid_of(target)
        return _ACTION, {**self._button(wire.SPELL, spell), "target": guid}

    def _button(self, kind: int, action: int) -> dict[str, int]:
        return {"guid": self._guid, "action": kind << 24 | action}

    def _seen(self, doing: str) -> Unit:
        self._need(doing)
        if (unit := self.unit) is None:
            raise cannot(doing, "the pet is not in sight")
        return unit

    def _is_tamed(self) -> bool:
        index, flag = self._world.at.tamed
        return bool(self.unit and self.unit.fields.get(index, 0) & flag)

    def _why_silent(self) -> str:
        return "the pet is dead" if self.unit and not self.unit.is_alive else ""

    async def _order(self, command: str) -> None:
        doing = f"make the pet {command}"
        await self._change(doing, _ACTION, self._button(wire.COMMAND, wire.COMMANDS.index(command)))
        self._check(doing, self.command == command)

    async def _change(self, doing: str, request: str, fields: Mapping[str, int]) -> None:
        """No such request has an answer, so the bar is asked for again."""
        self._need(doing)
        requests = self._world.requests
        await requests.tell(request, **fields)
        await requests.ask(doing, "CMSG_REQUEST_PET_INFO", {}, {_BAR: always}, settles=False)

    def _check(self, doing: str, has_worked: bool) -> None:
        if not has_worked:
            raise IgnoredError(f"Cannot {doing}: {self._why_silent() or 'the server ignored it'}.")

    async def _part(self, doing: str, request: str, fields: Any, silence: str) -> None:
        gone = {_BAR: lambda _: not self}
        await self._world.requests.ask(doing, request, fields, gone, silence=silence)

    @handles(_BAR)
    def _on_bar(self, message: Any) -> None:
        old = self._guid
        if message.bar is None or message.bar.flags & wire.VEHICLE_BAR:
            self._guid, self._bar = 0, None
        else:
            self._guid, self._bar = message.guid, message.bar
        if self._guid != old:
            self._session.emit(PetChanged(self.guid))
