"""The sandbox's chat."""

from typing import Any

from wowprobe.protocol.messages.chat import MAX_CHAT_BYTES
from wowprobe.protocol.races import language
from wowprobe.sandbox import commands
from wowprobe.sandbox.player import Player

_RANGES = {"say": 25.0, "emote": 25.0, "yell": 300.0}


def _line(player: Player, name: str, line: Any) -> None:
    text = line.text
    if not line.language or not 0 < len(text.encode()) <= MAX_CHAT_BYTES:
        return
    if line.language != language(player.character.race):
        player.send("SMSG_NOTIFICATION", text="You don't know that language")
    elif len(text) > 1 and text[0] in ".!" and text[1] != text[0]:
        player.realm.later(lambda: commands.run(player, text[1:]))
    elif line.kind == "whisper":
        _whisper(player, line)
    elif line.kind in _RANGES:
        for other in player.realm.players.values():
            if other.position.distance_to(player.position) <= _RANGES[line.kind]:
                _repeat(other, line.kind, player, line)


def _whisper(player: Player, line: Any) -> None:
    character = player.realm.characters.get(line.to.capitalize())
    other = character and player.realm.players.get(character.guid)
    if not other:
        player.send("SMSG_CHAT_PLAYER_NOT_FOUND", name=line.to)
        return
    _repeat(other, "whisper", player, line)
    _repeat(player, "whisper_sent", other, line)


def _repeat(listener: Player, kind: str, about: Player, line: Any) -> None:
    fields = {"sender": about.guid, "target": about.guid, "text": line.text}
    listener.send("SMSG_MESSAGECHAT", kind=kind, language=line.language, **fields)


HANDLERS = {"CMSG_MESSAGECHAT": _line}
