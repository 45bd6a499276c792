"""The Bot: one character in the world, as scripts see it."""

import inspect
import math
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, overload

from wowprobe.client.assertions.absence import absence
from wowprobe.client.assertions.watch import check_seconds
from wowprobe.client.characters import CharacterScreen
from wowprobe.client.events import Event, LoggedOut
from wowprobe.client.gm import Gm
from wowprobe.client.keepalive import KeepAlive
from wowprobe.client.pending import written
from wowprobe.client.requests import Requests, always
from wowprobe.client.session import RawMessage
from wowprobe.client.stream import Expectation, Feed, Stop
from wowprobe.client.world import World
from wowprobe.client.world.movement.state import Change, Presence
from wowprobe.client.world.movement.walker import WalkEnd
from wowprobe.errors import ActionError, InputError, RefusedError
from wowprobe.position import Position, check_coordinates

if TYPE_CHECKING:
    from wowprobe.client.world.character.duel import Duel
    from wowprobe.client.world.character.locks import Locks
    from wowprobe.client.world.character.pet import Pet
    from wowprobe.client.world.character.stable import Stable
    from wowprobe.client.world.character.summons import Summons
    from wowprobe.client.world.character.talents import Talents
    from wowprobe.client.world.character.totems import Totems
    from wowprobe.client.world.character.vehicle import Vehicle
    from wowprobe.client.world.npcs.auctions import Auctions
    from wowprobe.client.world.npcs.bank import Bank
    from wowprobe.client.world.npcs.battle_queues import BattleQueues
    from wowprobe.client.world.npcs.guild_bank import GuildBank
    from wowprobe.client.world.npcs.mail import Mail
    from wowprobe.client.world.social.guild import Guild
    from wowprobe.client.world.social.rolls import Rolls
    from wowprobe.client.world.social.trading import Trading

E = TypeVar("E", bound=Event | RawMessage)

_LOGOUT_TIME = 25.0
"""Seconds. An ordinary account outside an inn takes 20."""


