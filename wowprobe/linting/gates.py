"""Rules about one portal's gates: what they name, and whom they let through."""

import re
from collections import defaultdict
from collections.abc import Iterator

from wowprobe.config.lint import Rule
from wowprobe.linting.findings import Finding, Severity
from wowprobe.linting.logic import is_possible
from wowprobe.linting.world import World
from wowprobe.serverdb.conditions import NOTHING, all_of, negated, team_need
from wowprobe.serverdb.model import BrokenGate, ExploreQuest, Origin, Teleport

_MISSING: dict[str, Rule] = {
    "condition": "missing-condition",
    "item": "missing-item",
    "quest": "missing-quest",
}
_EFFECTS = {
    "open": "The server ignores the whole condition, and lets everyone in",
    "shut": "The server lets nobody in",
    None: "The gate cannot work as meant",
}
_LEVEL_IN_TEXT = re.compile(r"(?i)\b(?:level|lvl) (\d{1,3})\b|\b(\d{1,3})(?:st|nd|rd|th) level\b")
_TEAM_IN_NAME = re.compile(
    r"(?i)\((alliance|horde)\)|\b(alliance|horde) (?:exit|entrance|only)\b|- (alliance|horde)$"
)
_TEAM_IN_MESSAGE = re.compile(
    r"(?i)^only (?:members of )?(?:the )?(alliance|horde) (?:may|can)\b"
    r"|\bmust be (?:in|of|part of|a member of) the (alliance|horde)\b"
)
_TEAM_IN_MAP = re.compile(r"^(Alliance|Horde)[A-Z]")
"""In the folder's name, which is the same in every language."""


def broken_gate(world: World) -> Iterator[Finding]:
    """`missing-condition`, `missing-item` and `missing-quest`, once for each row at fault."""
    by_fault: defaultdict[tuple[str, Origin], list[BrokenGate]] = defaultdict(list)
    for each in world.tables.broken_gates:
        if each.trigger in world.portals and world.has_gates(world.portals[each.trigger]):
            by_fault[each.reason, each.origin].append(each)
    for (reason, origin), broken in by_fault.items():
        first, ids = broken[0], tuple(dict.fromkeys(each.trigger for each in broken))
        effect = f"The server drops that {first.subject} from the gate"
        if first.condition:
            effect = _EFFECTS[world.core.schema.missing_condition]
        yield Finding(
            _MISSING[first.subject],
            "error",
            ids,
            world.map_of(first.trigger),
            origin,
            f"The gate of {world.names(ids)} is broken: {reason}. {effect}. "
            "Correct the row, or add what it names.",
            world.gate_origins(first.trigger),
            subject=(first.subject, first.id, ids),
        )
    for id, guard in world.tables.guards.items():
        for test in guard.tests() if id in world.rows else ():
            known = world.tables.names(test.subject) if test.subject else {}
            if test.subject and known and test.value not in known:
                yield Finding(
                    _MISSING[test.subject],
                    "error",
                    (id,),
                    world.map_of(id),
                    world.tables.gate_origins.get(id, (Origin(),))[0],
                    f"A condition on {world.name(id)} names {test.subject} {test.value}, which "
                    f"`{test.subject}_template` lacks, so the server ignores it. Correct the id "
                    "in `conditions`.",
                    world.tables.gate_origins.get(id, ()),
                    subject=(id, test.value),
                )


def missing_explore_quest(world: World) -> Iterator[Finding]:
    for dropped in world.tables.dropped:
        row = dropped.row
        if dropped.cause == "no-quest" and isinstance(row, ExploreQuest):
            yield Finding(
                "missing-quest",
                "error",
                (row.trigger,),
                world.map_of(row.trigger),
                row.origin,
                f"Trigger {row.trigger} gives credit for quest {row.quest}, which `quest_template` "
                "lacks, so the server drops the row. Correct the quest's id, or delete the row.",
                subject=(row.trigger, row.quest),
            )


def never_met(world: World) -> Iterator[Finding]:
    for id, teleport in _sound_portals(world):
        if is_possible(need := world.need(teleport)) is False:
            fault = f"Nobody can pass {world.name(id)}: it needs {world.words(need)}"
            yield _about_gate(world, "never-met", "error", id, f"{fault}. Correct the condition.")


def always_met(world: World) -> Iterator[Finding]:
    for id, teleport in _sound_portals(world):
        need = world.condition(teleport)
        if need != NOTHING and is_possible(negated(need)) is False:
            message = (
                f"The condition of {world.name(id)} keeps nobody out: everybody meets "
                f"{world.words(need)}. Correct it, or take it off the row."
            )
            yield _about_gate(world, "always-met", "warning", id, message)


