"""Vendors: the list, the prices, and buying one ware."""

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.vendors.kind import VendorKind
from wowprobe.errors import InputError
from wowprobe.serverdb.vendors import VENDORS


def make(inputs: Inputs) -> VendorKind:
    if (tables := inputs.tables(VENDORS)) is None:
        raise InputError("A sweep of vendors needs the server's world database. Give --tables.")
    return VendorKind(inputs, tables.by_entry, tables.factions)