class Bot:
    """Made by `wowprobe.login`. A `timeout` of None is the one that was given there."""

    def __init__(self, world: World, characters: CharacterScreen, keepalive: KeepAlive) -> None:
        self._world, self._session, self._keepalive = world, world.session, keepalive
        self.characters = characters
        """The account's character screen. A server answers it only after `logout`."""
        self._session.log_calls(self, "bot")
        self.me = world.me
        self.chat = world.chat
        self.objects = world.objects
        self.inventory = world.inventory
        self.spells = world.spells
        self.combat = world.combat
        self.loot = world.loot
        self.death = world.death
        self.npcs = world.npcs
        self.quests = world.quests
        self.group = world.group
        self.instances = world.instances
        self.channels = world.channels
        self.friends = world.friends
        self.taxis = world.taxis
        self.transports = world.transports

    def __repr__(self) -> str:
        return f"<Bot {self.me.name} at {self.position}>"

    @cached_property
    def gm(self) -> Gm:
        """Set-up by GM commands, in the same words on every core."""
        return Gm(self)

    @property
    def locks(self) -> "Locks":
        return self._world.locks

    @property
    def rolls(self) -> "Rolls":
        return self._world.rolls

    @property
    def trade(self) -> "Trading":
        return self._world.trade

    @property
    def guild(self) -> "Guild":
        return self._world.guild

    @property
    def guild_bank(self) -> "GuildBank":
        return self._world.guild_bank

    @property
    def bank(self) -> "Bank":
        return self._world.bank

    @property
    def mail(self) -> "Mail":
        return self._world.mail

    @property
    def auctions(self) -> "Auctions":
        return self._world.auctions

    @property
    def battlegrounds(self) -> "BattleQueues":
        return self._world.battlegrounds

    @property
    def talents(self) -> "Talents":
        return self._world.talents

    @property
    def pet(self) -> "Pet":
        return self._world.pet

    @property
    def stable(self) -> "Stable":
        return self._world.stable

    @property
    def totems(self) -> "Totems":
        return self._world.totems

    @property
    def summons(self) -> "Summons":
        return self._world.summons

    @property
    def vehicle(self) -> "Vehicle":
        return self._world.vehicle

    @property
    def duel(self) -> "Duel":
        return self._world.duel

    @property
    def position(self) -> Position:
        return self._world.body.position

    @property
    def online(self) -> bool:
        return self._world.body.presence is not Presence.LOGGED_OUT and self._session.error is None

    @property
    def latency(self) -> float | None:
        """Seconds that the last ping took; None before the first, at 30 s."""
        return self._keepalive.latency

    async def walk_to(
        self, x: float, y: float, z: float | None = None, *, timeout: float | None = None
    ) -> WalkEnd:
        """Run there in a straight line, and return the event that ended the walk.

        That is Arrived; or Died; or Teleported, PutBack or the like if the server moved the bot.
        Without a `timeout`, the walk fails only when it has made no progress for the usual one.
        Without `z` it follows the terrain, which has no buildings; nothing is ever walked around.
        """
        check_coordinates(x, y, z or 0)
        self._check_in_world()
        walker = self._world.walker
        return await walker.walk(walker.over_ground(x, y) if z is None else [(x, y, z)], timeout)

    async def travel_to(
        self,
        x: float,
        y: float,
        z: float | None = None,
        *,
        map: int | None = None,
        timeout: float | None = None,
    ) -> WalkEnd:
        """Go there over the navmesh and, given the tables, through portals.

        Returns Arrived, Died, or a Teleported that was no part of the way. Raises NoRouteError.
        """
        return await self._world.journeys.travel(x, y, z, map, timeout)

    async def jump(self, *, forward: bool = False) -> None:
        """On the spot, or at a run the way that the bot faces. Returns once it is down."""
        await self._world.air.jump(forward=forward)

    async def fall(self, z: float | None = None) -> None:
        """Drop to the floor or the water beneath, or to the height `z`."""
        check_coordinates(z or 0)
        await self._world.air.fall(z)

    async def say(self, text: str) -> None:
        """Say something aloud. It stays speech, even if it starts with a dot."""
        self._check_in_world()
        await self.chat.say(text)

    async def command(self, *lines: str) -> list[str]:
        """Run GM commands, and return the lines of their replies once they have taken effect."""
        self._check_in_world()
        return await self._world.commands.run(*lines)

    async def barrier(self, *, timeout: float | None = None) -> None:
        """Wait until the server has handled all that was sent, and the bot's state shows it."""
        self._check_in_world()
        await self._world.barrier.settle_within(timeout)

    async def stay(self, seconds: float) -> None:
        """Let time pass. Unlike a sleep, this raises if the session ends."""
        if not seconds >= 0:
            raise InputError(f"Cannot stay for {seconds} seconds.")
        await self._session.sleep(seconds)

    def expect(
        self,
        *kinds: type[E],
        where: Callable[[E], object] | None = None,
        timeout: float | None = None,
    ) -> Expectation[E]:
        """`async with` this around an action. Leaving the block waits for such an event."""
        _check_kinds(kinds)
        return Expectation(self._session, kinds, where, timeout, written(self._session))

    def expect_no(
        self, *kinds: type[E], where: Callable[[E], object] | None = None, seconds: float = 1.0
    ) -> AbstractAsyncContextManager[None]:
        """`async with` this: no such event comes during the block, nor for `seconds` after it."""
        _check_kinds(kinds)
        check_seconds(seconds, "seconds")
        return absence(self._world, kinds, where, seconds, written(self._session))

    @overload
    def events(self, *, timeout: float = ...) -> Feed[Event]: ...
    @overload
    def events(self, *kinds: type[E], timeout: float = ...) -> Feed[E]: ...
    def events(self, *kinds: Any, timeout: float = math.inf) -> Feed[Any]:
        """`async for` over these kinds of event, or over all, until the session ends."""
        _check_kinds(kinds or (Event,))
        return Feed(self._session, kinds or (Event,), None, timeout)

    def on(self, kind: type[E], callback: Callable[[E], object]) -> Stop:
        """Call a plain function with each such event. Returns a function that ends this."""
        _check_kinds((kind,))
        if inspect.iscoroutinefunction(callback):
            raise InputError("on() takes a plain function. To await, loop over bot.events().")
        return self._session.listeners.add(kind, callback)

    def messages(self, *names: str | int, timeout: float = math.inf) -> Feed[RawMessage]:
        """`async for` over the server's messages with these names or opcodes, or over all."""
        opcodes = {self._session.codec.server.opcode_of(name) for name in names}
        wanted = (lambda message: message.opcode in opcodes) if opcodes else None
        return Feed(self._session, (RawMessage,), wanted, timeout)

    def send(self, name: str, /, **fields: Any) -> None:
        """Send a message that wowprobe has a layout for."""
        self._session.send(name, **fields)

    def send_raw(self, opcode: int | str, body: bytes = b"") -> None:
        """Send any message, by its opcode or name, with the body as given."""
        number = self._session.codec.client.opcode_of(opcode)
        self._session.check_open()
        self._session.write(number, body)

    async def logout(self, *, wait: bool = True) -> None:
        """Return to the character screen. Leaving `wowprobe.login`'s block needs no call of this.

        An ordinary account takes 20 s. Without `wait`, only an instant logout is waited for.
        """
        await self._log_out(wait=wait)

    async def _log_out(self, *, wait: bool) -> bool:
        """Says whether the character has left the world."""
        self._check_in_world()
        session = self._session
        await self.gm._before_logout()
        await self._world.body.wait_ready()
        requests, done = Requests(session), {"SMSG_LOGOUT_COMPLETE": always}  # it needs no barrier
        with requests.watching("log out", done, {}) as complete:
            answers = {"SMSG_LOGOUT_RESPONSE": always, **done}
            answer = (await requests.ask("log out", "CMSG_LOGOUT_REQUEST", {}, answers)).fields
            if code := answer.get("refusal"):
                why = "The server refuses a logout in combat, or while falling."
                raise RefusedError(why, reason=why, code=code)
            if wait or answer.get("instant"):
                await session.wait(complete, "the logout", _LOGOUT_TIME + session.timeout)
            has_left = complete.done()
        self._leave()
        return has_left

    def _leave(self) -> None:
        if self._world.body.presence is not Presence.LOGGED_OUT:
            self._world.body.apply(Change.LOGOUT)
            self._session.left = True
            self._world.walker.give_up(ActionError("The bot has logged out."))
            self._session.emit(LoggedOut())

    def _check_in_world(self) -> None:
        self._world.body.check_in_world()


def _check_kinds(kinds: tuple[object, ...]) -> None:
    known = (isinstance(kind, type) and issubclass(kind, Event | RawMessage) for kind in kinds)
    if not (kinds and all(known)):
        raise InputError("Give a class of event, such as wowprobe.Teleported.")
