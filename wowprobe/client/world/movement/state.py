"""What the bot's movement can be, and what changes that. `Body` is the one that applies it.

Two things change apart from each other: whether the bot is on a map, and what it does there.
"""

from collections.abc import Mapping
from enum import Enum, auto


class Presence(Enum):
    ENTERING = auto()
    """A login or a teleport to another map is under way, and the bot's own object is to come."""
    ARRIVING = auto()
    """It has come, but the server may still drop movement."""
    PRESENT = auto()
    LEAVING = auto()
    """The server has announced a teleport to another map."""
    LOGGED_OUT = auto()


class Gait(Enum):
    STANDING = auto()
    RUNNING = auto()
    """Or swimming: moving forward, by its own will."""
    HALTED = auto()
    """At the edge of a volume, until the server has read the move and then the trigger."""
    FALLING = auto()
    """In the air: after a jump, off a ledge, or knocked back."""
    CARRIED = auto()
    """Along a spline of the server's, as in a charge or a fear."""
    DEAD = auto()
    """A corpse. A ghost moves as the living do."""


class Change(Enum):
    TRANSFER_ANNOUNCED = auto()
    TRANSFER_ABORTED = auto()
    NEW_MAP = auto()
    CREATED = auto()
    SERVER_LISTENS = auto()
    LOGOUT = auto()
    RUN = auto()
    STOP = auto()
    HALT = auto()
    RESUME = auto()
    LEAP = auto()
    KNOCKBACK = auto()
    DIE = auto()
    RISE = auto()
    """As a ghost, or alive."""
    CARRY = auto()
    PLACED = auto()
    """The server has said where the bot stands."""


PRESENCE: Mapping[Presence, Mapping[Change, Presence]] = {
    Presence.ENTERING: {
        Change.CREATED: Presence.ARRIVING,
        Change.LOGOUT: Presence.LOGGED_OUT,
    },
    Presence.ARRIVING: {
        Change.SERVER_LISTENS: Presence.PRESENT,
        Change.TRANSFER_ANNOUNCED: Presence.LEAVING,
        Change.NEW_MAP: Presence.ENTERING,
        Change.LOGOUT: Presence.LOGGED_OUT,
    },
    Presence.PRESENT: {
        Change.TRANSFER_ANNOUNCED: Presence.LEAVING,
        Change.NEW_MAP: Presence.ENTERING,
        Change.LOGOUT: Presence.LOGGED_OUT,
    },
    Presence.LEAVING: {
        Change.TRANSFER_ABORTED: Presence.PRESENT,
        Change.NEW_MAP: Presence.ENTERING,
        Change.LOGOUT: Presence.LOGGED_OUT,
    },
    Presence.LOGGED_OUT: {},
}
"""A change that a state does not list leaves it as it is: a server may send them in any order."""

_BY_SERVER = {
    Change.PLACED: Gait.STANDING,
    Change.KNOCKBACK: Gait.FALLING,
    Change.CARRY: Gait.CARRIED,
    Change.DIE: Gait.DEAD,
}
_ON_FOOT = {Change.HALT: Gait.HALTED, Change.LEAP: Gait.FALLING, **_BY_SERVER}
GAIT: Mapping[Gait, Mapping[Change, Gait]] = {
    Gait.STANDING: {Change.RUN: Gait.RUNNING, **_ON_FOOT},
    Gait.RUNNING: {Change.STOP: Gait.STANDING, **_ON_FOOT},
    Gait.HALTED: {Change.RESUME: Gait.STANDING, **_BY_SERVER},
    Gait.FALLING: {Change.STOP: Gait.STANDING, **_BY_SERVER},
    Gait.CARRIED: _BY_SERVER,
    Gait.DEAD: {Change.RISE: Gait.STANDING},
}
