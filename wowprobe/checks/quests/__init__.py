"""Quests: who is offered one, accepting it, handing it in, its rewards, and the next one."""

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.quests.kind import QuestKind
from wowprobe.errors import InputError
from wowprobe.serverdb.quests import QUESTS


def make(inputs: Inputs) -> QuestKind:
    if (tables := inputs.tables(QUESTS)) is None:
        raise InputError("A sweep of quests needs the server's world database. Give --tables.")
    return QuestKind(inputs, tables)
