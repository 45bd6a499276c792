"""Portals, inns, battleground entrances and explore quests: all that CMSG_AREATRIGGER sets off."""

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.portals.kind import Portals
from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.errors import InputError


def make(inputs: Inputs) -> Portals:
    if not inputs.triggers:
        raise InputError("Probes need the game's AreaTrigger.dbc. Give --data.")
    return Portals(Knowledge.from_inputs(inputs))
