"""Invented quests for the live test of `--play`: each kind of objective, sound and broken.

`python -m tests.support.errands` prints their rows for the core that WOWPROBE_LIVE_CORE names.
Apply them to its world database, and restart the server. `MENDS` then makes tables that say what a
broken quest should have been.
"""

from itertools import count

from tests.support import live

SOUND, BROKEN, MENDS = {}, {}, []
"""Quests by their kind of objective, and the statements that undo each fault."""

_WOLF, _DEPUTY, _TRADER = 299, 823, 152
"""Creatures of the reference worlds, which the new ones are copies of."""
_CHEST, _GOOBER = 3, 10
_OPENING, _ITS_LOCK = 3365, 57
_FRIENDLY, _NO_INTERACT, _OPENABLE, _EXPLORED = 35, 16, 4, 2
_COLUMN = ("vmangos", "cmangos", "azerothcore", "trinitycore").index(live.CORE)
_IS_MANGOS = _COLUMN < 2
_ids, _triggers, _rows = count(62000), iter((87, 197)), []


def _pick(*by_core):
    return by_core[_COLUMN]


def _either(mangos, trinity):
    return mangos if _IS_MANGOS else trinity


_QUEST = _either("entry", "ID")
_GOAL = _either("ReqCreatureOrGOId1", "RequiredNpcOrGo1")
_LOOT = _pick("loot_id", "LootId", "lootid", "lootid")


def _assignments(values):
    return ", ".join(f"`{column}` = {value!r}" for column, value in values.items())


def _insert(table, **values):
    _rows.append(f"REPLACE INTO {table} SET {_assignments(values)}")


def _copy(table, where, **values):
    _rows.append(f"CREATE TEMPORARY TABLE copy AS SELECT * FROM {table} WHERE {where} LIMIT 1")
    _rows.append(f"UPDATE copy SET {_assignments(values)}")
    _rows.append(f"REPLACE INTO {table} SELECT * FROM copy")
    _rows.append("DROP TEMPORARY TABLE copy")


def _fault(table, where, column, right, wrong):
    """Returns a function that plants it."""

    def plant():
        _rows.append(f"UPDATE {table} SET {column} = {wrong} WHERE {where} AND {column} = {right}")
        MENDS.append(f"UPDATE {table} SET {column} = {right} WHERE {where} AND {column} = {wrong};")

    return plant


def _spawn(id):
    """At a place of its own. Only the bot's command brings it back in time."""
    row, column = divmod(id % 1000, 10)
    place = {"position_x": -8700 - 30 * row, "position_y": -900 - 30 * column, "position_z": 83.5}
    timers = _either(("spawntimesecsmin", "spawntimesecsmax"), ("spawntimesecs",))
    return {"guid": id, "map": 0, **place, **dict.fromkeys(timers, 600)}


def _creature(name, like=_WOLF, *, drops=False, **values):
    id = next(_ids)
    values |= {"entry": id, "name": name, _LOOT: id if drops else 0}
    _copy("creature_template", f"entry = {like}", **values)
    if live.CORE == "azerothcore":
        _copy("creature_template_model", f"CreatureID = {like}", CreatureID=id)
    _insert("creature", **{_pick("id", "id", "id1", "id"): id}, **_spawn(id))
    return id


def _object(name, type, **data):
    id = next(_ids)
    _insert("gameobject_template", entry=id, type=type, displayId=1, name=name, size=1, **data)
    state = {} if live.CORE == "cmangos" else {"state": 1}
    _insert("gameobject", id=id, rotation3=1, **state, **_spawn(id))
    return id


def _item(name, **values):
    id = next(_ids)
    _insert("item_template", entry=id, name=name, **{"class": 12, "stackable": 20, **values})
    return id


def _loot(owner, entry, item, *, for_quest=True):
    table = f"{owner}_loot_template"
    chance = _either(
        {"ChanceOrQuestChance": -100 if for_quest else 100},
        {"Chance": 100, "QuestRequired": int(for_quest)},
    )
    _rows.append(f"DELETE FROM {table} WHERE entry = {entry}")
    _insert(table, entry=entry, item=item, **chance)
    return _fault(table, f"entry = {entry}", "item", item, _JUNK)


def _quest(title, *, goal=0, item=0, needed=2, tool=0, special=0, **values):
    id, giver = next(_ids), _creature("Taskmaster", _DEPUTY)
    values |= {_QUEST: id, "MinLevel": 1, "QuestLevel": 1, _GOAL: goal}
    kills, items = needed if goal else 0, needed if item else 0
    if _IS_MANGOS:
        values |= {"Title": title, "Method": 2, "ReqCreatureOrGOCount1": kills}
        values |= {"ReqItemId1": item, "ReqItemCount1": items, "SpecialFlags": special}
        values |= {"SrcItemId": tool, "SrcItemCount": 1 if tool else 0}
    else:
        values |= {"LogTitle": title, "QuestType": 2, "RequiredNpcOrGoCount1": kills}
        values |= {"RequiredItemId1": item, "RequiredItemCount1": items}
        _insert("quest_template_addon", ID=id, SpecialFlags=special)
    _insert("quest_template", **values)
    for part in _either(("questrelation", "involvedrelation"), ("queststarter", "questender")):
        _insert(f"creature_{part}", id=giver, quest=id)
    return id


