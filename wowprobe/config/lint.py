"""The `[lint]` section: what to check, and findings that are known and meant."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from wowprobe.errors import InputError

Subject = Literal["portals", "quests", "vendors", "trainers", "taxis"]
"""By the names of the sweeps."""
_QuestRule = Literal[
    "no-giver", "no-taker", "no-source", "impossible-objective", "broken-chain", "circular-chain"
]
_VendorRule = Literal["no-wares", "dropped-ware"]
_TrainerRule = Literal["no-lessons", "empty-lesson"]
_TaxiRule = Literal["unreached-node"]
_MeshRule = Literal["off-mesh", "tiny-island", "unreachable"]
MESH_RULES = get_args(_MeshRule)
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
    "unchecked-change",
    _MeshRule,
    _QuestRule,
    _VendorRule,
    _TrainerRule,
    _TaxiRule,
]
_RULES: dict[Subject | None, tuple[str, ...]] = {
    "quests": get_args(_QuestRule),
    "vendors": get_args(_VendorRule),
    "trainers": get_args(_TrainerRule),
    "taxis": get_args(_TaxiRule),
    None: ("unchecked-change",),
}


def subject_of(rule: Rule) -> Subject | None:
    return next((subject for subject, rules in _RULES.items() if rule in rules), "portals")


@dataclass(frozen=True)
class Allowance:
    """Lets through the findings of `rule` that involve `trigger` or `id`, on `map`, where given."""

    rule: Rule
    reason: str
    trigger: int | None = None
    map: int | None = None
    id: int | None = None
    """A quest, a creature's entry or a taxi node."""

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise InputError(f"say in `reason` why {self} is allowed.")
        if subject_of(self.rule) != "portals" and (self.trigger, self.map) != (None, None):
            raise InputError(f"an allowance of {self.rule} takes `id`, not `trigger` or `map`.")

    def __str__(self) -> str:
        trigger = "" if self.trigger is None else f" for trigger {self.trigger}"
        id = "" if self.id is None else f" for {self.id}"
        return f"{self.rule}{trigger}{id}{'' if self.map is None else f' on map {self.map}'}"


@dataclass(frozen=True)
class LintSettings:
    allow: list[Allowance] = field(default_factory=list)
    only: list[Subject] = field(default_factory=list)
    """By default, all that the tables have."""
