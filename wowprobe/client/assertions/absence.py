"""That an event does not happen."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from wowprobe.client.assertions.watch import Watch
from wowprobe.client.events import Event, in_short

if TYPE_CHECKING:
    from wowprobe.client.world import World


@asynccontextmanager
async def absence(
    world: "World", kinds: tuple[type, ...], where: Callable[[Any], object] | None, seconds: float
) -> AsyncIterator[None]:
    """The seconds count from when the server has handled the block's last request."""
    __tracebackhide__ = True
    came: list[Any] = []
    errors: list[Exception] = []

    def offer(item: Any) -> None:
        try:
            if not came and isinstance(item, kinds) and (where is None or where(item)):
                came.append(item)
        except Exception as error:  # a test that cannot run has shown no absence
            errors[:] = [error]

    bases = {Event if issubclass(kind, Event) else kind for kind in kinds}
    stops = [world.session.listeners.add(base, offer) for base in bases]
    try:
        with Watch(world) as watch:
            yield
            if not came:
                world.body.check_in_world()
                await world.barrier.settle()
            watch.start(lambda: came or errors)
            await watch.passes_within(seconds)
    finally:
        for stop in stops:
            stop()
    if errors:
        raise errors[0]
    if came:
        what = " or ".join(kind.__name__ for kind in kinds)
        raise watch.failure(
            f"Expected no {what}",
            in_short(came[0]) if isinstance(came[0], Event) else repr(came[0]),
        )