def wrong_team(world: World) -> Iterator[Finding]:
    for id, teleport in _sound_portals(world):
        goal = world.data.maps.get(teleport.target.map)
        signs = {
            "its name": _team_in(_TEAM_IN_NAME, teleport.name),
            f'its message, "{teleport.message}"': _team_in(_TEAM_IN_MESSAGE, teleport.message),
            f"the map that it leads to, {world.map_name(teleport.target.map)}": _team_in(
                _TEAM_IN_MAP, goal.directory if goal else ""
            ),
        }
        owners = {team: sign for sign, team in signs.items() if team}
        if len(owners) != 1:
            continue
        ((team, sign),), need = owners.items(), world.need(teleport)
        if is_possible(need) and is_possible(all_of([need, team_need(team)])) is False:
            message = (
                f"{world.name(id)} needs {world.words(need)}, but it is the {team.title()}'s door "
                f"by {sign}. Correct the team in its condition."
            )
            yield _about_gate(world, "wrong-team", "warning", id, message)


def wrong_battleground_team(world: World) -> Iterator[Finding]:
    rows = world.tables.battlegrounds.values()
    for row in rows:
        team = _team_in(_TEAM_IN_NAME, row.name)
        same = [other for other in rows if other.battleground == row.battleground]
        named = any(_team_in(_TEAM_IN_NAME, other.name) for other in same)
        if team and team != row.team:
            ids = [row.trigger]
            fault = f"The battleground entrance {world.name(row.trigger)} admits only the"
        elif not named and same[1:] and row is same[0] and all(o.team == row.team for o in same):
            ids = [other.trigger for other in same]
            fault = f"The entrances of battleground {row.battleground}, {world.names(ids)}, admit "
            fault += "only the"
        else:
            continue
        yield Finding(
            "wrong-team",
            "warning",
            tuple(ids),
            world.map_of(row.trigger),
            row.origin,
            f"{fault} {str(row.team).title()}. Correct `team`: 469 is the Alliance, 67 the Horde.",
            tuple(world.tables.battlegrounds[id].origin for id in ids),
        )


def level_above_cap(world: World) -> Iterator[Finding]:
    build = world.tables.build
    for id, teleport in world.portals.items():
        level = world.level(teleport)
        # vmangos shuts a door in this way until the patch that opens it.
        if level > build.max_level and id not in world.tables.later_rows:
            said = _levels_in_message(world, teleport) - {level}
            hint = f" Its message says level {min(said)}." if said else ""
            message = (
                f"{world.name(id)} needs level {level}, above the cap of {build.max_level} in "
                f"{build.name}, so no player gets through.{hint} Lower it, or allow this if the "
                "door is shut on purpose."
            )
            yield _about_gate(world, "level-above-cap", "warning", id, message)


def level_message(world: World) -> Iterator[Finding]:
    for id, teleport in world.portals.items():
        if contradicts_message(world, teleport):
            level = world.level(teleport)
            message = (
                f"{world.name(id)} needs {f'level {level}' if level else 'no level'}, but its "
                f'message says "{teleport.message}" Make the two agree.'
            )
            yield _about_gate(world, "level-message", "warning", id, message)


def contradicts_message(world: World, teleport: Teleport) -> bool:
    said, level = _levels_in_message(world, teleport), world.level(teleport)
    tests = world.condition(teleport).tests()
    if not level and world.is_instance(world.map_of(teleport.trigger)):
        return False  # An exit with its entrance's message, which is never shown.
    return bool(
        said
        and max(level, 1) not in said
        and level <= world.tables.build.max_level
        and not world.is_broken(teleport.trigger)
        and not any(test.kind in ("level", "unread", "other") for test in tests)
    )


def _levels_in_message(world: World, teleport: Teleport) -> set[int]:
    """Where that message is what a player of too low a level is told."""
    is_said = world.core.portals.gates["level"].row_text and world.tables.checks_levels
    if not is_said or "heroic" in teleport.message.lower():
        return set()
    return {int(before or after) for before, after in _LEVEL_IN_TEXT.findall(teleport.message)}


def _team_in(pattern: re.Pattern[str], text: str) -> str | None:
    teams = {team.lower() for match in pattern.finditer(text) for team in match.groups() if team}
    mentioned = set(re.findall("alliance|horde", text.lower()))
    return teams.pop() if teams and len(mentioned) == 1 else None


def _sound_portals(world: World) -> Iterator[tuple[int, Teleport]]:
    return ((id, row) for id, row in world.portals.items() if not world.is_broken(id))


def _about_gate(world: World, rule: Rule, severity: Severity, id: int, message: str) -> Finding:
    teleport = world.portals[id]
    subject = (id, world.level(teleport) if rule.startswith("level") else None)
    origin, related = teleport.origin, world.gate_origins(id)
    return Finding(rule, severity, (id,), world.map_of(id), origin, message, related, subject)
