"""The words of a sweep: a check, its result, and the report of a run."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from wowprobe.causes import CauseCode
from wowprobe.client.events import jsonable
from wowprobe.errors import ServerError
from wowprobe.position import Position
from wowprobe.serverdb.model import Origin
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.pictures import Picture

REPORT_FORMAT = 1

Status = Literal["passed", "failed", "flaky", "skipped", "error"]
Key = tuple[int, str]


@dataclass(frozen=True)
class Check:
    """One case of one subject. A kind adds what it needs to try that."""

    id: int
    case: str
    skip: str | None = field(default=None, kw_only=True)
    """Why it cannot be tried."""

    @property
    def key(self) -> Key:
        return (self.id, self.case)

    @property
    def wish(self) -> Wish:
        """The character that tries it."""
        return Wish()

    @property
    def uses(self) -> Iterable[Hashable]:
        """What no other account's check may use meanwhile, such as an NPC that it changes."""
        return ()

    @property
    def lingers(self) -> bool:
        """Whether what it uses stays busy afterwards, so that the others had better go first."""
        return False

    @property
    def place(self) -> Position | None:
        """Where it starts, if that matters: a bot that stays in one region gets on faster."""
        return None

    @property
    def job(self) -> Hashable:
        """Checks that share this, and follow each other in the plan, stay with one account."""
        return self.id

    @property
    def round(self) -> int:
        """Rounds run in order. A case that wants another character is cheaper in a later one."""
        return 0

    @property
    def accounts(self) -> int:
        """How many it needs at once."""
        return 1


C = TypeVar("C", bound=Check)


@dataclass(frozen=True)
class Cause:
    code: CauseCode
    stage: int
    """The number of the stage that it breaks, for a kind that has stages."""
    text: str


@dataclass(frozen=True)
class Stage:
    name: str
    state: Literal["ok", "broke", "not reached"]
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class Change:
    """A difference from the baseline."""

    id: int
    case: str
    message: str


@dataclass
class Result(Generic[C]):
    check: C
    status: Status
    message: str
    """What was seen and, for a failure, the text of the likeliest cause."""
    causes: tuple[Cause, ...] = ()
    """The likeliest first."""
    stages: tuple[Stage, ...] = ()
    seen: dict[str, Any] | None = None
    """What a baseline keeps of it, as JSON holds it. Each key is a few words."""
    changes: tuple[Change, ...] = ()
    kind: str = ""
    name: str = ""
    """Its subject, in words."""
    position: Position | None = None
    zone: str | None = None
    seconds: float = 0.0
    rerun: str = ""
    recording: str | None = None
    origin: Origin | None = None
    """Of the row that most likely needs mending."""
    allowed: str | None = None
    """For a failure that counts as skipped, the reason of its allowance."""
    by_chance: bool = False
    """It was skipped for a reason of this run alone, such as too few accounts."""

    @property
    def id(self) -> int:
        return self.check.id

    @property
    def case(self) -> str:
        return self.check.case

    @property
    def cause(self) -> str | None:
        return self.causes[0].code if self.causes else None

    @property
    def is_pass(self) -> bool:
        return self.status in ("passed", "flaky")

    @property
    def is_trouble(self) -> bool:
        return self.status in ("failed", "error")

    @property
    def is_discovery(self) -> bool:
        """Whether it passed with nothing expected of it, so that what it showed is news."""
        return False

    def pictures(self) -> list[Picture]:
        return []

    def in_short(self) -> list[str]:
        """What happened; then the cause, its remedy and its row."""
        if not self.causes or (self.status == "skipped" and not self.allowed):
            return [self.message]
        cause = self.causes[0]
        happened = self.message.removesuffix(cause.text).strip()
        why = self.message if happened == self.message else cause.text
        row = f" [{self.origin}]" if self.origin and str(self.origin) not in why else ""
        first = [happened] if happened and happened != self.message else []
        return [*first, f"{cause.code}: {why}{row}"]

    def explanation(self) -> list[str]:
        """What `in_short` leaves out: the evidence, the other causes and how to run it again."""
        lines = []
        for number, stage in enumerate(self.stages, 1):
            lines.append(f"{number}. {stage.name}: {stage.state}")
            lines += [f"     {evidence}" for evidence in stage.evidence]
        lines += [f"Less likely, {cause.code}: {cause.text}" for cause in self.causes[1:]]
        if self.recording:
            lines.append(f"Recording: {self.recording}")
        if self.rerun:
            lines.append(f"Run it again: {self.rerun}")
        return lines

    def as_check(self) -> dict[str, Any]:
        """An item of a report's `checks`."""
        names = ("kind", "id", "case", "name", "status", "cause", "message", "causes", "stages")
        more = ("seconds", "rerun", "recording", "allowed", "zone", "position")
        origin = self.origin or Origin()
        row = {"file": origin.file or None, "line": origin.line}
        return {name: jsonable(getattr(self, name)) for name in (*names, *more)} | row

    def to_json(self) -> dict[str, Any]:
        return self.as_check()


