"""What the tables say of the spells, objects and gossip options that may teleport a player."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import creatures, menus, steps, targets
from wowprobe.serverdb.catalog import Catalog, Dataset, Known
from wowprobe.serverdb.creatures import FactionTemplate, Npc, Spawn
from wowprobe.serverdb.menus import TALK, GossipMenu, GossipOption, Menus
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.records import Record, columns, newest, records
from wowprobe.serverdb.sql.store import Store
from wowprobe.serverdb.steps import Role, Scripts, SmartScripts, Step

_SLOTS = "123"
_AREAS = ("areaid", "areagroupid", "requiredareasid")
_SPELLS = Known(
    "entry id build",
    f"requiresspellfocus {' '.join(_AREAS)} "
    + " ".join(
        f"{name}{gap}{slot}"
        for name in (
            *("effect", "effectmiscvalue", "effecttriggerspell"),
            *(f"{effect}implicittarget{side}" for effect in ("effect", "") for side in "ab"),
        )
        for gap in ("", "_")
        for slot in _SLOTS
    ),
    texts="name spellname name_lang_enus",
    wide=True,
)
_REQUIRED = {
    **creatures.required("gossip_menu_id gossipmenuid"),
    **menus.REQUIRED,
    **steps.REQUIRED,
    "spell_template": _SPELLS,
    "spell_dbc": _SPELLS,
    "spell_target_position": Known(
        "id effectindex build_min build_max",
        "target_map mapid",
        "target_position_x target_position_y target_position_z target_orientation"
        " positionx positiony positionz orientation",
    ),
    "gameobject_template": Known(
        "entry patch",
        "type flags data0 data1 data2 data3 data10 data12 data19",
        texts="name ainame script_name scriptname",
        wide=True,
    ),
    "gameobject": targets.REQUIRED["gameobject"],
}
_DETAILS = {
    **creatures.DETAILS,
    "game_event_gameobject": "guid",
    "pool_gameobject": "guid",
    **steps.DETAILS,
    "conditions": "sourcetypeorreferenceid",
    "gameobject_template_addon": "flags",
    "spell_area": "autocast",
}
_DOOR, _BUTTON, _QUEST_GIVER, _TRAP, _GOOBER, _SPELL_CASTER = 0, 1, 2, 6, 10, 22
_COLUMNS = {
    _DOOR: {},
    _BUTTON: {"trap": "data3"},
    _QUEST_GIVER: {"menu": "data3"},
    _TRAP: {"radius": "data2", "spell": "data3"},
    _GOOBER: {
        "quest": "data1",
        "event": "data2",
        "spell": "data10",
        "trap": "data12",
        "menu": "data19",
    },
    _SPELL_CASTER: {"spell": "data0"},
}
"""By the type of an object that can be used, where it keeps what."""
_FOCUS = 8
"""The type of object that some spells must be cast beside."""
_UNUSABLE = 0x10


class Effect(NamedTuple):
    kind: int
    targets: tuple[int, int]
    value: int
    triggers: int


class Spell(NamedTuple):
    name: str
    effects: tuple[Effect, ...]
    focus: int = 0
    is_local: bool = False
    """It can be cast only in some areas."""


@dataclass(frozen=True, slots=True)
class Destination:
    """A row of `spell_target_position`."""

    position: Position
    origin: Origin


@dataclass(frozen=True, slots=True)
class Click:
    """A gossip option, which is the `index`th of its menu's `namesakes`."""

    option: GossipOption
    index: int
    namesakes: int


@dataclass(frozen=True, slots=True)
class Choice:
    """A gossip option that starts a script."""

    menu: int
    path: tuple[Click, ...]
    """From the greeting on, with itself as the last."""
    steps: tuple[Step, ...]
    price: int


@dataclass(frozen=True, slots=True)
class Host:
    """A creature or an object that a player can deal with."""

    npc: Npc
    has_code: bool
    """A script in the server's code has the first word."""
    choices: tuple[Choice, ...]
    steps: tuple[Step, ...] = ()
    """This and the rest are of an object. What any spawn of it does when it is used."""
    own_steps: tuple[tuple[Spawn, tuple[Step, ...]], ...] = ()
    """What single spawns do besides."""
    is_trap: bool = False
    quest: int = 0
    """That it works only for."""
    is_unusable: bool = False
    """Until a script changes its flags."""


