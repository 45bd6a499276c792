"""Messages into state and events, one subject a file. `World` holds one character's subjects.

A folder uses only those before it: movement, objects, character, social, npcs.
"""

from typing import TYPE_CHECKING

from wowprobe.client.budget import Unweighed
from wowprobe.client.requests import Requests
from wowprobe.client.route_tables import RouteTables
from wowprobe.client.session import Session
from wowprobe.client.world.character.combat import Combat
from wowprobe.client.world.character.combat_log import LogReader
from wowprobe.client.world.character.death import Death
from wowprobe.client.world.character.instances import Instances
from wowprobe.client.world.character.inventory import Inventory
from wowprobe.client.world.character.loot import Loot
from wowprobe.client.world.character.me import Me
from wowprobe.client.world.character.reputation import Reputation
from wowprobe.client.world.character.spells import Spells
from wowprobe.client.world.character.surroundings import Surroundings
from wowprobe.client.world.game_tables import game_tables
from wowprobe.client.world.movement.air import Air
from wowprobe.client.world.movement.barrier import Barrier
from wowprobe.client.world.movement.body import Body
from wowprobe.client.world.movement.checker import Checker
from wowprobe.client.world.movement.ground import ground_of
from wowprobe.client.world.movement.orders import Orders
from wowprobe.client.world.movement.pathfinder import Pathfinder
from wowprobe.client.world.movement.ride import Ride
from wowprobe.client.world.movement.ship import Ships
from wowprobe.client.world.movement.travel import Travel
from wowprobe.client.world.movement.walker import Walker
from wowprobe.client.world.npcs.quests import Quests
from wowprobe.client.world.npcs.taxis import Taxis
from wowprobe.client.world.npcs.trade import Npcs
from wowprobe.client.world.objects.auras import Auras
from wowprobe.client.world.objects.motion import Motion
from wowprobe.client.world.objects.names import Names
from wowprobe.client.world.objects.sight import Objects
from wowprobe.client.world.objects.transports import Transports
from wowprobe.client.world.on_demand import OnDemand, Waker
from wowprobe.client.world.social.channels import Channels
from wowprobe.client.world.social.chat import Chat
from wowprobe.client.world.social.commands import Commands
from wowprobe.client.world.social.emotes import Emotes
from wowprobe.client.world.social.friends import Friends
from wowprobe.client.world.social.group import Group
from wowprobe.client.world.subject import SEATED, Subject, routes
from wowprobe.dbc import GameData
from wowprobe.protocol.fields import update_fields
from wowprobe.triggers.latch import ExitLatch

if TYPE_CHECKING:
    from wowprobe.client.world.character.duel import Duel
    from wowprobe.client.world.character.locks import Locks
    from wowprobe.client.world.character.pet import Pet
    from wowprobe.client.world.character.stable import Stable
    from wowprobe.client.world.character.summons import Summons
    from wowprobe.client.world.character.talents import Talents
    from wowprobe.client.world.character.totems import Totems
    from wowprobe.client.world.character.vehicle import Vehicle
    from wowprobe.client.world.journeys import Journeys
    from wowprobe.client.world.npcs.auctions import Auctions
    from wowprobe.client.world.npcs.bank import Bank
    from wowprobe.client.world.npcs.battle_queues import BattleQueues
    from wowprobe.client.world.npcs.guild_bank import GuildBank
    from wowprobe.client.world.npcs.mail import Mail
    from wowprobe.client.world.objects.threat import Threat
    from wowprobe.client.world.social.guild import Guild
    from wowprobe.client.world.social.rolls import Rolls
    from wowprobe.client.world.social.trading import Trading


