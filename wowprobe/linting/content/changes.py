"""What a change does to quests, vendors, trainers and flight masters, in words."""

from collections.abc import Callable, Iterator, Mapping
from typing import Protocol, TypeVar

from wowprobe.config.lint import Subject
from wowprobe.linting.changes import Change
from wowprobe.linting.content.network import Master
from wowprobe.linting.content.quest_changes import affected
from wowprobe.linting.content.tables import Content
from wowprobe.linting.content.words import listed, now_and_was, of_spawns
from wowprobe.serverdb.changes import newly_written, touched
from wowprobe.serverdb.creatures import Npc
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.trainers import Trainer
from wowprobe.serverdb.vendors import Vendor


class _HasNpc(Protocol):
    @property
    def npc(self) -> Npc: ...


S = TypeVar("S", bound=_HasNpc)
_Rows = dict[int, tuple[str, dict[str, object]]]
"""The lines of an NPC's list: by id, each one's name and its terms."""


def list_changes(before: Content, after: Content, *, by_line: bool) -> Iterator[Change]:
    if before.quests and after.quests:
        for id, reasons in affected(before.quests, after.quests, by_line=by_line).items():
            quest = after.quests.quests.get(id) or before.quests.quests[id]
            origin = next(filter(None, (reason.origin for reason in reasons)), Origin())
            text = f"Quest {quest}: {listed((reason.text for reason in reasons), '; ')}."
            yield Change((), text, origin, "quests", (id,), quest.title)
    if before.vendors is not None and after.vendors is not None:
        yield from _of_npcs("vendors", "vendor", before.vendors, after.vendors, _wares, by_line)
    if before.trainers and after.trainers:
        trainers = before.trainers.by_entry, after.trainers.by_entry
        yield from _of_npcs("trainers", "trainer", *trainers, _lessons, by_line)
    if before.taxis and after.taxis:
        masters = before.taxis.masters, after.taxis.masters
        yield from _of_npcs("taxis", "flight master", *masters, _flights, by_line)


def _of_npcs(
    kind: Subject,
    noun: str,
    before: Mapping[int, S],
    after: Mapping[int, S],
    rows: Callable[[S], _Rows],
    by_line: bool,
) -> Iterator[Change]:
    for entry in sorted(touched(before, after, by_line=by_line)):
        old, new = before.get(entry), after.get(entry)
        if old and new:
            clauses = [*_of_npc(old.npc, new.npc), *_of_list(rows(old), rows(new))]
        else:
            clauses = [f"it is {'now' if new else 'no longer'} a {noun}"]
        name = (new or before[entry]).npc.name
        what = listed(clauses or ["one of its rows is edited"], "; ")
        origin = (newly_written(old, new) if by_line else None) or Origin()
        text = f"{noun.capitalize()} {name} ({entry}): {what}."
        yield Change((), text, origin, kind, (entry,), name)


def _of_npc(old: Npc, new: Npc) -> Iterator[str]:
    yield from now_and_was(*({"name": npc.name, "faction": npc.faction} for npc in (old, new)))
    if spawns := of_spawns(old.spawns, new.spawns):
        yield f"it {spawns}"


def _of_list(old: _Rows, new: _Rows) -> Iterator[str]:
    for id, (name, terms) in {**old, **new}.items():
        if (id in old) != (id in new):
            yield f"it {'now' if id in new else 'no longer'} offers {name}"
        elif clauses := ", ".join(now_and_was(old[id][1], terms)):
            yield f"{name}, {clauses}"


def _wares(vendor: Vendor) -> _Rows:
    return {
        offer.id: (
            str(offer),
            {
                "copper": offer.item and offer.item.price,
                "lot": offer.item and offer.item.lot,
                "stock": offer.stock or "endless",
                "seconds to restock": offer.restock or None,
            },
        )
        for offer in vendor.offers
    }


def _lessons(trainer: Trainer) -> _Rows:
    return {
        course.id: (
            str(course),
            {
                "copper": course.price,
                "level": course.level or None,
                "skill points": course.skill_value or None,
                "taught spells": listed(map(str, course.taught)),
            },
        )
        for course in trainer.courses
    }


def _flights(master: Master) -> _Rows:
    return {
        route.end.id: (f"a flight to {route.end}", {"copper": route.path.fare})
        for route in master.routes
    }
