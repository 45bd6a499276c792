"""Choosing among a sweep's subjects: by name, by zone, a sample, or one shard."""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from wowprobe.errors import InputError, suggestion


@dataclass(frozen=True)
class Selection:
    zones: Collection[str] = ()
    sample: int | None = None
    seed: int = 0
    shard: str | None = None
    """As `2/4`."""

    def __post_init__(self) -> None:
        if self.sample is not None and self.sample < 1:
            raise InputError(f"A sample is of 1 or more, not {self.sample}.")
        self._part()

    def among(self, ids: Collection[int], zones: Mapping[int, str]) -> set[int]:
        """The sample is drawn before it is shared out, so that its shards add up to it."""
        chosen = sorted(self._in_zones(ids, zones))
        if self.sample is not None:
            chosen = sorted(sorted(chosen, key=self._lot)[: self.sample])
        number, count = self._part()
        return set(chosen[number - 1 :: count])

    def _lot(self, id: int) -> bytes:
        """The same on any machine, and whatever else the tables hold."""
        return hashlib.sha256(f"{self.seed} {id}".encode()).digest()

    def _part(self) -> tuple[int, int]:
        match = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", self.shard or "1/1")
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise InputError(f"Write a shard as K/N, from 1/4 to 4/4, and not {self.shard!r}.")
        return int(match[1]), int(match[2])

    def _in_zones(self, ids: Collection[int], zones: Mapping[int, str]) -> Collection[int]:
        if not self.zones:
            return ids
        present = {_folded(name): name for id in ids if (name := zones.get(id))}
        for typed in self.zones:
            if _folded(typed) not in present:
                raise InputError(
                    f"Nothing to try is in a zone {typed!r}. {suggestion(typed, present.values())}"
                    " Zones are known where --data has AreaTable.dbc and terrain tiles."
                )
        wanted = set(map(_folded, self.zones))
        return [id for id in ids if _folded(zones.get(id, "")) in wanted]


def named(name: str, titles: Mapping[int, str], noun: str) -> set[int]:
    """All of this name. Many quests share one."""
    if ids := {id for id, title in titles.items() if _folded(title) == _folded(name)}:
        return ids
    close = get_close_matches(name, titles.values(), n=1)
    hint = f"Did you mean {close[0]!r}?" if close else "Give an id, or a whole name in quotes."
    raise InputError(f"The tables have no {noun} {name!r}. {hint}")


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
