"""That an event does not happen."""

from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from wowprobe.client.assertions.watch import Watch, logged
from wowprobe.client.events import Event, in_short
from wowprobe.client.pending import at_once, begun

if TYPE_CHECKING:
    from wowprobe.client.world import World


@asynccontextmanager
async def absence(
    world: "World",
    kinds: tuple[type, ...],
    where: Callable[[Any], object] | None,
    seconds: float,
    line: str,
) -> AsyncIterator[None]:
    """The seconds count from when the server has handled the block's last request."""
    __tracebackhide__ = True
    begun(world.session, line)
    came: list[Any] = []
    errors: list[Exception] = []

    def offer(item: Any) -> None:
        try:
            if not came and isinstance(item, kinds) and (where is None or at_once(where(item))):
                came.append(item)
        except Exception as error:  # a test that cannot run has shown no absence
            errors[:] = [error]

    what = " or ".join(kind.__name__ for kind in kinds)
    with ExitStack() as stack:
        for base in {Event if issubclass(kind, Event) else kind for kind in kinds}:
            stack.callback(world.session.listeners.add(base, offer))
        watch = stack.enter_context(Watch(world))
        yield
        stack.enter_context(logged(world.session, f"expect_no({what})", PurePath(line).name))
        if not came:
            world.body.check_in_world()
            await world.barrier.settle()
        watch.start(lambda: came or errors)
        await watch.passes_within(seconds)
        if errors:
            raise errors[0]
        if came:
            seen = in_short(came[0]) if isinstance(came[0], Event) else repr(came[0])
            raise watch.failure(f"Expected no {what}", seen)
