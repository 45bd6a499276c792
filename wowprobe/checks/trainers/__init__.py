"""Trainers: the list, the prices, and that a lesson teaches its spell."""

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.trainers.kind import TrainerKind
from wowprobe.errors import InputError
from wowprobe.serverdb.trainers import TRAINERS


def make(inputs: Inputs) -> TrainerKind:
    if (tables := inputs.tables(TRAINERS)) is None:
        raise InputError("A sweep of trainers needs the server's world database. Give --tables.")
    return TrainerKind(inputs, tables)