def _kill():
    boar = _creature("Boar")
    quest = _quest("A kill", goal=boar)
    return quest, _fault("quest_template", f"{_QUEST} = {quest}", _GOAL, boar, _WOLF)


def _drop():
    fur = _item("Fur")
    return _quest("A drop", item=fur), _loot("creature", _creature("Bear", drops=True), fur)


def _chest():
    nail = _item("Nail")
    contents = next(_ids)
    _object("Crate", _CHEST, data0=_ITS_LOCK, data1=contents, data3=1)
    return _quest("A chest", item=nail), _loot("gameobject", contents, nail)


def _box():
    box, pearl = _item("Clam", flags=_OPENABLE, stackable=1), _item("Pearl")
    _loot("creature", _creature("Crab", drops=True), box, for_quest=False)
    return _quest("A box", item=pearl, needed=1), _loot("item", box, pearl, for_quest=False)


def _purchase():
    seller, salt = _creature("Seller", _TRADER), _item("Salt")
    _rows.append(f"DELETE FROM npc_vendor WHERE entry = {seller}")
    _insert("npc_vendor", entry=seller, item=salt)
    fault = _fault("npc_vendor", f"entry = {seller}", "item", salt, _JUNK)
    return _quest("A purchase", item=salt), fault


def _use():
    lever, other = (_object("Lever", _GOOBER, data5=1) for _ in range(2))
    quest = _quest("An object", goal=-lever)
    return quest, _fault("quest_template", f"{_QUEST} = {quest}", _GOAL, -lever, -other)


def _place():
    quest, trigger = _quest("A place", special=_EXPLORED), next(_triggers)
    table = "areatrigger_involvedrelation"
    _rows.append(f"DELETE FROM {table} WHERE quest = {quest}")
    _insert(table, id=trigger, quest=quest)
    return quest, _fault(table, f"quest = {quest}", "id", trigger, 45)


def _talk():
    menu = next(_ids)
    columns = _pick(("npc_flags", "gossip_menu_id"), ("NpcFlags", "GossipMenuId"))
    talker = _creature("Talker", _DEPUTY, **dict(zip(columns, (1, menu), strict=True)))
    _insert("npc_text", ID=menu)
    _insert("gossip_menu", entry=menu, text_id=menu)
    option = {"option_text": "Hello.", "option_id": 1, "npc_option_npcflag": 1}
    _insert("gossip_menu_option", menu_id=menu, id=0, action_menu_id=-1, **option)
    fault = _fault("gossip_menu_option", f"menu_id = {menu}", "action_menu_id", -1, 0)
    return _quest("A talk", goal=talker, needed=1), fault


def _spell():
    poke, other = next(_ids), next(_ids)
    for id in (poke, other):
        effect = {"effect1": 3, "effectImplicitTargetA1": 25, "rangeIndex": 4}
        _insert("spell_template", entry=id, name="Poke", build=5875, **_SPELL, **effect)
    stick, peon = _item("Stick", spellid_1=poke, stackable=1), _creature("Peon", faction=_FRIENDLY)
    quest = _quest("A spell", goal=peon, tool=stick, ReqSpellCast1=poke)
    return quest, _fault("quest_template", f"entry = {quest}", "ReqSpellCast1", poke, other)


def _teach_opening():
    """The reference worlds lack the spell with which every character opens a chest."""
    columns = _pick(
        "entry name effect1 effectImplicitTargetA1 effectBasePoints1 effectMiscValue1",
        "Id SpellName Effect1 EffectImplicitTargetA1 EffectBasePoints1 EffectMiscValue1",
        "ID Name_Lang_enUS Effect_1 ImplicitTargetA_1 EffectBasePoints_1 EffectMiscValue_1",
        "Id SpellName Effect1 EffectImplicitTargetA1 EffectBasePoints1 EffectMiscValue1",
    )
    values = dict(zip(columns.split(), (_OPENING, "Opening", 33, 23, 99, 5), strict=True))
    values |= {"rangeIndex": 2, "targets": 0x4000, **_SPELL, **_pick({"build": 5875}, {}, {}, {})}
    _insert(_either("spell_template", "spell_dbc"), **values)
    if _IS_MANGOS:
        _rows.append(
            "REPLACE INTO playercreateinfo_spell (race, class, spell)"
            f" SELECT race, class, {_OPENING} FROM playercreateinfo"
        )


_SPELL = {"castingTimeIndex": 1, "equippedItemClass": -1}
_JUNK = _item("Junk")
_teach_opening()
_KINDS = {"kill": _kill, "drop": _drop, "chest": _chest, "box": _box, "purchase": _purchase}
_KINDS |= {"object": _use, "place": _place}
_KINDS |= _pick({"talk": _talk, "spell": _spell}, {"talk": _talk}, {}, {})
for _name, _make in _KINDS.items():
    SOUND[_name], _ = _make()
    BROKEN[_name], _plant = _make()
    _plant()

_stuck = _object("Stuck Lever", _GOOBER, **_either({"flags": _NO_INTERACT}, {}))
if not _IS_MANGOS:
    _insert("gameobject_template_addon", entry=_stuck, flags=_NO_INTERACT)
UNUSABLE = _quest("A stuck object", goal=-_stuck)
"""Its fault is in the tables too."""

if __name__ == "__main__":
    print("SET SESSION sql_mode = '';", *(f"{row};" for row in _rows), sep="\n")
