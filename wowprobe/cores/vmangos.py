"""vmangos, of 2024 and of 2026."""

import math

from wowprobe.cores import heritage as old
from wowprobe.cores import traits
from wowprobe.cores.traits import Core, Refusal
from wowprobe.protocol.builds import VANILLA, Build

_BATTLEGROUNDS = traits.Battlegrounds(
    windows={30: ".go alterac", 489: ".go warsong", 529: ".go arathi"},
    exits={
        2606: "horde",
        2608: "alliance",
        3669: "horde",
        3671: "alliance",
        3948: "alliance",
        3949: "horde",
    },
    waiting_maps=frozenset({489}),
    lone_queue=".debug bg",
    says_on="Battlegrounds are set to 1v0",
    says_off="Battlegrounds are set to normal",
    security=6,
    start=".bg start",
)


def describe(build: Build) -> Core:
    return Core(
        name="vmangos",
        title="vmangos",
        builds=(VANILLA.number,),
        tried=build is VANILLA,
        signs=traits.Signs(
            world="patch required_condition patch_min map_template areatrigger_template",
            login="account.v account.s account_access.gmlevel",
            banner="Core revision: ",
        ),
        accounts=traits.Accounts(security=4, access=("id", "gmlevel")),
        schema=traits.Schema(
            conditions={
                **old.MANGOS_CONDITIONS,
                20: "nearby creature",
                21: "nearby object",
                24: "patch",
                38: "distance",
                51: "rank",
                59: "explored",
            },
            missing_condition="open",
            level_comparisons=old.MANGOS_COMPARISONS,
            volumes=traits.Volumes(
                "areatrigger_template",
                key="id",
                map="map_id",
                box=("box_x", "box_y", "box_z", "box_orientation"),
            ),
            script_steps="areatrigger_scripts",
            has_patches=True,
            levels_from_patch=("cooldown", 2),
        ),
        commands=traits.Commands(
            use_object=(".gobject select", ".gobject use"),
            # `.modify honor rank` changes only what the client is shown.
            give_rank_points=build.pick(".honor setrp {points}", None, None),
            unkillable=".cheat god {switch}",
            set_field=".debug setvaluebyindex {field} int {value}",
            clear_cooldowns=(".cooldown clear", ".cooldown"),
            spawns=traits.Spawns(".npc summon {entry}", ".npc despawn"),
            respawn_object=(".gobject select", ".gobject respawn"),
            describe=".trigger {trigger}",
            learn_crafts=".learn all_crafts",
            threat=traits.ThreatList(
                ".list threat",
                "^Threat list for ",
                r"^(?P<threat>[-+.e\d]+) - .*Guid: (?P<counter>\d+)\)",
            ),
        ),
        replies=traits.Replies(
            unavailable=(*old.MANGOS_UNAVAILABLE, "This command is not available to you"),
            failed=old.COMMAND_FAILURES,
            usage=old.MANGOS_USAGE,
        ),
        portals=traits.Portals(
            gates={
                "ghost": Refusal(("You cannot enter .* while in ghost form",)),
                "level": Refusal((old.LEVEL_TEXT,), row_text=True),
                "condition": Refusal(row_text=True, silent=True),
                "raid": Refusal((old.NO_RAID,)),
                "limit": Refusal((old.TOO_MANY_INSTANCES,)),
            },
            gm_is_held_by=frozenset({"ghost"}),
            limit_advice="raise Instance.PerHourLimit",
            most_facing=4 * math.pi,
        ),
        battlegrounds=build.pick(_BATTLEGROUNDS, None, None),
        ghosts=traits.Ghosts(("area", "zone")),
        spawning=traits.Spawning(go_follows="on its map"),
        warden=traits.Warden("set Warden.WinEnabled = 0 and Warden.OSXEnabled = 0 in mangosd.conf"),
        quests=traits.QuestRules(
            accepts_when_shown=False, adds_top_money=True, spills_by_table_only=True
        ),
        content=traits.ContentRules(
            previous_needs_its_group=True, lessons_are_casts=True, menus_name_wares=False
        ),
        timing=traits.Timing(
            several_queues=True, movement_queue_lags=True, updates_until_sight=1, effect_delay=0.4
        ),
    )
