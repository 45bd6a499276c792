"""Gossip: the text, the options, and where each leads."""

from wowprobe.checks.gossip.kind import GossipKind
from wowprobe.checks.inputs import Inputs
from wowprobe.errors import InputError
from wowprobe.serverdb.gossip import GOSSIP


def make(inputs: Inputs) -> GossipKind:
    if (tables := inputs.tables(GOSSIP)) is None:
        raise InputError("A sweep of gossip needs the server's world database. Give --tables.")
    return GossipKind(inputs, tables.by_entry, tables.factions)