class World(Unweighed):
    journeys: "OnDemand[Journeys]" = OnDemand("journeys.Journeys")
    locks: "OnDemand[Locks]" = OnDemand("character.locks.Locks")
    rolls: "OnDemand[Rolls]" = OnDemand(
        "social.rolls.Rolls",
        "SMSG_LOOT_START_ROLL",
        "SMSG_LOOT_ROLL",
        "SMSG_LOOT_ROLL_WON",
        "SMSG_LOOT_ALL_PASSED",
    )
    trade: "OnDemand[Trading]" = OnDemand("social.trading.Trading", "SMSG_TRADE_STATUS")
    guild: "OnDemand[Guild]" = OnDemand(
        "social.guild.Guild",
        "SMSG_GUILD_INVITE",
        "SMSG_GUILD_EVENT",
        "SMSG_PETITION_SHOW_SIGNATURES",
    )
    guild_bank: "OnDemand[GuildBank]" = OnDemand("npcs.guild_bank.GuildBank")
    bank: "OnDemand[Bank]" = OnDemand("npcs.bank.Bank")
    mail: "OnDemand[Mail]" = OnDemand("npcs.mail.Mail", "SMSG_RECEIVED_MAIL")
    auctions: "OnDemand[Auctions]" = OnDemand(
        "npcs.auctions.Auctions",
        "SMSG_AUCTION_BIDDER_NOTIFICATION",
        "SMSG_AUCTION_OWNER_NOTIFICATION",
        "SMSG_AUCTION_REMOVED_NOTIFICATION",
    )
    battlegrounds: "OnDemand[BattleQueues]" = OnDemand(
        "npcs.battle_queues.BattleQueues", "SMSG_BATTLEFIELD_STATUS"
    )
    talents: "OnDemand[Talents]" = OnDemand("character.talents.Talents", "SMSG_TALENTS_INFO")
    pet: "OnDemand[Pet]" = OnDemand("character.pet.Pet", "SMSG_PET_SPELLS")
    stable: "OnDemand[Stable]" = OnDemand("character.stable.Stable")
    totems: "OnDemand[Totems]" = OnDemand("character.totems.Totems", "SMSG_TOTEM_CREATED")
    summons: "OnDemand[Summons]" = OnDemand("character.summons.Summons", "SMSG_SUMMON_REQUEST")
    duel: "OnDemand[Duel]" = OnDemand(
        "character.duel.Duel", "SMSG_DUEL_REQUESTED", "SMSG_DUEL_WINNER"
    )
    vehicle: "OnDemand[Vehicle]" = OnDemand("character.vehicle.Vehicle", SEATED, "SMSG_PET_SPELLS")
    threat: "OnDemand[Threat]" = OnDemand(
        "objects.threat.Threat", "SMSG_THREAT_UPDATE", "SMSG_HIGHEST_THREAT_UPDATE"
    )

    def __init__(
        self, session: Session, guid: int, name: str, latch: ExitLatch, data: GameData | None
    ) -> None:
        self.session, self.guid, self.name, self.data = session, guid, name, data
        self.at = update_fields(session.build)
        self.own_fields: dict[int, int] = {}
        self.game = game_tables(data, session.build)
        self.ground = ground_of(data)
        self.tables: RouteTables | None = None
        self.ships = Ships(self)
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
        self.air = Air(self)
        self.pathfinder = Pathfinder(self)
        self.transports = Transports(self)
        self.chat = Chat(self)
        self.commands = Commands(self)
        self.motion = Motion(self)
        self.ride = Ride(self)
        self.auras = Auras(self)
        self.inventory = Inventory(self)
        self.spells = Spells(self)
        self.combat = Combat(self)
        self.log_reader = LogReader(self)
        self.loot = Loot(self)
        self.waker = Waker(self)
        self.death = Death(self)
        self.npcs = Npcs(self)
        self.quests = Quests(self)
        self.taxis = Taxis(self)
        self.group = Group(self)
        self.instances = Instances(self)
        self.channels = Channels(self)
        self.friends = Friends(self)
        self.emotes = Emotes(self)
        self.reputation = Reputation(self)
        self.surroundings = Surroundings(self)
        subjects = tuple(part for part in vars(self).values() if isinstance(part, Subject))
        session.subjects, session.routes = subjects, routes(tuple(map(type, subjects)))
