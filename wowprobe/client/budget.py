"""The memory that a server has made one session hold.

It is weighed as a whole, by following references, so that no list, cache or log of any subject has
to keep an account of its own, and a new one cannot forget to.
"""

import gc
import sys
from asyncio import TimerHandle
from collections import deque
from collections.abc import Iterable
from functools import cache, partial
from io import BytesIO
from types import CellType, FunctionType, MethodType
from weakref import ReferenceType

from wowprobe.protocol.wire import Packed

MAX_HELD = 64 * 2**20
"""Bytes. docs/reference.md has what real servers need."""
WEIGH_EVERY = 2**19
"""Bytes of messages, as inflated. A bot that stands alone does not get so many in hours."""

_VALUES = (int, float, str, bytes, BytesIO)
_COLLECTIONS = (dict, list, tuple, set, deque)
_CALLBACKS = (FunctionType, MethodType, partial)
_POINT = 4
_OURS = "wowprobe.client."
_PLAIN = ("builtins", "collections", "construct.", "wowprobe.")
"""The modules of collections that are not a user's."""


class Unweighed:
    """A part of the client that bots share, or through which the weighing would reach those."""


@cache
def _is_value(kind: type) -> bool:
    return issubclass(kind, _VALUES)


@cache
def _is_holder(kind: type) -> bool:
    if kind.__module__.startswith(_OURS):
        return not issubclass(kind, Unweighed)
    if issubclass(kind, _COLLECTIONS):
        return kind.__module__.startswith(_PLAIN)
    return kind in (*_CALLBACKS, CellType, ReferenceType, TimerHandle, Packed)


def _held_by(holder: object) -> Iterable[object]:
    if isinstance(holder, dict):  # the collector leaves out keys that are all text
        return (*dict.keys(holder), *dict.values(holder))
    if isinstance(holder, ReferenceType):
        return (holder(),)
    if isinstance(holder, _CALLBACKS):
        code = holder.func if isinstance(holder, partial) else holder
        if not str(getattr(code, "__module__", "")).startswith(_OURS):
            return ()  # what a user's listener keeps is not the server's doing
        if isinstance(holder, FunctionType):
            return holder.__closure__ or ()
    return gc.get_referents(holder)


def weigh(*roots: object) -> int:
    """Bytes, on the high side: a number or a text counts wherever it is used."""
    total, seen, waiting = 0, set[int](), list[object]([roots])
    while waiting and total <= MAX_HELD:
        for part in _held_by(waiting.pop()):
            kind: type = type(part)
            if _is_value(kind):
                total += sys.getsizeof(part)
            elif _is_holder(kind) and id(part) not in seen:
                if not (type(part) is tuple and len(part) <= _POINT):  # too many to note
                    seen.add(id(part))
                total += sys.getsizeof(part)
                waiting.append(part)
    return total
