"""Graveyards: where a ghost of each side comes to, and whether a spirit healer is there."""

from wowprobe.checks.graveyards.kind import GraveyardKind
from wowprobe.checks.inputs import Inputs
from wowprobe.dbc import GameData
from wowprobe.errors import InputError
from wowprobe.serverdb.graveyards import GRAVEYARDS


def make(inputs: Inputs) -> GraveyardKind:
    if not (isinstance(inputs.data, GameData) and inputs.data.areas):
        raise InputError(
            "A sweep of graveyards needs AreaTable.dbc and terrain tiles. Give --data the game's"
            " folder or the server's data folder."
        )
    if (tables := inputs.tables(GRAVEYARDS)) is None:
        raise InputError("A sweep of graveyards needs the server's world database. Give --tables.")
    return GraveyardKind(inputs, inputs.data, tables)
