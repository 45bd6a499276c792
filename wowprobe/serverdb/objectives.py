"""What each quest asks for, every way in which the tables let that come about, and what they lack.

The server's code can give, credit or summon anything, and no table shows what it does. So a `Lack`
says whether a script of the code is near enough to the quest to be a doubt.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures, loot, script_effects, targets
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.coded import Coded
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.quest_rows import COLUMNS, QuestRow
from wowprobe.serverdb.quests import Quest
from wowprobe.serverdb.records import Record, columns, grouped, newest, records
from wowprobe.serverdb.sources import Ref, Source, Way
from wowprobe.serverdb.sql.store import Store
from wowprobe.serverdb.targets import Target

_SLOTS = "1234"
_GOALS = "reqcreatureorgoid reqcreatureorgocount reqspellcast requirednpcorgo requirednpcorgocount"
_QUEST_COLUMNS = f"{COLUMNS} specialflags " + " ".join(
    name + slot for name in _GOALS.split() for slot in _SLOTS
)
_STORY = ("details", "objectives", "endtext", "questdescription", "logdescription")
_WARES = Known("entry item extendedcost", "maxcount condition_id", wide=True)
_REQUIRED = {
    **targets.REQUIRED,
    **loot.REQUIRED,
    **script_effects.REQUIRED,
    "quest_template": Known("entry id patch", _QUEST_COLUMNS, texts=" ".join(_STORY), wide=True),
    "quest_template_addon": Known("id", _QUEST_COLUMNS, wide=True),
    "gossip_menu_option": Known(
        "menu_id menuid id optionid", "action_menu_id", texts="option_text", wide=True
    ),
    "npc_vendor": _WARES,
    "npc_vendor_template": _WARES,
    "areatrigger_involvedrelation": Known("id", "quest", usual="id quest"),
    "quest_relations": Known("actor entry quest role", usual="actor entry quest role"),
}
_GIFTS: Mapping[str, tuple[Way, str]] = {
    "game_event_npc_vendor": ("vendor", "item"),
    "playercreateinfo_item": ("starting item", "itemid"),
    "achievement_reward": ("achievement", "itemid"),
}
_GIVERS = ("creature_questrelation", "creature_queststarter")
_TRIGGER_SCRIPTS = (
    "scripted_areatrigger",
    "areatrigger_scripts",
    "areatrigger_template",
    "script_binding",
)
_DETAILS = {
    **dict.fromkeys(_GIVERS, "quest"),
    **targets.DETAILS,
    **script_effects.DETAILS,
    **{table: column for table, (_, column) in _GIFTS.items()},
    **dict.fromkeys(_TRIGGER_SCRIPTS, "script_name scriptname command"),
    "conditions": "sourcetypeorreferenceid",
}
_ESSENTIAL = (
    "creature_template",
    "creature",
    "gameobject_template",
    "gameobject",
    "item_template",
    "creature_loot_template",
    "gameobject_loot_template",
    "npc_vendor",
)
"""Every core has these, so inputs without one are not a whole world."""
_NEEDS_EVENT, _NEEDS_CAST = 0x2, 0x20
"""Of `SpecialFlags`."""
_TRIGGER_ACTOR = 2
_VENDOR_CONDITION, _TRIGGER_CONDITION = 23, 30
_LOOT_OF_AN_ITEM: tuple[Way, ...] = ("item loot", "prospecting", "milling")
_LOOT_OF_NOBODY: tuple[Way, ...] = ("fishing", "mail", "player loot", "spell loot")


@dataclass(frozen=True, slots=True)
class Objective:
    ref: Ref
    """An item to bring, a creature or an object to get credit for, or the quest's own event."""
    count: int = 1
    spell: int | None = None
    """The credit is for casting this on it. 0 if the row does not say which spell."""


