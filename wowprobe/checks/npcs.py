"""What the kinds of sweep share whose subject is an NPC with a window."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from wowprobe.causes import CauseCode
from wowprobe.checks.inputs import Inputs
from wowprobe.checks.visits import AT_NEUTRAL, Factions, visit, why_unvisitable
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.cores import get_core
from wowprobe.errors import ActionError, InputError
from wowprobe.position import Position
from wowprobe.serverdb.creatures import FactionTemplate, Npc
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.pupils import Pupil
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.kind import Again, Choice, Kind
from wowprobe.sweeping.model import Cause, Check, Result
from wowprobe.sweeping.worker import Worker

RELOAD = "Reload the server's tables, or give the ones that it runs on."
_MOST_FAULTS = 5
_DISCOUNTS = (0.95, 0.9, 0.85, 0.8)


class Subject(Protocol):
    @property
    def npc(self) -> Npc: ...


S = TypeVar("S", bound=Subject)
W = TypeVar("W")


class Fault(NamedTuple):
    code: CauseCode
    text: str
    origin: Origin | None = None


@dataclass(frozen=True)
class NpcCheck(Check):
    character: Wish = field(default_factory=Wish)
    at: Position | None = None

    @property
    def place(self) -> Position | None:
        return self.at

    @property
    def wish(self) -> Wish:
        return self.character


@dataclass
class NpcResult(Result[NpcCheck]):
    window: Any = None
    """What the NPC showed, for its later cases."""


Outcome = Result[NpcCheck] | Again


class NpcKind(Kind[NpcCheck], Generic[S, W]):
    """`S` is what the tables say of one NPC, and `W` what its window shows."""

    role: ClassVar[str]
    """Its NPC flag, as in `Creature.roles`."""

    def __init__(
        self, inputs: Inputs, subjects: Mapping[int, S], factions: Mapping[int, FactionTemplate]
    ) -> None:
        super().__init__(inputs.build, get_core(inputs.core, inputs.build), {})
        self.subjects, self.factions = subjects, Factions(inputs, factions)

    @abstractmethod
    async def click(self, worker: Worker, creature: Creature) -> W:
        """Open its window."""

    def wish(self, subject: S) -> Wish:
        return Wish(self.factions.team(subject.npc.faction))

    def cases_of(self, subject: S) -> Sequence[str]:
        return self.cases

    def why_untried(self, subject: S) -> str | None:
        return why_unvisitable(subject.npc)

    def plan(self, choice: Choice) -> list[NpcCheck]:
        subjects, stored = self.subjects, {entry.id for entry in choice.baseline}
        unknown = sorted(set(choice.ids) - subjects.keys() - stored)
        if unknown and choice.before is None:
            raise InputError(f"The tables have no creature {unknown[0]} with the {self.role} flag.")
        usual = {id for id, subject in subjects.items() if choice.every or subject.npc.spawns}
        if not (chosen := set(choice.ids) or usual | stored):
            raise InputError(f"The tables have no spawned creature with the {self.role} flag.")
        return self.narrowed((c for id in sorted(chosen) for c in self._checks(id)), choice.cases)

    def _checks(self, id: int) -> list[NpcCheck]:
        if (subject := self.subjects.get(id)) is None:
            skip = f"It no longer has the {self.role} flag."
            return [NpcCheck(id, case, skip=skip) for case in self.cases]
        wish, why = self.wish(subject), self.why_untried(subject)
        return [
            NpcCheck(id, case, wish, self.position(id), skip=why) for case in self.cases_of(subject)
        ]

    def rows(self) -> Mapping[int, object]:
        return self.subjects

    def title(self, id: int) -> str:
        return self.subjects[id].npc.name if id in self.subjects else f"creature {id}"

    def position(self, id: int) -> Position | None:
        return self.subjects[id].npc.position if id in self.subjects else None

    def is_blocked(self, check: NpcCheck, first: Result[NpcCheck]) -> bool:
        """A window with a fault still has things to try."""
        return not (first.is_pass or (isinstance(first, NpcResult) and first.window))

    async def open_at_neutral(self, worker: Worker, npc: Npc) -> tuple[Creature, W]:
        creature = await visit(worker, npc)
        await self.factions.make_neutral(worker, creature.faction)
        creature = await visit(worker, npc)
        return creature, await self.click(worker, creature)

    async def open(self, check: NpcCheck, worker: Worker, npc: Npc) -> W | Again:
        """Its window. If it shows none, the other side is to try."""
        creature = await visit(worker, npc)
        worker.note_action()
        try:
            return await self.click(worker, creature)
        except ActionError:
            try:
                return (await self.open_at_neutral(worker, npc))[1]
            except ActionError as error:
                result = self._shut(check, npc, await visit(worker, npc), error)
                return Again(result, "horde" if worker.team == "alliance" else "alliance")

    def _shut(
        self, check: NpcCheck, npc: Npc, creature: Creature, error: ActionError
    ) -> Result[NpcCheck]:
        """That is a fault only if nothing else can explain it."""
        factions, faction = self.factions, creature.faction
        code: CauseCode
        if self.role not in creature.roles:
            code, why = "no-flag", f"It lacks the {self.role} flag of {npc.origin}."
            doubt = "A script may have cleared that." if npc.may_lose_flags else None
        else:
            code, why, doubt = "refused", "It deals with neither side.", None
            if not factions.knows(faction):
                doubt = AT_NEUTRAL
            elif factions.is_enemy_of_all(faction):
                doubt = f"Its faction template, {faction}, is an enemy of all players."
            elif npc.is_scripted:
                doubt = "Its script may keep it from that."
        if doubt:
            return self.untried(check, "skipped", "cannot-try", f"{why} {doubt}")
        return judged(check, [Fault(code, f"{why} {error}", npc.origin)])


def judged(
    check: NpcCheck,
    faults: Iterable[Fault],
    passed: str = "",
    seen: dict[str, Any] | None = None,
    window: object = None,
) -> NpcResult:
    if not (found := list(faults)):
        return NpcResult(check, "passed", passed, seen=seen, window=window)
    more = f" And {len(found) - _MOST_FAULTS} more." if found[_MOST_FAULTS:] else ""
    first, remedy, rest = " ".join(fault.text for fault in found[:_MOST_FAULTS]).partition(RELOAD)
    text = first + remedy + rest.replace(f" {RELOAD}", "") + more
    cause, origin = Cause(found[0].code, 1, found[0].text), found[0].origin
    return NpcResult(check, "failed", text, (cause,), seen=seen, origin=origin, window=window)


def unjudged(check: NpcCheck, why: str, window: object) -> NpcResult:
    """A skip of the first case that leaves the later ones their window."""
    return NpcResult(check, "skipped", why, (Cause("cannot-try", 1, why),), window=window)


def as_pupil(wish: Wish, pupil: Pupil) -> Wish:
    def mask(number: int) -> int:
        return 1 << number - 1 if number > 0 else 0

    return Wish(wish.team, mask(pupil.race), mask(pupil.class_))


def window_of(first: Result[NpcCheck]) -> Any:
    assert isinstance(first, NpcResult)
    return first.window


def is_discount(prices: Sequence[tuple[int, int]]) -> bool:
    """Whether one of the discounts that reputation gives explains each pair of asked and full."""
    return any(all(abs(full * d - asked) <= 1 for asked, full in prices) for d in _DISCOUNTS)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
