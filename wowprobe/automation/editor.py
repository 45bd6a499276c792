"""Draws zones at somebody's feet, one step at a time, and saves them."""

import math
import tomllib
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wowprobe.automation.rulebook import parse_rules
from wowprobe.config.toml import MAX_FILE_BYTES, read_toml
from wowprobe.config.zone_edits import Table, edit_zones
from wowprobe.config.zones import zone_from_table, zone_hint, zone_table
from wowprobe.errors import InputError, suggestion
from wowprobe.files import read_text, write_atomically
from wowprobe.position import Position, check_coordinates
from wowprobe.triggers.zones import Zone, Zones
from wowprobe.triggers.zones.shape import Shape

SIZES = {"polygon": (), "box": ("length", "width"), "circle": ("radius",), "sphere": ("radius",)}
"""What each shape needs besides a place."""
SETTINGS = ("length", "width", "radius", "heading", "scale", "offset", "min_z", "max_z", "center")
_MOST_UNDOS = 1000


class Editor:
    """One zone at a time is a draft. It counts, for rules and for saving, once it is finished."""

    def __init__(self, zones: Zones, path: Path | None) -> None:
        self.zones, self.path = zones, path
        self._saved = self._tables()
        self._drafts: deque[Table] = deque(maxlen=_MOST_UNDOS)
        self._last: tuple[Table, Position] | None = None
        self._started_at = Position(0, 0, 0, 0)

    @property
    def draft(self) -> Table | None:
        return self._drafts[-1] if self._drafts else None

    @property
    def unsaved(self) -> bool:
        return self._tables() != self._saved

    def create(self, shape: str, name: str, sizes: list[float], feet: Position) -> None:
        """A box lies the way that the feet point, and a polygon gets its first point."""
        if shape not in SIZES:
            raise InputError(f"There is no shape {shape!r}. {suggestion(shape, SIZES)}")
        if len(sizes) != len(SIZES[shape]):
            needs = " and ".join(SIZES[shape]) or "nothing"
            raise InputError(f"After its name, a {shape} takes {needs}.")
        point = [round(value, 2) for value in feet.point]
        table: Table = {"name": name, "map": feet.map, "shape": shape}
        table |= {"points": [point[:2]]} if shape == "polygon" else {"center": point}
        table |= dict(zip(SIZES[shape], sizes, strict=True))
        if shape == "box":
            table["heading"] = round((math.degrees(feet.facing) - 90) % 360, 1)
        self._begin(table, feet)

    def repeat(self, name: str, feet: Position) -> None:
        """The last finished zone again, lying to these feet as it did to its first."""
        if self._last is None:
            raise InputError("No zone has been finished yet, so there is none to repeat.")
        table, then = self._last
        zone = zone_from_table(table | {"name": name, "map": feet.map})
        zone.turn(round(math.degrees(feet.facing - then.facing), 1), then.point[:2])
        zone.move_by(*(round(a - b, 2) for a, b in zip(feet.point, then.point, strict=True)))
        self._begin(zone_table(zone), feet)

    def edit(self, name: str, feet: Position) -> None:
        self._check_idle()
        if not isinstance(zone := self.zone(name), Shape):
            raise InputError(f"{name!r} is a combo or follows an entity. Edit it in the file.")
        self._drafts.append(zone_table(zone))
        self._started_at = feet

    def add_point(self, at: Position) -> None:
        draft, point = self._current(), [round(at.x, 2), round(at.y, 2)]
        if draft["shape"] != "polygon":
            raise InputError(f"{draft['name']!r} is a {draft['shape']}. Only a polygon has points.")
        if at.map != draft["map"]:
            raise InputError(f"{draft['name']!r} is on map {draft['map']}, not on map {at.map}.")
        check_coordinates(*point)
        if point != draft["points"][-1]:
            self._drafts.append(draft | {"points": [*draft["points"], point]})

    def set(self, key: str, values: list[float]) -> None:
        """Without values, the key goes back to its default."""
        if key not in SETTINGS:
            raise InputError(f"There is no setting {key!r}. {suggestion(key, SETTINGS)}")
        draft = {k: v for k, v in self._current().items() if k != key}
        if values:
            draft[key] = values[0] if len(values) == 1 else values
        self._drafts.append(_checked(draft))

    def reshape(self, change: Callable[[Zone], Any]) -> None:
        """Move, turn or resize the draft."""
        change(zone := zone_from_table(self._current()))
        self._drafts.append(zone_table(zone))

    def undo(self) -> None:
        self._current()
        if len(self._drafts) == 1:
            raise InputError("There is nothing to undo. `zone cancel` drops the draft.")
        self._drafts.pop()

    def cancel(self) -> None:
        self._current()
        self._drafts.clear()

    def finish(self) -> Zone:
        """A draft that is refused stays, so that it can be put right."""
        zone = zone_from_table(self._current())
        if isinstance(old := self.zones.get(zone.name), Shape) and isinstance(zone, Shape):
            old.change(**zone.measures)  # its combos, watchers and edges go on
        else:
            self.zones.add(zone)
        self._last = (zone_table(zone), self._started_at)
        self._drafts.clear()
        return self.zones[zone.name]

    def zone(self, name: str) -> Zone:
        if name not in self.zones:
            raise InputError(f"There is no zone {name!r}. {zone_hint(name, self.zones)}".strip())
        return self.zones[name]

    def save(self, path: Path | None = None) -> Path:
        """Write the changes. Another `path` gets all zones, and is the file from then on."""
        target = path or self.path
        if target is None:
            raise InputError("Say where to: zone save FILE")
        same = self.path is not None and target.resolve() == self.path.resolve()
        before, after = self._saved if same and target.exists() else {}, self._tables()
        text = ""
        if target.exists():
            parse_rules(read_toml(target), target)
            text = read_text(target, limit=MAX_FILE_BYTES)
        try:
            text = edit_zones(text, before, after)
            parse_rules(tomllib.loads(text), "It would no longer load")
        except InputError as error:
            raise InputError(f"{target} is not saved. {error}") from None
        write_atomically(target, text)
        self.path, self._saved = target, after
        return target

    def _begin(self, table: Table, feet: Position) -> None:
        self._check_idle()
        if table["name"] in self.zones:
            raise InputError(f"There is a zone {table['name']!r} already. Try `zone edit`.")
        self._drafts.append(_checked(table))
        self._started_at = feet

    def _check_idle(self) -> None:
        if self.draft:
            raise InputError(f"First finish or cancel the draft of {self.draft['name']!r}.")

    def _current(self) -> Table:
        if self.draft is None:
            raise InputError("No zone is being drawn. Start with `zone new` or `zone edit`.")
        return self.draft

    def _tables(self) -> dict[str, Table]:
        return {name: zone_table(zone) for name, zone in self.zones.items()}


def _checked(draft: Table) -> Table:
    """A polygon's points are judged only when it is finished."""
    if "points" not in draft:
        return zone_table(zone_from_table(draft))
    zone_from_table(draft | {"points": [[0, 0], [1, 0], [0, 1]]})
    return draft
