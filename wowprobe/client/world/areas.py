"""Which area a place lies in. The game reads that from the terrain, as servers do not say."""

import struct
from collections.abc import Sequence

from wowprobe.dbc import GameData
from wowprobe.dbc.terrain import TILE, Terrain
from wowprobe.position import Position

_CHUNKS = 16
_ONE_AREA = 0x1


class AreaMap:
    def __init__(self) -> None:
        self._tiles: dict[tuple[int, int, int], Sequence[int]] = {}

    def at(self, data: GameData, place: Position, zone: int | None) -> int | None:
        """Tiles hold either ids or exploration bits. The reading that lies in `zone` is right."""
        row, column = (int((32 - yards / TILE) * _CHUNKS) for yards in (place.x, place.y))
        key = (place.map, row // _CHUNKS, column // _CHUNKS)
        if key not in self._tiles:
            self._tiles[key] = _read(data, key)
        if not self._tiles[key]:
            return None
        number = self._tiles[key][row % _CHUNKS * _CHUNKS + column % _CHUNKS]
        in_zone = [area for area in data.areas.values() if zone in (area.id, area.parent)]
        by_bit = next((area.id for area in in_zone if area.explore_bit == number), None)
        return number if any(area.id == number for area in in_zone) else by_bit


def _read(data: GameData, key: tuple[int, int, int]) -> Sequence[int]:
    name, tile = Terrain(data).file(key) or ("", b"")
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
