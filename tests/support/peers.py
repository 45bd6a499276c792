"""Servers that follow a script, for what the sandbox would never send."""

import asyncio
from contextlib import asynccontextmanager, suppress


@asynccontextmanager
async def listening(talk):
    """Runs `await talk(reader, writer)` for each connection. Yields the address."""
    tasks = set()

    async def serve(reader, writer):
        tasks.add(asyncio.current_task())
        with suppress(ConnectionError, asyncio.IncompleteReadError, asyncio.CancelledError):
            await talk(reader, writer)
        writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    try:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks)


def answering(*replies, hang_up=False):
    """A server that answers each request with the next of these."""

    async def talk(reader, writer):
        for reply in replies:
            await reader.read(4096)
            writer.write(reply)
        if not hang_up:
            while await reader.read(4096):
                pass

    return listening(talk)


async def closed_port():
    async with answering() as address:
        return address
