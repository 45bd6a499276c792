"""The kinds of object. Each is a live view: it changes as the server reports changes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from wowprobe.client.events import jsonable
from wowprobe.client.world.movement.path import Path, Pose
from wowprobe.client.world.objects.templates import GameObjectInfo, ItemInfo, Key
from wowprobe.client.world.objects.vitals import Vitals
from wowprobe.errors import UnsupportedError
from wowprobe.position import Position
from wowprobe.protocol.fields import UNIT_LOOTABLE, wide
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.movement_info import MovementInfo
from wowprobe.protocol.update_blocks import ObjectType, speed_names

if TYPE_CHECKING:
    from wowprobe.client.world import World


class WorldObject:
    """Once it is out of sight, it keeps what was last known."""

    __slots__ = ("_guid", "_map", "_place", "_world", "fields", "in_sight")
    kind: ClassVar[str] = "object"

    def __init__(self, world: "World", guid: int, fields: dict[int, int]) -> None:
        self._world, self._guid, self._map = world, guid, world.body.map
        self._place: MovementInfo | Path | Pose | None = None
        self.fields: dict[int, int] = fields
        """The raw update fields, by index. One that is absent is 0."""
        self.in_sight = True

    @property
    def guid(self) -> Guid:
        return Guid(self._guid)

    @property
    def entry(self) -> int:
        """Its row in the server's template table; 0 for a player."""
        return self.fields.get(self._world.at.entry, 0)

    @property
    def name(self) -> str | None:
        """None until it is known: see `Objects.learn_names`."""
        return self._info.name if self._info else None

    @property
    def position(self) -> Position | None:
        """Where it is now. A player is where it last reported; an item is nowhere."""
        place = self._place
        if self._guid == self._world.body.mover:
            return self._world.body.position
        if isinstance(place, Path):
            place = place.pose(self._world.session.now())
        elif isinstance(place, MovementInfo):
            place = self._world.motion.passenger(place.transport, self._map) or place[3:7]
        elif self.guid.is_transport:
            place = self._world.ships.pose(self._guid, self._map) or place
        return None if place is None else Position(self._map, *place)

    @property
    def distance(self) -> float:
        """Yards from the bot; infinite for what has no place."""
        place = self.position
        return float("inf") if place is None else place.distance_to(self._world.body.position)

    def to_json(self) -> dict[str, Any]:
        about = {"guid": self._guid, "kind": self.kind, "name": self.name, "entry": self.entry}
        return about | (jsonable(self.position) or {})

    def __str__(self) -> str:
        return self.name or f"{self.kind} {self.entry or self.guid.counter}"

    def __repr__(self) -> str:
        place = self.position
        return f"<{type(self).__name__} {self}{f' at {place}' if place else ''}>"

    @property
    def _key(self) -> Key | None:
        """What to ask the server for, to learn the name."""
        return None

    @property
    def _info(self) -> Any:
        return self._key and self._world.names.get(self._key)


class Unit(WorldObject, Vitals):
    __slots__ = ("_speeds", "is_walking")

    def __init__(self, world: "World", guid: int, fields: dict[int, int]) -> None:
        WorldObject.__init__(self, world, guid, fields)
        self._speeds: tuple[float, ...] = ()
        self.is_walking = False
        """Whether the server moves it at a walk, and not at a run."""

    @property
    def speeds(self) -> Mapping[str, float]:
        return dict(zip(speed_names(self._world.session.build), self._speeds, strict=False))

    @property
    def faction(self) -> int:
        """A row of FactionTemplate.dbc."""
        return self.fields.get(self._at.faction, 0)

    def to_json(self) -> dict[str, Any]:
        vitals = {"level": self.level, "health": self.health, "max_health": self.max_health}
        return super().to_json() | vitals


class Player(Unit):
    __slots__ = ()
    kind = "player"

    @property
    def _key(self) -> Key:
        return ("player", self._guid)


class Creature(Unit):
    __slots__ = ("_threat",)
    kind = "creature"

    _threat: Mapping[Guid, float]
    """Unset until it has fought."""

    @property
    def title(self) -> str | None:
        """What stands under its name, such as "General Supplies"."""
        return self._info.title if self._info else None

    @property
    def roles(self) -> frozenset[str]:
        """Such as `vendor`, `quest giver` and `trainer`."""
        flags = self.fields.get(self._at.npc_flags, 0)
        return frozenset(role for role, flag in self._at.npc_roles.items() if flags & flag)

    @property
    def is_lootable(self) -> bool:
        return bool(self.fields.get(self._at.dynamic_flags, 0) & UNIT_LOOTABLE)

    @property
    def owner_guid(self) -> Guid | None:
        """Who has charmed or summoned it."""
        at = self._at
        owners = (wide(self.fields, i) for i in (at.charmed_by, at.summoned_by, at.created_by))
        return next(map(Guid, filter(None, owners)), None)

    @property
    def created_by_spell(self) -> int | None:
        return self.fields.get(self._at.created_by_spell) or None

    @property
    def threat(self) -> Mapping[Guid, float]:
        """Highest first, as a 12340 server sends it: up to a second late."""
        session = self._world.session
        if "SMSG_THREAT_UPDATE" not in session.codec.server:
            raise UnsupportedError(
                f"Build {session.build} sends no threat to players. Ask bot.gm.threat(creature)."
            )
        return getattr(self, "_threat", {})

    @property
    def _key(self) -> Key:
        return ("creature", self.entry)


class GameObject(WorldObject):
    __slots__ = ()
    kind = "game object"

    @property
    def type(self) -> str | None:
        """Such as `door` or `chest`. It comes with the name."""
        info: GameObjectInfo | None = self._info
        return info.type if info else None

    @property
    def is_active(self) -> bool:
        """Whether it is in its used state, as an open door is."""
        return self.fields.get(self._world.at.object_state, 0) & 0xFF != 1

    @property
    def _key(self) -> Key:
        return ("game object", self.entry)


class Item(WorldObject):
    __slots__ = ()
    kind = "item"

    @property
    def count(self) -> int:
        return self.fields.get(self._world.at.stack, 1)

    @property
    def durability(self) -> int:
        return self.fields.get(self._world.at.durability, 0)

    @property
    def max_durability(self) -> int:
        return self.fields.get(self._world.at.max_durability, 0)

    @property
    def size(self) -> int:
        """The slots of a bag; 0 for any other item."""
        return self.fields.get(self._world.at.bag_size, 0)

    @property
    def details(self) -> ItemInfo | None:
        """They come with the name."""
        info: ItemInfo | None = self._info
        return info

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"count": self.count}

    @property
    def _key(self) -> Key:
        return ("item", self.entry)


class Corpse(WorldObject):
    """A player's body or bones, named after its owner."""

    __slots__ = ()
    kind = "corpse"

    @property
    def owner(self) -> Guid:
        return Guid(wide(self.fields, self._world.at.owner))

    @property
    def _key(self) -> Key | None:
        return ("player", self.owner) if self.owner else None


class DynamicObject(WorldObject):
    """The area of a lasting spell. Its entry is the spell."""

    __slots__ = ()
    kind = "dynamic object"


CLASSES: Mapping[int, type[WorldObject]] = {
    ObjectType.ITEM: Item,
    ObjectType.CONTAINER: Item,
    ObjectType.UNIT: Creature,
    ObjectType.PLAYER: Player,
    ObjectType.GAME_OBJECT: GameObject,
    ObjectType.DYNAMIC_OBJECT: DynamicObject,
    ObjectType.CORPSE: Corpse,
}
