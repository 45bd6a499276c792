"""Rules about vendors, trainers and flight masters."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from wowprobe.linting.content.network import NEAR, Network
from wowprobe.linting.content.tables import Content
from wowprobe.linting.content.words import listed
from wowprobe.linting.findings import Finding, Severity, about
from wowprobe.serverdb.creatures import Npc
from wowprobe.serverdb.trainers import Course, Spell, Trainers
from wowprobe.serverdb.vendors import Offer, Vendor


def no_wares(content: Content, vendors: Mapping[int, Vendor]) -> Iterator[Finding]:
    for entry, vendor in sorted(vendors.items()):
        npc, habits = vendor.npc, content.habits[entry]
        is_unread = habits.shares_wares and "npc_vendor_template" not in content.given
        if vendor.has_rows or is_unread or not npc.spawns:
            continue
        doubt = ""
        if habits.repairs:
            doubt = "It may have the flag only so that it can repair."
        elif habits.has_menu and content.rules.menus_name_wares:
            doubt = "Its gossip menu may open the list of another."
        elif npc.is_scripted:
            doubt = "Its script may see to that."
        text = (
            f"{_named([npc])} has the vendor flag, and no row gives it a ware. Add its wares to"
            f" `npc_vendor`, or clear the flag. {doubt}"
        )
        severity: Severity = "warning" if doubt else "error"
        yield about("vendors", [entry], "no-wares", severity, npc.origin, text)


def dropped_wares(content: Content, vendors: Mapping[int, Vendor]) -> Iterator[Finding]:
    """A row of a shared list is one finding."""
    sellers: defaultdict[Offer, list[Npc]] = defaultdict(list)
    for _, vendor in sorted(vendors.items()):
        for offer in vendor.offers:
            if offer.flaw and (offer.item or "item_template" in content.filled):
                sellers[offer].append(vendor.npc)
    for offer, npcs in sellers.items():
        assert offer.flaw
        code, why = offer.flaw
        text, entries = f"{offer} is not sold by {_named(npcs)}. {why}", [n.entry for n in npcs]
        yield about(
            "vendors", entries, "dropped-ware", "error", offer.origin, text, (offer.id, code)
        )


def no_lessons(content: Content, tables: Trainers) -> Iterator[Finding]:
    for entry, trainer in sorted(tables.by_entry.items()):
        npc, habits = trainer.npc, content.habits[entry]
        is_unread = habits.shares_lessons and "npc_trainer_template" not in content.given
        if "trainer_spell" in content.given and "creature_default_trainer" not in content.given:
            is_unread = True
        if is_unread or not npc.spawns:
            continue
        if not trainer.has_rows:
            fault = "has the trainer flag, and no row gives it a lesson. Add some, or clear it."
        elif trainer.pupil.is_nobody:
            fault = "is a class trainer of no class. Set its trainer class, or its trainer type."
        else:
            continue
        # The flag is also what lets an NPC reset talents, or a pet's skills.
        has_other_use = npc.is_scripted or habits.has_menu
        doubt = "Its script or its menu may have another use for the flag." if has_other_use else ""
        severity: Severity = "warning" if doubt else "error"
        text = f"{_named([npc])} {fault} {doubt}"
        yield about("trainers", [entry], "no-lessons", severity, npc.origin, text)


def empty_lessons(content: Content, tables: Trainers) -> Iterator[Finding]:
    """A spell is one finding, however many teach it."""
    teachers: defaultdict[int, list[tuple[Npc, Course]]] = defaultdict(list)
    for _, trainer in sorted(tables.by_entry.items()):
        for course in trainer.courses:
            teachers[course.id].append((trainer.npc, course))
    casts: defaultdict[int, list[str]] = defaultdict(list)
    for id, spell in tables.spells.items():
        if spell.teaches:
            casts[spell.teaches[0]].append(str(id))
    for id, pairs in sorted(teachers.items()):
        npcs, course = [npc for npc, _ in pairs], pairs[0][1]
        if why := _why_empty(content, tables.spells, course, casts[id]):
            text = f"The lesson {course} of {_named(npcs)} teaches nothing: {why}."
            entries = [npc.entry for npc in npcs]
            yield about("trainers", entries, "empty-lesson", "error", course.origin, text, id)


def _why_empty(
    content: Content, spells: Mapping[int, Spell], course: Course, casts: list[str]
) -> str | None:
    """`casts` are the spells that teach the course's own."""
    others = content.other_spells
    if others is None or course.id in others:
        return None
    if course.spell is None:
        return "there is no such spell. Correct the id"
    if content.rules.lessons_are_casts and not course.spell.teaches:
        hint = f": {listed(casts, ' or ')}" if casts else ""
        return f"this core drops a spell that teaches no other. Use one that teaches it{hint}"
    for id in filter(None, course.taught):
        if id in others:
            continue
        if id not in spells:
            return f"it should teach spell {id}, which does not exist. Add that, or drop the lesson"
        if missing := [item for item in spells[id].items if item not in content.items]:
            if not content.items:
                return None
            recipe = f"{spells[id].name} ({id}) makes or takes item {missing[0]}"
            return f"{recipe}, which does not exist. Add the item, or drop the lesson"
    return None


def unreached_nodes(content: Content, network: Network) -> Iterator[Finding]:
    """Nodes of boats and of scripted flights have no flight master, and no path from one."""
    served: defaultdict[int, list[Npc]] = defaultdict(list)
    for npc, node in network.posts():
        served[node.id].append(npc)
    paths = network.usable_paths()
    ends, starts = {end for _, end in paths}, {start for start, _ in paths}
    for id, npcs in sorted(served.items()):
        if id in ends:
            continue
        node, is_scripted = network.nodes[id], any(npc.is_scripted for npc in npcs)
        text = f"No path leads to {node}, where {_named(npcs)} stands."
        if id in starts:
            text += " Players can only leave from there. Add a path, unless that is meant."
        else:
            text += " None leaves it, either. Add paths to TaxiPath.dbc, or clear the flag."
        severity: Severity = "warning" if id in starts or is_scripted else "error"
        yield about("taxis", [id], "unreached-node", severity, node.origin, text)
    both_ways = {end for start, end in paths if start in served and (end, start) in paths}
    for id in sorted(both_ways - served.keys()):
        node = network.nodes[id]
        text = (
            f"Paths lead to {node} and back, but no flight master of its side is spawned within"
            f" {NEAR:.0f} yd of it, so players cannot learn it. Spawn one, or move the node."
        )
        yield about("taxis", [id], "unreached-node", "warning", node.origin, text, "unserved")


def _named(npcs: Iterable[Npc]) -> str:
    return listed(f"{npc.name} (creature {npc.entry})" for npc in npcs)
