"""The sandbox's trainers: their lists, and taking a lesson."""

from typing import Any

from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import npcs
from wowprobe.sandbox.townsfolk import Lesson

_AVAILABLE, _UNAVAILABLE, _KNOWN = range(3)


def _lessons(player: Player, guid: int) -> tuple[Lesson, ...]:
    """Empty unless this is a trainer within reach, and of the player's class."""
    world = player.realm.world
    if not npcs.is_at_hand(player, guid, "trainer"):
        return ()
    trainer = world.trainers[world.npcs[guid].entry]
    return trainer.lessons if trainer.class_ in (0, player.character.class_) else ()


def _state(player: Player, lesson: Lesson) -> int:
    if lesson.teaches in player.character.spells:
        return _KNOWN
    return _AVAILABLE if player.character.level >= lesson.level else _UNAVAILABLE


def _list(player: Player, name: str, request: Any) -> None:
    rows = [
        {"spell": each.spell, "state": _state(player, each), "price": each.price}
        | {"level": each.level, "skill": 0, "skill_value": 0, "needs": [0, 0, 0]}
        for each in _lessons(player, request.guid)
    ]
    if rows:
        player.send("SMSG_TRAINER_LIST", guid=request.guid, kind=0, lessons=rows, greeting="Hello.")


def _buy(player: Player, name: str, request: Any) -> None:
    who, about = player.character, {"guid": request.guid, "spell": request.spell}
    lesson = next((e for e in _lessons(player, request.guid) if e.spell == request.spell), None)
    if lesson is None or _state(player, lesson) != _AVAILABLE or who.money < lesson.price:
        player.send("SMSG_TRAINER_BUY_FAILED", **about, reason=0)
        return
    who.money -= lesson.price
    cast = {"source": player.guid, "caster": player.guid, "spell": lesson.spell, "rest": b""}

    def teach() -> None:
        who.spells.add(lesson.teaches)
        player.send("SMSG_SPELL_GO", **cast, hits=[player.guid], misses=[])
        player.send("SMSG_LEARNED_SPELL", spell=lesson.teaches)

    player.send("SMSG_SPELL_START", **cast, cast_ms=round(lesson.cast_seconds * 1000))
    if lesson.cast_seconds:
        player.start_timer("lesson", lesson.cast_seconds, teach)
    else:
        teach()
    player.send("SMSG_TRAINER_BUY_SUCCEEDED", **about)


HANDLERS = {"CMSG_TRAINER_LIST": _list, "CMSG_TRAINER_BUY_SPELL": _buy}
