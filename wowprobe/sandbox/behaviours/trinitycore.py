"""TrinityCore 3.3.5."""

from wowprobe.protocol.builds import WRATH
from wowprobe.protocol.messages.travel import TOO_MANY_INSTANCES
from wowprobe.sandbox.behaviours import traits
from wowprobe.sandbox.behaviours.traits import DIFFICULTY, LEVEL_TEXT, Check, Reply

_BODY = 1.5
"""A sphere is measured to the edge of the character, not to its middle."""
_NO_ITEM = Reply("message", "You must be at least level {level} and have item {item} to enter.")
_UNLIMITED = """
    CMSG_PLAYER_LOGIN CMSG_LOGOUT_REQUEST CMSG_MESSAGECHAT CMSG_TIME_SYNC_RESP CMSG_REPOP_REQUEST
    CMSG_NAME_QUERY CMSG_QUEST_QUERY CMSG_ITEM_QUERY_SINGLE CMSG_GAMEOBJECT_QUERY MSG_CORPSE_QUERY
    CMSG_CREATURE_QUERY CMSG_QUESTGIVER_STATUS_QUERY CMSG_QUESTGIVER_QUERY_QUEST MSG_MOVE_SET_FACING
    CMSG_QUESTGIVER_REQUEST_REWARD CMSG_QUESTGIVER_COMPLETE_QUEST CMSG_FORCE_RUN_SPEED_CHANGE_ACK
    CMSG_GROUP_INVITE CMSG_GROUP_ACCEPT CMSG_GROUP_DECLINE CMSG_GROUP_DISBAND
"""

_TRINITYCORE = traits.Behaviour(
    timing=traits.Timing(read_ticks=0.2, sight_seconds=1.0),
    sessions=traits.Sessions(
        rate_limits={
            **dict.fromkeys(_UNLIMITED.split()),
            **dict.fromkeys(("CMSG_CHAR_ENUM", "CMSG_CHAR_CREATE"), 3),
            **dict.fromkeys(("CMSG_CHAR_DELETE", "CMSG_GROUP_RAID_CONVERT"), 10),
            "MSG_MOVE_HEARTBEAT": 200,
        },
        usual_rate_limit=100,
        needs_active_mover=True,
        acks_need_active_mover=True,
        gms_filter_whispers=True,
    ),
    triggers=traits.Triggers(
        box_tolerance=0,
        sphere_tolerance=_BODY,
        rest_tolerance=_BODY,
        swallowing_scripts=frozenset({"SmartTrigger"}),
    ),
    entry=traits.Entry(
        at_map=(
            Check("raid", (Reply("raid only"),), revives=True),
            Check("ghost", (Reply("no corpse"),)),
            Check("hour limit", (Reply("abort", TOO_MANY_INSTANCES),), revives=True),
            Check("closed", (Reply("message", "This instance is closed."),)),
            Check("quest", (Reply("chat", "{row}"), DIFFICULTY)),
            Check("item", (DIFFICULTY, _NO_ITEM)),
            Check("level", (DIFFICULTY, LEVEL_TEXT)),
            Check("achievement", (DIFFICULTY,)),
        ),
        leads_ghosts_inward=False,
        raid_only_reason=2,
    ),
    commands=traits.Commands(
        players_speak_unknown=True,
        levels={
            **dict.fromkeys(("go creature", "go gameobject"), 1),
            **dict.fromkeys(("cast self", "event activelist", "npc info"), 3),
            "cheat taxi": 3,
            "account": 0,
            **dict.fromkeys(("announce", "gm", "go xyz", "notify", "whispers"), 1),
            **dict.fromkeys(
                ("debug areatriggers", "instance unbind", "modify money", "modify speed"), 1
            ),
            **dict.fromkeys(("additem", "aura", "die", "gps", "levelup", "revive", "unaura"), 3),
            **dict.fromkeys(("quest add", "quest complete", "quest remove", "quest reward"), 3),
            **dict.fromkeys(("cheat god", "server info"), 3),
        },
        wording=traits.Wording(
            server_info=(
                "TrinityCore rev. sandbox 2025-01-01 00:00:00 +0000 (3.3.5 branch)"
                " (Unix, Release, Static)",
                "Online players: {online} (max: {online})",
            ),
            unknown="Command '{line}' does not exist",
            unknown_subcommand="### USAGE: .{command} ...",
            announcement="[SERVER] {text}",
            bad_place="Invalid target map or coordinates (X: {x:f} Y: {y:f} MapId: {map})",
        ),
    ),
)

BUILDS = {WRATH: _TRINITYCORE}
