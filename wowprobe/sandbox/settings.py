"""The sandbox's knobs."""

from dataclasses import dataclass, field

from wowprobe.position import Position


@dataclass
class ServerSettings:
    """What a real server has in its config and data files. They can be changed while it runs."""

    tick: float = 0.01
    """The map's tick, in seconds. It is 0.01 on the 12340 cores, and 0.1 on the others."""
    field_tick: float | None = None
    """Seconds between updates of the changed fields, if not what the core makes of `tick`."""
    instances_per_hour: int = 5
    warden: bool = False
    strict_version_check: bool = False
    lose_races: bool = False
    """vmangos sometimes reads its queues out of the order in which they were filled, and sometimes
    drops movement that comes just after a map entry. With this, the sandbox always does."""
    most_in_sight: int = 20
    """Other players that one sees. The limit keeps a crowd from costing its size squared."""
    unknown_conditions_hold: bool = False
    """The answer to a condition that the sandbox cannot work out, such as a game event."""
    reviving_maps: set[int] = field(default_factory=set)
    """Where releasing revives at once, as in the areas that AreaTable.dbc flags 0x1000."""
    difficulty_text_maps: set[int] = field(default_factory=set)
    """Those with a text in MapDifficulty.dbc, where the 12340 cores refuse by a transfer abort."""
    script_teleports: dict[int, Position] = field(default_factory=dict)
    """Where the script that is bound to a trigger sends the player."""
