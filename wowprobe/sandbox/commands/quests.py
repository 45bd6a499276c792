"""Commands that change a quest log."""

from collections.abc import Callable

from wowprobe.protocol.fields import QUEST_COMPLETE
from wowprobe.sandbox.commands.common import reply, selected, wording
from wowprobe.sandbox.player import Player
from wowprobe.sandbox.rules import quests

_Change = Callable[[Player, int], str]
"""Acts on the target, and gives what to tell the GM."""


def _add(target: Player, quest: int) -> str:
    quests.add(target, quest)
    return wording(target).quest_added


def _remove(target: Player, quest: int) -> str:
    quests.remove(target, quest)
    target.character.rewarded.discard(quest)
    return wording(target).quest_removed


def _complete(target: Player, quest: int) -> str:
    if target.character.quest_state(quest) is None:
        return wording(target).quest_not_in_log
    quests.complete(target, quest)
    return wording(target).quest_completed


def _reward(target: Player, quest: int) -> str:
    if target.character.quest_state(quest) != QUEST_COMPLETE:
        return wording(target).quest_not_complete
    quests.reward(target, quest)
    return wording(target).quest_rewarded


def _command(change: _Change) -> Callable[[Player, str], None]:
    def command(player: Player, number: str) -> None:
        quest, target = int(number), selected(player)
        exists = player.realm.world.has_quest(quest)
        text = change(target, quest) if exists else "Quest {quest} not found."
        title = quests.terms(player, quest).title
        reply(player, text, quest=quest, title=title, name=target.character.name)

    return command


COMMANDS: dict[str, Callable[..., None]] = {
    "quest add": _command(_add),
    "quest complete": _command(_complete),
    "quest remove": _command(_remove),
    "quest reward": _command(_reward),
}
