"""Judging a giver's answer to a character that qualifies, and to one that does not."""

from wowprobe.causes import CauseCode
from wowprobe.checks.npcs import RELOAD
from wowprobe.checks.quests.meeting import Answer
from wowprobe.checks.quests.verdicts import FaultError
from wowprobe.serverdb.quest_givers import Giver
from wowprobe.serverdb.quests import Quest
from wowprobe.sweeping.worker import cannot


def expect_offer(answer: Answer, quest: Quest, giver: Giver, who: str, code: CauseCode) -> str:
    """`who` is the character in words, and `code` the cause if it is turned away."""
    if answer.is_listed:
        return f"{giver} offers {quest} to {who}."
    text = f"{giver} does not offer {quest} to {who}."
    if answer.is_given:
        if giver.npc.is_scripted or not answer.talks:
            raise cannot(f"{text} It gives it when asked, so a script may show it.")
        why = "It gives it when asked, so its gossip menu likely hides its quests."
        raise FaultError("not-listed", f"{text} {why}", giver.npc.origin)
    if quest.needs.unknown:
        raise cannot(f"{text} That depends on {quest.needs.unknown}.", by_chance=True)
    if answer.refusal:
        why = f'The server says "{answer.refusal}", so it likely wants more than the row does.'
        raise FaultError(code, f"{text} {why}", quest.origin)
    if not answer.talks:
        raise cannot(f"{giver} does not talk to the bot.", "not-there", by_chance=True)
    why = "It ignores a request for it, so the server likely has another giver, or has it disabled."
    raise FaultError(code, f"{text} {why}", giver.origin)


def expect_refusal(answer: Answer, quest: Quest, giver: Giver, who: str, need: str) -> str:
    """`need` is the one thing, in words, that this character lacks."""
    if answer.is_listed or answer.is_given:
        raise FaultError(
            "not-withheld",
            f"{quest} needs {need}, but {giver} {'offers' if answer.is_listed else 'gives'} it to"
            f" {who}. {RELOAD}",
            quest.origin,
        )
    if not answer.refusal:
        raise cannot(f"{giver} neither gives {quest} to {who} nor refuses it.", by_chance=True)
    if quest.needs.unknown:
        raise cannot(f"{giver} refuses {quest} to {who}, but {quest.needs.unknown} may be why.")
    return f"{giver} refuses {quest} to {who}, as it needs {need}."
