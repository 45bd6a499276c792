"""`bot.gm`: set-up by GM commands, in the same words on every core."""

from wowprobe.client.gm.character import Character
from wowprobe.client.gm.guilds import Guilds
from wowprobe.client.gm.threat import ThreatLists
from wowprobe.client.gm.units import Units


class Gm(Character, Units, Guilds, ThreatLists):
    """Each call returns when the bot's state shows it, and raises ActionError if it never does.

    A call may change what the bot has selected.
    """
