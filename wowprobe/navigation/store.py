"""The tiles of one folder, read when first needed and kept within a cap on memory."""

import re
from collections import OrderedDict
from collections.abc import Hashable
from pathlib import Path

from wowprobe.errors import InputError
from wowprobe.navigation.mmtile import MOST_BYTES, read_tile
from wowprobe.navigation.pacing import Work
from wowprobe.navigation.tile import Key, Tile
from wowprobe.navigation.volumes import carved
from wowprobe.triggers.volume import AreaTrigger

_NAME = re.compile(r"(\d{3,4})(\d\d)(\d\d)\.mmtile", re.IGNORECASE | re.ASCII)


def tile_files(folder: Path) -> dict[Key, Path]:
    try:
        names = ((_NAME.fullmatch(path.name), path) for path in folder.iterdir())
        return {Key(*map(int, name.groups())): path for name, path in names if name}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None


class Store:
    def __init__(self, files: dict[Key, Path], memory: int) -> None:
        self.files, self.memory = files, memory
        self.size = 0
        self._kept: OrderedDict[Hashable, Tile] = OrderedDict()

    def tile(self, key: Key, holes: tuple[AreaTrigger, ...] = ()) -> Work[Tile]:
        """The tile, which must be among the files, with these volumes cut out of it."""
        name = (key, holes)
        if name in self._kept:
            self._kept.move_to_end(name)
            return self._kept[name]
        yield
        if holes:
            tile = yield from carved((yield from self.tile(key)), holes)
        else:
            tile = self._kept.get(name) or self._read(key)
        if name not in self._kept:  # another plan may have made it meanwhile
            self._kept[name] = tile
            self.size += tile.size
        while self.size > self.memory:
            self.size -= self._kept.popitem(last=False)[1].size
        yield
        return tile

    def _read(self, key: Key) -> Tile:
        path = self.files[key]
        try:
            if not path.is_file():
                raise ValueError("it is not a file")
            if path.stat().st_size > MOST_BYTES:
                raise ValueError(f"it is larger than the limit of {MOST_BYTES >> 20} MB")
            return read_tile(key, path.read_bytes())
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        except ValueError as error:
            raise InputError(f"Cannot use the navmesh tile {path}: {error}.") from None
