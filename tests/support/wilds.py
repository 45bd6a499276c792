"""Stages a wolf, a crate and a lever beside the sandbox's marshal, for a quest that is played."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import cycle

from tests.support.staging import intercept
from wowprobe.protocol.fields import UNIT_LOOTABLE, update_fields
from wowprobe.protocol.update_blocks import (
    CREATE,
    HAS_POSITION,
    VALUES,
    Block,
    ObjectType,
    Placement,
)
from wowprobe.sandbox import commands, dispatch, view
from wowprobe.sandbox.rules import quests
from wowprobe.sandbox.world import QUEST, QUEST_GIVER

WOLF, CRATE, LEVER, PELT = 20, 30, 31, 7
AS_OBJECT = 1 << 31
PLACE = replace(QUEST_GIVER.position, x=QUEST_GIVER.position.x + 20)
_GUIDS = {WOLF: 0xF130 << 48 | 1, CRATE: 0xF110 << 48 | 2, LEVER: 0xF110 << 48 | 3}
_TYPES = {CRATE: 3, LEVER: 10}


@dataclass
class Wilds:
    """The server's own idea of the quest and of the three."""

    goal: tuple[int, int] = (0, 0)
    """The entry that gives credit, and how often it has to."""
    wanted: tuple[int, int] = (0, 0)
    drops: tuple[bool, ...] = (True,)
    """Whether each corpse or crate in turn has a pelt."""
    flags: int = 0
    """Of the wolf, and of the objects."""
    gone: set[int] = field(default_factory=set)
    """What is dead or used up now."""
    used: Counter[int] = field(default_factory=Counter)
    _credit: int = 0

    def stage(self, realm, monkeypatch):
        self._at, self._luck = update_fields(realm.build), cycle(self.drops)
        self._usual_fields = view.character_fields
        monkeypatch.setattr(view, "character_fields", self._fields)
        for request, act in {
            "CMSG_QUESTGIVER_ACCEPT_QUEST": self._accept,
            "CMSG_QUEST_QUERY": self._describe_quest,
            "CMSG_GAMEOBJECT_QUERY": self._describe_object,
            "CMSG_ATTACKSWING": self._swing,
            "CMSG_GAMEOBJ_USE": self._use,
            "CMSG_LOOT": self._open,
            "CMSG_AUTOSTORE_LOOT_ITEM": self._take,
            "CMSG_LOOT_RELEASE": self._release,
        }.items():
            if request not in dispatch.HANDLERS:
                monkeypatch.setitem(dispatch.HANDLERS, request, lambda *_: None)
            intercept(monkeypatch, request, act)
        for name, run in {
            "damage": self._damage,
            "respawn": lambda player: self._show(player, WOLF),
            "gobject select": lambda player: None,
            "gobject respawn": lambda player: self._show(player, CRATE),
        }.items():
            monkeypatch.setitem(commands._COMMANDS, name, run)
            monkeypatch.setitem(realm.behaviour.commands.levels, name, 3)

    def _fields(self, who, at):
        fields, counters = self._usual_fields(who, at), at.quests[0] + 1
        return fields | {counters: fields.get(counters, 0) | self._credit}

    def _accept(self, player, request, usual):
        usual()
        for entry in _GUIDS:
            self._show(player, entry)

    def _show(self, player, entry):
        at, fields = self._at, {self._at.entry: entry}
        if entry == WOLF:
            fields |= {at.health: 9, at.max_health: 9, at.unit_flags: self.flags}
            body = ObjectType.UNIT, player.placement(PLACE), fields
        else:
            fields |= {at.object_state: 1, at.object_flags: self.flags}
            body = ObjectType.GAME_OBJECT, Placement(HAS_POSITION, pose=(*PLACE.point, 0)), fields
        self.gone.discard(entry)
        player.view.hide(_GUIDS[entry])
        player.send("SMSG_UPDATE_OBJECT", blocks=[Block(CREATE, _GUIDS[entry], *body)])

    def _describe_quest(self, player, query, usual):
        words = ("entry", "count")
        goal = dict(zip(words, self.goal, strict=True))
        goal["item"] = dict(zip(words, self.wanted, strict=True))
        texts = {"title": "Pelts", "summary": "", "story": ""}
        player.send(
            "SMSG_QUEST_QUERY_RESPONSE", entry=QUEST, level=1, goals=[goal, {}, {}, {}], **texts
        )

    def _describe_object(self, player, query, usual):
        info = {"type": _TYPES[query.entry], "name": "It", "captions": [""], "data": [0] * 6}
        player.send("SMSG_GAMEOBJECT_QUERY_RESPONSE", entry=query.entry, info=info)

    def _swing(self, player, request, usual):
        if request.guid == _GUIDS[WOLF]:
            player.send("SMSG_ATTACKSTART", attacker=player.guid, victim=request.guid)
        else:
            usual()

    def _damage(self, player, amount):
        assert (player.selection, player.is_gm) == (_GUIDS[WOLF], False)
        corpse = {self._at.health: 0, self._at.dynamic_flags: UNIT_LOOTABLE}
        player.send("SMSG_PARTYKILLLOG", killer=player.guid, victim=player.selection)
        player.send("SMSG_ATTACKSTOP", attacker=player.guid, victim=player.selection, dead=1)
        player.send("SMSG_UPDATE_OBJECT", blocks=[Block(VALUES, player.selection, fields=corpse)])
        self.gone.add(WOLF)
        self._count(player, WOLF)

    def _use(self, player, request, usual):
        if request.guid == _GUIDS[CRATE]:
            self.used[CRATE] += 1
            self._open(player, request, usual)
        else:
            self._count(player, LEVER | AS_OBJECT)

    def _open(self, player, request, usual):
        pelt = {"slot": 0, "entry": PELT, "count": 1, "access": 0}
        drops = [pelt] if next(self._luck) else []
        player.send("SMSG_LOOT_RESPONSE", guid=request.guid, kind=1, money=0, drops=drops)

    def _take(self, player, request, usual):
        player.character.add_items(PELT, 1)
        player.send("SMSG_LOOT_REMOVED", slot=request.slot)
        self._complete(player)

    def _release(self, player, request, usual):
        if request.guid == _GUIDS[CRATE]:
            self.gone.add(CRATE)
            player.view.hide(request.guid)

    def _count(self, player, entry):
        self.used[entry & ~AS_OBJECT] += 1
        if entry == self.goal[0]:
            self._credit = min(self._credit + 1, self.goal[1])
            self._complete(player)

    def _complete(self, player):
        if self._credit == self.goal[1] and player.character.items.get(PELT, 0) >= self.wanted[1]:
            quests.complete(player, QUEST)
