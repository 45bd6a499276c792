"""Which character a check wants, and which one to make for it."""

from collections import Counter
from dataclasses import dataclass

from wowprobe.protocol.builds import Build
from wowprobe.protocol.races import Class, Race, is_horde, stock_pairs
from wowprobe.serverdb.model import Team

Pair = tuple[Race, Class]


@dataclass(frozen=True)
class Wish:
    team: Team | None = None
    races: int = 0
    """A mask as in the tables, where 1 is human and 2 is orc. 0 for any."""
    classes: int = 0

    def fits(self, race: int, class_: int) -> bool:
        return (
            self.team in (None, "horde" if is_horde(race) else "alliance")
            and _has(self.races, race)
            and _has(self.classes, class_)
        )

    def pairs(self, build: Build) -> list[Pair]:
        """All that fit. With none, no character can be made."""
        return [pair for pair in stock_pairs(build) if self.fits(*pair)]

    def best(self, build: Build, waiting: Counter["Wish"]) -> Pair | None:
        """The one that also fits the most of what is waiting."""

        def use(pair: Pair) -> int:
            return sum(count for wish, count in waiting.items() if wish.fits(*pair))

        return max(self.pairs(build), key=use, default=None)


def _has(mask: int, number: int) -> bool:
    return not mask or bool(mask & 1 << number - 1)
