"""What a server says about an entry of its tables, in a player's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Key = tuple[Literal["player", "creature", "game object", "item", "quest"], int]

_QUALITIES = ("poor", "common", "uncommon", "rare", "epic", "legendary", "artifact", "heirloom")
_ITEM_KINDS = (
    *("consumable", "container", "weapon", "gem", "armor", "reagent", "projectile"),
    *("trade goods", "generic", "recipe", "money", "quiver", "quest", "key", "permanent"),
    *("miscellaneous", "glyph"),
)
_OBJECT_TYPES = (
    *("door", "button", "quest giver", "chest", "binder", "generic", "trap", "chair"),
    *("spell focus", "text", "goober", "transport", "area damage", "camera", "map object"),
    *("ship", "duel flag", "fishing bobber", "ritual", "mailbox", "auction house", "guard post"),
    *("spell caster", "meeting stone", "flag stand", "fishing hole", "dropped flag"),
)
_LOCK_AT = {
    **dict.fromkeys(("quest giver", "chest", "trap", "goober", "area damage", "camera"), 0),
    "flag stand": 0,
    "dropped flag": 0,
    "door": 1,
    "button": 1,
}
"""Which of a template's data is its lock."""
_ON_USE = (0, 5)
_GAME_OBJECT = 0x80000000


def word_for(words: Sequence[str], number: int, what: str) -> str:
    """The word for a number from a server, which a modded one may have added."""
    return words[number] if 0 <= number < len(words) else f"{what} {number}"


class PlayerInfo(NamedTuple):
    name: str


class CreatureInfo(NamedTuple):
    name: str
    title: str


class GameObjectInfo(NamedTuple):
    name: str
    type: str
    lock: int
    """A row of Lock.dbc, or 0."""
    data: Sequence[int]
    """The template's `data0` and so on."""

    @classmethod
    def read(cls, info: Any) -> "GameObjectInfo":
        kind = word_for(_OBJECT_TYPES, info.type, "type")
        lock = info.data[_LOCK_AT[kind]] if kind in _LOCK_AT else 0
        return cls(info.name, kind, lock, tuple(info.data))


@dataclass(frozen=True, slots=True)
class ItemInfo:
    """Prices are in copper."""

    entry: int
    name: str
    kind: str
    quality: str
    level: int
    required_level: int
    buy_price: int
    sell_price: int
    max_stack: int
    bag_size: int
    is_wearable: bool
    armor: int
    damage: tuple[float, float]
    speed: float
    """Seconds between a weapon's swings."""
    use_spell: int | None
    starts_quest: int | None
    description: str
    _use_index: int = 0

    @classmethod
    def read(cls, entry: int, info: Any) -> "ItemInfo":
        uses = [(i, s.id) for i, s in enumerate(info.spells) if s.id and s.trigger in _ON_USE]
        index, spell = uses[0] if uses else (0, None)
        return cls(
            entry=entry,
            name=info.name,
            kind=word_for(_ITEM_KINDS, info.class_, "class"),
            quality=word_for(_QUALITIES, info.quality, "quality"),
            level=info.level,
            required_level=info.required_level,
            buy_price=info.buy_price,
            sell_price=info.sell_price,
            max_stack=info.stack,
            bag_size=info.bag_size,
            is_wearable=bool(info.slot),
            armor=info.armor,
            damage=(info.damages[0].least, info.damages[0].most),
            speed=info.delay / 1000,
            use_spell=spell,
            starts_quest=info.starts_quest or None,
            description=info.description,
            _use_index=index,
        )


@dataclass(frozen=True, slots=True)
class Objective:
    kind: Literal["creature", "game object", "item"]
    entry: int
    needed: int
    done: int = 0
    _counter: int = 0


@dataclass(frozen=True, slots=True)
class QuestInfo:
    id: int
    name: str
    level: int
    summary: str
    story: str
    objectives: tuple[Objective, ...]
    money: int
    """The reward in copper; below 0, what the quest costs."""
    rewards: dict[int, int]
    """Counts, by item entry."""
    choices: dict[int, int]
    """The same, of which the player picks one."""
    _flags: int = 0

    @classmethod
    def read(cls, quest: Any) -> "QuestInfo":
        targets = [
            Objective(
                "game object" if goal.entry & _GAME_OBJECT else "creature",
                goal.entry & ~_GAME_OBJECT,
                goal.count,
                _counter=index,
            )
            for index, goal in enumerate(quest.goals)
            if goal.entry
        ]
        wanted = quest.get("wanted_items") or [goal.item for goal in quest.goals]
        items = [Objective("item", item.entry, item.count) for item in wanted if item.entry]
        return cls(
            id=quest.entry,
            name=quest.title,
            level=quest.level,
            summary=quest.summary,
            story=quest.story,
            objectives=(*targets, *items),
            money=quest.money,
            rewards={item.entry: item.count for item in quest.rewards if item.entry},
            choices={item.entry: item.count for item in quest.choices if item.entry},
            _flags=quest.flags,
        )
