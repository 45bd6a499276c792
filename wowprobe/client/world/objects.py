"""The objects in sight, the bot's own among them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from wowprobe.client.world.subject import Subject, handles
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.messages.movement import MOVES, OBSERVED_MOVES, Move
from wowprobe.protocol.update_reader import Update

if TYPE_CHECKING:
    from wowprobe.client.world import World


class WorldObject:
    __slots__ = ("fields", "guid", "pose", "type")

    def __init__(self, guid: int, type: int) -> None:
        self.guid, self.type = guid, type
        self.fields: dict[int, int] = {}
        """The update fields that are known, by index."""
        self.pose: tuple[float, ...] | None = None
        """x, y, z and facing; None for what has no place, such as an item."""


class Objects(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._by_guid: dict[int, WorldObject] = {}

    def __iter__(self) -> Iterator[WorldObject]:
        return iter(list(self._by_guid.values()))

    def get(self, guid: int) -> WorldObject | None:
        return self._by_guid.get(guid)

    def forget_all(self) -> None:
        self._by_guid.clear()

    @handles("SMSG_UPDATE_OBJECT", "SMSG_COMPRESSED_UPDATE_OBJECT")
    def _on_update(self, update: Update) -> None:
        world, known = self._world, self._by_guid
        for kind, guid, type_, placement, fields, guids in update.blocks:
            if guid is None:
                if kind == blocks.OUT_OF_RANGE:
                    for gone in guids or ():
                        known.pop(gone, None)
            elif guid == world.guid:
                if fields is not None:
                    world.me.update(fields, created=type_ is not None)
                if placement is not None:
                    world.travel.on_own_creation(placement)
            else:
                if type_ is not None:
                    known[guid] = WorldObject(guid, type_)
                if (thing := known.get(guid)) is not None:
                    thing.fields.update(fields or ())
                    if placement is not None:
                        thing.pose = placement.info[3:7] if placement.info else placement.pose

    @handles("SMSG_DESTROY_OBJECT")
    def _on_destroy(self, message: Any) -> None:
        self._by_guid.pop(message.guid, None)

    @handles(*MOVES, *OBSERVED_MOVES)
    def _on_move(self, move: Move) -> None:
        if (thing := self._by_guid.get(move.guid)) is not None:
            thing.pose = move.info[3:7]

    @handles("MSG_MOVE_HEARTBEAT")
    def _on_heartbeat(self, move: Move) -> None:
        if move.guid == self._world.guid:
            self._world.travel.put_back(move.info)
