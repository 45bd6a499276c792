"""Flight masters: the map, and each path's take-off, fare and landing."""

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.taxis.kind import TaxiKind
from wowprobe.errors import InputError
from wowprobe.serverdb.taxis import TAXIS


def make(inputs: Inputs) -> TaxiKind:
    if (tables := inputs.tables(TAXIS)) is None:
        raise InputError("A sweep of taxis needs the server's world database. Give --tables.")
    return TaxiKind(inputs, tables)
