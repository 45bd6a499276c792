"""Where an object's update fields are, counted in 32-bit words, and what their flags mean."""

from collections.abc import Mapping
from functools import cache

from wowprobe.protocol.builds import Build

PLAYER_GM = 0x08
PLAYER_GHOST = 0x10
PLAYER_RESTING = 0x20

OBJECT_LOCKED = 0x2

UNIT_IN_COMBAT = 0x80000
UNIT_PACIFIED = 0x20000
UNIT_LOOTABLE = 0x1
UNIT_SPAWNING = 0x2
UNIT_NOT_SELECTABLE = 0x2000000
UNIT_OUT_OF_REACH = 0x80 | 0x100 | 0x10000 | UNIT_NOT_SELECTABLE
"""Any of these keeps a player from attacking it."""

OBJECT_IN_USE, OBJECT_NEEDS_QUEST, OBJECT_NO_INTERACT = 0x1, 0x4, 0x10
OBJECT_LIT = 0x1
"""Of its dynamic flags: a quest of the player's lets them click it."""

UNIT_STATES = {
    "silenced": 0x2000,
    "pacified": 0x20000,
    "stunned": 0x40000,
    "disarmed": 0x200000,
    "confused": 0x400000,
    "fleeing": 0x800000,
}

SCHOOLS = ("physical", "holy", "fire", "nature", "frost", "shadow", "arcane")
_RATINGS = (
    *("weapon skill", "defense", "dodge", "parry", "block", "melee hit", "ranged hit", "spell hit"),
    *("melee crit", "ranged crit", "spell crit", "", "", "", "resilience", "", ""),
    *("melee haste", "ranged haste", "spell haste", "", "", "", "expertise", "armor penetration"),
)

TOP_RANK = 14
DISHONORED_RANKS = 4
"""The field of the PvP rank counts these first, so that rank 1 is 5 in it. No rank is 0."""

QUEST_COMPLETE, QUEST_FAILED = 0x1, 0x2


