"""The sandbox's accounts and their characters, kept in memory."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from wowprobe.position import Position
from wowprobe.protocol import srp

if TYPE_CHECKING:
    from wowprobe.sandbox.connection import Connection

GM_SECURITY = 4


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
    items: dict[int, int] = field(default_factory=dict)
    """Counts by entry. Each entry is one stack in the backpack."""
    quests: dict[int, tuple[int, int]] = field(default_factory=dict)
    """The quest and its state, by slot of the log."""
    rewarded: bool = False
    """Whether the NPC's quest has been handed in."""
    is_dead: bool = False
    corpse: Position | None = None
    released_at: float = 0.0
    group: Group | None = field(default=None, repr=False)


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
    connection: "Connection | None" = None

    @classmethod
    def new(cls, name: str, password: str, security: int) -> "Account":
        salt = srp.new_salt()
        return cls(name, security, salt, srp.verifier(name, password, salt))
