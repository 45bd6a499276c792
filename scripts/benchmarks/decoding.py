"""From encrypted bytes to changed state, against wow-world-messages's parsing alone."""

import asyncio
from collections.abc import Callable, Iterator

from wow_world_messages import vanilla

from benchmarks.rows import Row, faster, microseconds
from wowprobe import ExitLatch, TriggerTable
from wowprobe.client.link import Link
from wowprobe.client.session import Session
from wowprobe.client.world import World
from wowprobe.protocol import update_blocks as blocks
from wowprobe.protocol.builds import VANILLA
from wowprobe.protocol.framing import ServerFramer, server_header
from wowprobe.protocol.messages import world_codec
from wowprobe.protocol.movement_info import MovementInfo

COUNT = 4000
PER_READ = 20
"""Messages that one read of the socket brings. The baseline has all of them in its buffer."""
OTHER = 0x1234
KEY = bytes(range(1, 41))


def _info(step: int) -> MovementInfo:
    return MovementInfo(1, 0, 1000 + step, -8949.0 + step, -132.0, 83.5, 1.0)


def _update(step: int) -> bytes:
    """Another player comes into sight, with its movement block and twelve fields."""
    fields = {
        0: OTHER,
        1: 0,
        2: 25,
        4: 0x3F800000,
        22: step,
        28: 9999,
        34: 1,
        35: 1,
        36: 0x01010101,
    }
    fields |= {46: 8, 131: 50, 132: 50}
    placement = blocks.Placement(0x30, _info(step), (2.5, 7, 4.5, 4.7, 2.5, 3.1), high_guid=1)
    block = blocks.Block(blocks.SPAWN, OTHER, blocks.ObjectType.PLAYER, placement, fields)
    return world_codec(VANILLA).server["SMSG_UPDATE_OBJECT"].encode(blocks=[block])


def _compare(title: str, name: str, bodies: list[bytes]) -> Row:
    opcode = world_codec(VANILLA).server[name].opcode
    worlds = []

    def ours() -> Callable[[], object]:
        session, server = Session(VANILLA, 15), ServerFramer(VANILLA)
        worlds.append(World(session, 1, "Bench", ExitLatch(TriggerTable(())), None))
        link = Link(session, None)
        link.framer.start_cipher(KEY)
        server.start_cipher(KEY)
        link.read(server.pack(0xA9, _update(0)))
        packed = [server.pack(opcode, body) for body in bodies]
        reads = [b"".join(packed[i : i + PER_READ]) for i in range(0, COUNT, PER_READ)]
        return lambda: [link.read(data) for data in reads]

    def theirs() -> Callable[[], object]:
        reader = asyncio.StreamReader(limit=2**30)
        reader.feed_data(b"".join(server_header(VANILLA, opcode, len(b)) + b for b in bodies))

        async def read_all() -> None:
            for _ in bodies:
                await vanilla.read_server_opcodes_unencrypted(reader)

        return lambda: next(read_all().__await__(), None)  # it never has to wait

    times = microseconds(COUNT, ours, theirs)
    assert worlds[-1].objects.get(OTHER).position.x == _info(COUNT - 1).x
    return faster(title, *times, 5)


def run() -> Iterator[Row]:
    async def both() -> list[Row]:
        heartbeat = world_codec(VANILLA).server["MSG_MOVE_HEARTBEAT"]
        beats = [heartbeat.encode(guid=OTHER, info=_info(step)) for step in range(COUNT)]
        return [
            _compare("a heartbeat", heartbeat.name, beats),
            _compare("an update object", "SMSG_UPDATE_OBJECT", list(map(_update, range(COUNT)))),
        ]

    yield from asyncio.run(both())
