"""cmangos classic, tbc and wotlk."""

from dataclasses import replace

from wowprobe.protocol.builds import TBC, VANILLA, WRATH
from wowprobe.protocol.messages.travel import NEEDS_GROUP, NO_DIFFICULTY, TOO_MANY_INSTANCES
from wowprobe.sandbox.behaviours import traits
from wowprobe.sandbox.behaviours.traits import LEVEL_TEXT, ROW_TEXT, SILENCE, Check, Reply

_GHOST = Reply("message", "You cannot enter {map} while in a ghost mode")
_NO_KEY = Reply("abort", NO_DIFFICULTY)


def _entry(*, raid: Reply, item: Reply, quest: Reply) -> traits.Entry:
    locks = (
        Check("level", (ROW_TEXT, LEVEL_TEXT)),
        Check("raid", (ROW_TEXT, raid)),
        Check("item", (ROW_TEXT, item)),
        Check("quest", (ROW_TEXT, quest)),
        Check("hour limit", (Reply("abort", TOO_MANY_INSTANCES),)),
    )
    return traits.Entry(
        at_trigger=(
            Check("ghost", (_GHOST,), gm_skips=False),
            Check("condition", (ROW_TEXT, SILENCE), gm_skips=False),
            *locks,
        ),
        at_map=locks,
        checks_strictest_entrance=True,
        revives_at_trigger=True,
        hour_limit_kinds=("dungeon",),
        counted_kinds=("dungeon",),
        hour_limit_per_character=True,
    )


_TBC = traits.Behaviour(
    timing=traits.Timing(read_ticks=0.5, field_ticks=4, sight_updates=3),
    sessions=traits.Sessions(),
    triggers=traits.Triggers(condition_types=traits.MANGOS_CONDITIONS),
    entry=_entry(raid=SILENCE, item=_NO_KEY, quest=_NO_KEY),
    commands=traits.Commands(
        levels={
            "taxicheat": 1,
            **dict.fromkeys(("account", "server info"), 0),
            **dict.fromkeys(("announce", "debug areatriggers", "notify", "whispers"), 1),
            **dict.fromkeys(("go trigger", "go xyz", "gps", "modify money", "modify speed"), 1),
            "trigger": 2,
            **dict.fromkeys(("additem", "aura", "die", "levelup", "revive", "unaura"), 3),
            **dict.fromkeys(("quest add", "quest complete", "quest remove"), 3),
            **dict.fromkeys(("gm", "gm unkillable", "instance unbind"), 3),
        },
        wording=traits.Wording(
            server_info=(
                "CMaNGOS/0.18 (2026-08-01T00:00:00+00:00 - sandbox) for Linux_x64 (little-endian)",
                "Online players: {online} (max: {online}) Queued players: 0 (max: 0)",
            ),
            god="GM Unkillability enabled.",
            mortal="GM Unkillability disabled.",
        ),
    ),
)
_CLASSIC = replace(
    _TBC,
    sessions=traits.Sessions(invite_across_instances="the player is already in a group"),
    commands=replace(_TBC.commands, levels={**_TBC.commands.levels, "honor add": 2}),
    triggers=traits.Triggers(
        condition_types={**traits.MANGOS_CONDITIONS, 11: "rank range"},
        rank_gates=frozenset({2527, 2532}),
    ),
    entry=_entry(
        raid=SILENCE,
        item=Reply("message", "You must be at least level {level} and have item {item} to enter."),
        quest=SILENCE,
    ),
)
_WOTLK = replace(_TBC, entry=_entry(raid=Reply("abort", NEEDS_GROUP), item=_NO_KEY, quest=_NO_KEY))

BUILDS = {VANILLA: _CLASSIC, TBC: _TBC, WRATH: _WOTLK}
