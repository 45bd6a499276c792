"""The one way to send a request, and to tell its answer from a refusal and from silence."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, NamedTuple, Protocol

from wowprobe.client.session import Session
from wowprobe.client.stream import settle
from wowprobe.client.throttle import Throttle
from wowprobe.errors import (
    ActionError,
    DeadlineError,
    IgnoredError,
    RefusedError,
    UnsupportedError,
    WowprobeError,
)
from wowprobe.protocol.reasons import Reason

Fields = Mapping[str, Any]
Tests = Mapping[str, Callable[[Any], object]]
"""By a message's name, a function of its fields."""
Refusals = Mapping[str, Callable[[Any], Reason | None]]

LATE_ANSWER = 1.0
"""Seconds. An answer that waits for the database, or for a script, comes out of order."""
_SCARCE = 2
_UPDATES = ("SMSG_UPDATE_OBJECT", "SMSG_COMPRESSED_UPDATE_OBJECT", "SMSG_DESTROY_OBJECT")


class Reply(NamedTuple):
    name: str
    fields: Any


_NO_REPLY = Reply("", None)


class Order(Protocol):
    """What shows how far the server has got with what we sent."""

    async def catch_up(self) -> None: ...
    async def read(self) -> None: ...
    async def settle(self, *, sight: bool = True, answered: bool = False) -> None: ...


def always(fields: object) -> bool:
    return True


def cannot(doing: str, reason: object) -> ActionError:
    """For what the bot's own state rules out."""
    return ActionError(f"Cannot {doing}: {reason}.")


def refused(doing: str, reason: Reason) -> RefusedError:
    return RefusedError(f"Cannot {doing}: {reason.text}.", reason=reason.text, code=reason.code)


class Requests:
    """An answer does not name its request, so there is one at a time.

    A request whose caller is cancelled keeps its turn, so that its answer reaches nobody else.
    Without an `order`, as on the character screen, silence ends in a DeadlineError.
    """

    def __init__(self, session: Session, order: Order | None = None) -> None:
        self._session, self._order = session, order
        self._turn = asyncio.Lock()
        self._may_answer_late = False
        self._paces: dict[str, Throttle] | None = None

    async def tell(self, request: str, /, **fields: Any) -> None:
        """Send a request that has no answer, and wait until the state shows what it did."""
        await self.ask(f"send {request}", request, fields, silence=None)

    async def ask(
        self,
        doing: str,
        request: str,
        fields: Fields | Sequence[Fields],
        answers: Tests | None = None,
        *,
        until: Callable[[], object] | None = None,
        refusals: Refusals | None = None,
        silence: str | None = "",
        settles: bool = True,
        sight: bool = True,
        marker: str | None = None,
        scarce: bool = False,
    ) -> Reply:
        """Send a request, or several of one kind. Returns the first of `answers` to pass its test.

        `until` is a test of the bot's state that counts as an answer. Each of `refusals` gives the
        server's reason, if its message is one. `silence` is the likely reason if nothing comes;
        with None, that is no failure. `settles` is off for a request that changes nothing.
        `marker` is a request to send next, whose answer is among `answers`. A `scarce` request is
        one of which the cores that count them allow only three a second.
        """
        session, order = self._session, self._order
        if (message := session.codec.client.get(request)) is None:
            raise UnsupportedError(f"Cannot {doing}: build {session.build} has no {request}.")
        each = [fields] if isinstance(fields, Mapping) else fields
        bodies = [message.encode(**values) for values in each]
        tests = {**(dict.fromkeys(_UPDATES, lambda _: until()) if until else {}), **(answers or {})}
        with ExitStack() as turn:
            await self._turn.acquire()
            turn.callback(self._turn.release)
            if scarce and session.core.limits.requests:
                await self._pace(request)
            await self._get_ready()
            outcome = turn.enter_context(self.watching(doing, tests, refusals or {}))
            for body in bodies:
                session.write(message.opcode, body)
            if marker is not None:
                session.send(marker)
            quiet = self._notice_silence(outcome, request, expected=silence is None, sight=sight)
            turn.callback(session.loop.create_task(quiet).cancel)
            rest = turn.pop_all()
        outcome.add_done_callback(lambda _: rest.close())
        await asyncio.wait([outcome])  # unlike a plain await, a cancellation leaves it alone
        reply = outcome.result()
        if reply is _NO_REPLY:
            if silence is not None and not (until and until()):
                raise IgnoredError(f"Cannot {doing}: {silence or 'the server ignored it'}.")
        elif settles and order is not None:
            await order.settle(sight=sight, answered=len(bodies) == 1)
        return reply

    @contextmanager
    def watching(
        self, doing: str, answers: Tests, refusals: Refusals
    ) -> Iterator["asyncio.Future[Reply]"]:
        """A future for the first answer, which fails at the first refusal."""
        outcome: asyncio.Future[Reply] = self._session.loop.create_future()

        def offer(name: str, fields: Any) -> None:
            if outcome.done():
                return
            if name in refusals and (reason := refusals[name](fields)):
                outcome.set_exception(refused(doing, reason))
            elif name in answers and answers[name](fields):
                outcome.set_result(Reply(name, fields))

        with ExitStack() as stops:
            for name in {*answers, *refusals}:
                stops.callback(self._session.handlers.add(name, partial(offer, name)))
            try:
                yield outcome
            finally:
                outcome.cancel()  # this also keeps asyncio from logging a failure left unread

    async def _pace(self, request: str) -> None:
        self._paces = self._paces or {}
        throttle = self._paces.setdefault(request, Throttle(_SCARCE))
        if delay := throttle.delay(self._session.now()):
            await self._session.sleep(delay)

    async def _get_ready(self) -> None:
        self._session.check_open()
        if self._order is not None:
            await self._order.catch_up()
            if self._may_answer_late:
                await self._order.read()
                self._may_answer_late = False

    async def _notice_silence(
        self, outcome: "asyncio.Future[Reply]", request: str, *, expected: bool, sight: bool
    ) -> None:
        session, order = self._session, self._order
        try:
            if order is None:
                await session.wait(session.loop.create_future(), f"an answer to {request}")
            else:
                if not expected:
                    await order.read()
                    await session.sleep(LATE_ANSWER)
                await order.settle(sight=sight)
        except WowprobeError as error:
            self._may_answer_late = isinstance(error, DeadlineError)
            if not outcome.done():
                outcome.set_exception(error)
        else:
            settle(outcome, _NO_REPLY)
