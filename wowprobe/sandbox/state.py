"""What a realm and a session hold. `P` is the class of their players, which builds on both."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterable
from itertools import count
from typing import Generic

from wowprobe.protocol import srp
from wowprobe.protocol.address import Address
from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Message
from wowprobe.protocol.messages import world_codec
from wowprobe.sandbox.accounts import Account, Character
from wowprobe.sandbox.behaviours import behaviour_of
from wowprobe.sandbox.link import Link
from wowprobe.sandbox.settings import ServerSettings
from wowprobe.sandbox.sight import P, Sight
from wowprobe.sandbox.ticker import Ticker
from wowprobe.sandbox.world import World

Queue = deque[tuple[Message, bytes]]


class Realm(ABC, Generic[P]):
    loop: asyncio.AbstractEventLoop
    world_address: Address

    def __init__(
        self, build: Build, core: str, world: World, password: str, ordinary: Iterable[str]
    ) -> None:
        self.build, self.core, self.world, self.password = build, core, world, password
        self.behaviour = behaviour_of(core, build)
        self.codec = world_codec(build)
        self.settings = ServerSettings()
        self.accounts: dict[str, Account] = {}
        self.characters: dict[str, Character] = {}
        self.players: dict[int, P] = {}
        self.sight: Sight[P] = Sight(self.settings)
        self.transports: set[asyncio.Transport] = set()
        self.ids = count(1)
        self.cooldowns: dict[tuple[int, int], float] = {}
        """When each trigger's script may run again, by trigger and instance."""
        self._ordinary = {srp.normalized(name).decode() for name in ordinary}
        self._later: list[Callable[[], object]] = []
        self._reading: Ticker[P] = Ticker(self._read_period, self._read_queues)

    def account(self, name: str) -> Account:
        """The account with this name, which is made on first use."""
        name = srp.normalized(name).decode()
        if name not in self.accounts:
            security = 0 if name in self._ordinary else self.behaviour.commands.gm_level
            self.accounts[name] = Account.new(name, self.password, security)
        return self.accounts[name]

    def online(self, name: str) -> P | None:
        character = self.characters.get(name.capitalize())
        return self.players.get(character.guid) if character else None

    def wake(self, player: P) -> None:
        """Have the next tick look at this player's queues and fields."""
        self._reading.add(player)

    def later(self, action: Callable[[], object]) -> None:
        """Run this at the end of the tick, as the world thread would."""
        self._later.append(action)
        self._reading.schedule()

    def _read_period(self) -> float:
        return self.settings.tick * self.behaviour.timing.read_ticks

    @abstractmethod
    def _read_queues(self, awake: Collection[P]) -> None: ...


class Session(Link, Generic[P]):
    def __init__(self, realm: Realm[P]) -> None:
        super().__init__(realm.codec)
        self.realm = realm
        self.player: P | None = None
        most = realm.behaviour.sessions.most_queued
        self.map_queue: Queue = deque(maxlen=most)
        """A core with one queue uses only this."""
        self.movement_queue: Queue = deque(maxlen=most)
        self.world_queue: Queue = deque(maxlen=most)
