"""What the game client knows: its triggers, maps and areas."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from wowprobe.dbc.layouts import LAYOUTS
from wowprobe.dbc.sources import TABLES, open_source
from wowprobe.dbc.table import Table
from wowprobe.errors import InputError
from wowprobe.files import StrPath, expanded
from wowprobe.protocol.builds import TBC, VANILLA, WRATH, Build
from wowprobe.triggers.maps import MapKind, map_kind
from wowprobe.triggers.table import TriggerTable
from wowprobe.triggers.volume import AreaTrigger

MAX_TRIGGERS = 100_000
_CAPITAL = 0x100

_DUNGEONS_ADDED = {
    WRATH: {574, 575, 576, 578, 595, 599, 600, 601, 602, 604, 608, 619},
    TBC: {540, 542, 543, 545, 546, 547, 552, 553, 554, 555, 556, 557, 558},
    VANILLA: {33, 34, 36, 43, 47, 48, 70, 90, 109, 129, 189, 209, 229, 230},
}
"""AreaTrigger.dbc has one layout in all builds. Only the maps that it covers give its age away."""


@dataclass(frozen=True, slots=True)
class MapInfo:
    id: int
    name: str
    directory: str
    kind: MapKind


@dataclass(frozen=True, slots=True)
class AreaInfo:
    """A zone, or with a `parent` other than 0 a part of one."""

    id: int
    map: int
    parent: int
    name: str
    flags: int
    explore_bit: int
    is_capital: bool


class GameData:
    """The game's files at `path`. It holds no state of a bot, so all bots can share one.

    `path` is AreaTrigger.dbc, a folder that holds it, a server's data folder, the game's folder
    or one MPQ archive. If `build` is given, data of another build is refused.
    """

    def __init__(self, path: StrPath, build: Build | None = None) -> None:
        self.path = expanded(path)
        self._source = open_source(self.path, build)
        table = self.table("AreaTrigger")
        if table is None:
            raise InputError(f"No archive at {self.path} holds AreaTrigger.dbc.")
        self.triggers = _read_triggers(table)
        if build is not None:
            self._check_build(build, table)

    def read(self, relative: str) -> bytes | None:
        """Any file, by its path in the game's archives or under the server's data folder."""
        found = self._source.read(relative)
        return found[0] if found else None

    def table(self, name: str) -> Table | None:
        """A DBC table by its name, such as "Spell" or "spell.dbc", if it is there."""
        stem = name[:-4] if name.lower().endswith(".dbc") else name
        found = self._source.read(f"{TABLES}/{stem}.dbc")
        return Table(*found, LAYOUTS.get(stem.lower(), ())) if found else None

    @cached_property
    def maps(self) -> Mapping[int, MapInfo]:
        """Map.dbc by id; empty without that file."""
        return {
            row["id"]: MapInfo(row["id"], row["name"], row["directory"], map_kind(row["type"]))
            for row in self.table("Map") or ()
        }

    @cached_property
    def areas(self) -> Mapping[int, AreaInfo]:
        """AreaTable.dbc by id; empty without that file."""
        return {
            row["id"]: AreaInfo(
                id=row["id"],
                map=row["map"],
                parent=row["parent"],
                name=row["name"],
                flags=row["flags"],
                explore_bit=row["explore_bit"],
                is_capital=bool(row["flags"] & _CAPITAL),
            )
            for row in self.table("AreaTable") or ()
        }

    def map_name(self, map: int) -> str:
        info = self.maps.get(map)
        return info.name if info and info.name else f"map {map}"

    def _check_build(self, wanted: Build, triggers: Table) -> None:
        tables = [table for table in map(self.table, ("Map", "AreaTable")) if table is not None]
        signs = [(table.where, table.layout.build) for table in tables if table.layout]
        if not signs:
            covered = {row.map for row in self.triggers}
            builds = [b for b, ids in _DUNGEONS_ADDED.items() if len(ids & covered) > len(ids) / 2]
            signs = [(triggers.where, build) for build in builds[:1]]
        for where, build in signs:
            if build is not wanted:
                raise InputError(
                    f"{where} belongs to build {build}, not to {wanted}. "
                    f"Give --build {build.number}, or the data of {wanted.name}."
                )


def load_triggers(path: StrPath) -> TriggerTable:
    """The trigger volumes at `path`, which takes the same forms as `--data`, of any build."""
    return GameData(path).triggers


def _read_triggers(table: Table) -> TriggerTable:
    if len(table) > MAX_TRIGGERS:
        raise InputError(f"{table.where} has {len(table):,} rows; the limit is {MAX_TRIGGERS:,}.")
    try:
        rows = [AreaTrigger(**row) for row in table]
        for row in rows:
            if min(row.id, row.map, row.length, row.width, row.height) < 0:
                raise InputError(f"Trigger {row.id} has a negative id, map or size.")
    except InputError as error:
        raise InputError(f"{table.where} is damaged. {error}") from None
    return TriggerTable(rows)
