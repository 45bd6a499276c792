"""What a rule reports."""

from dataclasses import dataclass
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
