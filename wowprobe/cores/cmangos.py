"""cmangos: classic, tbc and wotlk."""

from wowprobe.cores import heritage as old
from wowprobe.cores import traits
from wowprobe.cores.traits import Core, Refusal
from wowprobe.protocol.builds import BUILDS, Build

_PVP_HALLS = {2527: 6, 2532: 6}
"""classic's own code wants a rank at these two."""
_CLASSIC_CREATE_CODES = {0x3A: 0x32, 0x4F: 0x51, **{c: c + 2 for c in range(0x43, 0x4F)}}
"""Creation turned off, a name that is not valid, and the run of the other faults of a name."""


def _login_codes(no_world: int) -> dict[int, int]:
    """It counts from 1: no world, duplicate, no instances, disabled, no character, and so on."""
    steps = {1: 0, 2: 1, 3: 2, 4: 4, 5: 5, 6: 6, 8: 3}
    return {code: no_world + step for code, step in steps.items()}


def describe(build: Build) -> Core:
    lacking = (old.NO_DIFFICULTY, "You must (complete|have) ", old.LEVEL_TEXT + " and have")
    return Core(
        name="cmangos",
        title=f"cmangos {build.pick('classic', 'tbc', 'wotlk')}",
        builds=tuple(each.number for each in BUILDS),
        tried=build.pick(True, True, False),
        signs=traits.Signs(
            world="condition_id status_failed_text",
            login="account.v account.s account.gmlevel -account.sha_pass_hash",
            banner="CMaNGOS/",
        ),
        accounts=traits.Accounts(security=3),
        schema=traits.Schema(
            conditions={**old.MANGOS_CONDITIONS, 11: "rank range", 31: "encounter"},
            missing_condition="shut",
            level_comparisons=old.MANGOS_COMPARISONS,
        ),
        commands=traits.Commands(
            give_rank_points=build.pick(".honor add {points}", None, None),
            unkillable=".gm unkillable {switch}",
            clear_cooldowns=(".cooldown clear",),
            learn_crafts=".learn all_crafts",
            stop_combat=".combat stop",
            spawns=traits.Spawns(".npc tempspawn {entry} 3600000", ".npc despawn"),
            respawn_object=(".gobject respawn {guid}",),
            kill_needs_a_fight=True,  # only a fight's start sets Unit::m_damageByOthers
            describe=".trigger {trigger}",
            threat=traits.ThreatList(
                ".npc threat",
                "^Showing threat for ",
                r"\[GUID: (?P<counter>\d+)\] has \|c\w{8}(?P<threat>[-.\d]+)",
            ),
        ),
        replies=traits.Replies(
            unavailable=old.MANGOS_UNAVAILABLE,
            failed=old.COMMAND_FAILURES,
            usage=old.MANGOS_USAGE,
            create_codes=build.pick(_CLASSIC_CREATE_CODES, {}, {}),
            login_codes=build.pick(_login_codes(0x3E), _login_codes(0x42), {}),
        ),
        portals=traits.Portals(
            gates={
                "ghost": Refusal(("You cannot enter .* while in a ghost mode",)),
                "condition": Refusal(row_text=True, silent=True),
                "level": Refusal((old.LEVEL_TEXT,), row_text=True),
                "raid": Refusal(
                    (old.NO_RAID,), row_text=True, silent=build.pick(True, True, False)
                ),
                "item": Refusal(lacking, row_text=True, silent=True),
                "quest": Refusal(lacking, row_text=True, silent=True),
                "limit": Refusal((old.TOO_MANY_INSTANCES,)),
            },
            gm_is_held_by=frozenset({"ghost", "condition"}),
            limit_advice="wait, as no setting changes its limit of 5",
            raid_gate_within_map=True,
            checks_strictest_entrance=True,
            ranks_in_code=build.pick(_PVP_HALLS, {}, {}),
            rest_timer=1.0,
        ),
        # classic's queue keeps a battle that has emptied, and invites the next players to it, who
        # then go nowhere. So one probe would break that battleground until a restart.
        battlegrounds=None,
        ghosts=traits.Ghosts(("area", "zone", "map")),
        spawning=traits.Spawning(
            says_row=r"DBGuid: (\d+)", removes_the_dead=True, sends_without_model=False
        ),
        warden=traits.Warden("set Enable = 0 in anticheat.conf (Warden.Enable does nothing)"),
        # From tbc on, it looks around on every third update, and now and then skips a turn.
        timing=traits.Timing(updates_until_sight=build.pick(1, 4, 4)),
    )
