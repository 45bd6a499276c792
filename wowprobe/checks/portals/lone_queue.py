"""The switch by which one player gets a battleground. It holds for the whole server."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from wowprobe.cores.traits import Battlegrounds
from wowprobe.errors import RefusedError, WowprobeError
from wowprobe.log import log
from wowprobe.sweeping.worker import SetupError, Worker


class LoneQueue:
    """One for a run, so that a later session undoes what a lost one could not."""

    def __init__(self) -> None:
        self._was_off = False

    @asynccontextmanager
    async def switched_on(self, worker: Worker, rules: Battlegrounds) -> AsyncIterator[None]:
        """Afterwards it is as it was found, also if the block is cancelled."""
        try:
            await _to_its_end(self._switch_on(worker, rules))
            yield
        finally:
            if self._was_off:
                await _to_its_end(self._switch_off(worker, rules))

    async def _switch_on(self, worker: Worker, rules: Battlegrounds) -> None:
        try:
            is_on = await _toggle(worker, rules)
        except RefusedError as error:
            text = f"{error} It needs an account of level {rules.security}."
            raise SetupError("no-rights", text, by_design=True) from None
        except WowprobeError:
            _warn(rules)
            raise
        if is_on:
            self._was_off = True
            return
        await _toggle(worker, rules)
        if is_on is None:
            text = (
                f"The server does not answer `{rules.lone_queue}` in the stock words, so it is not"
                " known what that did. It was given again, to undo it."
            )
            raise SetupError("no-way-in", text, by_design=True)

    async def _switch_off(self, worker: Worker, rules: Battlegrounds) -> None:
        try:
            if await _toggle(worker, rules):  # somebody else had switched it off
                await _toggle(worker, rules)
        except WowprobeError:
            _warn(rules)
            raise
        self._was_off = False


async def _toggle(worker: Worker, rules: Battlegrounds) -> bool | None:
    """Says whether it is now on. None if the answer is not in the stock words."""
    for line in reversed(await worker.gm.run(rules.lone_queue)):
        if line.startswith((rules.says_on, rules.says_off)):
            return line.startswith(rules.says_on)
    return None


def _warn(rules: Battlegrounds) -> None:
    log.warning(f"`{rules.lone_queue}` may be left switched. Give it once, and read its answer")


async def _to_its_end(work: Coroutine[Any, Any, None]) -> None:
    """A cancellation waits for it. A toggle that is cut short leaves the state unknown."""
    task = asyncio.create_task(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(task, return_exceptions=True)
        raise