class Fields:
    def __init__(self, b: Build) -> None:
        self.guid = 0
        self.type = 2
        self.entry = 3
        self.owner = 6
        """Of an item or a corpse."""

        self.stack = 14
        self.durability = b.pick(46, 58, 60)
        self.max_durability = self.durability + 1
        self.bag_size = b.pick(48, 60, 64)
        self.bag_slots = self.bag_size + 2

        self.object_flags = 9
        self.object_dynamic_flags = b.pick(19, 19, 14)
        self.object_state = b.pick(14, 14, 17)
        """Of a game object, in the lowest byte."""
        self.transport_period = b.pick(None, None, 16)
        """Milliseconds. Earlier builds do not send it."""

        self.charmed_by = b.pick(10, 10, 12)
        self.summoned_by = b.pick(12, 12, 14)
        self.created_by = b.pick(14, 14, 16)
        self.target = b.pick(16, 16, 18)
        self.health = b.pick(22, 22, 24)
        self.max_health = b.pick(28, 28, 32)
        self.level = b.pick(34, 34, 54)
        self.faction = b.pick(35, 35, 55)
        self.unit_bytes = b.pick(36, 36, 23)
        """Race, class, gender and kind of power, from the lowest byte up."""
        self.unit_flags = b.pick(46, 46, 59)
        self.auras = b.pick(range(47, 95), range(48, 104), range(0))
        """12340 has messages for them instead."""
        self.aura_stacks = b.pick(113, 132, 0)
        self.stand_state = b.pick(138, 159, 74)
        self.dynamic_flags = b.pick(143, 164, 79)
        self.pet_number = b.pick(139, 160, 75)
        self.created_by_spell = b.pick(146, 167, 81)
        self.tamed = b.pick((46, 0x20), (209, 0x20000), (122, 0x20000))
        """The field and the flag that mark a hunter's pet: it can be abandoned."""
        self.npc_flags = b.pick(147, 168, 82)
        self.npc_roles = {
            "gossip": 0x1,
            "quest giver": 0x2,
            "vendor": b.pick(0x4, 0x80, 0x80),
            "flight master": b.pick(0x8, 0x2000, 0x2000),
            "trainer": 0x10,
            "spirit healer": b.pick(0x20, 0x4000, 0x4000),
            "innkeeper": b.pick(0x80, 0x10000, 0x10000),
            "banker": b.pick(0x100, 0x20000, 0x20000),
            "battlemaster": b.pick(0x800, 0x100000, 0x100000),
            "auctioneer": b.pick(0x1000, 0x200000, 0x200000),
            "stable master": b.pick(0x2000, 0x400000, 0x400000),
            "repairer": b.pick(0x4000, 0x1000, 0x1000),
        }

        self.duel_flag = b.pick(188, 234, 148)
        self.player_flags = b.pick(190, 236, 150)
        self.guild = self.player_flags + 1
        self.guild_rank = self.player_flags + 2
        self.bank_bags = self.player_flags + 4
        """How many of the bank's slots for bags are bought, in the third byte from the lowest."""
        self.duel_team = b.pick(196, 242, 156)
        """It is set when the countdown ends."""
        self.rank = b.pick(195, 241, 155)
        """The PvP rank of 5875, in the highest byte."""
        self.quests = b.pick(range(198, 258, 3), range(244, 344, 4), range(158, 283, 5))
        """Where each slot of the quest log starts."""
        self.quest_counter_bits = b.pick(6, 8, 16)
        self.inventory = b.pick(486, 650, 324)
        self.buyback_slots = b.pick(range(69, 81), range(74, 86), range(74, 86))
        self.keyring_slots = range(self.buyback_slots.stop, self.buyback_slots.stop + 32)
        self.xp = b.pick(716, 926, 634)
        self.next_level_xp = self.xp + 1
        self.skills = range(self.xp + 2, self.xp + 2 + 384, 3)
        self.explored = b.pick(range(1111, 1175), range(1332, 1460), range(1041, 1169))
        self.talent_points = b.pick(1102, 1312, 1020)
        self.money = b.pick(1176, 1461, 1170)
        self.player_bytes = b.pick(1222, 1486, 1197)
        """The third byte from the lowest says which action bars are shown."""
        self.ammo = b.pick(1223, 1487, 1198)

        self.noticed = frozenset(
            (self.level, self.player_flags, self.money, self.duel_team, *self.auras, *self.quests)
        )
        """The player's own fields whose change is an event."""
        self._place_stats(b)

    def _place_stats(self, b: Build) -> None:
        self.stats = b.pick(150, 171, 84)
        self.resistances = b.pick(155, 186, 99)
        """One for each school. That of `physical` is the armor."""
        self.attack_power = b.pick(165, 210, 123)
        """The base, two halves that add to it, and a multiplier; then the same for ranged."""
        self.attack_times = b.pick(126, 147, 62)
        melee, ranged = b.pick(134, 155, 70), self.attack_power + 6
        self.damage = {"main hand": melee, "off hand": melee + 2, "ranged": ranged}
        self.cast_speed = b.pick(145, 166, 80)

        block, crit = b.pick(1106, 1316, 1024), b.pick(1109, 1321, 1029)
        self.chances = {"block": block, "dodge": block + 1, "parry": block + 2}
        self.chances |= {"crit": crit, "ranged crit": crit + 1}
        if b.expansion:
            self.chances |= {f"{name} crit": crit + 4 + n for n, name in enumerate(SCHOOLS[1:])}
        self.spell_power = b.pick(1201, 1462, 1171)
        """What is added, for each school; then what is taken away."""
        self.healing_power = b.pick(None, 1483, 1192)
        ratings = b.pick(range(0), range(1520, 1544), range(1231, 1256))
        self.ratings = {name: at for name, at in zip(_RATINGS, ratings, strict=False) if name}

    def quest_slot(self, fields: Mapping[int, int], at: int) -> tuple[int, tuple[int, ...]]:
        """The state and the four counters of the quest log's slot that starts at `at`."""
        bits, state = self.quest_counter_bits, fields.get(at + 1, 0)
        if bits == 6:  # they share one word
            state, counters = state >> 24, state
        else:
            counters = wide(fields, at + 2)
        return state, tuple(counters >> bits * n & (1 << bits) - 1 for n in range(4))

    def quest_words(self, at: int, quest: int, state: int) -> dict[int, int]:
        """The fields of a slot whose counters are all 0."""
        return {at: quest, at + 1: state << 24 if self.quest_counter_bits == 6 else state}


update_fields = cache(Fields)


def wide(fields: Mapping[int, int], at: int) -> int:
    """A field of two words, such as a guid."""
    return fields.get(at, 0) | fields.get(at + 1, 0) << 32
