"""The sandbox's accounts and their characters, kept in memory."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wowprobe.position import Position
from wowprobe.protocol import srp
from wowprobe.sandbox.link import Link

MOST_MONEY = 2**31 - 1
_RANK_POINTS = (1, 2000, *range(5000, 60001, 5000))
_BACKPACK_SLOTS = 16
_LARGEST_STACK = 2**31 - 1


class Stack(NamedTuple):
    guid: int
    """Its low word."""
    entry: int
    amount: int


@dataclass(slots=True, eq=False)
class Group:
    members: "list[Character]"
    """The first one leads."""
    is_raid: bool = False


@dataclass(slots=True, eq=False)
class Character:
    """What outlasts a session."""

    guid: int
    name: str
    race: int
    class_: int
    gender: int
    position: Position
    level: int = 1
    flags: int = 0
    action_bars: int = 0
    instances: dict[int, int] = field(default_factory=dict)
    """The instance that the character is bound to, by map."""
    xp: int = 0
    money: int = 0
    rank_points: float = 0.0
    items: dict[int, int] = field(default_factory=dict)
    """Counts by entry. Each entry is one stack in the backpack."""
    item_guids: dict[int, int] = field(default_factory=dict)
    """By entry, for a stack whose guid is not its entry."""
    last_item_guid: int = 2**24
    sold: dict[int, tuple[Stack, int]] = field(default_factory=dict)
    """What can be bought back and its price, by slot, the oldest first."""
    quests: dict[int, tuple[int, int]] = field(default_factory=dict)
    """The quest and its state, by slot of the log."""
    rewarded: set[int] = field(default_factory=set)
    spells: set[int] = field(default_factory=set)
    """Those from a trainer."""
    auras: list[int] = field(default_factory=list)
    entered: dict[int, float] = field(default_factory=dict)
    """As an account's, for a core that counts by character."""
    accepts_whispers: bool = False
    """It matters only to a GM, on a core that filters their whispers."""
    unit_flags: int = 0
    taxi_nodes: set[int] = field(default_factory=set)
    is_dead: bool = False
    corpse: Position | None = None
    released_at: float = 0.0
    group: Group | None = field(default=None, repr=False)

    @property
    def rank(self) -> int:
        """In PvP."""
        return sum(self.rank_points >= least for least in _RANK_POINTS)

    def quest_state(self, quest: int) -> int | None:
        """None if it is not in the log."""
        return dict(self.quests.values()).get(quest)

    def has_room(self, entry: int, count: int) -> bool:
        has_slot = entry in self.items or len(self.items) < _BACKPACK_SLOTS
        return has_slot and self.items.get(entry, 0) + count <= _LARGEST_STACK

    def add_items(self, entry: int, count: int) -> None:
        """A negative count takes some away."""
        self.items[entry] = self.items.get(entry, 0) + count
        if self.items[entry] <= 0:
            del self.items[entry]

    def stacks(self) -> list[Stack]:
        return [Stack(self.item_guids.get(e, e), e, count) for e, count in self.items.items()]

    def take_out(self, entry: int, count: int) -> Stack:
        """A whole stack keeps its guid. A part of one gets a new guid."""
        self.add_items(entry, -count)
        guid = self.last_item_guid = self.last_item_guid + 1
        if entry not in self.items:
            guid, self.item_guids[entry] = self.item_guids.get(entry, entry), guid
        return Stack(guid, entry, count)

    def put_back(self, stack: Stack) -> None:
        if stack.entry not in self.items:
            self.item_guids[stack.entry] = stack.guid
        self.add_items(stack.entry, stack.amount)


@dataclass(slots=True)
class Account:
    name: str
    security: int
    salt: bytes = field(repr=False)
    verifier: int = field(repr=False)
    session_key: bytes | None = field(default=None, repr=False)
    characters: list[Character] = field(default_factory=list)
    entered: dict[int, float] = field(default_factory=dict)
    """When the account last entered each instance."""
    connection: Link | None = None

    @classmethod
    def new(cls, name: str, password: str, security: int) -> "Account":
        salt = srp.new_salt()
        return cls(name, security, salt, srp.verifier(name, password, salt))
