"""What database scripts and spells give, credit or summon. What starts them is not followed."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

from wowprobe.protocol.builds import Build
from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.records import Record, columns, newest, records
from wowprobe.serverdb.sources import Ref, RefKind, Source
from wowprobe.serverdb.sql.store import Store


class _Effect(NamedTuple):
    verb: Literal["gives", "summons"]
    kind: RefKind


_Effects = Mapping[int, _Effect]
_ITEM, _CREDIT = _Effect("gives", "item"), _Effect("gives", "creature")
_EVENT = _Effect("gives", "event")
_CREATURE, _OBJECT = _Effect("summons", "creature"), _Effect("summons", "game object")

_COMMANDS: _Effects = {7: _EVENT, 8: _CREDIT, 10: _CREATURE, 17: _ITEM}
_NAMED_SCRIPTS = (
    "areatrigger creature_ai creature_movement creature_spells event gameobject generic gossip"
    " quest_end quest_start spell waypoint"
)
_DB_SCRIPTS = (
    "creature_death creature_movement event go_template_use go_use gossip quest_end quest_start"
    " relay spell"
)
_SCRIPTS: Mapping[str, _Effects] = {
    **{f"{n}_scripts": {**_COMMANDS, 27: _CREATURE, 76: _OBJECT} for n in _NAMED_SCRIPTS.split()},
    **{f"dbscripts_on_{name}": {**_COMMANDS, 44: _CREATURE} for name in _DB_SCRIPTS.split()},
    "db_scripts": {**_COMMANDS, 44: _CREATURE},
}
"""By table, what each `command` does with its `datalong`."""
SCRIPT_TABLES = tuple(_SCRIPTS)
_EVENT_AI: _Effects = {
    **dict.fromkeys((12, 32, 36), _CREATURE),
    **dict.fromkeys((15, 26), _EVENT),
    **dict.fromkeys((16, 27, 33), _CREDIT),
}
_SMART_AI: _Effects = {
    **dict.fromkeys((12, 36, 219, 221, 228), _CREATURE),
    **dict.fromkeys((15, 26), _EVENT),
    33: _CREDIT,
    50: _OBJECT,
    56: _ITEM,
}
_SPELL_EFFECTS: _Effects = {
    **dict.fromkeys((28, 41, 42, 56, 73, 74, 87, 88, 89, 93, 97, 112), _CREATURE),
    **dict.fromkeys((50, 76, 104, 105, 106, 107), _OBJECT),
    **dict.fromkeys((90, 134), _CREDIT),
    16: _EVENT,
}
_CREATES_ITEM = (6, 24, 34, 59, 66, 157)
"""6 is an aura, such as the one that leaves a soul shard."""
_SLOTS = "123"
_SPELL_COLUMNS = " ".join(
    f"{name}{gap}{slot}"
    for name in ("effect", "effectitemtype", "effectmiscvalue")
    for gap in ("", "_")
    for slot in _SLOTS
)

REQUIRED = {
    "spell_template": Known("entry id build", f"{_SPELL_COLUMNS} requiresspellfocus", wide=True),
    "spell_dbc": Known("id", _SPELL_COLUMNS, wide=True),
    "smart_scripts": Known(
        "entryorguid source_type id link",
        "action_type action_param1 target_param1 target_param2",
        wide=True,
    ),
}
DETAILS = {
    **dict.fromkeys(_SCRIPTS, "command action1_type"),
    "creature_summon_groups": "summonerid",
    "gameobject_summon_groups": "summonerid",
    "spell_script_target": "targetentry",
    "spell_effect_mod": "effectindex",
    "gameobject_requirement": "reqguid",
}


class Effects:
    def __init__(self, store: Store, build: Build) -> None:
        self.gives: defaultdict[Ref, list[Source]] = defaultdict(list)
        """An item, credit for a creature, or a quest's event."""
        self.summons: defaultdict[Ref, list[Source]] = defaultdict(list)
        self.aimed_at: set[int] = set()
        """Entries and guids, of any kind, that a script, a spell or a requirement bears on."""
        self.focus: dict[int, int] = {}
        """By spell, the kind of object that it has to be cast beside."""
        self.has_all_spells = "spell_template" in store.tables
        self._read_scripts(store)
        self._read_spells(store, build)

    def _read_scripts(self, store: Store) -> None:
        for table, effects in _SCRIPTS.items():
            for row in records(store, table):
                command, value = row.integer("command", -1), row.integer("datalong", 0)
                self._note(effects, command, value, row)
                self.aimed_at.add(row.first("target_param1", "buddy_entry"))
                for slot in _SLOTS:
                    action = row.integer(f"action{slot}_type", 0)
                    self._note(_EVENT_AI, action, row.integer(f"action{slot}_param1", 0), row)
        for row in records(store, "smart_scripts"):
            action, value = row.integer("action_type", 0), row.integer("action_param1", 0)
            self._note(_SMART_AI, action, value, row)
            self.aimed_at |= {row.integer("target_param1", 0), row.integer("target_param2", 0)}
        for row in records(store, "creature_summon_groups"):
            self._note({0: _CREATURE}, 0, row.integer("entry"), row)
        for row in records(store, "gameobject_summon_groups"):
            self._note({0: _OBJECT}, 0, row.integer("entry"), row)
        self.aimed_at |= {r.integer("targetentry") for r in records(store, "spell_script_target")}
        self.aimed_at |= {row.integer("guid") for row in records(store, "gameobject_requirement")}

    def _read_spells(self, store: Store, build: Build) -> None:
        for table in ("spell_template", "spell_dbc"):
            key = "entry" if "entry" in columns(store, table) else "id"
            for id, row in newest(records(store, table), key, "build", build.number).items():
                if focus := row.first("requiresspellfocus"):
                    self.focus[id] = focus
                for slot in _SLOTS:
                    self._read_effect(row, slot, Ref("spell", id))
        for row in records(store, "spell_effect_mod"):
            self._read_effect(row, "", Ref("spell", row.integer("id")))

    def _read_effect(self, row: Record, slot: str, spell: Ref) -> None:
        effect = row.integer(f"effect{slot}", 0)
        if effect in _CREATES_ITEM:
            self._note({effect: _ITEM}, effect, row.integer(f"effectitemtype{slot}", 0), row, spell)
        elif effect in _SPELL_EFFECTS:
            self._note(_SPELL_EFFECTS, effect, row.integer(f"effectmiscvalue{slot}", 0), row, spell)

    def _note(
        self, effects: _Effects, code: int, entry: int, row: Record, spell: Ref | None = None
    ) -> None:
        if code in effects and entry > 0:
            verb, kind = effects[code]
            found = self.gives if verb == "gives" else self.summons
            found[Ref(kind, entry)].append(
                Source("spell" if spell else "script", spell, row.origin)
            )
