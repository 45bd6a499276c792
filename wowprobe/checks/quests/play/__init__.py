"""`sweep quests --play`: doing a quest's objectives as a player would."""

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.quests.play.kind import PlayedQuests
from wowprobe.errors import InputError
from wowprobe.serverdb.objectives import OBJECTIVES
from wowprobe.serverdb.quests import QUESTS


def make(inputs: Inputs) -> PlayedQuests:
    objectives, quests = inputs.tables(OBJECTIVES), inputs.tables(QUESTS)
    if objectives is None or quests is None:
        raise InputError("Playing quests needs the server's world database. Give --tables.")
    return PlayedQuests(inputs, quests, objectives)
