"""What can differ between emulators. Each core's file fills these in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Gate = Literal[
    "level", "condition", "item", "quest", "item level", "raid", "ghost", "limit", "closed"
]
"""What can keep a player out of a portal. `limit` is that of instances an hour."""


@dataclass(frozen=True)
class Signs:
    """How to recognise a core. Names of tables and columns are in lower case."""

    world: str
    """Tables, or columns of the teleport and inn tables. Any one of them will do."""
    login: str
    """`table.column`s of the login database, all of which it has; with a `-`, that it lacks."""
    banner: str
    """A pattern for a line of its answer to `.server info`."""
    world_hints: str = ""
    """As `world`, but these count only if no core's `world` is there."""


@dataclass(frozen=True)
class Accounts:
    security: int
    """The least level that allows all of `Commands`."""
    binary: bool = False
    """Salt and verifier are bytes in wire order, and not big-endian hex."""
    access: tuple[str, str] | None = None
    """The columns of `account_access` for the account and its level; or `account.gmlevel`."""


@dataclass(frozen=True)
class Volumes:
    """The table in which a server keeps its own copy of AreaTrigger.dbc."""

    table: str
    key: str
    map: str
    box: tuple[str, str, str, str]


@dataclass(frozen=True)
class Schema:
    """Where the world database keeps what, as far as its columns do not tell."""

    conditions: Mapping[int, str]
    """By a condition's type: its kind in `serverdb.conditions`."""
    level_comparisons: tuple[str, ...]
    """What the second value of a condition on the level means."""
    volumes: Volumes | None = None
    script_bindings: tuple[str, ...] = ("scripted_areatrigger",)
    """The tables that bind a script's name to a trigger's `entry`."""
    script_steps: str | None = None
    """The table of database scripts that a volume's `script_id` starts."""
    trigger_conditions: int | None = None
    """The source type of those `conditions` that a trigger has to meet before all else."""
    script_conditions: int | None = None
    """The source type of those on the events of a trigger's SmartAI script."""
    level_is_a_condition: bool = False
    missing_condition: Literal["open", "shut"] | None = None
    """What becomes of a teleport whose condition is absent or invalid. None if we do not know."""
    has_patches: bool = False
    levels_from_patch: tuple[str, int] | None = None
    """A version whose volumes have this column ignores required levels before this patch."""


@dataclass(frozen=True)
class Spawns:
    """Commands that make something at the GM's feet, and take it away again."""

    creature: str = ".npc add {entry}"
    """Where a core has one that writes no row and still leaves a corpse to loot, it is that."""
    despawn: str = ".npc delete"
    """Of the selection."""
    creature_row: str | None = None
    """A pattern for the row's guid in the answer to `Commands.describe_creature`."""
    delete_creature: str = ".npc delete {row}"
    object: str = ".gobject add {entry}"
    delete_object: str = ".gobject delete {row}"
    respawn: str | None = None
    """Brings back what is near, on a core that cannot delete a spawn that is off the map."""


@dataclass(frozen=True)
class ThreatList:
    """The command that lists the selection's threat, and patterns for the lines of its answer."""

    command: str
    heading: str
    row: str
    """It has the groups `threat` and `counter`, that of the unit's guid."""


