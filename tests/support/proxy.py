"""A loopback proxy before a sandbox's two servers, which breaks one stream at a chosen byte."""

import asyncio
import gc
import random
from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from dataclasses import dataclass
from unittest import mock

from wowprobe.client.ticker import TICK, ticker
from wowprobe.protocol.address import Address, parse_address

HOST = "127.0.0.1"
BREAKS = ("cut", "stall", "delay", "outage")
CORRUPTIONS = ("flip", "noise")


@dataclass(frozen=True)
class Fault:
    kind: str
    """`cut` ends the connection, and `outage` all present and later ones too. `stall` passes on
    nothing more, and `delay` waits `amount` seconds. `flip` inverts the bits `amount` of one byte,
    and `noise` replaces all that follows."""
    server: str
    way: str
    at: int
    """Bytes into all that goes this way, over all connections to this server."""
    amount: int = 0


class Proxy:
    def __init__(self, fault):
        self.fault, self.struck = fault, False
        self.address = ""
        self.passed = Counter()
        self.writes = defaultdict(list)
        """By server and way: the range of bytes of each write."""
        self.ends = set()

    @property
    def is_out(self):
        return self.struck and self.fault.kind == "outage"

    def cut(self):
        for end in list(self.ends):
            end.transport.abort()


class _End(asyncio.Protocol):
    """One socket of the proxy. What it reads goes out through its `peer`."""

    def __init__(self, proxy, server, way, upstream=None, peer=None):
        self.proxy, self.stream, self.upstream, self.peer = proxy, (server, way), upstream, peer
        self.held, self.state, self.timer, self.lost = b"", None, None, False

    def connection_made(self, transport):
        self.transport = transport
        self.proxy.ends.add(self)
        if self.proxy.is_out:
            transport.abort()
        elif self.peer is None:
            other = _End(self.proxy, self.stream[0], "s2c", peer=self)
            loop = asyncio.get_running_loop()
            self.dialing = loop.create_task(loop.create_connection(lambda: other, *self.upstream))
        else:
            self.peer.peer = self
            self.peer.release()

    def data_received(self, data):
        proxy, fault = self.proxy, self.proxy.fault
        start = proxy.passed[self.stream]
        proxy.passed[self.stream] += len(data)
        proxy.writes[self.stream].append(range(start, start + len(data)))
        aimed = fault and not proxy.struck and (fault.server, fault.way) == self.stream
        if aimed and fault.at < start + len(data):
            self.forward(data[: fault.at - start])
            data, proxy.struck, self.state = data[fault.at - start :], True, fault.kind
            if fault.kind == "flip":
                data = bytes([data[0] ^ fault.amount]) + data[1:]
            elif fault.kind == "delay":
                self.timer = asyncio.get_running_loop().call_later(fault.amount, self.resume)
            elif fault.kind == "cut":
                self.transport.abort()
            elif fault.kind == "outage":
                proxy.cut()
        if self.state == "noise":
            data = random.Random(start + fault.at).randbytes(len(data))
        self.forward(data)

    def forward(self, data):
        self.held += data
        self.release()

    def resume(self):
        self.state = None
        self.release()

    def release(self):
        if self.peer is None or self.peer.transport.is_closing():
            return
        if self.state not in BREAKS:
            data, self.held = self.held, b""
            self.peer.transport.write(data)
        if self.lost:
            self.peer.transport.close()

    def connection_lost(self, exc):
        self.lost = True
        self.proxy.ends.discard(self)
        if self.timer:
            self.timer.cancel()
        self.release()


@asynccontextmanager
async def proxied(realm, fault=None):
    """Log in at the proxy's `address`. On leaving, the client must have left nothing behind."""
    loop, proxy, errors = asyncio.get_running_loop(), Proxy(fault), []
    tasks, connect = asyncio.all_tasks(), loop.create_connection
    real = {"logon": parse_address(realm.address), "world": realm.world_address}
    servers = [
        await loop.create_server(lambda name=name: _End(proxy, name, "c2s", real[name]), HOST, 0)
        for name in real
    ]
    logon, world = (Address(HOST, server.sockets[0].getsockname()[1]) for server in servers)
    proxy.address = str(logon)

    async def connect_to_ours(protocol, *address, **options):
        if address not in (logon, world, *real.values()):  # from a corrupt realm list
            raise ConnectionRefusedError
        return await connect(protocol, *address, **options)

    with (
        mock.patch.object(realm, "world_address", world),
        mock.patch.object(loop, "create_connection", connect_to_ours),
        mock.patch.object(loop, "call_exception_handler", errors.append),
    ):
        try:
            yield proxy
            assert not ticker()._phase_of, "a listener still ticks"
            await asyncio.sleep(2 * TICK)
            assert not proxy.ends, "a socket is still open"
            assert not (leaked := asyncio.all_tasks() - tasks), leaked
            assert not (timers := list(filter(_is_the_clients, loop._scheduled))), timers
            gc.collect(1)  # an exception that nobody retrieved is reported now
            assert not errors, errors
        finally:
            for server in servers:
                server.close()
            proxy.cut()
            await asyncio.sleep(0)


def _is_the_clients(timer):
    module = getattr(timer._callback, "__module__", None) or ""
    return not timer.cancelled() and not module.startswith(("wowprobe.sandbox", "asyncio.timeouts"))


def faults(clean, kinds, rng):
    """Each kind of fault, at the start of each write of a `clean` proxy and somewhere inside it."""
    for (server, way), writes in clean.writes.items():
        for write in writes:
            for kind in kinds:
                for at in (write.start, rng.choice(write)):
                    amounts = (3, 14, 40) if kind == "delay" else (1, 0x40, 0x80, 0xFF)
                    yield Fault(kind, server, way, at, rng.choice(amounts))
