"""Fills `{mover}` and the like into a rule's actions. What comes from the game stays text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

from wowprobe.automation.verbs import MAX_NOTE, Action, Command, Say
from wowprobe.client.world.social.speech import as_speech
from wowprobe.cores.traits import Commands
from wowprobe.errors import ActionError, InputError, suggestion
from wowprobe.position import Position
from wowprobe.protocol.messages.chat import MAX_CHAT_BYTES
from wowprobe.triggers.movers import Mover

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\w+)\}")
_NAMES = ("mover", "bot", "area", "rule")
_NUMBERS = ("map", "x", "y", "z")
_KNOWN = (*_NAMES, *_NUMBERS, "chat")
_PLAIN_NAME = re.compile(r"\w[\w' -]*")


@dataclass(frozen=True)
class Scene:
    """What a rule fired on."""

    rule: str
    area: str
    bot: str
    mover: Mover
    position: Position
    chat: str = ""
    """The last line that the bot heard from the mover."""

    def value(self, name: str) -> str:
        if name in _NUMBERS:
            return str(round(getattr(self.position, name), 2))
        return str(getattr(self, name))


def check_placeholders(action: Action) -> None:
    """Raise InputError for one that is unknown, or that could steer a GM command."""
    for text in _texts(action).values():
        for match in _PLACEHOLDER.finditer(text):
            if match[1] is not None and match[1].lower() not in _KNOWN:
                hint = suggestion(match[1], _KNOWN)
                raise InputError(f"There is no placeholder {match[0]}. {hint}")
            if match[1] is not None and isinstance(action, Command):
                _check_in_command(match)


def fill(action: Action, scene: Scene, commands: Commands) -> Action:
    changes: dict[str, Any] = {}
    for key, text in _texts(action).items():
        if key != "text" and not isinstance(action, Say) and text.lower() == "{mover}":
            changes[key] = scene.mover.guid  # creatures share their names
        elif isinstance(action, Command):
            changes[key] = _filled(text, lambda match: _argument(match, scene, commands))
        else:
            changes[key] = _filled(text, lambda match: scene.value(match[1].lower()))[:MAX_NOTE]
    if isinstance(action, Say):
        while len(as_speech(changes["text"]).encode()) > MAX_CHAT_BYTES:
            changes["text"] = changes["text"][:-1]
    return replace(action, **changes)


def _texts(action: Action) -> dict[str, str]:
    values = {field.name: getattr(action, field.name) for field in fields(action)}
    return {key: value for key, value in values.items() if isinstance(value, str)}


def _filled(text: str, value: Callable[[re.Match[str]], str]) -> str:
    return _PLACEHOLDER.sub(lambda match: value(match) if match[1] else match[0][0], text)


def _in_quotes(match: re.Match[str]) -> bool:
    return match.string.count('"', 0, match.start()) % 2 == 1


def _check_in_command(match: re.Match[str]) -> None:
    name, before, after = (
        match[1].lower(),
        match.string[: match.start()],
        match.string[match.end() :],
    )
    if name == "chat":
        raise InputError("{chat} cannot go into a GM command, as a player chooses its words.")
    if not re.match(r"[.!]?\s*[^\s{.!]+\s", before):
        raise InputError(f"{match[0]} cannot be the name of a GM command.")
    if name in _NAMES and not _in_quotes(match) and (before[-1] + after[:1]).strip():
        raise InputError(f"In a GM command, {match[0]} has to be a word of its own, or in quotes.")


def _argument(match: re.Match[str], scene: Scene, commands: Commands) -> str:
    """No name goes bare: a player named Del would turn `.tele` into `.tele del`."""
    name = match[1].lower()
    value = scene.value(name)
    if name in _NUMBERS:
        return value
    if not _PLAIN_NAME.fullmatch(value):
        raise ActionError(f"The name {value!r} is not safe in a GM command.")
    if _in_quotes(match):
        return value
    is_player = name == "bot" or (name == "mover" and scene.mover.kind in ("bot", "player"))
    return commands.player.format(name=value) if is_player else f'"{value}"'