@dataclass(frozen=True)
class Commands:
    gm: str = ".gm {switch}"
    go: str = ".go xyz {x:.3f} {y:.3f} {z:.3f} {map}"
    go_to_spawn: str = ".go creature {guid}"
    go_to_creature: str = ".go creature id {entry}"
    go_to_name: str = ".tele {name}"
    go_to_object: str = ".go object {guid}"
    use_object: tuple[str, str] | None = None
    """One that selects the nearest object, and one that uses it whatever its flags say."""
    list_events: str = ".event list"
    list_respawns: str | None = None
    """What waits for its respawn near the bot. Each line starts with the row's guid."""
    cast: str = ".cast self {spell} triggered"
    cast_is_free: bool = True
    """It takes no power or reagent."""
    level: str = ".levelup {by}"
    where: str = ".gps"
    die: str = ".die"
    revive: str = ".revive"
    damage: str = ".damage {amount}"
    kill_needs_a_fight: bool = False
    """A creature that dies before it has fought may give no experience."""
    set_field: str | None = None
    """Only of a core where `damage` makes the bot swing too, which a flag then has to prevent."""
    set_health: str = ".modify hp {health}"
    set_power: str = ".modify {kind} {power}"
    set_faction: str = ".modify faction {faction}"
    stop_combat: str = ".combatstop"
    describe_creature: str = ".npc info"
    threat: ThreatList | None = None
    spawns: Spawns = Spawns()
    add_quest: str = ".quest add {quest}"
    complete_quest: str = ".quest complete {quest}"
    reward_quest: str | None = None
    forget_quest: str = ".quest remove {quest}"
    """Also one that has been handed in."""
    add_item: str = ".additem {item} {count}"
    add_aura: str = ".aura {spell}"
    remove_aura: str = ".unaura {spell}"
    add_money: str = ".modify money {copper}"
    set_reputation: str = ".modify rep {faction} {value}"
    zero_reputation: int = 0
    give_rank_points: str | None = None
    """To a character that has none. Its PvP rank follows at once."""
    respawn_creature: str = ".respawn"
    """The selected one."""
    respawn_object: tuple[str, ...] = (".respawn",)
    """With no selection, and at the spot of the row `guid`. The default takes all that is near."""
    create_guild: str = '.guild create "{name}"'
    delete_guild: str = '.guild delete "{name}"'
    know_taxi_nodes: str = ".taxicheat on"
    unkillable: str | None = None
    describe: str | None = None
    """Prints the server's own volume and row for a trigger."""
    run_scripts: str | None = None
    """Has trigger scripts run in GM mode, where they otherwise do not. It is a toggle."""
    learn_crafts: str | None = None
    """Teaches every profession. `set_skill` changes only a skill that is known."""
    set_skill_teaches: bool = False
    """`set_skill` also gives a skill that is not known."""
    learn: str = ".learn {spell}"
    clear_cooldowns: tuple[str, ...] = (".cooldown",)
    """Where versions differ, they are tried in turn."""
    unlearn: str = ".unlearn {spell}"
    set_skill: str = ".setskill {skill} {value} {value}"
    accept_whispers: str | None = None
    """Without it, even another GM cannot whisper to a GM account."""
    player: str = '"{name}"'
    """A player's name as an argument, in a form that is never taken for a subcommand."""


@dataclass(frozen=True)
class Replies:
    """Patterns for the start of a line with which a command fails."""

    unavailable: tuple[str, ...]
    """There is no such command, or the account may not use it."""
    failed: tuple[str, ...]
    usage: tuple[str, ...]
    """A command's help text, which is a failure unless help was asked for."""
    create_codes: Mapping[int, int] = field(default_factory=dict)
    """Its codes in SMSG_CHAR_CREATE that are not the client's, each with the one meant."""
    login_codes: Mapping[int, int] = field(default_factory=dict)
    """Likewise, in SMSG_CHARACTER_LOGIN_FAILED."""


@dataclass(frozen=True)
class Refusal:
    """How a gate turns a player away."""

    says: tuple[str, ...] = ()
    """Patterns for the stock texts, and for our own words for a refusal that is only a code."""
    row_text: bool = False
    """If the row has a message, that is said instead."""
    silent: bool = False
    """Without a message in the row, nothing may be said."""


@dataclass(frozen=True)
class Tolerance:
    """Yards outside a volume from which the server still obeys CMSG_AREATRIGGER."""

    box: float = 5.0
    sphere: float = 5.0
    more_for_inns: float = 0.0

    def yards(self, *, sphere: bool, inn: bool) -> float:
        return (self.sphere if sphere else self.box) + (self.more_for_inns if inn else 0.0)


@dataclass(frozen=True)
class Portals:
    """What the server does with CMSG_AREATRIGGER."""

    gates: Mapping[Gate, Refusal]
    """In the order in which it checks them."""
    gm_is_held_by: frozenset[Gate]
    """The gates that GM mode does not open."""
    limit_advice: str
    """What to do about the limit of instances an hour, besides using more accounts."""
    tolerance: Tolerance = Tolerance()
    gates_guard_the_map: bool = False
    """Gates belong to an instance and not to a row, so a teleport within one map has none."""
    raid_gate_within_map: bool = False
    checks_strictest_entrance: bool = False
    """A teleport to another map is checked again, against the row that asks the most."""
    most_facing: float = math.inf
    """Radians, either way. It refuses a teleport that faces further round."""
    floor_by_tile: bool = False
    """A terrain tile may set another height for the void than the usual one."""
    refuses_in_chat: bool = False
    swallowing_scripts: frozenset[str] = frozenset()
    """Scripts after which a living player's trigger never reaches the tables' rows."""
    ranks_in_code: Mapping[int, int] = field(default_factory=dict)
    """By trigger: the least PvP rank, where no table shows it."""
    debug_line: str | None = None
    """A pattern for what `Commands.run_scripts` has the server say about each trigger."""
    rest_timer: float = 0.0
    """Seconds after a teleport until the rest flag has surely followed the new place."""


@dataclass(frozen=True)
class Battlegrounds:
    """A lone GM's way into a battleground, and the ways out that are in the server's code."""

    windows: Mapping[int, str]
    """By map, a command that opens the window of its queue."""
    exits: Mapping[int, Literal["alliance", "horde"]]
    """By trigger, the side that it takes back to where they queued. Its row is for the others."""
    waiting_maps: frozenset[int]
    """Their exits go by their rows until the battle has begun."""
    lone_queue: str
    """Toggles, for the whole server, whether one player is enough for a battle."""
    says_on: str
    says_off: str
    security: int
    """The least level that allows `lone_queue`."""
    start: str


