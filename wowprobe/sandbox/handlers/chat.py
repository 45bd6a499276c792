"""The sandbox's chat."""

from collections.abc import Iterable
from typing import Any

from wowprobe.protocol.messages.chat import MAX_CHAT_BYTES
from wowprobe.protocol.races import language
from wowprobe.sandbox import commands
from wowprobe.sandbox.player import Player, broadcast

_RANGES = {"say": 25.0, "emote": 25.0, "yell": 300.0}


def _line(player: Player, name: str, line: Any) -> None:
    text = line.text
    if not line.language or not 0 < len(text.encode()) <= MAX_CHAT_BYTES:
        return
    if line.language != language(player.character.race):
        player.send("SMSG_NOTIFICATION", text="You don't know that language")
    elif commands.is_command(player, text):
        if player.realm.behaviour.timing.several_queues:
            player.realm.later(lambda: commands.run(player, text[1:]))
        else:
            commands.run(player, text[1:])
    elif line.kind == "whisper":
        _whisper(player, line)
    elif line.kind in _RANGES:
        if player.is_alive:
            _repeat(player.realm.sight.around(player, _RANGES[line.kind]), line.kind, player, line)
    elif line.kind in ("party", "raid") and (group := player.character.group):
        online = (player.realm.players.get(member.guid) for member in group.members)
        _repeat(filter(None, online), line.kind, player, line)


def _whisper(player: Player, line: Any) -> None:
    other = player.realm.online(line.to)
    if other is None or not _takes_whispers(other, player):
        player.send("SMSG_CHAT_PLAYER_NOT_FOUND", name=line.to)
        return
    player.whispered_to.add(other.guid)
    _repeat([other], "whisper", player, line)
    _repeat([player], "whisper_sent", other, line)


def _takes_whispers(player: Player, sender: Player) -> bool:
    filters = player.realm.behaviour.sessions.gms_filter_whispers and player.account.security
    return not filters or player.character.accepts_whispers or sender.guid in player.whispered_to


def _repeat(listeners: Iterable[Player], kind: str, about: Player, line: Any) -> None:
    fields = {"sender": about.guid, "target": about.guid, "text": line.text}
    broadcast(listeners, "SMSG_MESSAGECHAT", kind=kind, language=line.language, **fields)


def _emote(player: Player, name: str, emote: Any) -> None:
    if player.is_alive:
        other = player.realm.players.get(emote.target)
        target = other.character if other else player.realm.world.npcs.get(emote.target)
        at = target.name if target else ""
        near = player.realm.sight.around(player, _RANGES["emote"])
        broadcast(near, "SMSG_TEXT_EMOTE", guid=player.guid, emote=emote.emote, at=at)


HANDLERS = {"CMSG_MESSAGECHAT": _line, "CMSG_TEXT_EMOTE": _emote}
