"""MaNGOS Zero, One and Two."""

from wowprobe.cores import heritage as old
from wowprobe.cores import traits
from wowprobe.cores.traits import Core, Gate, Refusal
from wowprobe.protocol.builds import BUILDS, Build

_GHOST = Refusal(("You can not enter .* while in a ghost mode", old.CORPSE_ELSEWHERE))
_LEVEL = Refusal((old.LEVEL_TEXT,), row_text=True)
_LACKING = Refusal((old.NO_DIFFICULTY, "You must (complete|have) "), row_text=True, silent=True)

_ZERO: dict[Gate, Refusal] = {
    "ghost": _GHOST,
    "raid": Refusal(row_text=True, silent=True),
    "level": _LEVEL,
    "condition": Refusal(("You cannot enter this zone",), row_text=True, silent=True),
}


def _later(raid: Refusal) -> dict[Gate, Refusal]:
    return {
        "ghost": _GHOST,
        "level": _LEVEL,
        "raid": raid,
        "item": _LACKING,
        "quest": _LACKING,
        "condition": _LACKING,
    }


def describe(build: Build) -> Core:
    return Core(
        name="mangos",
        title=f"MaNGOS {build.pick('Zero', 'One', 'Two')}",
        builds=tuple(each.number for each in BUILDS),
        signs=traits.Signs(
            world="status_failed_mangos_string_id quest_relations script_binding",
            world_hints="required_level",
            login="account.v account.s account.gmlevel account.sha_pass_hash",
            banner=r"\d{7}$",
        ),
        accounts=traits.Accounts(security=3),
        schema=traits.Schema(
            conditions={**old.MANGOS_CONDITIONS, 11: "no aura", 16: "no item", 24: "no item"}
            | build.pick({39: "rank"}, {}, {}),
            level_comparisons=old.MANGOS_COMPARISONS,
            level_is_a_condition=build.pick(True, False, False),
        ),
        commands=traits.Commands(describe=".trigger {trigger}"),
        replies=traits.Replies(
            unavailable=old.MANGOS_UNAVAILABLE, failed=old.COMMAND_FAILURES, usage=old.MANGOS_USAGE
        ),
        portals=traits.Portals(
            gates=build.pick(_ZERO, _later(Refusal(silent=True)), _later(Refusal((old.NO_RAID,)))),
            gm_is_held_by=frozenset({"ghost"}),
            limit_advice="wait",
            raid_gate_within_map=True,
            rest_timer=1.0,
        ),
        warden=build.pick(
            traits.Warden(
                "set Warden.EnforcementMode = 0 in mangosd.conf and give --core mangos, as no"
                " setting stops it",
                always_starts=True,
            ),
            traits.Warden("build it without Warden, as no setting stops it"),
            traits.Warden("set Warden.WinEnabled = 0 in mangosd.conf"),
        ),
        timing=traits.Timing(updates_until_sight=1),
    )