@dataclass(frozen=True)
class Teleports:
    spells: Mapping[int, Spell]
    has_all_spells: bool
    """If not, these go on top of Spell.dbc."""
    destinations: Mapping[int, Mapping[int | None, Destination]]
    """By spell and, where the core has one row for each, by effect."""
    spell_steps: Mapping[int, tuple[Step, ...]]
    event_steps: Mapping[int, tuple[Step, ...]]
    objects: Mapping[int, Host]
    talkers: Mapping[int, Host]
    factions: Mapping[int, FactionTemplate]
    foci: Mapping[int, Position]
    """By a spell's focus, where such an object is spawned."""
    local_spells: frozenset[int]
    """Those that `spell_area` keeps to some areas."""


def _read(store: Store, build: Build, patch: int, core: str | None) -> Teleports:
    scripts = Scripts(store)
    hosts = _Hosts(store, scripts, patch)
    return Teleports(
        _spells(store, build),
        "spell_template" in store.tables and store["spell_template"].whole,
        _destinations(store, build),
        {id: scripts.steps("spell", id, "player", "player") for id in scripts.ids("spell")},
        {id: scripts.steps("event", id, "player", "other") for id in scripts.ids("event")},
        dict(hosts.objects()),
        dict(hosts.talkers(build)),
        creatures.faction_templates(store, build),
        dict(hosts.foci()),
        frozenset(row.integer("spell") for row in records(store, "spell_area")),
    )


TELEPORTS = Dataset(
    "the teleport tables, such as spell_target_position,", Catalog(_REQUIRED, _DETAILS), _read
)


def _spells(store: Store, build: Build) -> dict[int, Spell]:
    def effect(row: Record, slot: str) -> Effect:
        a, b = (
            row.first(f"effectimplicittarget{s}{slot}", f"implicittarget{s}{slot}") for s in "ab"
        )
        value, triggers = (
            row.first(f"effectmiscvalue{slot}"),
            row.first(f"effecttriggerspell{slot}"),
        )
        return Effect(row.first(f"effect{slot}"), (a, b), value, triggers)

    found, nothing = {}, Effect(0, (0, 0), 0, 0)
    for table in ("spell_template", "spell_dbc"):
        key = "entry" if "entry" in columns(store, table) else "id"
        for id, row in newest(records(store, table), key, "build", build.number).items():
            name = row.text("name") or row.text("spellname") or row.text("name_lang_enus")
            effects = (effect(row, s) if row.first(f"effect{s}") else nothing for s in _SLOTS)
            focus, is_local = row.first("requiresspellfocus"), row.first(*_AREAS) > 0
            found[id] = Spell(name, tuple(effects), focus, is_local)
    return found


def _destinations(store: Store, build: Build) -> dict[int, dict[int | None, Destination]]:
    found: defaultdict[int, dict[int | None, Destination]] = defaultdict(dict)
    for row in records(store, "spell_target_position"):
        if row.integer("build_min", 0) <= build.number <= row.integer("build_max", build.number):
            effect = row.integer("effectindex", -1)
            if effect < 0:
                found[row.integer("id")][None] = Destination(row.position("target"), row.origin)
            else:
                place = Position(row.integer("mapid"), *row.point(), row.number("orientation"))
                found[row.integer("id")][effect] = Destination(place, row.origin)
    return dict(found)


