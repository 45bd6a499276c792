"""The `[lint]` section: findings that are known and meant."""

from dataclasses import dataclass, field
from typing import Literal

from wowprobe.errors import InputError

Rule = Literal[
    "no-volume",
    "unknown-map",
    "lands-in-trigger",
    "bounce-loop",
    "volume-drift",
    "map-type-drift",
    "zero-size",
    "dead-teleport",
    "shadowed",
    "no-exit",
    "dbc-order",
    "unknown-patch",
    "missing-condition",
    "missing-item",
    "missing-quest",
    "never-met",
    "always-met",
    "wrong-team",
    "level-above-cap",
    "level-message",
    "uneven-entrances",
    "stricter-entrance",
    "gated-exit",
    "no-instance-row",
    "far-exit",
    "far-ghost-entrance",
    "off-the-world",
    "in-the-void",
    "under-terrain",
    "lost-table",
    "lost-gate",
    "lost-entrance",
    "lost-exit",
    "lost-ghost-entrance",
    "lost-inn",
    "lost-quest",
    "lost-battleground",
]


@dataclass(frozen=True)
class Allowance:
    """Lets through the findings of `rule` that involve `trigger` and are on `map`, where given."""

    rule: Rule
    reason: str
    trigger: int | None = None
    map: int | None = None

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise InputError(f"say in `reason` why {self} is allowed.")

    def __str__(self) -> str:
        trigger = "" if self.trigger is None else f" for trigger {self.trigger}"
        return f"{self.rule}{trigger}{'' if self.map is None else f' on map {self.map}'}"


@dataclass(frozen=True)
class LintSettings:
    allow: list[Allowance] = field(default_factory=list)
