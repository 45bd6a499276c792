"""What several cores have inherited unchanged. Each core's own file says what it takes."""

from wowprobe.cores.traits import ThreatList
from wowprobe.protocol.messages import travel

LEVEL_TEXT = r"You must be at least level \d+ to enter"
NO_RAID = travel.NEEDS_GROUP.rstrip(".")
TOO_MANY_INSTANCES = travel.TOO_MANY_INSTANCES
NO_DIFFICULTY = travel.NO_DIFFICULTY
CORPSE_ELSEWHERE = travel.CORPSE_ELSEWHERE

COMMAND_FAILURES = (
    "Incorrect syntax",
    "Incorrect value",
    "You should select a (character|creature)",
    "No (character selected|selection)",
    "Player not found",
    "Target map or coordinates is invalid",
    "You have low security level",
    "Could not find '",
    "Invalid item id",
    "Cannot create item",
    r"Game Object \((Entry|GUID): \d+\) (not found|(have|contains) invalid)",
    r"Quest \d+ (not found|(is )?started from)",
)
"""The stock strings of MaNGOS, from which all cores descend."""

MANGOS_UNAVAILABLE = ("There is no such (sub)?command",)
MANGOS_USAGE = ("Syntax: ", "Command .* have subcommands")
MANGOS_CONDITIONS = {
    -3: "not",
    -2: "or",
    -1: "and",
    0: "nothing",
    1: "aura",
    2: "item",
    3: "equipped item",
    5: "reputation",
    6: "team",
    7: "skill",
    8: "quest rewarded",
    9: "quest taken",
    12: "game event",
    14: "race and class",
    15: "level",
    19: "quest available",
    22: "quest untouched",
    23: "item",
    30: "reputation at most",
}
MANGOS_COMPARISONS = ("==", ">=", "<=")

TRINITY_PLAYER = "|cffffffff|Hplayer:{name}|h[{name}]|h|r"
"""A link. Its commands take quotes for a part of the name."""
TRINITY_UNAVAILABLE = ("Command '.*' does not exist",)
TRINITY_FAILURES = (
    "(Subc|C)ommand '.*' is ambiguous",
    "Either:",
    "Value '.*' is not valid for type",
    "Expected '.*', got '.*' instead",
    r"(Account|Character|Teleport location) '.*' does not exist",
    r"(Account ID|Achievement ID|Item ID|Spell ID|Quest ID|Teleport location) \d+ does not exist",
    "'.*' is not a valid character name",
    "Provided link has invalid link data",
)
TRINITY_USAGE = ("Syntax: ", "### USAGE: ")
TRINITY_CONDITIONS = {
    0: "nothing",
    1: "aura",
    2: "item",
    3: "equipped item",
    6: "team",
    8: "quest rewarded",
    9: "quest taken",
    12: "game event",
    14: "quest untouched",
    26: "phase",
    27: "level",
    28: "quest complete",
}
TRINITY_COMPARISONS = ("==", ">", "<", ">=", "<=")
TRINITY_THREAT = ThreatList(
    ".debug threat",
    "^Threat list of |has a threat list| is not currently engaged| is not alive",
    r"\(GUID (?:.*Low: )?(?P<counter>\d+)\) +- threat (?P<threat>[-+.e\d]+)",
)
