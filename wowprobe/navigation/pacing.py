"""Long work is a generator that yields between short pieces. It runs at once, or in slices."""

import asyncio
from collections.abc import Generator
from time import perf_counter
from typing import TypeVar
from weakref import WeakKeyDictionary

T = TypeVar("T")
Work = Generator[None, None, T]

_SLICE = 0.002
_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


def finish(work: Work[T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as stop:
        result: T = stop.value
        return result


async def in_slices(work: Work[T]) -> T:
    """Do the work between the loop's other tasks.

    A thread would be worse: the loop would wait 5 ms for the interpreter after each socket call.
    All who plan take turns, so a thousand of them hold the loop up no longer than one.
    """
    loop = asyncio.get_running_loop()
    turn = _turns.setdefault(loop, asyncio.Lock())
    while True:
        async with turn:
            await asyncio.sleep(0)
            until = perf_counter() + _SLICE
            try:
                next(work)
                while perf_counter() < until:
                    next(work)
            except StopIteration as stop:
                result: T = stop.value
                return result
