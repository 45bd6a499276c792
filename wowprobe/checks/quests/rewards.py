"""Judging what a hand-in gave against the quest's row."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil

from wowprobe.causes import CauseCode
from wowprobe.checks.npcs import RELOAD
from wowprobe.checks.quests.verdicts import FaultError
from wowprobe.cores.traits import QuestRules
from wowprobe.serverdb.quest_rows import MOST_REPUTATION
from wowprobe.serverdb.quests import Quest, Quests
from wowprobe.sweeping.worker import cannot

_FULL_REWARD = 5
"""Levels above the quest's, up to which it gives all its XP and reputation."""
_DIPLOMACY = 0.1
_HIGHEST_START = 4000
"""No character starts with more reputation."""


@dataclass(frozen=True)
class Receipt:
    """What a hand-in changed."""

    level: int
    is_human: bool
    items: Mapping[int, int]
    """Negative for what was taken."""
    choices: Mapping[int, int]
    """Empty also if the quest hides its rewards."""
    choice: int | None
    money: int
    xp: int
    earned_before: Mapping[int, int]
    """Reputation, by faction."""
    earned: Mapping[int, int]
    faction_names: Mapping[int, str]
    """Empty without Faction.dbc."""


@dataclass(frozen=True)
class Judge:
    """Each method returns the words of a pass, or raises."""

    quest: Quest
    got: Receipt
    tables: Quests
    rules: QuestRules
    top_level: int

    def items(self) -> str:
        quest, got, tables = self.quest, self.got, self.tables
        fixed, choices = (self._in_force(c) for c in (quest.rewards.items, quest.rewards.choices))
        if missing := sorted({*fixed, *choices} - tables.item_names.keys()):
            text = f"{quest} rewards item {missing[0]}, which `item_template` lacks."
            raise self._fault("no-such-item", text)
        if got.choices != choices and (got.choices or got.choice not in choices):
            text = f"{quest} should offer a choice of {self._list(choices)}, but offers"
            raise self._fault("wrong-choices", f"{text} {self._list(got.choices)}. {RELOAD}")
        given = Counter(fixed) + Counter({i: n for i, n in choices.items() if i == got.choice})
        for item in sorted({*given, *quest.wanted, *got.items}):
            due, change = given[item] - quest.wanted.get(item, 0), got.items.get(item, 0)
            if change == due or (change < due and not given[item]):
                continue  # what a quest has provided may go with it
            text = (
                f"Handing in {quest} should change the count of {tables.item(item)} by {due:+},"
                f" but changed it by {change:+}."
            )
            if change > due and self._has_script:
                raise cannot(f"{text} A script or a spell may give that.")
            raise self._fault("wrong-items", f"{text} {RELOAD}")
        return f"It gave {self._list(given)}, and took {self._list(quest.wanted)}."

    def money(self) -> str:
        rewards, paid = self.quest.rewards, self.got.money
        if (due := rewards.money) is None:
            raise cannot("Its money is scaled by level, from a table that is not read.")
        if self._is_at_top:
            if not self.rules.adds_top_money:
                raise cannot("At the top level, this core pays for XP by a rule of its own.")
            if paid == due and rewards.top_money:
                raise cannot("It paid nothing for its XP at the top level, as early patches do.")
            due += rewards.top_money
        if paid != due:
            text = f"{self.quest} should pay {due} copper, but paid {paid}."
            raise self._fault("wrong-money", f"{text} {_rate(self.rules.money_rate)}")
        return f"It paid {paid} copper." if paid >= 0 else f"It cost {-paid} copper."

    def xp(self) -> str:
        quest, got = self.quest, self.got
        if quest.rewards.xp is None:
            raise cannot("Its XP is not in the tables.")
        if self._is_at_top:
            raise cannot("It needs the top level, at which no quest gives XP.")
        due = ceil(quest.rewards.xp * max(1 - 0.2 * self._levels_over, 0.1))
        if abs(got.xp - due) > (1 if self._levels_over else 0):
            text = f"{quest} should give {due} XP at level {got.level}, but gave {got.xp}."
            raise self._fault("wrong-xp", f"{text} {_rate(self.rules.xp_rate)}")
        return f"It gave {got.xp} XP at level {got.level}."

    def reputation(self) -> str:
        got, gains = self.got, self.quest.rewards.reputation
        if not got.faction_names:
            raise cannot("Give --data a folder with Faction.dbc, to tell the factions apart.")
        if self._levels_over and self.quest.level > 0:
            raise cannot("It needs a level at which it gives less reputation than its row says.")
        if any(gain.value is None for gain in gains):
            raise cannot("Its reputation is not in the tables.")
        parts = []
        for faction, limit in {gain.faction: gain.limit for gain in gains}.items():
            before, name = got.earned_before.get(faction, 0), self._faction(faction)
            change, shares = got.earned.get(faction, 0) - before, self._shares(faction)
            due, rounding = sum(shares), sum(share % 1 > 0 for share in shares)
            as_human = due + _DIPLOMACY * abs(due)
            if abs(change - due) <= rounding or (
                got.is_human and abs(change - as_human) <= len(shares)
            ):
                parts.append(f"{change:+} with {name}")
                continue
            text = (
                f"{self.quest} should give {due:+.0f} reputation with {name}, but gave {change:+}."
            )
            if change < due and before + due + _HIGHEST_START > min(limit, MOST_REPUTATION):
                raise cannot(f"{text} The bot may have reached the limit.")
            if len(gains) > 1 and not self.rules.spills_by_table_only:
                raise cannot(f"{text} Its other factions may have a share in that.")
            why = _rate(self.rules.reputation_rate)
            if faction not in got.faction_names:
                why = f"That faction may have no reputation in this build. If it has: {why}"
            raise self._fault("wrong-reputation", f"{text} {why}")
        return f"It gave {', '.join(parts)}."

    def _shares(self, faction: int) -> list[float]:
        """What each of the quest's gains is worth with this faction."""
        rates, spillover = self.tables.reputation_rates, self.tables.spillover
        return [
            (gain.value or 0) * rates.get(gain.faction, 1) * share
            for gain in self.quest.rewards.reputation
            if (share := 1 if gain.faction == faction else spillover.get((gain.faction, faction)))
        ]

    @property
    def _levels_over(self) -> int:
        return max(self.got.level - self.quest.level - _FULL_REWARD, 0)

    @property
    def _is_at_top(self) -> bool:
        return self.got.level >= self.top_level and not self.got.xp

    @property
    def _has_script(self) -> bool:
        return self.quest.is_scripted or any(t.npc.is_scripted for t in self.quest.takers)

    def _in_force(self, counts: Mapping[int, int]) -> dict[int, int]:
        return {i: n for i, n in counts.items() if i not in self.tables.items_of_other_patches}

    def _list(self, counts: Mapping[int, int]) -> str:
        return ", ".join(f"{n} of {self.tables.item(i)}" for i, n in counts.items()) or "no item"

    def _faction(self, id: int) -> str:
        names = self.got.faction_names
        return f"{names[id]} ({id})" if id in names else f"faction {id}"

    def _fault(self, code: CauseCode, text: str) -> FaultError:
        return FaultError(code, text, self.quest.origin)


def _rate(setting: str) -> str:
    return f"Check that the server has loaded this row, and that its {setting} is 1."
