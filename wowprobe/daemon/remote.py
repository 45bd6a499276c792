"""A client of the control API."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from wowprobe.errors import (
    ActionError,
    DeadlineError,
    DisconnectedError,
    InputError,
    ProtocolError,
    ServerError,
    UnreachableError,
)
from wowprobe.protocol.address import Address

_ERRORS = {400: InputError, 404: InputError, 413: InputError, 409: ActionError, 429: ActionError}


class Remote:
    def __init__(self, address: Address, token: str, timeout: float) -> None:
        self._address, self._token, self._timeout = address, token, timeout

    async def ask(self, path: str, body: object = None, *, patient: bool = False) -> Any:
        """GET, or with a body POST. If `patient`, the answer may take as long as the work does."""
        async with self._request(path, body, patient) as response:
            return await response.json()

    async def follow(self, path: str) -> AsyncIterator[Any]:
        async with self._request(path, None, True) as response:
            async for line in response.content:
                yield json.loads(line)
        raise DisconnectedError("The daemon has ended its stream of events.")

    @asynccontextmanager
    async def _request(
        self, path: str, body: object, patient: bool
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        where = f"the daemon at {self._address}"
        try:
            async with aiohttp.request(
                "GET" if body is None else "POST",
                f"http://{self._address}{path}",
                json=body,
                headers={"Authorization": f"Bearer {self._token}"},
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(None if patient else self._timeout, self._timeout),
            ) as response:
                if response.status == 401:
                    raise ServerError(f"The token is not that of {where}. Set WOWPROBE_TOKEN.")
                if response.status >= 300:
                    raise _ERRORS.get(response.status, ServerError)(
                        (await response.json())["error"]
                    )
                yield response
        except TimeoutError:
            raise DeadlineError(f"Waited {self._timeout:g} s for {where}.") from None
        except aiohttp.ClientConnectorError:
            raise UnreachableError(f"Cannot reach {where}. Check --listen.") from None
        except (aiohttp.ClientResponseError, ValueError, KeyError):
            raise ProtocolError(f"What answers at {self._address} is no wowprobe daemon.") from None
        except aiohttp.ClientError:
            raise DisconnectedError(f"The connection to {where} ended.") from None
