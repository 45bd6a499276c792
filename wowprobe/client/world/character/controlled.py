"""What a pet and a vehicle share: a bar of spells that the bot has it cast."""

from typing import Any

from wowprobe.client.requests import cannot
from wowprobe.client.world.character.spellbook import Spell, SpellLike
from wowprobe.client.world.character.spells import Aim, Cast
from wowprobe.client.world.subject import Subject
from wowprobe.protocol.messages import pets as wire


class Controlled(Subject):
    _guid = 0
    _bar: Any = None
    _LACK = ""
    """Why nothing can be done without a bar."""

    @property
    def spells(self) -> list[Spell]:
        return [self._world.spells.get(spell) for spell in self._buttons()]

    async def cast(self, spell: SpellLike, target: Aim = None) -> Cast:
        """Returns when the spell goes off."""
        self._need("cast a spell")
        known = self._buttons()
        chosen = self._world.spells.get(spell, known)
        request, fields = self._cast_request(chosen.id, target)
        return await self._world.spells._cast(
            f"cast {chosen}",
            request,
            {"guid": self._guid, "spell": chosen.id, **fields},
            target,
            "it is not ready, or out of range" if chosen.id in known else "the spell is not known",
            caster=self._guid,
        )

    def _cast_request(self, spell: int, target: Aim) -> tuple[str, dict[str, int]]:
        return "CMSG_PET_CAST_SPELL", {}

    def _need(self, doing: str) -> None:
        if self._bar is None:
            raise cannot(doing, self._LACK)

    def _buttons(self) -> dict[int, int]:
        """By spell, the kind of its button."""
        if self._bar is None:
            return {}
        actions = (*(action for (action,) in self._bar.spells), *self._bar.buttons)
        buttons = (divmod(action, 1 << 24) for action in actions)
        orders = (wire.STANCE, wire.COMMAND)
        return {spell: kind for kind, spell in buttons if spell and kind not in orders}
