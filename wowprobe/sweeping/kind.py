"""What the engine asks of a kind of sweep."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

from wowprobe.causes import CauseCode
from wowprobe.cores import Core
from wowprobe.errors import InputError, suggestion
from wowprobe.files import StrPath
from wowprobe.log import log
from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.serverdb import changes
from wowprobe.serverdb.model import Team
from wowprobe.sweeping.baseline import Baselines
from wowprobe.sweeping.model import C, Cause, Result, Status
from wowprobe.sweeping.worker import Worker


@dataclass(frozen=True)
class Choice:
    """What the user wants tried. With no ids, all that the tables call for."""

    ids: Collection[int] = ()
    cases: Collection[str] = ()
    every: bool = False
    """Also the subjects of which the tables say nothing."""
    suite: Sequence[Any] = ()
    baseline: Sequence[Any] = ()
    explain: bool = False
    """Gather all the evidence, also for a pass."""
    before: "Kind[Any] | None" = None
    """With the tables before a change. `ids` are then those that it touches, or removes."""
    server_wide: bool = False
    """Commands and scripts that act on the whole server may be used."""


@dataclass(frozen=True)
class Again:
    """A check that this character cannot judge, and another may."""

    otherwise: Result[Any]
    """Its result if there is no other."""
    team: Team | None = None
    """It and its subject's later cases want this side. With None, it wants another account."""


class Kind(ABC, Generic[C]):
    name: ClassVar[str]
    """As in `wowprobe sweep NAME`."""
    noun: ClassVar[str]
    """What an id is of."""
    cases: ClassVar[tuple[str, ...]]
    """The first shows that the subject works at all. The others are tried only if it passes."""
    baselines: ClassVar[type[Baselines[Any]]] = Baselines
    on_request: ClassVar[tuple[str, ...]] = ()
    """How the names start of the cases that a run leaves out unless it is asked for them."""
    rounds_stand_alone: ClassVar[bool] = False
    """A later round needs only the statuses of the earlier, so a resumed run can start there."""

    def __init__(self, build: Build, core: Core, login_options: Mapping[str, Any]) -> None:
        self.build, self.core, self.login_options = build, core, login_options

    @abstractmethod
    def plan(self, choice: Choice) -> list[C]:
        """By subject, each with its first case first. Raises InputError if there is nothing."""

    @abstractmethod
    def rows(self) -> Mapping[int, object]:
        """For each subject, all in the tables that its checks rest on. It is only compared."""

    @abstractmethod
    def title(self, id: int) -> str:
        """The subject in words."""

    @abstractmethod
    def position(self, id: int) -> Position | None:
        """Where the subject is, for its zone and the report's map."""

    @abstractmethod
    async def run(
        self, check: C, crew: Sequence[Worker], earlier: Mapping[str, Result[C]]
    ) -> Result[C] | Again:
        """Try it and judge it. `earlier` has its subject's results so far, by case.

        A SetupError or an ActionError is never the subject's fault, nor is a ServerError.
        """

    def touched(self, before: "Kind[Any]") -> set[int]:
        """The subjects that a change affects. `before` has the tables without it."""
        return changes.touched(before.rows(), self.rows())

    def read_suite(self, path: StrPath) -> Sequence[Any]:
        raise InputError(f"A sweep of {self.name} takes no suite.")

    def remarks(self, checks: Sequence[C]) -> list[str]:
        """What the report should say of this plan."""
        return []

    def use_core(self, core: Core) -> None:
        """The server has said which it is."""
        self.core = core

    def without_server(self, check: C) -> Result[C] | None:
        """Its result, if no server is needed for that."""
        return self.untried(check, "skipped", "cannot-try", check.skip) if check.skip else None

    def is_blocked(self, check: C, first: Result[C]) -> bool:
        """Whether the result of the subject's first case leaves this one nothing to show."""
        return not first.is_pass

    def untried(self, check: C, status: Status, code: CauseCode, message: str) -> Result[C]:
        """The result of a check that never got as far as its subject."""
        return Result(check, status, message, (Cause(code, 1, message),))

    def label(self, check: C) -> str:
        return f"{self.noun} {check.id} ({check.case})"

    def narrowed(self, checks: Iterable[C], cases: Collection[str]) -> list[C]:
        """Those of these cases, and of the first, which the others rest on."""
        checks, wanted = list(checks), {case.strip().lower() for case in cases}
        if not wanted:
            return checks
        present = {check.case for check in checks}
        for case in sorted(wanted - present):
            if case not in self.cases:
                known = sorted({*self.cases, *present})
                raise InputError(f"Unknown case {case!r}. {suggestion(case, known)}")
            log.warning(f"No chosen {self.noun} has that case", case=case)
        return [check for check in checks if check.case in (*wanted, self.cases[0])]
