"""MaNGOS Zero, One and Two."""

from dataclasses import replace

from wowprobe.protocol.builds import TBC, VANILLA, WRATH
from wowprobe.protocol.messages.travel import NEEDS_GROUP, NO_DIFFICULTY
from wowprobe.sandbox.behaviours import traits
from wowprobe.sandbox.behaviours.traits import LEVEL_TEXT, ROW_TEXT, SILENCE, Check, Reply

_GHOST = Reply("message", "You can not enter {map} while in a ghost mode")
_NO_ITEM = Reply("message", "You must have item {item} to enter.")
_NO_KEY = Reply("abort", NO_DIFFICULTY)
_CONDITIONS = {**traits.MANGOS_CONDITIONS, 11: "no aura", 16: "no item", 24: "no item"}


def _later_entry(*, ghost: Reply, raid: Reply) -> traits.Entry:
    return traits.Entry(
        at_trigger=(
            Check("ghost", (ghost,), gm_skips=False),
            Check("level", (LEVEL_TEXT,)),
            Check("raid", (raid,)),
            Check("item", (_NO_KEY,)),
            Check("quest", (_NO_KEY,)),
            Check("condition", (SILENCE,)),
        ),
        revives_at_trigger=True,
    )


_ZERO = traits.Behaviour(
    timing=traits.Timing(),
    sessions=traits.Sessions(
        verifies_world=False, invite_across_instances="the player is already in a group"
    ),
    triggers=traits.Triggers(
        condition_types={**_CONDITIONS, 39: "rank"},
        condition_replies={
            "level": LEVEL_TEXT,
            "item": _NO_ITEM,
            "rank": Reply("message", "You cannot enter this zone"),
            "alliance": Reply("message", "Only the Alliance can use that portal"),
            "horde": Reply("message", "Only the Horde can use that portal"),
        },
    ),
    entry=traits.Entry(
        at_trigger=(
            Check("ghost", (_GHOST,), gm_skips=False),
            Check("raid", (ROW_TEXT, SILENCE)),
            Check("condition", (ROW_TEXT,)),
            Check("level", (ROW_TEXT, LEVEL_TEXT)),
            Check("item", (ROW_TEXT, _NO_ITEM)),
            Check("quest", (ROW_TEXT, SILENCE)),
        ),
        revives_at_trigger=True,
    ),
    commands=traits.Commands(
        die_needs_selection=False,
        levels={
            "taxicheat": 1,
            **dict.fromkeys(("account", "server info"), 0),
            **dict.fromkeys(("announce", "gm", "notify", "whispers"), 1),
            **dict.fromkeys(("go trigger", "go xyz", "gps", "modify money", "modify speed"), 1),
            "trigger": 2,
            **dict.fromkeys(("additem", "aura", "die", "levelup", "revive", "unaura"), 3),
            **dict.fromkeys(("instance unbind", "quest add", "quest complete", "quest remove"), 3),
        },
        wording=traits.Wording(
            server_info=(
                "2201075",
                "Mangos revision: sandbox 2026-08-01 00:00:00 +0000 (master branch)",
                "Online players: {online} (max: {online}) Queued players: 0 (max: 0)",
            )
        ),
    ),
)
_ONE = replace(
    _ZERO,
    sessions=traits.Sessions(),
    triggers=traits.Triggers(condition_types=_CONDITIONS),
    entry=_later_entry(ghost=_GHOST, raid=SILENCE),
)
_TWO = replace(
    _ONE,
    timing=traits.Timing(read_ticks=0.5),
    entry=_later_entry(ghost=Reply("no corpse"), raid=Reply("abort", NEEDS_GROUP)),
    commands=replace(_ZERO.commands, die_needs_selection=True),
)

BUILDS = {VANILLA: _ZERO, TBC: _ONE, WRATH: _TWO}
