"""Suite files: probes and what they should show, written by hand."""

import math
from dataclasses import dataclass, field
from typing import Literal

from wowprobe.config.toml import convert, read_toml
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.position import Position, check_coordinates

SUITE_FORMAT = 1
TOLERANCE = 2.0
"""Yards."""

Outcome = Literal[
    "teleported", "refused", "rested", "quest-credit", "battleground", "silent", "not-entered"
]


@dataclass(frozen=True)
class Place:
    map: int
    x: float
    y: float
    z: float
    facing: float | None = None
    """Radians. None for any."""

    def __post_init__(self) -> None:
        check_coordinates(self.x, self.y, self.z)
        if self.facing is not None and not abs(self.facing) <= 2 * math.tau:
            raise InputError(f"`facing` is in radians, from 0 to 6.28, not {self.facing:g}.")

    @property
    def position(self) -> Position:
        return Position(self.map, self.x, self.y, self.z, self.facing or 0.0)


@dataclass(frozen=True)
class SuiteEntry:
    trigger: int
    expect: Outcome | None = None
    landing: Place | None = None
    tolerance: float = TOLERANCE
    message: str | None = None
    case: str | None = None
    level: int | None = None
    gm: bool | None = None
    team: Literal["alliance", "horde"] = "alliance"
    quests: list[int] = field(default_factory=list)
    items: list[int] = field(default_factory=list)
    corpse_map: int | None = None
    raid: bool = False

    def __post_init__(self) -> None:
        problem = None
        if not 0 <= self.tolerance < math.inf:
            problem = "`tolerance` is a number of yards, 0 or more"
        elif self.level is not None and not 1 <= self.level <= 255:
            problem = "`level` is from 1 to 255"
        elif min([self.trigger, self.corpse_map or 0, *self.quests, *self.items]) < 0:
            problem = "an id cannot be negative"
        elif self.landing and self.outcome != "teleported":
            problem = f"`landing` does not go with expect = {self.outcome!r}"
        elif self.message and self.outcome not in ("refused", "teleported"):
            problem = f"`message` does not go with expect = {self.outcome!r}"
        if problem:
            raise InputError(f"trigger {self.trigger}: {problem}.")

    @property
    def outcome(self) -> Outcome:
        if self.expect is None:
            return "refused" if self.message and not self.landing else "teleported"
        return self.expect

    @property
    def name(self) -> str:
        """The case: as given, or made of what sets this entry apart."""
        parts = (
            self.level and f"level-{self.level}",
            self.corpse_map is not None and f"ghost-{self.corpse_map}",
            self.raid and "raid",
            self.items and "with-items",
        )
        plain = "as-player" if self.gm is False or self.outcome == "refused" else "enter"
        given = self.case and self.case.strip().lower()
        return given or "-".join(part for part in parts if isinstance(part, str)) or plain


@dataclass(frozen=True)
class _SuiteFile:
    probes: list[SuiteEntry] = field(default_factory=list)
    format: int = SUITE_FORMAT


def load_suite(path: StrPath) -> list[SuiteEntry]:
    try:
        suite = convert(read_toml(path), _SuiteFile, path)
    except InputError as error:
        example = " Write landing = { map = 0, x = 1, y = 2, z = 3 }."
        form = example if ".landing`" in str(error) else ""
        raise InputError(f"{error}{form}") from None
    if suite.format > SUITE_FORMAT:
        raise InputError(f"{path} has format {suite.format}, which needs a newer wowprobe.")
    if not suite.probes:
        raise InputError(f"{path} has no probe. Each starts with a line [[probes]].")
    seen = set()
    for entry in suite.probes:
        if (entry.trigger, entry.name) in seen:
            raise InputError(
                f"{path}: trigger {entry.trigger} has the case {entry.name!r} twice."
                " Tell them apart with `case`."
            )
        seen.add((entry.trigger, entry.name))
    return suite.probes