@dataclass
class Report:
    """The one model that the terminal, JSON, JUnit, Markdown and HTML all show."""

    kind: str
    noun: str
    """What an id is of."""
    server: str
    build: int
    results: list[Result[Any]]
    seconds: float = 0.0
    changes: list[Change] = field(default_factory=list)
    stopped: str | None = None
    """Why the run ended early."""
    notes: list[str] = field(default_factory=list)
    untouched: bool = False
    """It was to try what a change touches, and that is nothing."""
    shard: str | None = None

    @property
    def counts(self) -> Counter[Status]:
        return Counter(result.status for result in self.results)

    @property
    def showed_nothing(self) -> bool:
        judged = (result.status != "skipped" or result.allowed for result in self.results)
        is_spare = self.shard and not self.results  # there are more shards than subjects
        return not (self.untouched or is_spare or any(judged))

    @property
    def faults(self) -> list[list[Result[Any]]]:
        """The results that need a look. The cases of one subject with one cause are together."""
        groups: dict[object, list[Result[Any]]] = {}
        for result in self.results:
            if result.is_trouble or result.status == "flaky":
                key = (result.kind, result.id, result.status, result.cause)
                groups.setdefault(key, []).append(result)
        return list(groups.values())

    def exit_code(self, *, strict: bool = False) -> int:
        """The verdict on the run.

        If `strict`, it also fails when flaky, when all is skipped, or when a case that passed in
        the baseline is.
        """
        counts = self.counts
        lost = any(r.status == "skipped" and r.changes and not r.allowed for r in self.results)
        if self.stopped:
            return ServerError.exit_code
        if counts["failed"] or (strict and (counts["flaky"] or self.showed_nothing or lost)):
            return 1
        return ServerError.exit_code if counts["error"] else 0

    @property
    def passed(self) -> bool:
        """Whether it ran to its end, judged something, and found nothing wrong."""
        return self.exit_code() == 0 and not self.showed_nothing

    @property
    def summary(self) -> str:
        if self.untouched:
            noun = self.noun if self.kind else "subject"  # a merged report of no checks has no kind
            return f"The change touches no {noun}, so nothing was tried"
        counts = Counter("allowed" if result.allowed else result.status for result in self.results)
        rare = ("flaky", "allowed", "skipped", "error")
        shown = ("passed", "failed", *(status for status in rare if counts[status]))
        text = f"{', '.join(f'{counts[s]} {s}' for s in shown)} in {self.seconds:.1f} s"
        return f"{text}: nothing was judged" if self.showed_nothing else text

    def to_json(self) -> dict[str, Any]:
        return {
            "format": REPORT_FORMAT,
            "kind": self.kind,
            "shard": self.shard,
            "server": self.server,
            "build": self.build,
            "seconds": round(self.seconds, 2),
            "stopped": self.stopped,
            "untouched": self.untouched,
            "counts": dict(self.counts),
            "changes": jsonable(self.changes),
            "notes": self.notes,
            "checks": [result.as_check() for result in self.results],
        }
