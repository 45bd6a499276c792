"""The names of spells, skills and factions, where the game data has their tables."""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, proxy

from wowprobe.client.budget import Unweighed
from wowprobe.client.world.movement.timetable import PathNode
from wowprobe.dbc import GameData
from wowprobe.dbc.areas import AreaMap
from wowprobe.dbc.layouts import Column, Layout
from wowprobe.dbc.sources import TABLES
from wowprobe.dbc.table import Table
from wowprobe.errors import InputError
from wowprobe.log import log
from wowprobe.position import Position
from wowprobe.protocol.builds import Build


class SpellRow(NamedTuple):
    name: str
    rank: str
    cooldown: float


class GlobalCooldown(NamedTuple):
    category: int
    seconds: float
    is_hasted: bool

    def lasts(self, cast_speed: float) -> float:
        if self.is_hasted and 0 < cast_speed < 1:
            return max(self.seconds * cast_speed, 1.0)
        return self.seconds


USUAL_GLOBAL_COOLDOWN = GlobalCooldown(133, 1.5, is_hasted=False)
_ABILITY_OR_SHOT, _MELEE_OR_RANGED = 0x12, (2, 3)
"""A spell's attributes, and its classes of damage."""


class TalentRow(NamedTuple):
    spells: tuple[int, ...]
    """One for each rank."""
    classes: int
    """A mask; 0 for a pet's talent."""


class FactionRow(NamedTuple):
    id: int
    name: str
    starts: tuple[tuple[int, int, int], ...]
    """A mask of races, a mask of classes, and the standing that those start with."""


class LockWay(NamedTuple):
    kind: int
    key: int
    """An item, a row of LockType.dbc or a spell, by the kind."""
    action: int


