"""Users' own areas, with PolyZone's rules for each shape. They never reach the server."""

from wowprobe.triggers.zones.base import Bounds, Zone
from wowprobe.triggers.zones.entity import EntityZone
from wowprobe.triggers.zones.groups import ComboZone, Zones
from wowprobe.triggers.zones.polygon import PolygonZone
from wowprobe.triggers.zones.shapes import BoxZone, CircleZone, SphereZone

__all__ = [
    "Bounds",
    "BoxZone",
    "CircleZone",
    "ComboZone",
    "EntityZone",
    "PolygonZone",
    "SphereZone",
    "Zone",
    "Zones",
]
