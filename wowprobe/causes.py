"""Every cause that a sweep can give a result. docs/causes.md has the meaning and remedy of each.

Whatever carries a cause has the type `CauseCode`, so mypy refuses one that is not listed here.
"""

from typing import Literal

CauseCode = Literal[
    # Any sweep
    "cannot-try", "case-gone", "changed", "connection-lost", "no-longer-tried", "no-rights",
    "not-set-up", "not-there", "server-crash",
    # Several kinds
    "no-flag", "no-such-item", "no-such-spell", "not-loaded", "not-sold", "option-missing",
    "refused", "wrong-charge", "wrong-facing", "wrong-landing", "wrong-price",
    # Portals
    "already-resting", "bounce-loop", "dead-teleport", "gate-missing", "instance-limit",
    "lands-in-trigger", "no-floor", "no-ghost", "no-row", "no-volume", "no-way-in", "not-placed",
    "other-effect", "position-stale", "put-back", "quest-not-active", "raid-gate", "row-dropped",
    "script", "server-no-volume", "shadowed", "silent-gate", "stricter-entrance", "swallowed",
    "unexpected-gate", "volume-drift", "walk-cut-short", "wrong-map", "wrong-message", "zero-size",
    # Quests
    "not-accepted", "not-listed", "not-offered", "not-opened", "not-provided", "not-taken",
    "not-withheld", "wrong-choices", "wrong-items", "wrong-money", "wrong-reputation", "wrong-xp",
    # Quests' objectives
    "cannot-attack", "cannot-carry", "never-drops", "no-credit", "no-drop", "no-source",
    "no-such-entry", "not-complete", "not-spawned", "not-usable",
    # Vendors
    "bad-stock", "extra-ware", "list-full", "no-wares", "not-delivered", "ware-missing",
    "wrong-lot",
    # Trainers
    "extra-lesson", "lesson-missing", "no-class", "no-lessons", "not-taught", "wrong-level",
    # Gossip
    "extra-option", "leads-elsewhere", "leads-nowhere", "no-such-menu", "no-such-text",
    "wrong-text", "wrong-wording",
    # Taxis
    "grounded", "never-lands", "no-answer", "no-map", "no-mount", "no-node", "no-paths", "too-far",
    "wrong-fare", "wrong-node",
    # Graveyards
    "healer-missing", "no-area", "no-graveyard", "no-healer", "no-such-graveyard", "not-moved",
    "not-revived", "wrong-graveyard",
    # Spawns
    "missing", "no-such-event", "no-such-place", "no-such-pool", "no-such-template", "not-removed",
    "out-of-season", "wrong-entry", "wrong-place",
    # Teleports
    "no-destination", "no-such-map", "no-teleport",
]  # fmt: skip
