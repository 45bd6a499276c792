"""Invented spells and creatures for the live tests of fights, pets and talents.

`python -m tests.support.arena` prints their rows for the core that WOWPROBE_LIVE_CORE names. Apply
them to its world database, and restart the server.
"""

from contextlib import asynccontextmanager
from itertools import count

import pytest

from tests.support import live
from wowprobe import Position

_FIRST = live.BUILD.pick(60100, 60100, 90100)
_COLUMN = ("vmangos", "cmangos", "azerothcore", "trinitycore").index(live.CORE)
_SELF, _PET, _ENEMY, _ANY, _BESIDE = 1, 5, 6, 25, 32
_FIRE, _NATURE, _ALL_SCHOOLS = 2, 3, 127
_SPELL_COLUMNS = {
    "id": ("entry", "Id", "ID", "Id"),
    "name": ("name", "SpellName", "Name_Lang_enUS", "SpellName"),
    "school": ("school", "SchoolMask", "SchoolMask", "SchoolMask"),
    "dispel": ("dispel", "Dispel", "DispelType", "Dispel"),
    "duration": ("durationIndex",) * 4,
    "cast_time": ("castingTimeIndex",) * 4,
    "range": ("rangeIndex",) * 4,
    "attributes": ("attributes",) * 4,
    "item_class": ("equippedItemClass",) * 4,
    "defence": ("dmgClass", "DmgClass", "DefenseType", "DmgClass"),
    "effect": ("effect1", "Effect1", "Effect_1", "Effect1"),
    "points": ("effectBasePoints1",) * 2 + ("EffectBasePoints_1", "EffectBasePoints1"),
    "target": ("effectImplicitTargetA1",) * 2 + ("ImplicitTargetA_1", "EffectImplicitTargetA1"),
    "aura": ("effectApplyAuraName1",) * 2 + ("EffectAura_1", "EffectApplyAuraName1"),
    "period": ("effectAmplitude1",) * 2 + ("EffectAuraPeriod_1", "EffectAmplitude1"),
    "misc": ("effectMiscValue1",) * 2 + ("EffectMiscValue_1", "EffectMiscValue1"),
    "misc_b": (None, "EffectMiscValueB1", "EffectMiscValueB_1", "EffectMiscValueB1"),
    "teaches": ("effectTriggerSpell1",) * 2 + ("EffectTriggerSpell_1", "EffectTriggerSpell1"),
    "multiplier": ("dmgMultiplier1",) * 2 + ("EffectChainAmplitude_1", "DmgMultiplier1"),
    "build": ("build", None, None, None),
}
_CREATURE_COLUMNS = {
    "faction": ("faction",) * 4,
    "health": ("health_multiplier", "HealthMultiplier", "HealthModifier", "HealthModifier"),
    "type": ("type", "CreatureType", "type", "type"),
    "type_flags": (None, "CreatureTypeFlags", "type_flags", "type_flags"),
    "roles": ("npc_flags", "NpcFlags", "npcflag", "npcflag"),
    "trains": ("trainer_class", "TrainerClass", None, None),
    "vehicle": (None, None, "VehicleId", "VehicleId"),
    "movement": ("movement_type", "MovementType", "MovementType", "MovementType"),
}
_spell_ids, _creature_ids, _rows = count(_FIRST), count(_FIRST), []


def _pick(*by_core):
    return by_core[_COLUMN]


def _assignments(columns, values):
    pairs = ((_pick(*columns[key]), value) for key, value in values.items())
    return ", ".join(f"{column} = {value!r}" for column, value in pairs if column)


def _spell(name, effect, target=_ANY, *, id=None, school=0, **more):
    id = id or next(_spell_ids)
    values = {"id": id, "name": name, "effect": effect, "target": target, "build": 5875}
    values |= {"multiplier": 1, "cast_time": 1, "range": 4, "item_class": -1, **more}
    values["school"] = live.BUILD.pick(school, 1 << school, 1 << school)
    table = _pick("spell_template", "spell_template", "spell_dbc", "spell_dbc")
    _rows.append(f"REPLACE INTO {table} SET {_assignments(_SPELL_COLUMNS, values)}")
    return id


def _aura(name, aura, points, target=_ANY, **more):
    return _spell(name, 6, target, **{"aura": aura, "points": points, "duration": 3, **more})


def _creature(name, **values):
    """A copy of the Young Wolf."""
    id, changes = next(_creature_ids), _assignments(_CREATURE_COLUMNS, {"movement": 0, **values})
    copies = [("creature_template", "entry", f", name = {name!r}, {changes}")]
    if live.CORE == "azerothcore":
        copies.append(("creature_template_model", "CreatureID", ""))
    for table, key, more in copies:
        _rows.append(f"CREATE TEMPORARY TABLE copy AS SELECT * FROM {table} WHERE {key} = 299")
        _rows.append(f"UPDATE copy SET {key} = {id}{more}")
        _rows.append(f"REPLACE INTO {table} SELECT * FROM copy")
        _rows.append("DROP TEMPORARY TABLE copy")
    return id


DUMMY = _creature("Test Dummy", health=200)
IMP = _creature("Test Imp", type=3)
BEAST = _creature("Test Beast", type_flags=1)
TOTEM = _creature("Test Totem", type=11)
TRAINER = _creature("Test Trainer", faction=35, roles=0x10, trains=8)
STABLE_MASTER = _creature("Test Groom", faction=35, roles=live.BUILD.pick(0x2000, 1 << 22, 1 << 22))
CART = _creature("Test Cart", faction=35, roles=1 << 24, vehicle=117)

