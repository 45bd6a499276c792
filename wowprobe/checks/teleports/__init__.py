"""Teleports: the spells, objects and gossip options that move a player, and where each lands."""

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.teleports.kind import TeleportKind
from wowprobe.errors import InputError
from wowprobe.serverdb.teleports import TELEPORTS


def make(inputs: Inputs) -> TeleportKind:
    if (tables := inputs.tables(TELEPORTS)) is None:
        raise InputError("A sweep of teleports needs the server's world database. Give --tables.")
    return TeleportKind(inputs, tables)
