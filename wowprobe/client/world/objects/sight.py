"""The objects in sight: finding them, and what can be done to any of them."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, overload

from wowprobe.client.capped import Capped
from wowprobe.client.events import Arrived, Event
from wowprobe.client.requests import cannot
from wowprobe.client.ticker import TICK
from wowprobe.client.world.movement.state import Gait
from wowprobe.client.world.movement.walker import WalkEnd
from wowprobe.client.world.objects.kinds import (
    CLASSES,
    Creature,
    GameObject,
    Player,
    Unit,
    WorldObject,
)
from wowprobe.client.world.subject import LEFT_MAP, OWN_FIELDS, Subject, handles
from wowprobe.errors import ActionError, InputError, suggestion
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.update_reader import Update

if TYPE_CHECKING:
    from wowprobe.client.world import World

Target = WorldObject | int
"""An object, or its guid."""

REACH = 5.0
"""Yards from which servers let a player deal with an NPC, besides the sizes of the two."""
_KINDS = tuple(dict.fromkeys(kind.kind for kind in CLASSES.values()))
_MOST_LEGS = 20


class Filters(TypedDict, total=False):
    name: str | None
    """In any letter case. It has to be known: see `Objects.learn_names`."""
    entry: int | None
    radius: float | None
    role: str | None
    alive: bool | None


_TESTS: Mapping[str, Callable[[WorldObject, Any], bool]] = {
    "name": lambda obj, name: name.strip().casefold() == (obj.name or "").casefold(),
    "entry": lambda obj, entry: obj.entry == entry,
    "radius": lambda obj, radius: obj.distance <= radius,
    "role": lambda obj, role: isinstance(obj, Creature) and role in obj.roles,
    "alive": lambda obj, alive: isinstance(obj, Unit) and obj.is_alive == alive,
}


@dataclass(frozen=True)
class Appeared(Event):
    chatty = True
    object: WorldObject


@dataclass(frozen=True)
class Vanished(Event):
    chatty = True
    object: WorldObject


def guid_of(target: Target) -> int:
    guid = getattr(target, "guid", target)
    if not (isinstance(guid, int) and 0 <= guid < 2**64):
        raise InputError(f"Expected an object or its guid, not {target!r}.")
    return guid


class Objects(Subject):
    """Iterating gives all that is in sight, the bot's items included and the bot itself not."""

    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._by_guid: dict[int, WorldObject] = Capped()
        self._keeps_names = False
        self._selected = 0

    def __iter__(self) -> Iterator[WorldObject]:
        return iter(list(self._by_guid.values()))

    def __len__(self) -> int:
        return len(self._by_guid)

    def get(self, guid: int) -> WorldObject | None:
        return self._by_guid.get(guid)

    def nearby(self, kind: str | None = None, **filters: Unpack[Filters]) -> list[WorldObject]:
        """What has a place and passes these filters, nearest first."""
        if kind is not None and kind not in _KINDS:
            raise InputError(f"Unknown kind of object {kind!r}. {suggestion(kind, _KINDS)}")
        if unknown := filters.keys() - _TESTS.keys():
            raise InputError(f"Unknown filter {min(unknown)!r}. {suggestion(min(unknown), _TESTS)}")
        if (role := filters.get("role")) not in (None, *self._world.at.npc_roles):
            raise InputError(
                f"Unknown role {role!r}. {suggestion(role or '', self._world.at.npc_roles)}"
            )
        found = [t for t in self._by_guid.values() if t._place and kind in (None, t.kind)]
        for name, value in filters.items():
            if value is not None:
                found = [obj for obj in found if _TESTS[name](obj, value)]
        return sorted(found, key=lambda obj: obj.distance)

    def nearest(self, kind: str | None = None, **filters: Unpack[Filters]) -> WorldObject | None:
        return next(iter(self.nearby(kind, **filters)), None)

    @overload
    async def find(self, kind: Literal["creature"], **filters: Any) -> Creature: ...
    @overload
    async def find(self, kind: Literal["player"], **filters: Any) -> Player: ...
    @overload
    async def find(self, kind: Literal["game object"], **filters: Any) -> GameObject: ...
    @overload
    async def find(self, kind: str | None = None, **filters: Any) -> WorldObject: ...
    async def find(
        self, kind: str | None = None, *, timeout: float | None = None, **filters: Any
    ) -> WorldObject:
        """As `nearest`, but this learns names, and waits for such an object to come into sight."""
        session = self._session
        wanted = ", ".join(filter(None, [kind, *(f"{k} {v!r}" for k, v in filters.items())]))
        deadline = session.now() + (session.timeout if timeout is None else timeout)
        while True:
            await self.learn_names()
            if (obj := self.nearest(kind, **filters)) is not None:
                return obj
            if session.now() >= deadline:
                seen = ", ".join(dict.fromkeys(map(str, self.nearby(kind)[:8]))) or "nothing"
                raise ActionError(f"Found no object ({wanted or 'any'}). Nearest: {seen}.")
            await session.sleep(TICK)

    async def learn_names(self) -> None:
        """Ask for the names of all that is in sight. Those that are known cost nothing."""
        await self._world.names.fetch(key for obj in self if (key := obj._key))

    def keep_names(self) -> None:
        """From now on, ask for each object's name as it appears."""
        self._keeps_names = True
        for obj in self:
            self._ask_name(obj)

    async def target(self, target: Target | None) -> None:
        """Select an object, or with None nothing. Most GM commands act on the selection."""
        self._selected = guid = 0 if target is None else guid_of(target)
        await self._world.requests.tell("CMSG_SET_SELECTION", guid=guid)

    def _select(self, guid: int) -> None:
        self._selected = guid
        self._session.send("CMSG_SET_SELECTION", guid=guid)

    async def use(self, target: Target) -> None:
        """Click a game object: a door, a lever, a chair. Servers do not say if that worked."""
        obj = self.seen(target, "use")
        if not isinstance(obj, GameObject):
            raise cannot(f"use {obj}", "it is not a game object")
        await self._world.requests.tell("CMSG_GAMEOBJ_USE", guid=obj.guid)

    async def walk_to(
        self, target: Target, *, within: float = 3.0, timeout: float | None = None
    ) -> WalkEnd:
        """Run up to an object, following it if it moves, and face it.

        That is over the navmesh if it has a route, and otherwise straight.
        """
        if not 0 <= within < math.inf:
            raise InputError(f"within must be a number of yards, not {within}.")
        self._world.body.check_in_world()
        body = self._world.body
        end: WalkEnd = Arrived(body.position)
        for leg in range(_MOST_LEGS):
            obj = self.seen(target, "walk to")
            if (there := obj.position) is None:
                raise cannot(f"walk to {obj}", "it has no place in the world")
            if obj.distance <= within + 0.01:
                self.face(obj)
                return end
            goal = self._world.motion.meeting_point(obj) or there.point
            short = within if leg == 0 and goal == there.point else within / 2
            is_there = math.dist(body.point, goal) <= short
            end = await self._world.pathfinder.approach((goal[0], goal[1], goal[2]), short, timeout)
            if not isinstance(end, Arrived):
                return end
            if is_there:  # it is on its way here
                await self._session.sleep(TICK)
        raise cannot(f"walk to {obj}", "it keeps moving away")

    def face(self, target: Target) -> None:
        """Turn towards an object, if it is in sight and the bot is not running."""
        obj, body = self._by_guid.get(guid_of(target)), self._world.body
        there = obj.position if obj else None
        if there and body.is_free and body.gait is Gait.STANDING:
            # cmangos takes what is on the very same spot to lie at an angle of 0.
            is_here = math.dist(there.point[:2], body.point[:2]) < 0.001
            self._world.walker.face(there.x + is_here, there.y)

    def seen(self, target: Target, verb: str) -> WorldObject:
        """The object, which has to be in sight for the bot to `verb` it."""
        guid = guid_of(target)
        if (obj := self._by_guid.get(guid)) is None:
            name = target if isinstance(target, WorldObject) else repr(Guid(guid))
            raise cannot(f"{verb} {name}", "it is not in sight")
        return obj

    @handles(LEFT_MAP)
    def _forget_all(self, nothing: None) -> None:
        for guid in list(self._by_guid):
            self._forget(guid)

    def _forget(self, guid: int) -> None:
        if (obj := self._by_guid.pop(guid, None)) is not None:
            obj.in_sight = False
            self._world.motion.halt(obj)
            self._world.auras.forget(guid)
            if self._session.listeners:
                self._session.emit(Vanished(obj))

    def _ask_name(self, obj: WorldObject) -> None:
        if key := obj._key:
            self._world.names.ask(key)

    @handles("SMSG_UPDATE_OBJECT", "SMSG_COMPRESSED_UPDATE_OBJECT")
    def _on_update(self, update: Update) -> None:
        world, known = self._world, self._by_guid
        fields: Any  # other bots may have been given the same
        for kind, guid, type_, placement, fields, guids in update.blocks:
            if guid is None:
                if kind == blocks.OUT_OF_RANGE:
                    for gone in guids or ():
                        self._forget(gone)
            elif guid == world.guid:
                if fields is not None:
                    self._announce(OWN_FIELDS, (fields, type_ is not None))
                if placement is not None:
                    world.travel.on_own_creation(placement)
                world.barrier.notice()
            elif (obj := known.get(guid)) is not None:
                if type_ is not None:
                    obj.fields = fields.copy()
                elif fields is not None:
                    obj.fields.update(fields)
                if placement is not None:
                    world.motion.place(obj, placement)
            elif type_ is not None and placement is not None:
                obj = known[guid] = CLASSES.get(type_, WorldObject)(world, guid, fields.copy())
                world.motion.place(obj, placement)
                if self._keeps_names:
                    self._ask_name(obj)
                if self._session.listeners:
                    self._session.emit(Appeared(obj))

    @handles("SMSG_DESTROY_OBJECT")
    def _on_destroy(self, message: Any) -> None:
        self._forget(message.guid)
