"""vmangos. The real one serves only 1.12; the sandbox's serves every build."""

from wowprobe.protocol import builds
from wowprobe.protocol.messages.travel import TOO_MANY_INSTANCES
from wowprobe.sandbox.behaviours import traits
from wowprobe.sandbox.behaviours.traits import LEVEL_TEXT, ROW_TEXT, SILENCE, Check, Reply

_GHOST = Reply("message", "You cannot enter {map} while in ghost form.")

_VMANGOS = traits.Behaviour(
    timing=traits.Timing(several_queues=True, rest_seconds=0),
    sessions=traits.Sessions(
        most_queued=400, needs_active_mover=True, corrects_hops=True, invite_across_instances=""
    ),
    triggers=traits.Triggers(condition_types={**traits.MANGOS_CONDITIONS, 51: "rank"}),
    entry=traits.Entry(
        at_trigger=(
            Check("ghost", (_GHOST,), gm_skips=False),
            Check("level", (ROW_TEXT, LEVEL_TEXT)),
            Check("condition", (ROW_TEXT, SILENCE)),
            # Its own tables have no such columns, but it may be given another core's.
            Check("item", (ROW_TEXT, SILENCE)),
            Check("quest", (ROW_TEXT, SILENCE)),
        ),
        at_map=(
            Check("raid", (Reply("raid only"),)),
            Check("hour limit", (Reply("abort", TOO_MANY_INSTANCES),)),
        ),
    ),
    commands=traits.Commands(
        gm_level=4,
        die_needs_selection=False,
        go_follows_creatures=True,
        levels={
            **dict.fromkeys(("go creature", "go object", "gobject select"), 2),
            **dict.fromkeys(("event list", "gobject use"), 3),
            "cast self": 5,
            "taxicheat": 2,
            **dict.fromkeys(("account", "server info"), 0),
            **dict.fromkeys(("gps", "whispers"), 1),
            **dict.fromkeys(("gm", "go trigger", "go xyz", "modify speed", "trigger"), 2),
            **dict.fromkeys(("additem", "die", "levelup", "quest remove", "revive", "unaura"), 3),
            **dict.fromkeys(("cheat god", "cheat ignoretriggers", "cheat triggerpass"), 3),
            "instance unbind": 3,
            **dict.fromkeys(("announce", "aura", "modify money", "notify"), 4),
            **dict.fromkeys(("honor setrp", "quest add", "quest complete"), 4),
        },
        wording=traits.Wording(
            server_info=(
                "Core revision: sandbox / 2026-01-12 00:00:00 +0000 / Linux_x64 (little-endian)",
                "Players online: {online} (0 queued). Max online: {online} (0 queued).",
            ),
            forbidden="This command is not available to you.",
            syntax="Incorrect syntax.",
            gm_mode="GM mode is {state}",
            god="You set god to on for {name}.",
            mortal="You set god to off for {name}.",
            revived="{link} revived (online)",
            too_few_items=(
                "Le joueur a l'objet {item}x{had}. Ne peut en retirer {count}. Banque inclue."
            ),
            quest_added="Quest {quest} added for {name}.",
        ),
    ),
)

BUILDS = dict.fromkeys(builds.BUILDS, _VMANGOS)
