"""Rules about what worked before a change, and is gone after it."""

from collections.abc import Iterator, Mapping

from wowprobe.config.lint import Rule
from wowprobe.linting.findings import Finding
from wowprobe.linting.gates import contradicts_message
from wowprobe.linting.logic import can_fail
from wowprobe.linting.world import World
from wowprobe.serverdb.conditions import NOTHING, Need, all_of
from wowprobe.serverdb.model import Origin, Row, Teleport

_SAME_PLACE = 100.0
"""Yards between two volumes, of which one may take over from the other."""
_OF_NAMES = {"item_template", "quest_template"}
_RESTORE = "Restore the row, or allow this if it is meant."


def lost_tables(before: World, after: World) -> list[str]:
    """The tables of gates that are gone or were given up. Gates cannot be compared without."""
    return sorted(before.tables.details - after.tables.details - _OF_NAMES)


def lost_table(before: World, after: World) -> Iterator[Finding]:
    for table in lost_tables(before, after):
        yield Finding(
            "lost-table",
            "warning",
            (),
            None,
            Origin(),
            f"No gate was checked: the change drops `{table}`, or has a statement on it that the "
            "database would refuse or that wowprobe cannot follow. The log names that statement. "
            "Correct it, or apply it to a copy of the database, and give that to --tables and the "
            "old one to --base.",
            subject=table,
        )


def lost_gate(before: World, after: World) -> Iterator[Finding]:
    if lost_tables(before, after):
        return
    for id, old in before.portals.items():
        new = after.portals.get(id)
        if new is None or new.target.map != old.target.map or after.is_broken(id):
            continue
        was, now = before.need(old), after.need(new)
        old_tests, new_tests = _beside_level(was), _beside_level(now)
        lost = [test for test in old_tests if test not in new_tests]
        if not set(new_tests) <= set(old_tests) or before.is_broken(id):
            lost = []  # Another gate took its place, which the list of changes shows.
        has_level = any(test.kind == "level" for test in now.tests())
        was_shut = before.level(old) > before.tables.build.max_level
        if before.level(old) > 1 and not (has_level or was_shut or contradicts_message(after, new)):
            lost.insert(0, Need("level", before.level(old)))
        if lost and can_fail(all_of(lost), given=now):
            yield Finding(
                "lost-gate",
                "warning",
                (id,),
                after.map_of(id),
                new.origin,
                f"{after.name(id)} no longer needs {before.words(all_of(lost))}. Restore the gate, "
                "or allow this if it is meant.",
                after.gate_origins(id),
            )


def _beside_level(need: Need) -> list[Need]:
    parts = need.parts if need.kind == "and" else (need,)
    return [part for part in parts if part != NOTHING and part.kind != "level"]


def lost_entrance(before: World, after: World) -> Iterator[Finding]:
    for map, rows in before.entrances.items():
        # A map that loses its exits too, and is no instance, has been taken out of use.
        if map not in after.entrances and (after.is_instance(map) or map in after.exits):
            yield from _lost_door(before, after, "lost-entrance", "into", map, rows)


def lost_exit(before: World, after: World) -> Iterator[Finding]:
    """Of any map but an instance, for which there is `no-exit`."""
    for map, rows in before.exits.items():
        is_entered = map in after.entrances or after.map_kind(map) == "battleground"
        if map not in after.exits and is_entered and not after.is_instance(map):
            yield from _lost_door(before, after, "lost-exit", "out of", map, rows)


def _lost_door(
    before: World, after: World, rule: Rule, way: str, map: int, rows: list[Teleport]
) -> Iterator[Finding]:
    ids = tuple(row.trigger for row in rows)
    if any(_has_new_script(before, after, id) for id in ids):
        return
    now = after.portals.get(ids[0])
    fate = f"now leads to {after.map_name(now.target.map)}" if now else "no longer teleports"
    yield Finding(
        rule,
        "error" if after.is_instance(map) and map in after.exits else "warning",
        ids,
        map,
        (after.tables.teleports.get(ids[0]) or rows[0]).origin,
        f"No teleport leads {way} {after.map_name(map)} any more: {before.name(ids[0])} {fate}. "
        + _RESTORE,
        tuple(after.tables.later_rows[id].origin for id in ids if id in after.tables.later_rows),
    )


def lost_ghost_entrance(before: World, after: World) -> Iterator[Finding]:
    for map, entrances in after.instances():
        old, new = before.tables.maps.get(map), after.tables.maps.get(map)
        if old and new and old.ghost_entrance and not new.ghost_entrance:
            yield Finding(
                "lost-ghost-entrance",
                "error",
                tuple(row.trigger for row in entrances),
                map,
                new.origin,
                f"{after.map_name(map)} has no ghost entrance any more, so a ghost who died there "
                f"is not led back to it. Set it to {before.spot(old.ghost_entrance)} again.",
            )


def lost_inn(before: World, after: World) -> Iterator[Finding]:
    added = after.tables.inns.keys() - before.tables.inns.keys()
    for id, inn in _gone(before, after, before.tables.inns, after.tables.inns):
        volume, others = before.data.triggers.get(id), map(after.data.triggers.get, added)
        assert volume
        if not any(o and o.center.distance_to(volume.center) <= _SAME_PLACE for o in others):
            message = f"The inn {before.name_and_place(id)} gives no rest any more. {_RESTORE}"
            yield Finding("lost-inn", "warning", (id,), volume.map, inn.origin, message)


def lost_quest(before: World, after: World) -> Iterator[Finding]:
    """It is no loss if another trigger gives the credit, or the quest is gone too."""
    credited = {row.quest for id, row in after.tables.quests.items() if after.data.triggers.get(id)}
    dropped = {each.row.trigger for each in after.tables.dropped}
    names = after.tables.quest_names
    for id, row in before.tables.quests.items():
        worked = before.data.triggers.get(id) and not _has_new_script(before, after, id)
        is_needed = row.quest not in credited and (row.quest in names or not names)
        if worked and is_needed and id not in dropped:
            yield Finding(
                "lost-quest",
                "warning",
                (id,),
                before.map_of(id),
                after.tables.quests.get(id, row).origin,
                f"No trigger gives credit for quest {before.label('quest', row.quest)} any more, "
                f"as {id} did. Unless a script does, players cannot finish it. {_RESTORE}",
            )


def lost_battleground(before: World, after: World) -> Iterator[Finding]:
    old, new = before.tables.battlegrounds, after.tables.battlegrounds
    served = {(row.battleground, row.team) for row in new.values()}
    for id, row in _gone(before, after, old, new):
        if (old[id].battleground, old[id].team) not in served:
            message = (
                f"The {str(old[id].team).title()} has no entrance to battleground "
                f"{old[id].battleground} any more: {before.name(id)} is gone. {_RESTORE}"
            )
            map = before.map_of(id)
            yield Finding("lost-battleground", "warning", (id,), map, row.origin, message)


def _gone(
    before: World, after: World, old: Mapping[int, Row], new: Mapping[int, Row]
) -> Iterator[tuple[int, Row]]:
    """Rows that worked and were deleted. Other rules report those that the core now drops."""
    dropped = {each.row.trigger for each in after.tables.dropped}
    for id, row in old.items():
        is_deleted = id not in new and id not in dropped
        if is_deleted and before.data.triggers.get(id) and not _has_new_script(before, after, id):
            yield id, row


def _has_new_script(before: World, after: World, id: int) -> bool:
    """A script may well do what the row did."""
    return id in after.tables.scripts and id not in before.tables.scripts
