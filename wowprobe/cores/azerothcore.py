"""AzerothCore."""

from wowprobe.cores import heritage as old
from wowprobe.cores import traits
from wowprobe.cores.traits import Core, Refusal
from wowprobe.protocol.builds import WRATH, Build


def describe(build: Build) -> Core:
    return Core(
        name="azerothcore",
        title="AzerothCore",
        builds=(WRATH.number,),
        tried=build is WRATH,
        signs=traits.Signs(
            world="faction areatrigger dungeon_access_template",
            world_hints="areatrigger_scripts",
            login="account.salt account.verifier account_access.gmlevel",
            banner="AzerothCore rev",
        ),
        accounts=traits.Accounts(security=3, binary=True, access=("id", "gmlevel")),
        schema=traits.Schema(
            conditions=old.TRINITY_CONDITIONS,
            level_comparisons=old.TRINITY_COMPARISONS,
            volumes=traits.Volumes(
                "areatrigger",
                key="entry",
                map="map",
                box=("length", "width", "height", "orientation"),
            ),
            script_bindings=("areatrigger_scripts",),
            script_conditions=22,
        ),
        commands=traits.Commands(
            cast=".cast self {spell}",  # `triggered` also sets TRIGGERED_IGNORE_EFFECTS
            cast_is_free=False,
            go_to_object=".go gameobject {guid}",
            list_events=".event activelist",
            know_taxi_nodes=".cheat taxi on",
            unkillable=".cheat god {switch}",
            set_skill_teaches=True,
            zero_reputation=1,  # it takes 0 for a typing error
            # `.npc add temp` leaves no corpse.
            spawns=traits.Spawns(creature_row=r"DB GUID: (\d+)", respawn=".respawn all"),
            reward_quest=".quest reward {quest}",
            respawn_object=(".gobject respawn {guid}",),
            run_scripts=".debug areatriggers",
            player=old.TRINITY_PLAYER,
            threat=old.TRINITY_THREAT,
        ),
        replies=traits.Replies(
            unavailable=old.TRINITY_UNAVAILABLE,
            failed=(
                *old.COMMAND_FAILURES,
                *old.TRINITY_FAILURES,
                r"Quest .* not found in quest log",
                "The quest must be active and complete",
            ),
            usage=old.TRINITY_USAGE,
        ),
        portals=traits.Portals(
            # `item level` holds only with DungeonAccessRequirements.PortalAvgIlevelCheck = 1.
            gates={
                "raid": Refusal((old.NO_RAID,)),
                "ghost": Refusal((old.CORPSE_ELSEWHERE,)),
                "limit": Refusal((old.TOO_MANY_INSTANCES,)),
                "closed": Refusal(("This instance is closed",)),
                "quest": Refusal((old.NO_DIFFICULTY,), row_text=True, silent=True),
                "item": Refusal((old.NO_DIFFICULTY, r"You must be at least level \d+ and have")),
                "level": Refusal((old.NO_DIFFICULTY, old.LEVEL_TEXT)),
                "item level": Refusal((old.NO_DIFFICULTY, ".*average item level")),
            },
            gm_is_held_by=frozenset(),
            limit_advice="raise AccountInstancesPerHour",
            tolerance=traits.Tolerance(box=0.0, sphere=1.5, more_for_inns=5.0),
            gates_guard_the_map=True,
            floor_by_tile=True,
            refuses_in_chat=True,
            swallowing_scripts=frozenset({"SmartTrigger"}),
            debug_line=r"You have reached areatrigger \d+",
            rest_timer=1.0,
        ),
        ghosts=traits.Ghosts(
            ("area", "zone"),
            graveyards_in_code=traits.Ghosts.graveyards_in_code | {1369, 1405},  # death knights'
            zones_in_code=frozenset({4197}),
        ),
        spawning=traits.Spawning(
            keeps_guids=False,
            says_row=r"DB GUID: (\d+)",
            go_follows="never",
            removes_the_dead=True,
            unsent_types=frozenset({8}),
        ),
        warden=traits.Warden("set Warden.Enabled = 0 in worldserver.conf"),
        logon_config="authserver.conf",
        quests=traits.QuestRules(money_rate="Rate.RewardQuestMoney"),
        content=traits.ContentRules(previous_needs_its_group=True),
        timing=traits.Timing(sight_on_request=True),
        limits=traits.Limits(character_screen=3),
    )
