"""TrinityCore 3.3.5."""

from wowprobe.cores import heritage as old
from wowprobe.cores import traits
from wowprobe.cores.traits import Core, Refusal
from wowprobe.protocol.builds import WRATH, Build


def describe(build: Build) -> Core:
    return Core(
        name="trinitycore",
        title="TrinityCore",
        builds=(WRATH.number,),
        tried=build is WRATH,
        signs=traits.Signs(
            world="verifiedbuild",
            world_hints="access_requirement",
            login="account.salt account.verifier account_access.securitylevel",
            banner="TrinityCore rev",
        ),
        accounts=traits.Accounts(security=3, binary=True, access=("AccountID", "SecurityLevel")),
        schema=traits.Schema(
            conditions=old.TRINITY_CONDITIONS,
            level_comparisons=old.TRINITY_COMPARISONS,
            script_bindings=("areatrigger_scripts",),
            trigger_conditions=30,
            script_conditions=22,
        ),
        commands=traits.Commands(
            go_to_object=".go gameobject {guid}",
            list_events=".event activelist",
            list_respawns=".list respawns 100",
            know_taxi_nodes=".cheat taxi on",
            unkillable=".cheat god {switch}",
            set_skill_teaches=True,
            spawns=traits.Spawns(".npc add temp loot {entry}"),
            reward_quest=".quest reward {quest}",
            accept_whispers=".whispers on",
            player=old.TRINITY_PLAYER,
            threat=old.TRINITY_THREAT,
        ),
        replies=traits.Replies(
            unavailable=old.TRINITY_UNAVAILABLE,
            failed=(
                *old.COMMAND_FAILURES,
                *old.TRINITY_FAILURES,
                "Invalid target map or coordinates",
                "Your security level is too low",
            ),
            usage=old.TRINITY_USAGE,
        ),
        portals=traits.Portals(
            # Only the dungeon finder reads `item_level`.
            gates={
                "condition": Refusal(silent=True),
                "raid": Refusal((old.NO_RAID,)),
                "ghost": Refusal((old.CORPSE_ELSEWHERE,)),
                "limit": Refusal((old.TOO_MANY_INSTANCES,)),
                "closed": Refusal(("This instance is closed",)),
                "quest": Refusal((old.NO_DIFFICULTY,), row_text=True, silent=True),
                "item": Refusal((old.NO_DIFFICULTY, r"You must be at least level \d+ and have")),
                "level": Refusal((old.NO_DIFFICULTY, old.LEVEL_TEXT)),
            },
            gm_is_held_by=frozenset({"condition"}),
            limit_advice="raise AccountInstancesPerHour",
            tolerance=traits.Tolerance(box=0.0, sphere=1.5),
            gates_guard_the_map=True,
            floor_by_tile=True,
            refuses_in_chat=True,
            swallowing_scripts=frozenset({"SmartTrigger"}),
            rest_timer=1.0,
        ),
        ghosts=traits.Ghosts(zones_in_code=frozenset({4197})),
        spawning=traits.Spawning(
            keeps_guids=False,
            says_row=r"SpawnID: (\d+)",
            go_follows="never",
            removes_the_dead=True,
            unsent_types=frozenset({5, 6, 8, 30}),
        ),
        warden=traits.Warden("set Warden.Enabled = 0 in worldserver.conf"),
        logon_config="authserver.conf",
        quests=traits.QuestRules(money_rate="Rate.Quest.Money.Reward"),
        content=traits.ContentRules(previous_has_no_substitute=True, previous_needs_its_group=True),
        timing=traits.Timing(sight_on_request=True),
        limits=traits.Limits(character_screen=3, requests=100),
    )
