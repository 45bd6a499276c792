"""The work that is waiting, and which of it an account takes next."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import Generic

from wowprobe.position import Position
from wowprobe.serverdb.model import Team
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.model import C
from wowprobe.sweeping.worker import Worker

_Region = tuple[float, ...]
_ANYWHERE: _Region = ()
_LONG_LINE = 4
_SQUARES = (100, 1000)
"""Yards."""


@dataclass(eq=False)
class Job(Generic[C]):
    """A subject's checks stay with one account, as a later case builds on what the first did."""

    checks: list[C]
    team: Team | None = None
    """If given, it replaces that of the checks."""
    unfit: frozenset[str] = field(default_factory=frozenset)
    """The accounts that could not judge it."""

    def __post_init__(self) -> None:
        self.first_wish = self.wish(self.checks[0])
        self.uses = frozenset(used for check in self.checks for used in check.uses)
        self.lingers = any(check.lingers for check in self.checks)

    def wish(self, check: C) -> Wish:
        return replace(check.wish, team=self.team) if self.team else check.wish


class Jobs(Generic[C]):
    def __init__(self, jobs: Iterable[Job[C]]) -> None:
        self._waiting: defaultdict[_Region, dict[Job[C], None]] = defaultdict(dict)
        """In order, under each region that they are in."""
        self._in_line: dict[Job[C], None] = {}
        """Those that take turns with several others, from the longest line."""
        self.wishes: Counter[Wish] = Counter()
        self._in_use: set[Hashable] = set()
        self._freed = asyncio.Event()
        ordered = sorted(jobs, key=lambda job: -len(job.checks))
        users = Counter(used for job in ordered for used in job.uses)
        lines = {job: max(map(users.__getitem__, job.uses), default=0) for job in ordered}
        for job in ordered:
            self.add(job)
        for job in sorted(ordered, key=lambda job: (-lines[job], job.lingers)):
            if lines[job] >= _LONG_LINE:
                self._in_line[job] = None

    def __len__(self) -> int:
        return len(self._waiting[_ANYWHERE])

    def add(self, job: Job[C]) -> None:
        self.wishes[job.first_wish] += 1
        for region in _regions(job.checks[0].place):
            self._waiting[region][job] = None

    async def next_for(self, worker: Worker) -> Job[C] | None:
        """One that its present character can do, if there is any: a new one costs a login.

        Long lines start first, or the run would end with one bot at work and the rest waiting.
        """

        def fit(region: _Region) -> Iterator[Job[C]]:
            return (job for job in self._waiting[region] if worker.account not in job.unfit)

        def free(regions: Iterable[_Region]) -> Iterator[Job[C]]:
            return (job for r in regions for job in fit(r) if self._in_use.isdisjoint(job.uses))

        while any(fit(_ANYWHERE)):
            suits, near = cache(worker.suits), _regions(worker.place)
            suited = (job for job in free(near) if suits(job.first_wish))
            in_line = [job for job in self._in_line if self._in_use.isdisjoint(job.uses)]
            at_hand = (job for job in in_line if not job.lingers and suits(job.first_wish))
            first = chain(at_hand, in_line)
            if job := next(chain(first, suited, free([_ANYWHERE])), None):
                return job
            self._freed.clear()
            await self._freed.wait()
        return None

    @contextmanager
    def doing(self, job: Job[C]) -> Iterator[None]:
        self.wishes[job.first_wish] -= 1
        for region in _regions(job.checks[0].place):
            del self._waiting[region][job]
        self._in_line.pop(job, None)
        self._in_use |= job.uses
        try:
            yield
        finally:
            self._in_use -= job.uses
            self._freed.set()


def _regions(place: Position | None) -> list[_Region]:
    """Those that hold it, from the smallest."""
    if place is None:
        return [_ANYWHERE]
    squares = [(place.map, side, place.x // side, place.y // side) for side in _SQUARES]
    return [*squares, (place.map,), _ANYWHERE]
