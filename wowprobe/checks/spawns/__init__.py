"""Spawns: whether each creature and object stands where its row says."""

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.spawns.kind import SpawnKind
from wowprobe.errors import InputError
from wowprobe.serverdb.spawns import SPAWNS


def make(inputs: Inputs) -> SpawnKind:
    if (rows := inputs.tables(SPAWNS)) is None:
        raise InputError("A sweep of spawns needs the server's world database. Give --tables.")
    return SpawnKind(inputs, rows)
