"""Each core's GM commands. Only vmangos's have been tried on a real server."""

from dataclasses import dataclass, replace

from wowprobe.protocol.builds import Build
from wowprobe.serverdb import ServerTables


@dataclass(frozen=True)
class Core:
    name: str
    security: int
    """The least account level that allows all of these commands."""
    tried: bool = False
    """Whether the commands have met a real server. The others are taken from its source."""
    gates_before_raid: bool = False
    """Whether a portal's level and condition are checked before the need for a raid group."""
    refuses_silently: bool = False
    """Whether a lone player at a raid's door may be told nothing."""
    refuses_in_chat: bool = False
    """Whether a gate may give its reason as a line of system chat."""
    limit_setting: str = "AccountInstancesPerHour"
    gm: str = ".gm {switch}"
    go: str = ".go xyz {x:.3f} {y:.3f} {z:.3f} {map}"
    level: str = ".levelup {by}"
    where: str = ".gps"
    die: str = ".die"
    revive: str = ".revive"
    add_quest: str = ".quest add {quest}"
    add_item: str = ".additem {item}"
    invulnerable: str | None = ".cheat god on"
    describe: str | None = None
    """Prints the server's own volume and row for a trigger."""
    die_needs_target: bool = True


_VMANGOS = Core(
    "vmangos",
    security=4,
    tried=True,
    gates_before_raid=True,
    limit_setting="Instance.PerHourLimit",
    describe=".trigger {trigger}",
    die_needs_target=False,
)
_CMANGOS = Core(
    "cmangos",
    security=3,
    refuses_silently=True,
    limit_setting="its fixed limit of 5 instances an hour",
    invulnerable=".gm unkillable on",
    describe=".trigger {trigger}",
)
CORES = {
    core.name: core
    for core in (
        _VMANGOS,
        _CMANGOS,
        replace(_CMANGOS, name="mangos", invulnerable=None),
        Core("trinitycore", security=3, refuses_in_chat=True),
        Core("azerothcore", security=3, refuses_in_chat=True),
    )
}


def choose_core(name: str | None, build: Build, tables: ServerTables | None = None) -> Core:
    """The one that is named, or that the tables come from, or the usual one for the build."""
    usual = tables.core if tables else build.pick("vmangos", "cmangos", "azerothcore")
    return CORES[name or usual]
