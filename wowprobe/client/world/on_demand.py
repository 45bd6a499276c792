"""Subjects that most bots never use. Each is imported and made when it is first needed."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from wowprobe.client.world.subject import Subject, routes

if TYPE_CHECKING:
    from wowprobe.client.world import World

S = TypeVar("S", bound=Subject)


class Waker(Subject):
    """Makes a subject when a message for it comes unasked, and hands it that first one."""

    def _wake(self, message: Any, *, name: str, subject: str) -> None:
        if subject not in vars(self._world):
            made = getattr(self._world, subject)
            for handled, method in made._handlers:
                if handled == name:
                    method(made, message)


class OnDemand(Generic[S]):
    """An attribute of `World`: a class by its path, and the messages that come for it unasked."""

    def __init__(self, path: str, *unasked: str) -> None:
        self._path, self.unasked = path, unasked

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name
        Waker._handlers += tuple(
            (message, partial(Waker._wake, name=message, subject=name)) for message in self.unasked
        )

    @property
    def kind(self) -> type[S]:
        module, _, name = self._path.rpartition(".")
        kind: type[S] = getattr(import_module(f"{__package__}.{module}"), name)
        return kind

    @overload
    def __get__(self, world: None, owner: type) -> Self: ...
    @overload
    def __get__(self, world: "World", owner: type) -> S: ...
    def __get__(self, world: "World | None", owner: type) -> Self | S:
        if world is None:
            return self
        subject = vars(world)[self._name] = self.kind(world)
        if subject._handlers:
            session = world.session
            session.subjects += (subject,)
            session.routes = routes(tuple(map(type, session.subjects)))
        return subject
