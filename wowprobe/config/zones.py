"""Zone files: `[[zones]]` into zones, and `[[rules]]` as they are written."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from wowprobe.config.toml import convert, read_toml
from wowprobe.errors import InputError, suggestion
from wowprobe.files import StrPath
from wowprobe.triggers.rules import When
from wowprobe.triggers.zones import (
    BoxZone,
    CircleZone,
    ComboZone,
    EntityZone,
    PolygonZone,
    SphereZone,
    Zone,
    Zones,
)
from wowprobe.triggers.zones.shape import Shape

ZONES_FORMAT = 1
MAX_NESTING = 32

_SHAPES: dict[str, tuple[type[Shape], tuple[str, ...], tuple[str, ...]]] = {
    "polygon": (PolygonZone, ("map", "points"), ("min_z", "max_z")),
    "box": (
        BoxZone,
        ("map", "center", "length", "width"),
        ("heading", "scale", "offset", "min_z", "max_z"),
    ),
    "circle": (CircleZone, ("map", "center", "radius"), ()),
    "sphere": (SphereZone, ("map", "center", "radius"), ()),
}
"""The class, the keys that it needs, and those that it may have."""
_DEFAULTS = {"heading": 0, "scale": (1, 1, 1), "offset": (0, 0, 0), "min_z": None, "max_z": None}


@dataclass(frozen=True)
class ZoneEntry:
    name: str
    shape: Literal["polygon", "box", "circle", "sphere", "combo"]
    map: int | None = None
    follow: str | int | None = None
    points: list[list[float]] | None = None
    center: list[float] | None = None
    length: float | None = None
    width: float | None = None
    heading: float | None = None
    scale: list[float] | None = None
    offset: list[float] | None = None
    radius: float | None = None
    min_z: float | None = None
    max_z: float | None = None
    members: list[str] | None = None
    data: dict[str, Any] | None = None


@dataclass(frozen=True)
class RuleEntry:
    on: When
    actions: list[dict[str, Any] | str] | dict[str, Any] | str
    name: str | None = None
    zone: str | None = None
    trigger: int | None = None
    mover: str | int | list[str | int] = "bot"
    seconds: float | None = None


@dataclass(frozen=True)
class ZoneFile:
    format: int = ZONES_FORMAT
    zones: list[ZoneEntry] = field(default_factory=list)
    rules: list[RuleEntry] = field(default_factory=list)


def load_zones(path: StrPath) -> Zones:
    """The zones of a file, by name and in its order."""
    return parse_zone_file(read_toml(path), path)[0]


def parse_zone_file(content: dict[str, Any], path: StrPath) -> tuple[Zones, list[RuleEntry]]:
    if isinstance(version := content.get("format"), int) and version > ZONES_FORMAT:
        raise InputError(f"{path} has format {version}, which needs a newer wowprobe.")
    try:
        file = convert(content, ZoneFile, path)
    except InputError as error:
        raise InputError(_with_name(str(error), content, path)) from None
    try:
        return _build_all(file.zones), file.rules
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def zone_from_table(table: dict[str, Any]) -> Zone:
    """The reverse of `zone_table`, for all but a combo."""
    return _build(convert(table, ZoneEntry, f"Zone {table.get('name')!r}"), [])


def zone_table(zone: Zone) -> dict[str, Any]:
    """A zone as a file has it, without the keys that are at their defaults."""
    shape = zone.shape if isinstance(zone, EntityZone) else zone
    table: dict[str, Any] = {"name": zone.name}
    if isinstance(shape, ComboZone):
        table |= {"shape": "combo", "members": [member.name for member in shape.members]}
    elif isinstance(shape, Shape):
        table |= {"follow": zone.entity} if isinstance(zone, EntityZone) else {"map": zone.map}
        table["shape"] = shape.shape
        for key, value in shape.measures.items():
            if key != "map" and value != _DEFAULTS.get(key, ...):
                table[key] = _plain(value)
    return table | ({"data": zone.data} if zone.data else {})


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def _with_name(message: str, content: dict[str, Any], path: StrPath) -> str:
    """Put the zone's or rule's own name where the message has only its place in the list."""
    if place := re.search(r"`(zones|rules)\[(\d+)\]\.?", message):
        entries = next(value for key, value in content.items() if key.lower().strip() == place[1])
        entry = entries[int(place[2])]
        keys = entry.items() if isinstance(entry, dict) else ()
        name = next((value for key, value in keys if key.lower() == "name"), int(place[2]) + 1)
        rest = re.sub(" (in|for) ``", "", message.replace(place[0], "`").removeprefix(f"{path}: "))
        return f"{path}: {place[1][:-1].title()} {name!r}: {rest}"
    if re.search("Expected `array`, got `object` for `(zones|rules)`", message):
        return f"{message} Write the heading with double brackets, as in [[zones]]."
    return message


def _build_all(entries: list[ZoneEntry]) -> Zones:
    by_name: dict[str, ZoneEntry] = {}
    for entry in entries:
        if by_name.setdefault(entry.name, entry) is not entry:
            raise InputError(f"There are two zones named {entry.name!r}.")
    built: dict[str, Zone] = {}
    depths: dict[str, int] = {}

    def build(name: str, within: tuple[str, ...]) -> Zone:
        if name in within:
            chain = " > ".join((*within[within.index(name) :], name))
            raise InputError(f"Zone {name!r} contains itself: {chain}.")
        if name not in by_name:
            hint = zone_hint(name, by_name)
            raise InputError(f"Zone {within[-1]!r}: its member {name!r} is no zone. {hint}")
        if len(within) + depths.get(name, 0) > MAX_NESTING:
            raise InputError(f"Zone {within[0]!r}: combos nest at most {MAX_NESTING} deep.")
        if name not in built:
            names = by_name[name].members or ()
            built[name] = _build(by_name[name], [build(n, (*within, name)) for n in names])
            depths[name] = max((depths[n] + 1 for n in names), default=0)
        return built[name]

    return Zones(build(name, ()) for name in by_name)


def zone_hint(name: str, known: Any) -> str:
    """A sentence about a name that no zone has, which stays short however many there are."""
    hint = suggestion(name, known) if known else "There are no zones."
    return hint if len(hint) < 200 else ""


def _build(entry: ZoneEntry, members: list[Zone]) -> Zone:
    given = {key: value for key, value in vars(entry).items() if value is not None}
    name, word, data = given.pop("name"), given.pop("shape"), given.pop("data", None)
    kind, needed, optional = _SHAPES.get(word, (None, ("members",), ()))
    follow = given.pop("follow", None) if kind else None
    if follow is not None:
        if "map" in given:
            raise InputError(f"Zone {name!r}: it follows {follow!r} to any map, so it has no map.")
        given = {"map": 0, **({"center": (0, 0, 0)} if "center" in needed else {}), **given}
    if extra := [key for key in given if key not in needed + optional]:
        keys = ", ".join(needed + optional)
        raise InputError(f"Zone {name!r}: a {word} has no `{extra[0]}`. Its keys are {keys}.")
    if missing := [key for key in needed if key not in given]:
        raise InputError(f"Zone {name!r}: a {word} needs `{missing[0]}`.")
    if kind is None:
        return ComboZone(name, members, data=data)
    shape = kind(name, data=data, **given)
    return shape if follow is None else EntityZone(shape, follow)
