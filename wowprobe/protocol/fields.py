"""Where an object's update fields are, counted in 32-bit words."""

from functools import cache

from wowprobe.protocol.builds import Build

PLAYER_GM = 0x08
PLAYER_GHOST = 0x10
PLAYER_RESTING = 0x20


class Fields:
    def __init__(self, b: Build) -> None:
        self.guid = 0
        self.type = 2
        self.entry = 3
        self.health = b.pick(22, 22, 24)
        self.max_health = b.pick(28, 28, 32)
        self.level = b.pick(34, 34, 54)
        self.unit_bytes = b.pick(36, 36, 23)
        """Race, class, gender and kind of power, from the lowest byte up."""
        self.unit_flags = b.pick(46, 46, 59)
        self.player_flags = b.pick(190, 236, 150)


update_fields = cache(Fields)
