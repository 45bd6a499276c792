"""The name of every opcode of a build, with or without a layout.

opcodes.csv spells them as vmangos, cmangos and AzerothCore do. A later row for the same opcode and
build is TrinityCore's spelling. It is read when a name is first missed among the layouts.
"""

import csv
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from wowprobe.protocol.builds import Build


class Opcodes(NamedTuple):
    names: dict[int, str]
    numbers: dict[str, int]
    """By each spelling."""


@cache
def world_opcodes(build: Build) -> Opcodes:
    found = Opcodes({}, {})
    table = (files(__package__) / "opcodes.csv").read_text(encoding="utf-8")
    for opcode, name, builds in csv.reader(table.splitlines()):
        if str(build.number) in builds.split():
            found.numbers[name] = int(opcode, 16)
            found.names.setdefault(found.numbers[name], name)
    return found