class GameTables(Unweighed):
    """Each table is read on first use, once for all bots. A missing one is empty."""

    def __init__(self, data: GameData | None, build: Build) -> None:
        self._data, self._build = data, build
        self.areas = AreaMap()

    @cached_property
    def spells(self) -> Mapping[int, SpellRow]:
        b = self._build
        name, cooldown = b.pick(120, 127, 136), b.pick(19, 23, 29)
        rows = self._spell_rows(
            Column(name, "localized"),
            Column(name + b.pick(9, 17, 17), "localized"),
            Column(cooldown, "int"),
            Column(cooldown + 1, "int"),
        )
        return {id: SpellRow(name, rank, max(ms) / 1000) for id, name, rank, *ms in rows}

    @cached_property
    def global_cooldowns(self) -> Mapping[int, GlobalCooldown]:
        """By spell."""
        b, found, shared = self._build, {}, cache(GlobalCooldown)
        first = b.pick(157, 196, 205)
        fields = (first, first + 1, b.pick(164, 203, 213), b.pick(6, 6, 4))
        columns = (Column(field, "int") for field in fields)
        for id, category, ms, kind, attributes in self._spell_rows(*columns):
            is_magic = kind not in _MELEE_OR_RANGED and not attributes & _ABILITY_OR_SHOT
            is_usual = (category, ms / 1000) == USUAL_GLOBAL_COOLDOWN[:2]
            found[id] = shared(category, ms / 1000, is_magic and is_usual)
        return found

    @cached_property
    def totem_slots(self) -> Mapping[int, int]:
        """By spell. Only 5875 has an effect for each slot: 87 to 90."""
        first = self._build.pick(61, 65, 71)
        rows = self._spell_rows(*(Column(first + n, "int") for n in range(3)))
        return {id: kind - 87 for id, *effects in rows for kind in effects if 87 <= kind <= 90}

    @cached_property
    def talents(self) -> Mapping[int, TalentRow]:
        b = self._build
        tabs = self._rows("TalentTab", b.pick(15, 23, 24), Column(b.pick(12, 20, 20), "int"))
        classes = {row[0]: row[1] for row in tabs}
        columns = (Column(field, "int") for field in (1, 4, 5, 6, 7, 8))
        return {
            id: TalentRow(tuple(spells), classes.get(tab, 0))
            for id, tab, *spells in self._rows("Talent", b.pick(21, 21, 23), *columns)
        }

    @cached_property
    def skills(self) -> Mapping[int, str]:
        rows = self._rows("SkillLine", self._build.pick(22, 38, 56), Column(3, "localized"))
        return {row[0]: row[1] for row in rows}

    @cached_property
    def factions(self) -> Mapping[int, FactionRow]:
        """By place in the server's list of reputations."""
        b = self._build
        numbers = (Column(field, "int") for field in range(1, 14))
        name = Column(b.pick(19, 19, 23), "localized")
        return {
            index: FactionRow(id, name, tuple(zip(rest[:4], rest[4:8], rest[8:], strict=True)))
            for id, name, index, *rest in self._rows("Faction", b.pick(37, 53, 57), name, *numbers)
            if index >= 0
        }

    @cached_property
    def locks(self) -> Mapping[int, tuple[LockWay, ...]]:
        rows = self._rows("Lock", 33, *(Column(field, "int") for field in range(1, 33)))
        found = {}
        for id, *rest in rows:
            ways = map(LockWay, rest[:8], rest[8:16], rest[24:])
            found[id] = tuple(way for way in ways if way.kind and way.key)
        return found

    @cached_property
    def taxi_nodes(self) -> Mapping[int, str]:
        return {row["id"]: row["name"] for row in self._table("TaxiNodes")}

    @cached_property
    def taxi_fares(self) -> Mapping[tuple[int, int], int]:
        """By the nodes at the start and the end of each path."""
        return {(row["start"], row["end"]): row["fare"] for row in self._table("TaxiPath")}

    @cached_property
    def transport_paths(self) -> Mapping[int, list[PathNode]]:
        """The paths of TaxiPathNode.dbc that have a stop."""
        if not (table := self._data and self._data.table("TaxiPathNode")):
            return {}
        paths, delays = table.column("path"), table.column("delay")
        found: dict[int, list[PathNode]] = {p: [] for p, d in zip(paths, delays, strict=True) if d}
        columns = map(table.column, ("index", "map", "x", "y", "z", "flags"))
        rows = (row for row in zip(paths, *columns, delays, strict=True) if row[0] in found)
        for path, _, *place, flags, delay in sorted(rows):
            found[path].append(PathNode(Position(*place), flags, delay))
        return found

    def _table(self, name: str) -> Iterable[dict[str, Any]]:
        return (self._data and self._data.table(name)) or ()

    def spell_name(self, spell: int) -> str | None:
        row = self.spells.get(spell)
        return row.name if row else None

    def area_name(self, area: int | None) -> str | None:
        row = self._data.areas.get(area) if self._data and area else None
        return row.name if row else None

    def _spell_rows(self, *columns: Column) -> list[list[Any]]:
        return self._rows("Spell", self._build.pick(173, 216, 234), *columns)

    def _rows(self, name: str, fields: int, *columns: Column) -> list[list[Any]]:
        content = self._data and self._data.read(f"{TABLES}/{name}.dbc")
        if not content:
            return []
        named = {str(i): column for i, column in enumerate((Column(0, "int"), *columns))}
        try:
            table = Table(content, f"{name}.dbc", [Layout(self._build, fields, named)])
            return [list(row.values()) for row in table]
        except InputError as error:  # names are a convenience, and this may be inside a handler
            log.warning("Going on without a table's names", reason=str(error))
            return []


_shared: WeakKeyDictionary[GameData, GameTables] = WeakKeyDictionary()


def game_tables(data: GameData | None, build: Build) -> GameTables:
    if data is None:
        return GameTables(None, build)
    return _shared.get(data) or _shared.setdefault(data, GameTables(proxy(data), build))
