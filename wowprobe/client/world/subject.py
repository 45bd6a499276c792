"""The base of a subject: a piece of state, and the messages that change it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

if TYPE_CHECKING:
    from wowprobe.client.world import World

Handler = TypeVar("Handler", bound=Callable[[Any, Any], None])


def handles(*names: str) -> Callable[[Handler], Handler]:
    """Have a subject's method called with the fields of each of these messages."""

    def mark(method: Handler) -> Handler:
        method.handles = names  # type: ignore[attr-defined]
        return method

    return mark


class Subject:
    _handlers: ClassVar[dict[str, tuple[str, ...]]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: m.handles for name, m in vars(cls).items() if hasattr(m, "handles")}
        cls._handlers = cls._handlers | own

    def __init__(self, world: "World") -> None:
        self._world = world
        self._session = world.session
        handlers = world.session.handlers
        for method, names in self._handlers.items():
            one = (getattr(self, method),)
            for name in names:
                handlers[name] = handlers[name] + one if name in handlers else one
