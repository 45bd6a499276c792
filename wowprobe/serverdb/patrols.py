"""Which creatures leave their spawn's place on a path, or behind a leader."""

from collections import defaultdict

from wowprobe.position import Point
from wowprobe.serverdb.catalog import Known
from wowprobe.serverdb.records import Record, records
from wowprobe.serverdb.sql.store import Store

_PLACE = "position_x position_y position_z positionx positiony positionz"
REQUIRED = {
    "creature_movement": Known("id point", floats=_PLACE, wide=True),
    "creature_movement_template": Known("entry pathid point", floats=_PLACE, wide=True),
    "waypoint_data": Known("id point", floats=_PLACE, wide=True),
    "creature_addon": Known("guid patch", "path_id", wide=True),
}
DETAILS = {
    "creature_groups": "member_guid",
    "creature_formations": "memberguid",
    "creature_linking": "master_guid",
}
_IN_FORMATION, _FOLLOWS = 0x1, 0x200
"""Flags of `creature_groups`, and of `creature_linking`."""

Route = tuple[Point, ...]


class Patrols:
    def __init__(self, store: Store) -> None:
        self._by_guid = _routes(store, "creature_movement", "id")
        self._by_entry = _routes(store, "creature_movement_template", "entry")
        paths = _routes(store, "waypoint_data", "id")
        for row in records(store, "creature_addon"):
            if route := paths.get(row.integer("path_id", 0)):
                self._by_guid[row.integer("guid")] = route
        self.leaders = {
            follower: leader for follower, leader in _pairs(store) if follower != leader
        }
        """By the guid of a follower."""

    def route(self, guid: int, entry: int) -> Route:
        return self._by_guid.get(guid) or self._by_entry.get(entry, ())


def _routes(store: Store, table: str, key: str) -> dict[int, Route]:
    found: defaultdict[int, list[Record]] = defaultdict(list)
    for row in records(store, table):
        if not row.integer("pathid", 0):  # only a script starts the others
            found[row.integer(key)].append(row)
    return {
        id: tuple(row.point() for row in sorted(rows, key=lambda row: row.integer("point")))
        for id, rows in found.items()
    }


def _pairs(store: Store) -> list[tuple[int, int]]:
    groups = (r for r in records(store, "creature_groups") if r.integer("flags") & _IN_FORMATION)
    links = (row for row in records(store, "creature_linking") if row.integer("flag") & _FOLLOWS)
    return [
        *((row.integer("guid"), row.integer("master_guid")) for row in links),
        *(
            (row.integer("member_guid"), row.integer("leader_guid"))
            for row in (*groups, *records(store, "creature_formations"))
        ),
    ]