ZAP = _spell("Zap", 2, _ENEMY, points=20, school=_FIRE)
BOLT = _spell("Bolt", 2, _ENEMY, points=20, school=_FIRE, defence=1)
BURN = _aura("Burn", 3, 5, _ENEMY, period=500, school=_FIRE)
MEND = _spell("Mend", 10, points=10)
RENEW = _aura("Renew", 8, 4, period=500)
REFRESH = _spell("Refresh", 30, points=7)
TRICKLE = _aura("Trickle", 24, 3, period=500)
WARD = _aura("Ward", 69, 8, misc=_ALL_SCHOOLS)
GREAT_WARD = _aura("Great Ward", 69, 5000, misc=_ALL_SCHOOLS)
THORNS = _aura("Thorns", 15, 6, school=_NATURE)
FIREPROOF = _aura("Fireproof", 40, 0, misc=1 << _FIRE)
KEEN = _aura("Keen", 57, 200)
CLUMSY = _aura("Clumsy", 55, -200)
MIGHT = _aura("Might", 29, 10, dispel=1)
CLEANSE = _spell("Cleanse", 38, _ENEMY, points=1, misc=1)
FIRE_HIDE = _aura("Fire Hide", 22, 25, misc=1 << _FIRE)
FURY = _aura("Fury", 99, 40)
FIRE_POWER = _aura("Fire Power", 13, 15, misc=1 << _FIRE)
NIMBLE = _aura("Nimble", 52, 10)
RATED = _aura("Rated", live.BUILD.pick(4, 189, 189), 12, misc=1 << 8)
QUICK_MIND = _aura("Quick Mind", 65, 25)
QUICK_HANDS = _aura("Quick Hands", 138, 100)
SLOW = _aura("Slow", 33, -50)
STUN = _aura("Stun", 12, 0)
CHARM = _aura("Charm", 6, 100, _ENEMY)

SUMMON_IMP = _spell("Summon Test Imp", 56, _BESIDE, misc=IMP, duration=21)
TEACH_ZAP = _spell("Teach Zap", 57, _PET, teaches=ZAP)
TAME = _spell("Tame", 55, _ENEMY)
CALL_PET = _spell("Call", 56, _BESIDE, duration=21)
DISMISS_PET = _spell("Dismiss Pet", 102, _PET, id=2641)
FIRE_TOTEM = _spell(
    "Test Totem", live.BUILD.pick(87, 28, 28), 44, points=5, misc=TOTEM, misc_b=63, duration=3
)
SUMMON_PLAYER = _spell("Beckon", 85)
DUEL = _spell("Duel", 83, id=7266, misc=21680, duration=6)
_rows.append("REPLACE INTO gameobject_template SET entry = 21680, type = 16, name = 'Duel Flag'")

TALENT = 76
"""A mage's, in the first row, with at least three ranks."""
for _id in (11222, 12839, 12840):
    _aura("Test Talent", 4, 0, _SELF, id=_id, attributes=0x40, duration=21)

if live.CORE == "vmangos":  # it teaches a pet only what the pet's family may learn
    _rows.append(f"REPLACE INTO petcreateinfo_spell SET entry = {IMP}, spell1 = {ZAP}")
if live.CORE == "cmangos":  # it hides a trainer that teaches nothing
    _rows.append(f"REPLACE INTO npc_trainer SET entry = {TRAINER}, spell = 1459, reqlevel = 1")

if live.BUILD.expansion == 2:
    PET_TALENT = 2112
    _aura("Test Pet Talent", 4, 0, _SELF, id=61686, attributes=0x40, duration=21)
    TANDEM = _aura("Tandem", 296, 0, misc=312)
    """It gives a player seats, as a mount for several does."""
    _aura("Ride Vehicle", 236, 0, id=46598, duration=21)
    _rows.append(f"REPLACE INTO npc_spellclick_spells VALUES ({CART}, 46598, 1, 0)")
    _rows.append(f"REPLACE INTO creature_template_spell VALUES ({CART}, 0, {ZAP}, 0)")
    _rows.append(f"REPLACE INTO trainer SET Id = {TRAINER}, Type = 0, Requirement = 8")
    _rows.append(f"REPLACE INTO creature_default_trainer VALUES ({TRAINER}, {TRAINER})")

FIELD = Position(0, -9100, -300, _pick(83.5, 72.64, 83.5, 83.5))
"""Empty, and outside any town: duels are allowed. The reference cmangos has real terrain."""


@asynccontextmanager
async def fighter(number, class_="mage", *spells, level=None, race="human"):
    """A new character in the field, that knows these spells and can be hurt."""
    async with live.newcomer(f"{live.GM}{number}", race=race, class_=class_) as bot:
        await bot.gm.go_to(FIELD)
        await bot.gm.set_unkillable(False)
        if level:
            await bot.gm.set_level(level)
        await bot.objects._world.names.fetch([("creature", DUMMY)])
        if bot.objects._world.names.get(("creature", DUMMY)) is None:
            pytest.skip("needs the rows that `python -m tests.support.arena` prints")
        for spell in spells:
            await bot.gm.learn(spell)
        yield bot


if __name__ == "__main__":
    print("SET SESSION sql_mode = '';", *(f"{row};" for row in _rows), sep="\n")
