"""One row of `quest_template`, in the same words for every core."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil

from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.records import Record

_SPELLINGS = {
    "id": "entry id",
    "method": "method questtype",
    "level": "questlevel",
    "min level": "minlevel",
    "max level": "maxlevel",
    "races": "requiredraces allowableraces",
    "classes": "requiredclasses allowableclasses",
    "skill": "requiredskill requiredskillid",
    "skill points": "requiredskillvalue requiredskillpoints",
    "min faction": "requiredminrepfaction",
    "min standing": "requiredminrepvalue",
    "max faction": "requiredmaxrepfaction",
    "max standing": "requiredmaxrepvalue",
    "goal faction": "repobjectivefaction requiredfactionid1",
    "goal standing": "repobjectivevalue requiredfactionvalue1",
    "condition": "requiredcondition",
    "previous": "prevquestid",
    "next": "nextquestid",
    "group": "exclusivegroup",
    "breadcrumb": "breadcrumbforquestid",
    "source": "srcitemid startitem",
    "source count": "srcitemcount provideditemcount",
    "script": "startscript completescript srcspell sourcespellid",
    "spell": "rewspell rewspellcast rewardspell rewarddisplayspell",
    "money": "reworreqmoney rewardmoney",
    "top money": "rewmoneymaxlevel",
    "money by level": "rewardmoneydifficulty",
    "xp": "rewxp",
    "wanted": "reqitemid# requireditemid#",
    "wanted count": "reqitemcount# requireditemcount#",
    "reward": "rewitemid# rewarditem#",
    "reward count": "rewitemcount# rewardamount#",
    "choice": "rewchoiceitemid# rewardchoiceitemid#",
    "choice count": "rewchoiceitemcount# rewardchoiceitemquantity#",
    "faction": "rewrepfaction# rewardfactionid#",
    "gain": "rewrepvalue#",
    "gain in hundredths": "rewardfactionoverride#",
    "gain by index": "rewardfactionvalue#",
    "gain limit": "rewmaxrepvalue#",
}
_SLOTS = "123456"
COLUMNS = " ".join(
    dict.fromkeys(
        name.replace("#", slot) for name in " ".join(_SPELLINGS.values()).split() for slot in _SLOTS
    )
)
MOST_REPUTATION = 42999
_MONEY_PER_XP = {61: 1.2, 62: 2.4, 63: 3.6, 64: 4.8}


@dataclass(frozen=True, slots=True)
class Gain:
    faction: int
    value: int | None
    """None if it is in a DBC file."""
    limit: int = MOST_REPUTATION


@dataclass(frozen=True, slots=True)
class Rewards:
    items: Mapping[int, int]
    choices: Mapping[int, int]
    money: int | None
    """Copper; negative if the quest costs it. None if another table scales it by level."""
    top_money: int
    """What stands for the XP at the top level."""
    xp: int | None
    """None if it is in a DBC file."""
    reputation: tuple[Gain, ...]


class QuestRow:
    """A row of `quest_template`, with that of `quest_template_addon` where there is one."""

    def __init__(self, row: Record, addon: Record | None, columns: set[str]) -> None:
        self._rows, self._columns = [row, addon] if addon else [row], columns
        self.title = row.text("title") or row.text("logtitle")
        self.origin: Origin = row.origin

    def __getitem__(self, word: str) -> int:
        return self._value(word, "")

    def counts(self, word: str) -> dict[int, int]:
        """By item."""
        found: Counter[int] = Counter()
        for slot in _SLOTS:
            if (item := self._value(word, slot)) and (count := self._value(f"{word} count", slot)):
                found[item] = count if word == "choice" else found[item] + count
        return dict(found)

    def rewards(self) -> Rewards:
        gains = tuple(filter(None, map(self._gain, _SLOTS)))
        money = None if self["money by level"] else self["money"]
        items, choices = self.counts("reward"), self.counts("choice")
        return Rewards(items, choices, money, self["top money"], self._xp(), gains)

    def _xp(self) -> int | None:
        if "rewxp" in self._columns:
            return self["xp"]
        if "rewmoneymaxlevel" not in self._columns:
            return None
        level = self["level"]
        per_xp = 0.6 if level <= 60 else _MONEY_PER_XP.get(level, 6.0)
        return ceil(round(self["top money"] / per_xp, 3)) if level > 0 else None

    def _gain(self, slot: str) -> Gain | None:
        if not (faction := self._value("faction", slot)):
            return None
        value = self._value("gain", slot) or int(self._value("gain in hundredths", slot) / 100)
        if not value:
            return Gain(faction, None) if self._value("gain by index", slot) else None
        has_limit = f"rewmaxrepvalue{slot}" in self._columns
        return Gain(
            faction, value, self._value("gain limit", slot) if has_limit else MOST_REPUTATION
        )

    def _value(self, word: str, slot: str) -> int:
        for name in _SPELLINGS[word].replace("#", slot).split():
            if name in self._columns:
                for row in self._rows:
                    if value := row.integer(name, 0):
                        return value
        return 0
