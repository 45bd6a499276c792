"""Messages into state and events, one subject a file. `World` holds one character's subjects."""

from wowprobe.client.session import Session
from wowprobe.client.world.acting import Acting
from wowprobe.client.world.auras import Auras
from wowprobe.client.world.barrier import Barrier
from wowprobe.client.world.body import Body
from wowprobe.client.world.chat import Chat
from wowprobe.client.world.checker import Checker
from wowprobe.client.world.lore import lore_of
from wowprobe.client.world.me import Me
from wowprobe.client.world.motion import Motion
from wowprobe.client.world.names import Names
from wowprobe.client.world.objects import Objects
from wowprobe.client.world.orders import Orders
from wowprobe.client.world.ride import Ride
from wowprobe.client.world.subject import Subject, routes
from wowprobe.client.world.travel import Travel
from wowprobe.client.world.walker import Walker
from wowprobe.dbc import GameData
from wowprobe.protocol.fields import update_fields
from wowprobe.triggers.latch import ExitLatch


class World:
    def __init__(
        self, session: Session, guid: int, name: str, latch: ExitLatch, data: GameData | None
    ) -> None:
        self.session, self.guid, self.name, self.data = session, guid, name, data
        self.at = update_fields(session.build)
        self.lore = lore_of(data, session.build)
        self.body = Body(self)
        self.barrier = Barrier(self)
        self.names = Names(self)
        self.objects = Objects(self)
        self.me = Me(self)
        self.checker = Checker(self, latch)
        self.walker = Walker(self)
        self.travel = Travel(self)
        self.orders = Orders(self)
        self.chat = Chat(self)
        self.acting = Acting(self)
        self.motion = Motion(self)
        self.ride = Ride(self)
        self.auras = Auras(self)
        subjects = tuple(part for part in vars(self).values() if isinstance(part, Subject))
        session.subjects, session.routes = subjects, routes(tuple(map(type, subjects)))
