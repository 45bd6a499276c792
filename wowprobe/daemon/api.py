"""The control API over HTTP."""

import asyncio
import hmac
import json
import logging
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from wowprobe.automation.actions import parse_action, perform
from wowprobe.config.toml import convert
from wowprobe.daemon.doorman import BACKLOG, IDLE_SECONDS, Doorman
from wowprobe.daemon.fleet import Fleet
from wowprobe.daemon.hub import Backlog
from wowprobe.daemon.keeper import Keeper
from wowprobe.daemon.metrics import registry
from wowprobe.daemon.prober import Request, Run
from wowprobe.errors import ActionError, DeadlineError, InputError, ServerError, WowprobeError
from wowprobe.log import log
from wowprobe.protocol.address import Address

MAX_BODY = 64 * 1024
MAX_LISTENERS = 64
MAX_ACTIONS_AT_ONCE = 16
"""For each bot."""

_OPEN = ("/healthz", "/metrics")
_STATUSES = ((InputError, 400), (DeadlineError, 504), (ServerError, 502), (WowprobeError, 409))


class _Api:
    def __init__(self, fleet: Fleet, token: str) -> None:
        self._fleet, self._token, self._registry = fleet, token.encode(), registry(fleet)
        self.doorman = Doorman()

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Checks the token, and turns every error into JSON."""
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        right = hmac.compare_digest(given.strip().encode(errors="replace"), self._token)
        if right := right and scheme.lower() == "bearer":
            self.doorman.trust(request.protocol)
        else:
            self.doorman.watch(request.protocol)
        if request.path not in _OPEN and not right:
            body = {"error": "Send the daemon's token as `Authorization: Bearer TOKEN`."}
            return web.json_response(body, status=401, headers={"WWW-Authenticate": "Bearer"})
        try:
            return await handler(request)
        except web.HTTPError as error:
            return web.json_response({"error": error.text}, status=error.status)
        except WowprobeError as error:
            status = next(status for kind, status in _STATUSES if isinstance(error, kind))
            return web.json_response({"error": str(error)}, status=status)

    async def health(self, request: web.Request) -> web.Response:
        states = Counter(keeper.state for keeper in self._fleet.keepers.values())
        return web.json_response({"status": "ok", "bots": states})

    async def metrics(self, request: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=generate_latest(self._registry), headers=headers)

    async def bots(self, request: web.Request) -> web.Response:
        return web.json_response({"bots": [k.summary() for k in self._fleet.keepers.values()]})

    async def bot(self, request: web.Request) -> web.Response:
        return web.json_response(self._keeper(request.match_info["name"]).details())

    async def act(self, request: web.Request) -> web.Response:
        """Answers when the action is done. Hanging up cancels it."""
        keeper = self._keeper(request.match_info["name"])
        action = parse_action(await _body(request))
        if keeper.bot is None:
            raise ActionError(
                f"{keeper.account} is {keeper.state}, not online. {keeper.error or ''}".strip()
            )
        if keeper.busy >= MAX_ACTIONS_AT_ONCE:
            raise web.HTTPTooManyRequests(text=f"{keeper.busy} actions of this bot are under way.")
        keeper.busy += 1
        try:
            return web.json_response(await perform(keeper.bot, action))
        finally:
            keeper.busy -= 1

    async def start_probes(self, request: web.Request) -> web.Response:
        wanted = convert(await _body(request), Request, "The request")
        self._fleet.check_probe_accounts()
        return web.json_response((await self._fleet.prober.start(wanted)).summary(), status=202)

    async def runs(self, request: web.Request) -> web.Response:
        return web.json_response({"runs": [run.summary() for run in self._fleet.prober.runs]})

    async def run(self, request: web.Request) -> web.Response:
        run = self._run(request.match_info["id"])
        if "wait" in request.query:
            await run.done.wait()
        return web.json_response(run.to_json())

    async def events(self, request: web.Request) -> web.StreamResponse:
        name, hub = request.query.get("bot"), self._fleet.hub
        only = self._keeper(name).account if name else None
        if len(hub) >= MAX_LISTENERS:
            raise web.HTTPTooManyRequests(text=f"The daemon has {MAX_LISTENERS} listeners.")
        response, backlog = web.StreamResponse(), Backlog()
        response.content_type = "application/x-ndjson"
        with hub.listening(backlog.put, only, chatty="all" in request.query):
            await response.prepare(request)
            try:
                while True:
                    lines = await backlog.take()
                    await response.write(
                        "".join(f"{json.dumps(line)}\n" for line in lines).encode()
                    )
            except ConnectionError:
                return response

    def _keeper(self, name: str) -> Keeper:
        if (keeper := self._fleet.keepers.get(name.lower())) is None:
            raise web.HTTPNotFound(
                text=f"There is no bot {name[:40]!r}. Bots go by their accounts."
            )
        return keeper

    def _run(self, id: str) -> Run:
        for run in reversed(self._fleet.prober.runs):
            if id in ("latest", str(run.id)):
                return run
        raise web.HTTPNotFound(text=f"There is no probe run {id[:40]!r}.")


async def _body(request: web.Request) -> Any:
    try:
        return json.loads(await request.read() or b"{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"The body is not JSON: {error}.") from None


def _without_request(record: logging.LogRecord) -> bool:
    """aiohttp quotes a request that it cannot parse, and that may hold the token or part of it."""
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, HttpProcessingError | web.RequestPayloadError):
        log.warning("Refused a malformed HTTP request", fault=type(error).__name__)
        return False
    return True


@asynccontextmanager
async def serving(fleet: Fleet, address: Address, token: str) -> AsyncIterator[Address]:
    """Yields the address that it listens on."""
    api = _Api(fleet, token)
    app = web.Application(middlewares=[api.guard], client_max_size=MAX_BODY)
    app.add_routes(
        [
            web.get("/healthz", api.health),
            web.get("/metrics", api.metrics),
            web.get("/v1/bots", api.bots),
            web.get("/v1/bots/{name}", api.bot),
            web.post("/v1/bots/{name}/actions", api.act),
            web.get("/v1/probes", api.runs),
            web.post("/v1/probes", api.start_probes),
            web.get("/v1/probes/{id}", api.run),
            web.get("/v1/events", api.events, allow_head=False),
        ]
    )
    logger = logging.getLogger("wowprobe.http")
    logger.addFilter(_without_request)
    runner = web.AppRunner(
        app,
        logger=logger,
        access_log=None,
        handler_cancellation=True,
        shutdown_timeout=0.2,
        keepalive_timeout=IDLE_SECONDS,
    )
    await runner.setup()
    connect, loop = runner.server, asyncio.get_running_loop()
    assert connect is not None
    async with AsyncExitStack() as stack:
        stack.push_async_callback(runner.cleanup)
        stack.callback(api.doorman.close)
        try:
            server = await loop.create_server(
                lambda: api.doorman.watch(connect()), address.host, address.port, backlog=BACKLOG
            )
        except OSError as error:
            raise InputError(f"Cannot listen on {address}: {error.strerror}.") from None
        stack.callback(server.close)
        yield Address(address.host, server.sockets[0].getsockname()[1])
