"""Sending a request, and telling its answer from a refusal and from silence."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from wowprobe.client.session import Reply
from wowprobe.client.stream import settle
from wowprobe.client.world.subject import Subject
from wowprobe.errors import ActionError, InputError, UnsupportedError, suggestion
from wowprobe.text import printable

if TYPE_CHECKING:
    from wowprobe.client.world import World

Tests = Mapping[str, Callable[[Any], object]]
"""By a message's name, a function of its fields."""

_UPDATES = ("SMSG_UPDATE_OBJECT", "SMSG_COMPRESSED_UPDATE_OBJECT", "SMSG_DESTROY_OBJECT")
_LONGEST_NAME = 100
_UNTIL_SILENT = 6
"""Round trips. Servers turn most requests down without a word, and this is how that shows."""


def always(fields: object) -> bool:
    return True


def cannot(doing: str, reason: object) -> ActionError:
    return ActionError(f"Cannot {doing}: {reason}.")


def check_count(count: int, most: int) -> None:
    if not (isinstance(count, int) and 1 <= count <= most):
        raise InputError(f"A count must be a whole number from 1 to {most:,}, not {count!r}.")


def check_name(name: str) -> str:
    """The name of a player or a channel, without the spaces around it."""
    if not 0 < len(name.strip().encode()) <= _LONGEST_NAME or printable(name) != name:
        raise InputError(f"{name!r} is not a name.")
    return name.strip()


def index_of(word: str, words: Sequence[str], what: str) -> int:
    wanted = word.strip().lower().replace("_", " ")
    if wanted not in words:
        raise InputError(f"Unknown {what} {word!r}. {suggestion(word, words)}")
    return words.index(wanted)


class Acting(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.in_world = True
        self._turn = asyncio.Lock()  # a refusal names no request, so there is one at a time

    def check_in_world(self) -> None:
        self._session.check_open()
        if not self.in_world:
            raise ActionError("The bot has logged out.")

    async def tell(self, request: str, /, **fields: Any) -> None:
        """Send a request that has no answer, and wait until the server has handled it."""
        await self.catch_up()
        self._session.send(request, **fields)
        await self._world.barrier.wait(3)

    async def ask(
        self,
        doing: str,
        request: str,
        fields: Mapping[str, Any],
        answers: Tests | None = None,
        *,
        until: Callable[[], object] | None = None,
        refusals: Tests | None = None,
        silence: str | None = "",
        settles: bool = False,
    ) -> Reply:
        """Send a request, and return the first of `answers` that passes its test.

        `until` is a test of the bot's state that counts as an answer. Each of `refusals` gives
        the server's reason, if its message is one. `silence` is the reason if nothing comes; with
        None, that is no failure. With `settles`, the fields that the action changed have come too.
        """
        if (message := self._session.codec.client.get(request)) is None:
            build = self._session.build
            raise UnsupportedError(f"Cannot {doing}: build {build} has no {request}.")
        body = message.encode(**fields)
        tests = {**(dict.fromkeys(_UPDATES, lambda _: until()) if until else {}), **(answers or {})}
        async with self._turn:
            await self.catch_up()
            with self.watching(doing, tests, refusals or {}) as outcome:
                self._session.write(message.opcode, body)
                quiet = partial(settle, outcome, Reply("", None))
                self._world.barrier.after(quiet, _UNTIL_SILENT, unless=outcome.done)
                reply = await self._session.wait(outcome, f"an answer to {request}")
        if not reply.name and silence is not None and not (until and until()):
            raise cannot(doing, silence or "the server ignored it")
        if settles:
            await self._world.barrier.wait()
        return reply

    @contextmanager
    def watching(
        self, doing: str, answers: Tests, refusals: Tests
    ) -> Iterator["asyncio.Future[Reply]"]:
        """A future for the first answer, which fails at the first refusal."""
        outcome: asyncio.Future[Reply] = self._session.loop.create_future()

        def offer(name: str, fields: Any) -> None:
            if outcome.done():
                return
            if name in refusals and (reason := refusals[name](fields)):
                outcome.set_exception(cannot(doing, reason))
            elif name in answers and answers[name](fields):
                outcome.set_result(Reply(name, fields))

        with ExitStack() as stops:
            for name in {*answers, *refusals}:
                stops.callback(self._session.handlers.add(name, partial(offer, name)))
            try:
                yield outcome
            finally:
                outcome.cancel()  # this also keeps asyncio from logging a failure left unread

    async def catch_up(self) -> None:
        """Wait until the server knows where the bot stands: it may read a request first."""
        self.check_in_world()
        body, barrier = self._world.body, self._world.barrier
        await body.wait_ready()
        if body.has_moved or body.jumped_at > barrier.handled_until:
            body.has_moved = False
            await barrier.wait()