class _Hosts:
    def __init__(self, store: Store, scripts: Scripts, patch: int) -> None:
        self._store, self._scripts, self._patch = store, scripts, patch
        self._smart, self._menus = SmartScripts(store), Menus(store, ())
        self._spawned = targets.object_spawns(store, patch)
        self._objects = newest(records(store, "gameobject_template"), "entry", "patch", patch)
        self._options = {
            (row.integer("menu_id"), row.integer("id", row.integer("optionid", 0))): row
            for row in records(store, "gossip_menu_option")
        }

    def talkers(self, build: Build) -> Iterator[tuple[int, Host]]:
        rows = creatures.templates(self._store, self._patch)
        for entry, npc in creatures.npcs_with_role(
            self._store, rows, "gossip", build, self._patch
        ).items():
            menu = rows[entry].first("gossip_menu_id", "gossipmenuid")
            if choices := tuple(self._choices(menu, entry, is_object=False)):
                yield entry, Host(npc, bool(rows[entry].text("script_name")), choices)

    def foci(self) -> Iterator[tuple[int, Position]]:
        for entry, row in self._objects.items():
            if row.integer("type") == _FOCUS:
                steady = (spawn for spawn in self._spawned[entry] if spawn.depends_on is None)
                yield from ((row.integer("data0", 0), spawn.position) for spawn in steady)

    def objects(self) -> Iterator[tuple[int, Host]]:
        scripts, spawned, rows = self._scripts, self._spawned, self._objects
        addons = records(self._store, "gameobject_template_addon")
        flags = {row.integer("entry"): row.integer("flags") for row in addons}
        for entry, row in rows.items():
            if (kind := row.integer("type")) not in _COLUMNS:
                continue
            data = {key: max(row.integer(name, 0), 0) for key, name in _COLUMNS[kind].items()}
            if kind == _TRAP and not data["radius"]:  # only what it is linked to sets it off
                continue
            spawns = tuple(sorted(spawned[entry], key=lambda spawn: spawn.depends_on is not None))
            has_code = bool(row.text("script_name"))
            npc = Npc(entry, row.text("name"), 0, has_code, spawns, row.origin)
            own = ((s, scripts.steps("spawn", s.guid, "player", "other")) for s in spawns)
            host = Host(
                npc,
                has_code,
                tuple(self._choices(data.get("menu", 0), entry, is_object=True)),
                tuple(self._steps(entry, data, rows)),
                tuple(pair for pair in own if pair[1]),
                kind == _TRAP,
                data.get("quest", 0),
                bool((row.integer("flags", 0) | flags.get(entry, 0)) & _UNUSABLE),
            )
            if host.choices or host.steps or host.own_steps:
                yield entry, host

    def _steps(self, entry: int, data: dict[str, int], rows: dict[int, Record]) -> Iterator[Step]:
        trap = rows.get(data.get("trap", 0))
        spells = {entry: data.get("spell", 0)}
        if trap and trap.integer("type") == _TRAP:
            spells[data["trap"]] = trap.integer("data3", 0)
        for id, spell in spells.items():
            if spell:  # whether the object casts it or its user does differs by core
                name = f"entry {id} of `gameobject_template`"
                yield Step(rows[id].origin, name, spell=spell, caster="player", target="player")
        yield from self._scripts.steps("event", data.get("event") or -1, "player", "other")
        yield from self._scripts.steps("template", entry, "player", "other")
        yield from self._smart.steps(1, entry, steps.ON_HELLO)
        yield from self._smart.steps(1, entry, steps.ON_STATE)

    def _choices(self, first: int, entry: int, *, is_object: bool) -> Iterator[Choice]:
        """By the shortest way on which no other option starts a script."""
        roles: tuple[Role, Role] = ("player", "other") if is_object else ("other", "player")
        paths: dict[int, tuple[Click, ...]] = {first: ()}
        for id in (reached := [first] if first else []):
            menu = self._menus.get(id)
            for option in (option for option in menu.options if option.type == TALK):
                row, path = self._options[id, option.id], (*paths[id], _click(menu, option))
                script = row.integer("action_script_id", 0) or -1
                found = self._scripts.steps("gossip", script, *roles)
                found += self._smart.steps(int(is_object), entry, steps.ON_SELECT, id, option.id)
                if found and not row.integer("box_coded", 0):
                    yield Choice(id, path, found, row.integer("box_money", 0))
                is_plain = not option.has_effects and all(map(_is_idle, found))
                if is_plain and option.menu and option.menu not in paths:
                    paths[option.menu] = path
                    reached.append(option.menu)


def _is_idle(step: Step) -> bool:
    return step.is_harmless and not step.spell and step.landing is None


def _click(menu: GossipMenu, option: GossipOption) -> Click:
    namesakes = [each for each in menu.options if each.wordings[0] == option.wordings[0]]
    return Click(option, namesakes.index(option), len(namesakes))
