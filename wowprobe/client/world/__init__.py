"""Messages into state and events, one subject a file. `World` holds one character's subjects."""

from wowprobe.client.requests import Requests
from wowprobe.client.session import Session
from wowprobe.client.world.auras import Auras
from wowprobe.client.world.barrier import Barrier
from wowprobe.client.world.body import Body
from wowprobe.client.world.channels import Channels
from wowprobe.client.world.chat import Chat
from wowprobe.client.world.checker import Checker
from wowprobe.client.world.combat import Combat
from wowprobe.client.world.commands import Commands
from wowprobe.client.world.death import Death
from wowprobe.client.world.emotes import Emotes
from wowprobe.client.world.friends import Friends
from wowprobe.client.world.group import Group
from wowprobe.client.world.instances import Instances
from wowprobe.client.world.inventory import Inventory
from wowprobe.client.world.loot import Loot
from wowprobe.client.world.lore import lore_of
from wowprobe.client.world.me import Me
from wowprobe.client.world.motion import Motion
from wowprobe.client.world.names import Names
from wowprobe.client.world.npcs import Npcs
from wowprobe.client.world.objects import Objects
from wowprobe.client.world.orders import Orders
from wowprobe.client.world.quests import Quests
from wowprobe.client.world.reputation import Reputation
from wowprobe.client.world.ride import Ride
from wowprobe.client.world.spells import Spells
from wowprobe.client.world.subject import Subject, routes
from wowprobe.client.world.surroundings import Surroundings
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
        self.requests = Requests(session, self.barrier)
        self.names = Names(self)
        self.objects = Objects(self)
        self.me = Me(self)
        self.checker = Checker(self, latch)
        self.walker = Walker(self)
        self.travel = Travel(self)
        self.orders = Orders(self)
        self.chat = Chat(self)
        self.commands = Commands(self)
        self.motion = Motion(self)
        self.ride = Ride(self)
        self.auras = Auras(self)
        self.inventory = Inventory(self)
        self.spells = Spells(self)
        self.combat = Combat(self)
        self.loot = Loot(self)
        self.death = Death(self)
        self.npcs = Npcs(self)
        self.quests = Quests(self)
        self.group = Group(self)
        self.instances = Instances(self)
        self.channels = Channels(self)
        self.friends = Friends(self)
        self.emotes = Emotes(self)
        self.reputation = Reputation(self)
        self.surroundings = Surroundings(self)
        subjects = tuple(part for part in vars(self).values() if isinstance(part, Subject))
        session.subjects, session.routes = subjects, routes(tuple(map(type, subjects)))
