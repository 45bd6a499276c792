"""Writes small DBC files, so that tests need no game data."""

import struct
from pathlib import Path

MAP_KINDS = ["world", "dungeon", "raid", "battleground", "arena"]


def dbc_bytes(fields, rows):
    """A row is a list of ints, floats and strings, or a dict of them by field number."""
    body, texts = bytearray(), bytearray(b"\0")
    for row in rows:
        cells = row if isinstance(row, dict) else dict(enumerate(row))
        for value in (cells.get(index, 0) for index in range(fields)):
            if isinstance(value, str):
                body += struct.pack("<I", len(texts))
                texts += value.encode() + b"\0"
            else:
                body += struct.pack("<f" if isinstance(value, float) else "<i", value)
    return struct.pack("<4s4I", b"WDBC", len(rows), fields, 4 * fields, len(texts)) + body + texts


def trigger_bytes(triggers):
    sizes = ("x", "y", "z", "radius", "length", "width", "height", "yaw")
    return dbc_bytes(10, [[t.id, t.map, *(float(getattr(t, n)) for n in sizes)] for t in triggers])


def write_triggers(folder, triggers):
    """Write AreaTrigger rows, in this order, to `folder`/AreaTrigger.dbc. Returns that path."""
    return _write(folder, "AreaTrigger.dbc", trigger_bytes(triggers))


def write_maps(folder, maps, build=5875, locale=0):
    """Write Map.dbc from {id: (name, kind)}."""
    fields, name_at = {5875: (42, 4), 8606: (125, 4), 12340: (66, 5)}[build]
    rows = [
        {0: id, 1: name.replace(" ", ""), 2: MAP_KINDS.index(kind), name_at + locale: name}
        for id, (name, kind) in maps.items()
    ]
    return _write(folder, "Map.dbc", dbc_bytes(fields, rows))


def _write(folder, name, content):
    path = Path(folder) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path
