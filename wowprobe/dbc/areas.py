"""Which area a place lies in. The game reads that from the terrain, as servers do not say."""

import re
import struct
from collections.abc import Sequence

from wowprobe.dbc.game_data import AreaInfo, GameData
from wowprobe.position import TILE, Position

_CHUNKS = 16
_ONE_AREA = 0x1
_MANGOS_TILE = re.compile(rb"MAPS[a-z]1\.[0-7]")
"""These hold exploration bits. The game's tiles, and those of the other cores, hold ids."""


class AreaMap:
    def __init__(self) -> None:
        self._tiles: dict[tuple[int, int, int], Sequence[int]] = {}
        self._holds_bits = False

    def at(self, data: GameData, place: Position, zone: int | None) -> int | None:
        """Tiles hold ids or exploration bits. If both lie in `zone`, the format decides."""
        if (number := self._number(data, place)) is None:
            return None
        in_zone = [area for area in data.areas.values() if zone in (area.id, area.parent)]
        by_bit = next((area.id for area in in_zone if area.explore_bit == number), None)
        by_id = next((area.id for area in in_zone if area.id == number), None)
        return (by_bit or by_id) if self._holds_bits else (by_id or by_bit)

    def all_at(self, data: GameData, places: Sequence[Position]) -> list[AreaInfo | None]:
        """With no zone to go by, the reading is right that fits more of these tiles' squares."""
        if not data.areas:
            return [None] * len(places)
        numbers = [(place.map, self._number(data, place)) for place in places]
        by_id = {(area.map, area.id): area for area in data.areas.values()}
        by_bit = {(area.map, area.explore_bit): area for area in data.areas.values()}
        squares = {(key[0], number) for key, tile in self._tiles.items() for number in set(tile)}
        areas = max(by_id, by_bit, key=lambda reading: len(squares & reading.keys()))
        return [None if number is None else areas.get((map, number)) for map, number in numbers]

    def _number(self, data: GameData, place: Position) -> int | None:
        row, column = (int((32 - yards / TILE) * _CHUNKS) for yards in (place.x, place.y))
        key = (place.map, row // _CHUNKS, column // _CHUNKS)
        if key not in self._tiles:
            from wowprobe.dbc.terrain import Terrain  # and with it numpy

            name, tile = Terrain(data).file(key) or ("", b"")
            self._tiles[key] = _read(name, tile)
            self._holds_bits |= _MANGOS_TILE.match(tile) is not None
        if not self._tiles[key]:
            return None
        return self._tiles[key][row % _CHUNKS * _CHUNKS + column % _CHUNKS]


def _read(name: str, tile: bytes) -> Sequence[int]:
    try:
        return _of_game(tile) if name.lower().endswith(".adt") else _of_server(tile)
    except (ValueError, struct.error):  # there is none, or a walk over it will name the damage
        return ()


def _of_game(tile: bytes) -> Sequence[int]:
    chunks = struct.unpack_from("<" + "I12x" * _CHUNKS**2, tile, tile.index(b"NICM", 0, 256) + 8)
    return [struct.unpack_from("<I", tile, at + 60)[0] for at in chunks]


def _of_server(tile: bytes) -> Sequence[int]:
    at = tile.index(b"AREA", 0, 64)  # it follows the header, whose size differs by core
    flags, only = struct.unpack_from("<2H", tile, at + 4)
    count = _CHUNKS**2
    return (only,) * count if flags & _ONE_AREA else struct.unpack_from(f"<{count}H", tile, at + 8)


def zone_names(data: GameData, places: Sequence[Position]) -> list[str | None]:
    """An instance is a zone of its own, by the name of its map."""
    names = []
    for place, area in zip(places, AreaMap().all_at(data, places), strict=True):
        map, zone = data.maps.get(place.map), area and data.areas.get(area.parent, area)
        names.append(map.name if map and map.kind != "world" else zone.name if zone else None)
    return names
