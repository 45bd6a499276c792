"""The three game builds. Code above the protocol asks for a capability, never for a number."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from wowprobe.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True, eq=False, slots=True)
class Build:
    number: int
    name: str
    version: tuple[int, int, int]
    expansion: int
    max_level: int
    logon_protocol: int
    cipher: Literal["add-xor", "add-xor-hmac", "rc4"]
    long_headers: bool
    """A server message of over 0x7FFF bytes has a three-byte size."""
    moves_name_mover: bool
    """The client's movement messages start with the mover's guid."""
    time_sync: bool

    def pick(self, vanilla: T, tbc: T, wrath: T) -> T:
        """This build's column of a per-build table."""
        return (vanilla, tbc, wrath)[self.expansion]

    def __str__(self) -> str:
        return f"{self.number} ({self.name})"


VANILLA = Build(5875, "1.12.1", (1, 12, 1), 0, 60, 3, "add-xor", False, False, False)
TBC = Build(8606, "2.4.3", (2, 4, 3), 1, 70, 8, "add-xor-hmac", False, False, True)
WRATH = Build(12340, "3.3.5a", (3, 3, 5), 2, 80, 8, "rc4", True, True, True)
BUILDS = (VANILLA, TBC, WRATH)


def get_build(wanted: "int | str | Build") -> Build:
    """The build with this number or version."""
    if isinstance(wanted, Build):
        return wanted
    for build in BUILDS:
        if str(wanted).strip().lower() in (str(build.number), build.name, build.name.rstrip("a")):
            return build
    raise InputError(f"Unknown build {wanted!r}. Choose from: {', '.join(map(str, BUILDS))}.")
