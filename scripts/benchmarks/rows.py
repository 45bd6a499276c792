"""A measured figure beside its baseline and its target, and how small things are timed."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str
    baseline: str
    result: str
    target: str
    met: bool

    @property
    def verdict(self) -> str:
        if not self.target:
            return ""
        return "met" if self.met else "MISSED"


def faster(measure: str, ours: float, baseline: float, times: float, unit: str = "µs") -> Row:
    ratio = baseline / ours
    figures = (f"{ours:.3g} {unit}", f"{baseline:.3g} {unit}")
    return Row(measure, *figures, f"{ratio:.1f}x faster", f"{times:g}x", ratio >= times)


def at_most(measure: str, ours: float, baseline: float, times: float, unit: str = "µs") -> Row:
    ratio = ours / baseline
    figures = (f"{ours:.3g} {unit}", f"{baseline:.3g} {unit}")
    return Row(measure, *figures, f"{ratio:.2f}x", f"at most {times:g}x", ratio <= times)


def microseconds(count: int, *contenders: Callable[[], Callable[[], object]]) -> list[float]:
    """CPU time for each of `count` items. A contender prepares a round, and returns its work.

    They take turns, so that a busy moment hits all alike, and each one's median counts.
    """
    rounds: list[list[float]] = [[] for _ in contenders]
    for _ in range(9):
        for index, prepare in enumerate(contenders):
            work = prepare()
            start = time.process_time()
            work()
            rounds[index].append(time.process_time() - start)
    return [statistics.median(seconds) / count * 1e6 for seconds in rounds]
