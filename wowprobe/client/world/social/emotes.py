"""Gestures, such as /wave."""

from dataclasses import dataclass
from typing import Any

from wowprobe.client.events import Event
from wowprobe.client.world.arguments import index_of
from wowprobe.client.world.objects.sight import Target, guid_of
from wowprobe.client.world.subject import Subject, handles
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.messages.social import EMOTES

_NAMES = {number: name for name, number in EMOTES.items()}


@dataclass(frozen=True)
class Emoted(Event):
    sender: str
    emote: str
    at: str | None


@dataclass(frozen=True)
class Animated(Event):
    """A unit in sight played a row of Emotes.dbc, as scripts have NPCs do."""

    chatty = True
    unit: Guid
    animation: int


class Emotes(Subject):
    async def perform(self, emote: str | int, target: Target | None) -> None:
        if isinstance(emote, str):
            names = tuple(EMOTES)
            emote = EMOTES[names[index_of(emote.strip().lstrip("/"), names, "emote")]]
        await self._world.requests.ask(
            "emote",
            "CMSG_TEXT_EMOTE",
            {"emote": emote, "target": 0 if target is None else guid_of(target)},
            {"SMSG_TEXT_EMOTE": lambda seen: seen.guid == self._world.guid},
            silence="" if self._world.me.is_alive else "the bot is dead",
            settles=False,
        )

    @handles("SMSG_TEXT_EMOTE")
    def _on_emote(self, seen: Any) -> None:
        emote = _NAMES.get(seen.emote, f"emote {seen.emote}")
        if self._session.listeners:
            self._world.names.look_up(
                seen.guid, lambda name: self._session.emit(Emoted(name, emote, seen.at or None))
            )

    @handles("SMSG_EMOTE")
    def _on_animation(self, seen: Any) -> None:
        self._session.emit(Animated(Guid(seen.guid), seen.animation))
