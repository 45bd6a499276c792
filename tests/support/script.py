"""Puts bytes in the sandbox's mouth, for what it does not do by itself.

The bytes are written here field by field, as the cores write them, and never by our own layouts.
"""

import struct

from tests.support.realm import player_of
from wowprobe.protocol.update_blocks import CREATE, VALUES, Block, Placement
from wowprobe.sandbox import dispatch

WOLF = 0xF13000012B000003


def _packer(code):
    return lambda *values: struct.pack(f"<{len(values)}{code}", *values)


u8, u16, u32, i32, u64, f32 = map(_packer, "BHIiQf")


def text(*strings):
    return b"".join(string.encode() + b"\0" for string in strings)


def packed(guid):
    data = u64(guid)
    return u8(sum(1 << at for at in range(8) if data[at])) + bytes(filter(None, data))


class Script:
    def __init__(self, realm, bot, traffic, monkeypatch):
        self.realm, self.bot, self.pick = realm, bot, realm.build.pick
        self.player, self.at = player_of(realm, bot), bot._world.at
        self._traffic, self._monkeypatch = traffic, monkeypatch

    def write(self, name, *parts):
        self.player.connection.write(self.realm.codec.server.opcode_of(name), b"".join(parts))

    async def send(self, name, *parts):
        """Returns the events that the message caused."""
        with self.bot.events() as feed:
            self.write(name, *parts)
            await self.bot.barrier()
        assert self.bot._session.failed == 0
        return [event async for event in feed]

    def answer(self, request, *replies):
        """Each reply is a message's name and parts, or a function to call."""

        def handle(player, name, fields):
            for reply in replies:
                reply() if callable(reply) else self.write(*reply)

        self._monkeypatch.setitem(dispatch.HANDLERS, request, handle)

    def sent(self, request):
        """The body of the last such message from the client."""
        return [body for _, way, name, body in self._traffic if (way, name) == ("c2s", request)][-1]

    def change(self, guid, fields):
        self.player.send("SMSG_UPDATE_OBJECT", blocks=[Block(VALUES, guid, fields=fields)])

    async def create(self, guid, type, fields, place=None):
        placement = self.player.placement(place) if place else Placement(0)
        self.player.send(
            "SMSG_UPDATE_OBJECT", blocks=[Block(CREATE, guid, type, placement, fields)]
        )
        await self.bot.barrier()
        return self.bot.objects.get(guid)

    async def set_own(self, fields):
        self.change(self.bot.me.guid, fields)
        await self.bot.barrier()

    def in_slot(self, slot, guid):
        """The bot's fields for an item in one of its own slots."""
        at = self.at.inventory + 2 * slot
        return {at: guid & 0xFFFFFFFF, at + 1: guid >> 32}

    async def hold(self, guid, entry, count=1):
        """Put an item in the backpack's last slot."""
        item = await self.create(guid, 1, {self.at.entry: entry, self.at.stack: count})
        await self.set_own(self.in_slot(38, guid))
        return item

    async def wolf(self, **more):
        """A creature two yards north of the bot."""
        here, at = self.bot.position, self.at
        fields = {at.entry: 299, at.health: 42, at.max_health: 42}
        fields |= {getattr(at, name): value for name, value in more.items()}
        return await self.create(WOLF, 3, fields, type(here)(0, here.x + 2, here.y, here.z))
