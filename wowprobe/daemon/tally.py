"""A load run's figures, in memory that does not grow with its length, and limits on them."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, get_args

from wowprobe.daemon.crowd import Measure, Stage
from wowprobe.errors import InputError, suggestion

FIGURES = {"p50": 0.5, "p90": 0.9, "p95": 0.95, "p99": 0.99, "max": 1.0}
MEASURES: tuple[Measure, ...] = get_args(Measure)
_MOST_CAUSES = 50


class Tally:
    def __init__(self) -> None:
        self.errors: Counter[str] = Counter()
        """By cause."""
        self.first_error: Exception | None = None
        self._millis: dict[Measure, Counter[float]] = {measure: Counter() for measure in MEASURES}

    def sample(self, measure: Measure, seconds: float) -> None:
        self._millis[measure][float(f"{round(seconds * 1000, 2):.3g}")] += 1

    def error(self, stage: Stage, error: Exception) -> None:
        self.first_error = self.first_error or error
        cause = f"{stage}: {describe(error)}"
        known = cause in self.errors or len(self.errors) < _MOST_CAUSES
        self.errors[cause if known else f"{stage}: other"] += 1

    def forget(self, *measures: Measure) -> None:
        for measure in measures:
            self._millis[measure].clear()

    def figures(self, measure: Measure) -> dict[str, Any]:
        """The count, and percentiles in milliseconds to three digits; None with no sample."""
        counts = self._millis[measure]
        values = sorted(counts)
        ranks = list(accumulate(counts[value] for value in values))

        def at(share: float) -> float | None:
            reached = (
                v for v, rank in zip(values, ranks, strict=True) if rank >= share * ranks[-1]
            )
            return next(reached, None)

        return {"count": counts.total(), **{name: at(share) for name, share in FIGURES.items()}}


def describe(error: Exception) -> str:
    """Without what differs from bot to bot, so that equal causes are counted together."""
    return f"{type(error).__name__}: {str(error).partition(' What came last')[0][:200]}"


@dataclass(frozen=True)
class Limit:
    measure: Measure
    figure: str
    millis: float

    @classmethod
    def parse(cls, text: str) -> "Limit":
        found = re.fullmatch(
            r"(\w+)\.(\w+)(?:<=?|=)([\d.]+)(?:ms)?",
            re.sub(r"\s", "", text.lower().replace("-", "_")),
        )
        try:
            if found is None or not math.isfinite(millis := float(found[3])):
                raise ValueError
        except ValueError:
            raise InputError(
                f"A limit is like login.p99=500, in milliseconds, not {text!r}."
            ) from None
        for word, known in ((found[1], MEASURES), (found[2], FIGURES)):
            if word not in known:
                raise InputError(f"The limit {text!r} has no {word!r}. {suggestion(word, known)}")
        return cls(found[1], found[2], millis)  # type: ignore[arg-type]

    def breach(self, tally: Tally) -> str | None:
        value, name = tally.figures(self.measure)[self.figure], f"{self.measure}.{self.figure}"
        if value is None:
            return f"{name} has a limit, but was never measured."
        return (
            f"{name} is {value:g} ms, over its limit of {self.millis:g}."
            if value > self.millis
            else None
        )
