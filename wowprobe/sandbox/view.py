"""What one client has been told of its character and of the NPCs, and bringing that up to date."""

from collections.abc import Iterable

from wowprobe.position import Position
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.fields import update_fields
from wowprobe.protocol.update_blocks import Block, ObjectType, Placement
from wowprobe.sandbox.accounts import Character, Stack
from wowprobe.sandbox.appearance import ITEM, character_fields, item_fields, npc_fields, slots
from wowprobe.sandbox.link import Link, broadcast
from wowprobe.sandbox.world import Npc

_OWN_AURA = {"flags": 0x19, "level": 1, "stacks": 1}
"""Its first effect, cast by its bearer, and helpful."""


class View:
    """A client forgets all with each new map, so each has a new view."""

    def __init__(self, link: Link, who: Character) -> None:
        self._link, self._who, self._at = link, who, update_fields(link.codec.build)
        self._fields = character_fields(who, self._at)
        self._items: dict[int, Stack] = {}
        self._auras: list[int] = []
        self._portrait: tuple[Position, tuple[int, bytes]] | None = None
        self.npcs: set[int] = set()
        self.page = 0
        """The gossip menu that is open."""

    def spawn(self, placement: Placement) -> None:
        self._send_items()
        own = Block(blocks.SPAWN, self._who.guid, ObjectType.PLAYER, placement, self._fields)
        self._link.send("SMSG_COMPRESSED_UPDATE_OBJECT", blocks=[own])

    def kept_portrait(self) -> tuple[int, bytes] | None:
        kept = self._portrait
        return kept[1] if kept and kept[0] is self._who.position else None

    def new_portrait(self, placement: Placement) -> tuple[int, bytes]:
        message, fields = self._link.codec.server["SMSG_UPDATE_OBJECT"], self._public(self._fields)
        block = Block(blocks.CREATE, self._who.guid, ObjectType.PLAYER, placement, fields)
        self._portrait = (self._who.position, (message.opcode, message.encode(blocks=[block])))
        return self._portrait[1]

    def send_changes(self, onlookers: Iterable[Link]) -> None:
        who = self._who
        if who.items or who.sold or self._items:
            self._send_items()
        if who.auras != self._auras:
            self._send_auras()
        fields, sent = character_fields(who, self._at), self._fields
        if fields != sent:
            changed = {at: fields.get(at, 0) for at, _ in fields.items() ^ sent.items()}
            self._fields, self._portrait = fields, None
            for links, shown in (([self._link], changed), (onlookers, self._public(changed))):
                if shown:
                    block = Block(blocks.VALUES, who.guid, fields=shown)
                    broadcast(links, "SMSG_UPDATE_OBJECT", blocks=[block])

    def show(self, npc: Npc, placement: Placement) -> None:
        self.npcs.add(npc.guid)
        kind, fields = ObjectType.UNIT, npc_fields(npc, self._at)
        if npc.is_object:
            kind, fields = ObjectType.GAME_OBJECT, {self._at.entry: npc.entry}
            pose = (*npc.position.point, npc.position.facing)
            placement = Placement(blocks.HAS_POSITION, pose=pose)
        block = Block(blocks.CREATE, npc.guid, kind, placement, fields)
        self._link.send("SMSG_UPDATE_OBJECT", blocks=[block])

    def hide(self, guid: int) -> None:
        self.npcs.discard(guid)
        self._link.send("SMSG_UPDATE_OBJECT", blocks=[Block(blocks.OUT_OF_RANGE, guids=(guid,))])

    def _public(self, fields: dict[int, int]) -> dict[int, int]:
        return {at: value for at, value in fields.items() if at <= self._at.player_flags}

    def _send_items(self) -> None:
        items = {stack.guid: stack for stack in slots(self._who).values()}
        for guid in self._items.keys() - items.keys():
            self._link.send("SMSG_DESTROY_OBJECT", guid=ITEM << 32 | guid)
        for guid, stack in items.items() - self._items.items():
            fields = item_fields(stack, self._at)
            block = Block(blocks.CREATE, ITEM << 32 | guid, ObjectType.ITEM, Placement(0), fields)
            self._link.send("SMSG_UPDATE_OBJECT", blocks=[block])
        self._items = items

    def _send_auras(self) -> None:
        self._auras = list(self._who.auras)
        if not self._at.auras:
            auras = [
                {"slot": slot, "spell": spell, "state": _OWN_AURA}
                for slot, spell in enumerate(self._auras)
            ]
            self._link.send("SMSG_AURA_UPDATE_ALL", guid=self._who.guid, auras=auras)
