"""The same scenarios on Locust. Import this only from a locustfile: Locust patches the process.

All users of one worker share one asyncio loop, which runs in a greenlet of its own.
"""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any, ClassVar

from wowprobe.errors import InputError, WowprobeError

try:
    from locust import User, between, events, task
    from locust.env import Environment
    from locust.runners import STATE_MISSING, MasterRunner, WorkerRunner
except ImportError:
    raise InputError("This needs Locust. Install wowprobe with its extra `locust`.") from None

from wowprobe.client.bot import Bot
from wowprobe.client.route_tables import RouteTables
from wowprobe.client.temporary import Access
from wowprobe.config.settings import load_settings
from wowprobe.daemon.crowd import Crowd, Measure, Stage
from wowprobe.daemon.scenario import walk_about
from wowprobe.daemon.tally import describe
from wowprobe.dbc import GameData

_LEASE, _GRANT, _RETURN = "wowprobe_lease", "wowprobe_grant", "wowprobe_return"
_PATIENCE = 30.0

_asking: dict[int, Future[int]] = {}
_questions = count()


class _Worker:
    """One process's crowd, and its meter, which writes into Locust's statistics."""

    def __init__(self, environment: Environment, host: str | None) -> None:
        settings = load_settings(server=host or None)
        if not (settings.account and settings.password):
            raise InputError("Set WOWPROBE_ACCOUNT and WOWPROBE_PASSWORD for each worker.")
        data = GameData(settings.data, settings.game_build) if settings.data else None
        self.account = settings.account
        self._fire: Any = environment.events.request.fire
        access = Access.from_settings(settings, settings.password)
        self.crowd = Crowd(access, self, data=data, tables=RouteTables.from_settings(settings))
        self.loop = _loop()
        self._measuring = asyncio.run_coroutine_threadsafe(self.crowd.measure(), self.loop)

    def sample(self, measure: Measure, seconds: float) -> None:
        if self.crowd.online or measure != "tick_lateness":
            self._fire(
                request_type="wow", name=measure, response_time=seconds * 1000, response_length=0
            )

    def error(self, stage: Stage, error: Exception) -> None:
        cause = WowprobeError(describe(error))
        self._fire(
            request_type="wow", name=stage, response_time=None, response_length=0, exception=cause
        )


_worker = cache(_Worker)
_starting = threading.Lock()  # starting the loop lets other users run


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()  # under Locust, a greenlet
    return loop


class BotUser(User):
    """Subclass this in a locustfile, and override `scenario`. `--host` is the logon server."""

    abstract: ClassVar[bool] = True  # type: ignore[misc]
    wait_time = between(1, 5)  # before logging in again after a lost session

    _number: int | None = None
    _playing: Future[None] | None = None
    _task: asyncio.Task[Any] | None = None

    async def scenario(self, bot: Bot) -> None:
        """Runs once for each login. The bot then stays until the user is stopped."""
        await walk_about(bot)

    @task
    def play(self) -> None:
        with _starting:
            worker = _worker(self.environment, self.host)
        if self._number is None:
            self._number = self._lease()

        async def session() -> None:
            self._task = asyncio.current_task()
            with suppress(asyncio.CancelledError):
                await worker.crowd.play(f"{worker.account}{self._number}", self.scenario)

        self._playing = asyncio.run_coroutine_threadsafe(session(), worker.loop)
        self._playing.result()

    def on_stop(self) -> None:
        """The account goes back only once its bot is out."""
        if self._playing is not None:
            # By the second callback, a session that was just asked for has begun.
            loop = _loop()
            loop.call_soon_threadsafe(loop.call_soon, lambda: self._task and self._task.cancel())
            with suppress(TimeoutError):
                self._playing.result(_PATIENCE)
        if self._number is not None:
            self.environment.runner.send_message(_RETURN, self._number)

    def _lease(self) -> int:
        question = next(_questions)
        answer = _asking[question] = Future()
        try:
            self.environment.runner.send_message(_LEASE, question)
            return answer.result(_PATIENCE)
        finally:
            del _asking[question]


@events.init.add_listener  # type: ignore[untyped-decorator,unused-ignore]
def _share_accounts(environment: Environment, **others: object) -> None:
    """The master hands out the lowest free number, so N users need just the accounts 1 to N."""
    runner, holders = environment.runner, dict[int, str]()
    assert runner is not None

    def is_free(number: int) -> bool:
        if number not in holders or not isinstance(runner, MasterRunner):
            return number not in holders
        return (
            holders[number] not in runner.clients
            or runner.clients[holders[number]].state == STATE_MISSING
        )

    def lease(msg: Any, **others: object) -> None:
        number = next(filter(is_free, count(1)))
        holders[number] = msg.node_id
        runner.send_message(_GRANT, [msg.data, number], msg.node_id)

    def grant(msg: Any, **others: object) -> None:
        question, number = msg.data
        if question in _asking:
            _asking[question].set_result(number)
        else:  # the user was stopped while it waited
            runner.send_message(_RETURN, number)

    def take_back(msg: Any, **others: object) -> None:
        if holders.get(msg.data) == msg.node_id:
            del holders[msg.data]

    if not isinstance(runner, WorkerRunner):
        runner.register_message(_LEASE, lease)
        runner.register_message(_RETURN, take_back)
    if not isinstance(runner, MasterRunner):
        runner.register_message(_GRANT, grant)
