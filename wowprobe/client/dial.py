"""Opening TCP connections, a few at a time, with errors that say what to check."""

import asyncio
import os
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar
from weakref import WeakKeyDictionary

from wowprobe.errors import UnreachableError
from wowprobe.protocol.address import Address

T = TypeVar("T")

MAX_HANDSHAKES = 4
"""vmangos listens with a backlog of 5. Connections past that can hang for most of a minute."""

_gates: WeakKeyDictionary[asyncio.AbstractEventLoop, defaultdict[Address, asyncio.Semaphore]]
_gates = WeakKeyDictionary()


@asynccontextmanager
async def handshake_slot(address: Address) -> AsyncIterator[None]:
    """Hold this from connecting until the server has spoken. Each holder has its own deadline."""
    loop = asyncio.get_running_loop()
    gates = _gates.setdefault(loop, defaultdict(lambda: asyncio.Semaphore(MAX_HANDSHAKES)))
    async with gates[address]:
        yield


async def dial(
    connect: Callable[[str, int], Awaitable[T]],
    address: Address,
    timeout: float,
    who: str,
    tip: str,
) -> T:
    try:
        async with asyncio.timeout(timeout):
            return await connect(*address)
    except TimeoutError:
        cause = f"no answer in {timeout:g} s"
    except ConnectionRefusedError:
        cause = "the connection was refused"
    except OSError as error:
        # asyncio words its own errors. The C library has no words for Windows's numbers.
        known = (error.errno or 0) > 0 and not getattr(error, "winerror", None)
        cause = os.strerror(error.errno or 0) if known else str(error.strerror or error)
    raise UnreachableError(f"Cannot reach {who} at {address}: {cause.rstrip('.')}. {tip}")
