"""A zone file as a whole: its zones, and its rules with their actions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wowprobe.automation.actions import Action, parse_action
from wowprobe.automation.placeholders import check_placeholders
from wowprobe.config.toml import convert, read_toml
from wowprobe.config.zones import RuleEntry, parse_zone_file, zone_hint
from wowprobe.errors import InputError
from wowprobe.files import StrPath
from wowprobe.triggers.movers import Movers
from wowprobe.triggers.rules import Rule
from wowprobe.triggers.table import TriggerTable
from wowprobe.triggers.zones import Zones

MAX_RULES = 10_000
MAX_ACTIONS = 100


@dataclass(frozen=True, eq=False)
class RuleBook:
    """It holds no state of a bot, so any number of bots can run one."""

    zones: Zones = field(default_factory=Zones)
    _rules: dict[str, Rule[Action]] = field(default_factory=dict, init=False, repr=False)

    @property
    def rules(self) -> Sequence[Rule[Action]]:
        return list(self._rules.values())

    def add_rule(self, **keys: Any) -> None:
        """Add a rule, with the keys that it has in a file. It counts from the next `run_rules`."""
        self._add(convert(keys, RuleEntry, "The rule"))

    def check_triggers(self, table: TriggerTable | None) -> None:
        """Raise InputError for a rule on a trigger that the game data lacks."""
        for rule in self._rules.values():
            if isinstance(rule.area, int) and not (table and table.get(rule.area)):
                cause = "AreaTrigger.dbc has none" if table else "no game data is set (--data)"
                raise InputError(f"Rule {rule.name!r} is on trigger {rule.area}, but {cause}.")

    def _add(self, entry: RuleEntry) -> None:
        name = entry.name or f"rule {len(self._rules) + 1}"
        try:
            if name in self._rules:
                raise InputError("Another rule has that name.")
            if len(self._rules) >= MAX_RULES:
                raise InputError(f"There can be at most {MAX_RULES:,} rules.")
            area, actions = _area(entry, self.zones), _actions(entry)
            rule = Rule(name, entry.on, area, Movers(entry.mover), actions, entry.seconds)
        except InputError as error:
            raise InputError(f"Rule {entry.name or len(self._rules) + 1!r}: {error}") from None
        self._rules[name] = rule


def load_rules(path: StrPath) -> RuleBook:
    """The zones and rules of a file. Rules on triggers are checked once the game data is known."""
    return parse_rules(read_toml(path), path)


def parse_rules(content: dict[str, Any], path: StrPath) -> RuleBook:
    zones, entries = parse_zone_file(content, path)
    book = RuleBook(zones)
    try:
        for entry in entries:
            book._add(entry)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return book


def _area(entry: RuleEntry, zones: Mapping[str, object]) -> str | int:
    if entry.trigger is not None and entry.zone is None:
        return entry.trigger
    if entry.trigger is not None or entry.zone is None:
        raise InputError("It needs either a `zone` or a `trigger`.")
    if entry.zone not in zones:
        raise InputError(f"There is no zone {entry.zone!r}. {zone_hint(entry.zone, zones)}".strip())
    return entry.zone


def _actions(entry: RuleEntry) -> list[Action]:
    written = entry.actions if isinstance(entry.actions, list) else [entry.actions]
    if len(written) > MAX_ACTIONS:
        raise InputError(f"It has more than {MAX_ACTIONS} actions.")
    actions: list[Action] = []
    for number, data in enumerate(written, 1):
        try:
            actions.append(parse_action(data))
            check_placeholders(actions[-1])
        except InputError as error:
            raise InputError(f"action {number}: {error}") from None
    return actions
