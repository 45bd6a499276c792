"""The ways in which cores differ. A default is what most of them do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Gate = Literal[
    "ghost", "raid", "hour limit", "closed", "level", "item", "quest", "achievement", "condition"
]


class Reply(NamedTuple):
    """How a refusal is told. A `text` that comes out empty does not apply.

    It can name `{row}` (the row's own text), `{map}`, `{level}` and `{item}`. That of an abort
    is the client's wording for its reason.
    """

    by: Literal["message", "chat", "abort", "difficulty", "raid only", "no corpse", "silence"]
    text: str = ""


SILENCE = Reply("silence")
ROW_TEXT = Reply("message", "{row}")
LEVEL_TEXT = Reply("message", "You must be at least level {level} to enter.")
DIFFICULTY = Reply("difficulty")
"""A transfer abort, which applies only to a map that has a text in MapDifficulty.dbc."""


class Check(NamedTuple):
    gate: Gate
    replies: tuple[Reply, ...]
    """The first that applies is sent. If none does, a later check that fails may speak."""
    gm_skips: bool = True
    revives: bool = False
    """A ghost that it refuses at the door to its corpse is revived there."""


@dataclass(frozen=True, kw_only=True)
class Timing:
    several_queues: bool = False
    """If not, requests are read in order, and those that meet a far teleport are dropped."""
    read_ticks: float = 1.0
    """Map ticks between two readings of the queue."""
    field_ticks: float = 1.0
    """Map ticks between two updates of the changed fields."""
    sight_seconds: float = 0.0
    """After a near teleport, until the objects around come. CMSG_FAR_SIGHT cuts it short."""
    sight_updates: int = 0
    """The same, counted in field updates, which nothing cuts short."""
    rest_seconds: float = 1.0
    """After leaving an inn, until the rest flag clears. Each teleport starts it anew."""


@dataclass(frozen=True, kw_only=True)
class Sessions:
    most_queued: int = 10_000
    rate_limits: Mapping[str, int | None] = field(default_factory=dict)
    """More of a message than this in a second is a kick."""
    usual_rate_limit: int | None = None
    linger_seconds: float = 0.0
    """How long a character stays in the world after its socket is dropped."""
    verifies_world: bool = True
    needs_active_mover: bool = False
    acks_need_active_mover: bool = False
    corrects_hops: bool = False
    gms_filter_whispers: bool = False
    least_raid_level: int = 0
    invite_across_instances: str = "the player is not in this instance"
    """The refusal between two instances of one map, if there is one."""


@dataclass(frozen=True, kw_only=True)
class Triggers:
    box_tolerance: float = 5.0
    sphere_tolerance: float = 5.0
    inn_tolerance: float = 0.0
    """On top of the others, for the trigger packet and for the end of a rest alike."""
    rest_tolerance: float = 0.0
    """How far outside an inn's sphere a rest goes on."""
    swallowing_scripts: frozenset[str] = frozenset()
    """Scripts that end the handling of a living player's trigger packet."""
    gm_skips_scripts: bool = False
    condition_types: Mapping[int, str] = field(default_factory=dict)
    condition_replies: Mapping[str, Reply] = field(default_factory=dict)
    """For a core that tells which part of a condition failed, by that part's name."""
    rank_gates: frozenset[int] = frozenset()
    """Triggers at which the code asks for a PvP rank."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    at_trigger: tuple[Check, ...] = ()
    """In order, for each teleport row, within a map too."""
    at_map: tuple[Check, ...] = ()
    """In order, for each way into an instance from another map, GM commands too."""
    checks_strictest_entrance: bool = False
    """`at_map` takes the map's strictest row, not the one that was used."""
    leads_ghosts_inward: bool = True
    """A ghost whose corpse lies in an inner instance lands at that one's entrance."""
    revives_at_trigger: bool = False
    """A ghost that passes the ghost check is revived before the other checks."""
    hour_limit_kinds: tuple[str, ...] = ("dungeon", "raid")
    counted_kinds: tuple[str, ...] = ("dungeon", "raid")
    """The maps whose entries count towards the limit, be they limited or not."""
    hour_limit_per_character: bool = False
    raid_only_reason: int = 1


@dataclass(frozen=True, kw_only=True)
class Wording:
    """What commands print. An empty text is silence."""

    server_info: tuple[str, ...]
    unknown: str = "There is no such command"
    unknown_subcommand: str = "There is no such subcommand"
    forbidden: str = ""
    """If empty, a command above the account's level is treated as unknown."""
    syntax: str = "Syntax: .{command} ..."
    bad_switch: str = "Incorrect value, use on or off"
    bad_place: str = "Target map or coordinates is invalid (X: {x:f} Y: {y:f} MapId: {map})"
    gm_mode: str = ""
    """In chat, besides the notification."""
    god: str = "Godmode is ON. You won't take damage."
    mortal: str = "Godmode is OFF. You can take damage."
    revived: str = ""
    too_few_items: str = ""
    """If empty, all that there are get removed."""
    quest_added: str = ""
    quest_removed: str = "Quest removed."
    quest_completed: str = ""
    quest_rewarded: str = ""
    quest_not_in_log: str = "Quest {quest} not found."
    quest_not_complete: str = "Quest {quest} not found."
    announcement: str = "|cffff0000[System Message]: {text}|r"


@dataclass(frozen=True, kw_only=True)
class Commands:
    levels: Mapping[str, int]
    """The commands that exist, each with the least security level for it."""
    wording: Wording
    gm_level: int = 3
    """It suffices for all of them."""
    die_needs_selection: bool = True
    go_follows_creatures: bool = False
    """On the GM's own map, `.go creature` leads to where one is, and not to its spawn point."""
    players_speak_unknown: bool = False
    """At level 0, a command that is not available is repeated as speech."""


@dataclass(frozen=True, kw_only=True)
class Behaviour:
    timing: Timing
    sessions: Sessions
    triggers: Triggers
    entry: Entry
    commands: Commands


MANGOS_CONDITIONS = {
    -3: "not",
    -2: "or",
    -1: "and",
    0: "and",  # of no parts, so always met
    1: "aura",
    2: "item",
    3: "equipped item",
    6: "team",
    8: "quest rewarded",
    9: "quest taken",
    15: "level",
    22: "quest untouched",
    23: "item",
}
"""The types of `conditions` that MaNGOS and its forks number alike."""
