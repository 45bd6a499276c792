"""What wowprobe's own layers need of a Bot, beyond what scripts get. Nothing here is public."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Literal

from wowprobe.client.bot import Bot
from wowprobe.client.events import Event
from wowprobe.client.gm.sweeps import SweepGm
from wowprobe.client.pending import never_run
from wowprobe.client.stream import Stop
from wowprobe.client.world.movement.checker import Mode
from wowprobe.client.world.movement.path import Path
from wowprobe.client.world.movement.state import Gait
from wowprobe.client.world.movement.travel import Travel
from wowprobe.client.world.movement.walker import WalkEnd
from wowprobe.client.world.npcs.menus import Menu
from wowprobe.client.world.npcs.taxis import Taxis
from wowprobe.client.world.objects.kinds import WorldObject
from wowprobe.client.world.objects.sight import Target
from wowprobe.client.world.objects.templates import Key
from wowprobe.cores import Core
from wowprobe.errors import ActionError, RefusedError
from wowprobe.position import Point, Position
from wowprobe.triggers.latch import ExitLatch

TRAVEL_MESSAGES = frozenset(name for name, _ in Travel._handlers)
"""Those by which a server moves the bot, or keeps it out."""


class Controls:
    """It holds no state, so make one wherever it is needed."""

    def __init__(self, bot: Bot) -> None:
        self._bot, self._world, self._session = bot, bot._world, bot._session
        self._session.log_calls(self, "bot")

    def heading(self, text: str) -> None:
        """Mark in the recording that a check or a test starts here."""
        if self._session.actions is not None:
            self._session.actions.heading(text)

    @property
    def gm(self) -> SweepGm:
        return SweepGm(self._bot)

    @property
    def taxis(self) -> Taxis:
        return self._world.taxis

    @property
    def core(self) -> Core:
        return self._session.core

    @property
    def timeout(self) -> float:
        return self._session.timeout

    def now(self) -> float:
        return self._session.now()

    def never_run(self) -> list[str]:
        """The lines of a test whose assertion was made, but never awaited or entered."""
        return never_run(self._session)

    def check_open(self) -> None:
        """Raise why the session has ended, if it has."""
        self._session.check_open()

    def at_close(self, callback: Callable[[], object]) -> Stop:
        closing = self._session.on_close
        closing.append(callback)

        def stop() -> None:
            with suppress(ValueError):
                closing.remove(callback)

        return stop

    def emit(self, event: Event) -> None:
        self._session.emit(event)

    @property
    def unread(self) -> Counter[str]:
        """By name: the messages that could not be decoded or handled."""
        return self._session.unread.copy()

    @property
    def is_on_map(self) -> bool:
        """False between maps."""
        return self._world.body.ready

    @property
    def placed_at(self) -> float:
        """When the server last said where the bot is; minus infinity if it has not."""
        return self._world.body.jumped_at

    @property
    def is_walking(self) -> bool:
        return self._world.walker.busy or self._world.journeys.busy

    @property
    def is_halted(self) -> bool:
        """Whether a trigger is about to be sent, or has yet to be answered."""
        return self._world.body.gait is Gait.HALTED

    @property
    def latch(self) -> ExitLatch:
        return self._world.checker.latch

    @latch.setter
    def latch(self, latch: ExitLatch) -> None:
        self._world.checker.latch = latch

    @property
    def triggers_sent(self) -> int:
        return self._world.checker.sent

    def send_triggers(self, mode: Mode) -> None:
        self._world.checker.mode = mode

    async def walk(self, route: Iterable[Point]) -> WalkEnd:
        """As `Bot.walk_to`, with no wait for the objects around."""
        return await self._world.walker.walk(route, sight=False)

    def foresee(self, obj: WorldObject, seconds: float) -> Position | None:
        """Where it will be by then, as far as its present spline goes."""
        path, here = obj._place, obj.position
        if here and isinstance(path, Path):
            return Position(here.map, *path.pose(self.now() + seconds))
        return here

    async def click(self, npc: Target) -> Menu:
        """As `npcs.gossip`, with no wait for what the click may have changed."""
        return await self._bot.npcs._click(npc, settles=False)

    async def server_has(self, key: Key | tuple[Literal["spell"], int]) -> bool:
        """No query tells of a spell, so the bot learns it."""
        if key[0] == "spell":
            try:
                await self._bot.gm.learn(key[1])
            except ActionError as error:
                if isinstance(error, RefusedError) and self.gm.is_unavailable(error):
                    raise
                return False
            return True
        await self._world.names.fetch([key])
        return self._world.names.get(key) is not None

    async def round_trip(self) -> None:
        """Through the server's tick. A ping would show only its network thread."""
        await self._world.barrier.round_trip()

    async def read(self) -> None:
        """Wait until the server has acted on all that was sent."""
        await self._world.barrier.read()

    async def settle(self) -> None:
        """As `Bot.barrier`, with no wait for the objects around."""
        await self._world.barrier.settle(sight=False)

    async def look_around(self) -> None:
        """After a teleport that has settled, wait for the objects around."""
        await self._world.barrier.look_around()