@dataclass(frozen=True, slots=True)
class Lack:
    """Why the tables show no way to an objective."""

    code: Literal["no-such-entry", "cannot-carry", "no-source", "never-drops", "not-spawned"]
    text: str
    origin: Origin
    """Of the row that most likely needs mending."""
    doubt: str | None = None
    """A sentence on what may provide it all the same. None if the tables name nothing."""

    @property
    def is_certain(self) -> bool:
        """The code often summons a creature that nothing in the tables ties to a script."""
        return self.doubt is None and self.code != "not-spawned"


class Objectives:
    def __init__(self, store: Store, build: Build, patch: int, core: str | None) -> None:
        conditions = {
            (r.integer("sourcetypeorreferenceid"), r.first("sourcegroup"), r.first("sourceentry"))
            for r in records(store, "conditions")
        }
        self.factions = creatures.faction_templates(store, build)
        self._targets = targets.Targets(store, patch)
        self._loot = loot.Loot(store, patch, conditions)
        self._effects = script_effects.Effects(store, build)
        self._others: defaultdict[Ref, list[Source]] = defaultdict(list)
        self._by_quest: dict[int, tuple[Objective, ...]] = {}
        self._stories: dict[int, str] = {}
        self._unread = sorted(store.lost) or [t for t in _ESSENTIAL if not _is_whole(store, t)]
        givers = {row.integer("id") for table in _GIVERS for row in records(store, table)}
        self._coded = Coded(self._targets.by_ref.values(), givers)
        bindings = [row for table in _TRIGGER_SCRIPTS for row in records(store, table)]
        self._has_coded_triggers = any(row.text("script_name") for row in bindings)
        self.guarded_triggers = {
            *(entry for kind, _, entry in conditions if kind == _TRIGGER_CONDITION),
            *(row.first("entry", "bind", "id") for row in bindings if _guards(row)),
        }
        """A script or a condition may keep these from their quests."""
        self._read_triggers(store)
        self._read_talks(store)
        self._read_quests(store, patch)
        self._read_wares(store, {each[1:] for each in conditions if each[0] == _VENDOR_CONDITION})

    def of(self, quest: int) -> tuple[Objective, ...]:
        return self._by_quest.get(quest, ())

    def target(self, ref: Ref) -> Target | None:
        """None if its table has no such entry in this patch."""
        return self._targets.by_ref.get(ref)

    def name(self, ref: Ref) -> str:
        if ref.kind == "event":
            return "its event or exploration"
        return str(self.target(ref) or f"{ref.kind} {ref.entry}")

    def sources(self, ref: Ref) -> list[Source]:
        """Of an item, of credit for a creature or an object, or of a quest's event."""
        found = [*self._targets.kills.get(ref, ()), *self._others.get(ref, ())]
        if ref.kind == "game object" and (target := self.target(ref)):
            found.append(Source("use", ref, target.origin))
        if ref.kind == "item":
            found += self._drops(ref.entry)
        return [*found, *self._effects.gives.get(ref, ())]

    def arrivals(self, ref: Ref) -> list[Source]:
        """How a creature or an object enters the world, other than by a spawn of its own."""
        return [*self._targets.stand_ins.get(ref, ()), *self._effects.summons.get(ref, ())]

    def focuses(self, spell: int) -> list[Target] | None:
        """The objects beside which a spell can be cast. None if it needs none."""
        focus = self._effects.focus.get(spell)
        return self._targets.focuses.get(focus, []) if focus else None

    def is_aimed_at(self, target: Target) -> bool:
        """Whether a script of the tables or a spell may change it."""
        ids = {target.ref.entry, *(spawn.guid for spawn in target.spawns)}
        return not ids.isdisjoint(self._effects.aimed_at)

    def can_yield(self, source: Source) -> bool:
        """False only if its row is void, or if its owner is nowhere to be had."""
        waiting, opened = [source], set[Ref]()
        for each in waiting:
            owner = each.owner
            if each.flaw or owner in opened:
                continue
            if owner is None or owner.kind in ("trigger", "quest", "spell"):
                return True
            if (target := self.target(owner)) and owner.kind == "item":
                opened.add(owner)
                waiting += self.sources(owner)
            elif target and (target.spawns or self.arrivals(owner)):
                return True
        return False

    def lack(self, quest: Quest, objective: Objective) -> Lack | None:
        """None if the tables have some way to it."""
        ref, target, name = objective.ref, self.target(objective.ref), self.name(objective.ref)
        if ref.kind != "event" and target is None:
            text = f"{quest} needs {name}, which the tables lack."
            return Lack("no-such-entry", text, quest.origin, self._why_unread())
        if target and 0 < target.most < objective.count:
            text = f"{quest} needs {objective.count} of {name}, but nobody can have more than"
            return Lack("cannot-carry", f"{text} {target.most}.", target.origin)
        own_reward = ("quest reward", Ref("quest", quest.id))
        sources = [each for each in self.sources(ref) if (each.way, each.owner) != own_reward]
        if any(map(self.can_yield, sources)):
            return None
        owners = list(filter(None, (each.owner and self.target(each.owner) for each in sources)))
        doubt = self.doubt(quest, *filter(None, [target]), *owners)
        if void := next((each for each in sources if each.flaw), None):
            text = f"{quest} needs {name}, whose loot row never yields it: {void.flaw}."
            return Lack("never-drops", text, void.origin, doubt)
        if ref.kind == "event":
            text = f"{quest} needs {name}, which no trigger, script or spell completes."
            return Lack("no-source", text, quest.origin, doubt or self._doubt_of_event(quest))
        if not owners:
            text = f"{quest} needs {name}, which nothing drops, holds, sells, gives or creates."
            return Lack("no-source", text, quest.origin, doubt)
        text = f"{quest} needs {name}, which nothing spawns or summons."
        if owners[0].ref != ref:
            more = f" and {len(owners) - 1} more" if owners[1:] else ""
            text = f"{quest} needs {name}, from {owners[0]}{more}, which nothing brings about."
        return Lack("not-spawned", text, owners[0].origin, doubt)

    def doubt(self, quest: Quest, *about: Target) -> str | None:
        """What the tables do not show, and may do the work of this quest's objectives."""
        ends = (Ref(end.kind, end.npc.entry) for end in (*quest.givers, *quest.takers))
        tools = [Ref("item", item) for item in quest.provided]
        refs = (*ends, *tools, *(objective.ref for objective in self.of(quest.id)))
        story = self._stories.get(quest.id, "")
        for target in (*about, *filter(None, map(self.target, refs)), *self._coded.named(story)):
            if target.code:
                return _its_code(target)
        for tool in filter(None, map(self.target, tools)):
            if tool.spell:
                return f"The server's code for the spell of {tool} may see to that."
        if not self._effects.has_all_spells:
            return "A spell may see to that: this core's are in Spell.dbc, which is not read."
        return self._why_unread()

    def _doubt_of_event(self, quest: Quest) -> str | None:
        """Most events that no table completes are in the code, so this casts a wider net."""
        if quest.is_scripted:
            return "What its own script or spell sets off may see to that."
        if self._has_coded_triggers:
            return "The C++ script of an area trigger may see to that."
        ends = [s.position for end in (*quest.givers, *quest.takers) for s in end.npc.spawns]
        return next(map(_its_code, self._coded.near(ends)), None)

    def _why_unread(self) -> str | None:
        return f"Not all of `{self._unread[0]}` was read." if self._unread else None

    def _drops(self, item: int) -> Iterator[Source]:
        for id, source in self._loot.holding(item):
            if source.way in _LOOT_OF_NOBODY:
                yield source
            elif source.way in _LOOT_OF_AN_ITEM:
                yield replace(source, owner=Ref("item", id))
            else:
                owners = self._targets.loot_owners.get((source.way, id), ())
                yield from (replace(source, owner=owner) for owner in owners)

    def _read_triggers(self, store: Store) -> None:
        relations = records(store, "quest_relations")
        for row in (
            *records(store, "areatrigger_involvedrelation"),
            *(row for row in relations if row.integer("actor") == _TRIGGER_ACTOR),
        ):
            source = Source("trigger", Ref("trigger", row.first("id", "entry")), row.origin)
            self._others[Ref("event", row.integer("quest"))].append(source)

    def _read_talks(self, store: Store) -> None:
        """On the MaNGOS line, an option that closes the window gives credit for its creature."""
        for row in records(store, "gossip_menu_option"):
            if row.first("action_menu_id") < 0 and (menu := row.first("menu_id")):
                for owner in self._targets.menu_owners.get(menu, ()):
                    source = Source("talk", owner, row.origin, option=row.text("option_text"))
                    self._others[owner].append(source)

    def _read_quests(self, store: Store, patch: int) -> None:
        names = columns(store, "quest_template") | columns(store, "quest_template_addon")
        addons = {row.integer("id"): row for row in records(store, "quest_template_addon")}
        key = "entry" if "entry" in names else "id"
        for id, record in newest(records(store, "quest_template"), key, "patch", patch).items():
            row, quest = QuestRow(record, addons.get(id), names), Ref("quest", id)
            flags = addons.get(id, record).first("specialflags")
            found = [*_credits(record, flags)]
            found += [Objective(Ref("item", item), n) for item, n in row.counts("wanted").items()]
            # The cores set the flag themselves for a quest that a trigger completes.
            if flags & _NEEDS_EVENT or Ref("event", id) in self._others:
                found.append(Objective(Ref("event", id)))
            self._by_quest[id] = tuple(found)
            self._stories[id] = " ".join(map(record.text, _STORY)).lower() if found else ""
            if item := row["source"]:
                self._others[Ref("item", item)].append(Source("quest item", quest, row.origin))
            for item in (*row.counts("reward"), *row.counts("choice")):
                self._others[Ref("item", item)].append(Source("quest reward", quest, row.origin))

    def _read_wares(self, store: Store, conditional: set[tuple[int, ...]]) -> None:
        def sell(vendor: Ref, row: Record) -> None:
            item = row.integer("item")
            has_limit = row.first("maxcount", "condition_id", "extendedcost")
            is_conditional = bool(has_limit) or (vendor.entry, item) in conditional
            source = Source("vendor", vendor, row.origin, is_conditional=is_conditional)
            self._others[Ref("item", item)].append(source)

        own = grouped(store, "npc_vendor", "entry")
        for entry, rows in own.items():
            for row in rows:
                # On the TrinityCore line, a negative item stands for all of that entry's rows.
                for each in own.get(-row.integer("item"), ()) if row.integer("item") < 0 else [row]:
                    sell(Ref("creature", entry), each)
        for row in records(store, "npc_vendor_template"):
            for vendor in self._targets.shared_wares.get(row.integer("entry"), ()):
                sell(vendor, row)
        for table, (way, column) in _GIFTS.items():
            for row in records(store, table):
                source = Source(way, None, row.origin, is_conditional=True)
                self._others[Ref("item", row.integer(column))].append(source)


OBJECTIVES = Dataset(
    "the tables of quests, creatures and loot", Catalog(_REQUIRED, _DETAILS), Objectives
)


def _its_code(target: Target) -> str:
    return f"The C++ script `{target.code}` of {target} may see to that."


def _guards(row: Record) -> bool:
    return bool(row.text("script_name") or row.first("script_id", "cooldown"))


def _is_whole(store: Store, table: str) -> bool:
    return table in store.tables and store[table].whole


def _credits(row: Record, flags: int) -> Iterator[Objective]:
    for slot in _SLOTS:
        entry = row.first(f"reqcreatureorgoid{slot}", f"requirednpcorgo{slot}")
        count = row.first(f"reqcreatureorgocount{slot}", f"requirednpcorgocount{slot}")
        spell = row.first(f"reqspellcast{slot}") or (0 if flags & _NEEDS_CAST else None)
        if entry and count:
            ref = Ref("creature", entry) if entry > 0 else Ref("game object", -entry)
            yield Objective(ref, count, spell)
