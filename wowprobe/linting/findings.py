"""What a rule reports."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from wowprobe.config.lint import Allowance, Rule, Subject
from wowprobe.serverdb.model import Origin

if TYPE_CHECKING:
    from wowprobe.linting.changes import Change

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Finding:
    rule: Rule
    severity: Severity
    triggers: tuple[int, ...]
    """Every id involved, the one at fault first."""
    map: int | None
    origin: Origin
    message: str
    """What is wrong and where, then how to mend it."""
    related: tuple[Origin, ...] = field(default=(), repr=False)
    """Other rows that bear on it. If a change wrote one of them, that is shown as the origin."""
    subject: Hashable = field(default=None, repr=False)
    """What makes it the same fault before and after a change, if not `triggers`."""
    kind: Subject = "portals"
    ids: tuple[int, ...] = ()
    """As `triggers`, for any kind: quests, the entries of creatures, or taxi nodes."""
    is_error_if_lost: bool = field(default=False, repr=False)
    """A warning that is an error if a change brings it on a quest that players could get."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "ids", self.ids or self.triggers)

    @property
    def identity(self) -> Hashable:
        subject = self.triggers if self.subject is None else self.subject
        return (self.rule, self.severity, self.map, subject)

    def matches(self, allowance: Allowance) -> bool:
        return (
            allowance.rule == self.rule
            and allowance.trigger in (None, *self.triggers)
            and allowance.id in (None, *self.ids)
            and allowance.map in (None, self.map)
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            **({} if self.kind == "portals" else {"kind": self.kind, "ids": list(self.ids)}),
            "triggers": list(self.triggers),
            "map": self.map,
            "message": self.message,
            "file": self.origin.file,
            "line": self.origin.line,
        }


def about(
    kind: Subject,
    ids: Iterable[int],
    rule: Rule,
    severity: Severity,
    origin: Origin,
    message: str,
    detail: Hashable = None,
) -> Finding:
    """A finding of content. `detail` tells it from others of this rule on the same first id."""
    ids = tuple(dict.fromkeys(ids))
    return Finding(
        rule, severity, (), None, origin, message.strip(), (), (ids[0], detail), kind, ids
    )


def without(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    known = {finding.identity for finding in others}
    return [finding for finding in findings if finding.identity not in known]


@dataclass
class Review:
    """What lint makes of the portals, or of the content."""

    standing: list[Finding] = field(default_factory=list)
    """All faults of the tables, with the change if there is one."""
    findings: list[Finding] = field(default_factory=list)
    """Those to report."""
    mended: list[Finding] = field(default_factory=list)
    changes: "list[Change] | None" = None
    notes: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    """By kind of content that was checked, how many there are."""
    unchecked: list[Subject] = field(default_factory=list)
    """The kinds that were asked for by name, and that the tables or the data do not allow."""
