"""The work that is waiting, and which of it an account takes next."""

import asyncio
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Generic

from wowprobe.serverdb.model import Team
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.model import C
from wowprobe.sweeping.worker import Worker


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

    def wish(self, check: C) -> Wish:
        return replace(check.wish, team=self.team) if self.team else check.wish


class Jobs(Generic[C]):
    def __init__(self, jobs: Iterable[Job[C]]) -> None:
        self._waiting = sorted(jobs, key=lambda job: -len(job.checks))
        self._in_use: set[Hashable] = set()
        self._freed = asyncio.Event()

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def wishes(self) -> Counter[Wish]:
        return Counter(job.first_wish for job in self._waiting)

    def add(self, job: Job[C]) -> None:
        self._waiting.append(job)

    async def next_for(self, worker: Worker) -> Job[C] | None:
        """One that its present character can do, if there is any: a new one costs a login."""
        while fit := [job for job in self._waiting if worker.account not in job.unfit]:
            if free := [job for job in fit if self._in_use.isdisjoint(job.uses)]:
                suits = {wish: worker.suits(wish) for wish in {job.first_wish for job in free}}
                return next((job for job in free if suits[job.first_wish]), free[0])
            self._freed.clear()
            await self._freed.wait()
        return None

    @contextmanager
    def doing(self, job: Job[C]) -> Iterator[None]:
        self._waiting.remove(job)
        self._in_use |= job.uses
        try:
            yield
        finally:
            self._in_use -= job.uses
            self._freed.set()
