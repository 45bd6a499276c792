"""What a rule reports."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Literal

from wowprobe.config.lint import Allowance, Rule
from wowprobe.serverdb.model import Origin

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

    @property
    def identity(self) -> Hashable:
        subject = self.triggers if self.subject is None else self.subject
        return (self.rule, self.severity, self.map, subject)

    def matches(self, allowance: Allowance) -> bool:
        return (
            allowance.rule == self.rule
            and allowance.trigger in (None, *self.triggers)
            and allowance.map in (None, self.map)
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "triggers": list(self.triggers),
            "map": self.map,
            "message": self.message,
            "file": self.origin.file,
            "line": self.origin.line,
        }
