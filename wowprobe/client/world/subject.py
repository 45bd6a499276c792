"""The base of a subject: a piece of state, the messages that change it, and its actions."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from wowprobe.client.session import Routes

if TYPE_CHECKING:
    from wowprobe.client.world import World

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[[Any, Any], None])


# What a subject announces to those in the folders above its own, which it may not call.
LEFT_MAP = "left the map"
OWN_FIELDS = "own fields"
"""With the fields that came, and whether they are all of them."""
OWN_CHANGES = "own changes"
"""With the old values of those of the bot's fields whose change is an event."""
LET_GO = "let go"
"""With the guid of the vehicle that the bot no longer steers."""
SEATED = "seated"
"""With the bot's new place on a vehicle, and the spline that takes it there."""


def handles(*names: str) -> Callable[[Handler], Handler]:
    """Have a subject's method called with the fields of each of these messages."""

    def mark(method: Handler) -> Handler:
        method.handles = names  # type: ignore[attr-defined]
        return method

    return mark


def family(
    method: Callable[[Any, Any, T], None], members: Mapping[str, T]
) -> Iterator[tuple[str, Callable[[Any, Any], None]]]:
    """Rows of `_handlers` for messages that differ in one value, which `method` gets last."""

    def bound(value: T) -> Callable[[Any, Any], None]:
        return lambda subject, message: method(subject, message, value)

    return ((name, bound(value)) for name, value in members.items())


class Subject:
    _handlers: ClassVar[tuple[tuple[str, Callable[[Any, Any], None]], ...]] = ()
    """Each message's name and its method. Those that `@handles` marks are added."""

    def __init_subclass__(cls) -> None:
        marked = [method for method in vars(cls).values() if hasattr(method, "handles")]
        cls._handlers += tuple((name, method) for method in marked for name in method.handles)

    def __init__(self, world: "World") -> None:
        self._world = world
        self._session = world.session
        self._session.log_calls(self, self._label)

    def _label(self) -> str:
        parts = vars(self._world).items()
        return next((name for name, part in parts if part is self), type(self).__name__.lower())

    def _announce(self, name: str, value: object) -> None:
        """Call the methods that `handles` marks with this name, as for a message."""
        session = self._session
        for index, method in session.routes.get(name, ()):
            method(session.subjects[index], value)


@cache
def routes(kinds: tuple[type[Subject], ...]) -> Routes:
    """Which method of which of these takes each message. All bots share the one table."""
    table: Routes = {}
    for index, kind in enumerate(kinds):
        for name, method in kind._handlers:
            table[name] = (*table.get(name, ()), (index, method))
    return table
