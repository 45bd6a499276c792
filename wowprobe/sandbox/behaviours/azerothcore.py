"""AzerothCore."""

from wowprobe.protocol.builds import WRATH
from wowprobe.protocol.messages.travel import TOO_MANY_INSTANCES
from wowprobe.sandbox.behaviours import traits
from wowprobe.sandbox.behaviours.traits import DIFFICULTY, LEVEL_TEXT, Check, Reply

_BODY = 1.5
"""A sphere is measured to the edge of the character, not to its middle."""
_NO_ITEM = Reply("message", "You must be at least level {level} and have item {item} to enter.")
_NO_RAID = Reply("message", "You must be in a raid group to enter this instance.")

_AZEROTHCORE = traits.Behaviour(
    timing=traits.Timing(read_ticks=0.2, sight_seconds=0.3),
    sessions=traits.Sessions(
        rate_limits={
            **dict.fromkeys(("CMSG_CHAR_ENUM", "CMSG_CHAR_CREATE"), 3),
            **dict.fromkeys(("CMSG_CHAR_DELETE", "CMSG_GROUP_RAID_CONVERT"), 10),
            "MSG_MOVE_HEARTBEAT": 200,
        },
        linger_seconds=60,
        least_raid_level=10,
    ),
    triggers=traits.Triggers(
        box_tolerance=0,
        sphere_tolerance=_BODY,
        inn_tolerance=5,
        rest_tolerance=_BODY,
        swallowing_scripts=frozenset({"SmartTrigger"}),
        gm_skips_scripts=True,
    ),
    entry=traits.Entry(
        at_map=(
            Check("raid", (_NO_RAID,), revives=True),
            Check("ghost", (Reply("no corpse"),)),
            Check("hour limit", (Reply("abort", TOO_MANY_INSTANCES),), revives=True),
            Check("closed", (Reply("message", "This instance is closed."),)),
            Check("quest", (Reply("chat", "{row}"), DIFFICULTY)),
            Check("item", (DIFFICULTY, _NO_ITEM)),
            Check("level", (DIFFICULTY, LEVEL_TEXT)),
            Check("achievement", (DIFFICULTY,)),
        ),
        leads_ghosts_inward=False,
        hour_limit_kinds=("dungeon",),
    ),
    commands=traits.Commands(
        levels={
            "cheat taxi": 2,
            **dict.fromkeys(("account", "server info"), 0),
            **dict.fromkeys(("gm", "go trigger", "go xyz", "gps", "whispers"), 1),
            **dict.fromkeys(("additem", "aura", "die", "levelup", "revive", "unaura"), 2),
            **dict.fromkeys(("announce", "cheat god", "instance unbind", "notify"), 2),
            **dict.fromkeys(("modify money", "modify speed"), 2),
            **dict.fromkeys(("quest add", "quest complete", "quest remove", "quest reward"), 2),
            "debug areatriggers": 3,
        },
        wording=traits.Wording(
            server_info=(
                "AzerothCore rev. sandbox 2026-04-01 00:00:00 +0000 (master branch)"
                " (Unix, Release, Static)",
                "Connected players: {online}. Characters in world: {online}.",
            ),
            unknown="Command '{line}' does not exist",
            unknown_subcommand="### USAGE: .{command} ...",
            announcement="[SERVER] {text}",
            quest_added="Quest {title} ({quest}) added.",
            quest_removed="Quest {title} ({quest}) removed.",
            quest_completed="Quest {title} ({quest}) completed.",
            quest_rewarded="Quest {title} ({quest}) rewarded.",
            quest_not_in_log="Quest {title} ({quest}) not found in quest log.",
            quest_not_complete="The quest must be active and complete before rewarding",
        ),
    ),
)

BUILDS = {WRATH: _AZEROTHCORE}