@dataclass(frozen=True)
class Ghosts:
    """How the server chooses a graveyard."""

    links: tuple[Literal["area", "zone", "map"], ...] = ("zone",)
    """Whose rows count: those of the first that has a graveyard for the ghost's side."""
    graveyards_in_code: frozenset[int] = frozenset({927, 969, 993})
    """Whom they serve is in no table. These go to the side that wins a fight over them."""
    zones_in_code: frozenset[int] = frozenset()
    """Battlefields, which choose for themselves."""


@dataclass(frozen=True)
class Spawning:
    """What a GM can learn of a row of `creature` or `gameobject`."""

    keeps_guids: bool = True
    """A spawn's guid in the world is, as a rule, that of its row."""
    says_row: str | None = None
    """A pattern for the row's guid in the answer to `describe_creature`, if it may differ."""
    go_follows: Literal["never", "on its map", "always"] = "always"
    """When `Commands.go_to_spawn` leads to where a creature is now, and not to its row's place."""
    removes_the_dead: bool = False
    """What waits for its respawn may be out of the world, so that even a GM does not see it."""
    unsent_types: frozenset[int] = frozenset()
    """An object of these types that is marked as server-only is not sent even to a GM."""
    sends_without_model: bool = True


@dataclass(frozen=True)
class Timing:
    several_queues: bool = False
    """Messages are sorted into queues, and GM commands run later, on the world thread."""
    movement_queue_lags: bool = False
    """Movement has a queue on a timer of its own, which a swing at nobody shares."""
    updates_until_sight: int = 0
    """Rounds of changed fields after a teleport within a map, until its objects have been sent."""
    sight_on_request: bool = False
    """Those come on a timer, but at once after CMSG_FAR_SIGHT."""
    effect_delay: float = 0.0
    """Seconds by which, with the default settings, an instant spell may land on another unit."""


@dataclass(frozen=True)
class QuestRules:
    """How a quest is given and rewards, as far as the tables do not tell."""

    accepts_when_shown: bool = True
    """Whether a click on a giver can put a quest in the log."""
    adds_top_money: bool = False
    """At the top level, `RewMoneyMaxLevel` is paid on top of the quest's money."""
    spills_by_table_only: bool = False
    """Reputation passes to other factions by `reputation_spillover_template`, and by no DBC."""
    money_rate: str = "Rate.Drop.Money"
    xp_rate: str = "Rate.XP.Quest"
    reputation_rate: str = "Rate.Reputation.Gain"
    """The settings that multiply a quest's rewards."""


@dataclass(frozen=True)
class ContentRules:
    """How rows are read, where that decides what is a fault. By the defaults, least is."""

    previous_has_no_substitute: bool = False
    """`PrevQuestId` has to be met, even if it does not exist or another quest names this next."""
    previous_needs_its_group: bool = False
    """If `PrevQuestId` is of a negative exclusive group, all of that group are needed."""
    lessons_are_casts: bool = False
    """A trainer's row is dropped unless its spell teaches another."""
    menus_name_wares: bool = True
    """A gossip option can open the list of another vendor."""


@dataclass(frozen=True)
class Limits:
    """Messages of one kind in a second, past which the server kicks. 0 is no limit."""

    character_screen: int = 0
    requests: int = 0


@dataclass(frozen=True)
class Warden:
    advice: str
    always_starts: bool = False
    """No setting stops it, but one lets a client stay that does not answer."""


@dataclass(frozen=True)
class Core:
    """One emulator, for one build."""

    name: str
    title: str
    builds: tuple[int, ...]
    signs: Signs = field(repr=False)
    accounts: Accounts = field(repr=False)
    schema: Schema = field(repr=False)
    commands: Commands = field(repr=False)
    replies: Replies = field(repr=False)
    portals: Portals = field(repr=False)
    warden: Warden = field(repr=False)
    quests: QuestRules = field(default=QuestRules(), repr=False)
    content: ContentRules = field(default=ContentRules(), repr=False)
    ghosts: Ghosts = field(default=Ghosts(), repr=False)
    spawning: Spawning = field(default=Spawning(), repr=False)
    timing: Timing = field(default=Timing(), repr=False)
    limits: Limits = field(default=Limits(), repr=False)
    battlegrounds: Battlegrounds | None = field(default=None, repr=False)
    """None if we know of no way in."""
    logon_config: str = field(default="realmd.conf", repr=False)
    """The file of its logon server's settings."""
    tried: bool = False
    """Whether this has met a real server of this build. If not, it follows the core's source."""
    is_guess: bool = False
    """Nothing has told the core yet. What a client needs is safe on all cores of the build."""
