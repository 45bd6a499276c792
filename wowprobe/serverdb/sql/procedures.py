"""Walks through a stored procedure, the form in which the cores ship their migrations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from wowprobe.serverdb.sql.syntax import (
    NAME,
    STRING,
    BeyondError,
    SqlError,
    Statement,
    excerpt,
    masked,
    name,
    pattern,
    reworded,
)

MAX_TURNS = 1_000
"""Of all the loops in one call."""

_TRAITS = pattern(
    r"(?:(?:(?:NOT\s+)?DETERMINISTIC|LANGUAGE\s+SQL|(?:CONTAINS|NO)\s+SQL|SQL\s+SECURITY\s+\w+"
    rf"|(?:READS|MODIFIES)\s+SQL\s+DATA|COMMENT\s*(?:{STRING}))\s*)*"
)
_CASE = r"\bCASE\b.*?\bEND\b"
_CONTROL = pattern(
    rf"(?:(?P<label>{NAME})\s*:\s*)?(?:(?P<opens>BEGIN|LOOP|REPEAT)\b"
    r"|(?P<while>WHILE)\b(?P<whilst>.*?)\bDO\b)"
    r"|(?P<handler>DECLARE\s+\w+\s+HANDLER\b(?:.*?\b(?P<block>BEGIN)\b|.*))"
    rf"|(?P<branch>IF|ELSEIF|WHEN)\b(?P<test>(?>{_CASE}|.)*?)\bTHEN\b"
    r"|(?P<case>CASE)\b(?P<subject>.*?)(?=\bWHEN\b)"
    r"|(?P<else>ELSE)\b"
    rf"|(?:UNTIL\b(?P<until>.*)\b)?(?P<end>END)\b(?:\s+(?:IF|WHILE|LOOP|REPEAT|CASE)\b)?\s*{NAME}?$"
    rf"|(?P<jump>LEAVE|ITERATE)\s+(?P<to>{NAME})$"
)
_STARTS_CONTROL = pattern(
    rf"{NAME}\s*:|(?:BEGIN|LOOP|REPEAT|WHILE|DECLARE|IF|ELSEIF|WHEN|CASE|ELSE|UNTIL|END|LEAVE"
    r"|ITERATE)\b"
)


class Runner(Protocol):
    def execute(self, statement: Statement) -> None: ...

    def holds(self, test: str) -> bool: ...

    def doubt(self, statement: Statement, cause: SqlError) -> None:
        """The statement may or may not run."""


@dataclass
class _Jump:
    label: str
    leaves: bool


@dataclass
class _Branch:
    test: str
    line: int
    steps: list["Statement | _Block | _Jump"] = field(default_factory=list)


@dataclass
class _Block:
    """Runs the first of its branches whose test holds. A loop does so again and again."""

    branches: list[_Branch]
    label: str = ""
    loops: bool = False
    until: str = ""
    subject: str = ""
    """What a CASE compares."""


def run(body: Sequence[Statement], runner: Runner) -> None:
    _Walk(runner).block(_parse(body))


def _parse(body: Sequence[Statement]) -> _Block:
    blocks = [_Block([_Branch("", 0)])]
    for index, piece in enumerate(body):
        if index == 0 and (traits := _TRAITS.match(piece.text)):
            piece = piece.after(traits.end())
        while _STARTS_CONTROL.match(piece.text) and (found := _CONTROL.match(masked(piece.text))):
            words = {
                key: piece.text[slice(*found.span(key))]
                for key, matched in found.groupdict().items()
                if matched is not None
            }
            _steer(blocks, words, piece.line)
            piece = piece.after(found.end())
        if piece.text:
            blocks[-1].branches[-1].steps.append(piece)
    if len(blocks) > 1:
        raise SqlError("an END is missing from this procedure, or a DELIMITER line before it")
    return blocks[0]


def _steer(blocks: list[_Block], words: dict[str, str], line: int) -> None:
    top, test = blocks[-1], words.get("test", "")
    if "jump" in words:
        top.branches[-1].steps.append(_Jump(name(words["to"]), words["jump"].upper() == "LEAVE"))
    elif "handler" in words:  # A handler runs on an error, and an error ends our reading.
        blocks.extend([_Block([_Branch("", line)])] if "block" in words else [])
    elif words.keys() & {"opens", "while", "case"} or words.get("branch", "").upper() == "IF":
        first = _Branch("0" if "case" in words else words.get("whilst", test), line)
        loops = "while" in words or words.get("opens", "").upper() in ("LOOP", "REPEAT")
        label, subject = name(words.get("label", "")), words.get("subject", "").strip()
        blocks.append(_Block([first], label, loops, subject=subject))
        top.branches[-1].steps.append(blocks[-1])
    elif len(blocks) == 1:
        raise SqlError("this ends or continues a block, but none was begun", line)
    elif "end" in words:
        blocks.pop().until = words.get("until", "")
    else:
        compared = f"({top.subject}) = ({test})" if top.subject and test else test
        top.branches.append(_Branch(compared, line))


class _Walk:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._turns = 0
        self._maybe_left: dict[str, SqlError] = {}
        """The blocks that a LEAVE or ITERATE in doubt aims at. The rest of them is in doubt too."""

    def block(self, block: _Block) -> _Jump | None:
        """Returns a jump to a block further out."""
        jump = None
        while True:
            try:
                branch = next((b for b in block.branches if self._holds(b.test, b.line)), None)
            except SqlError as error:
                self._doubt(block, error)
                break
            if branch is None:
                break
            jump = self._steps(branch)
            if jump and jump.label == block.label:
                leaves, jump = jump.leaves, None
                if leaves:
                    break
            if jump or not block.loops or self._is_over(block):
                break
        self._maybe_left.pop(block.label, None)
        return jump

    def _is_over(self, loop: _Block) -> bool:
        line = loop.branches[0].line
        self._turns += 1
        try:
            if self._maybe_left:
                raise next(iter(self._maybe_left.values()))
            if self._turns > MAX_TURNS:
                raise BeyondError(f"cannot follow a loop of over {MAX_TURNS:,} turns", line)
            return bool(loop.until) and self._holds(loop.until, line)
        except SqlError as error:
            self._doubt(loop, error)
            return True

    def _steps(self, branch: _Branch) -> _Jump | None:
        for step in branch.steps:
            if self._maybe_left:
                self._doubt(step, next(iter(self._maybe_left.values())))
            elif isinstance(step, Statement):
                self._runner.execute(step)
            elif jump := step if isinstance(step, _Jump) else self.block(step):
                return jump
        return None

    def _holds(self, test: str, line: int) -> bool:
        try:
            return not test or self._runner.holds(test)
        except SqlError as error:
            raise reworded(error, f"cannot follow {excerpt(test)}: {error}", line) from None

    def _doubt(self, step: Statement | _Block | _Jump, cause: SqlError) -> None:
        for each in _flat(step):
            if isinstance(each, _Jump):
                self._maybe_left.setdefault(each.label, cause)
            else:
                self._runner.doubt(each, cause)


def _flat(step: Statement | _Block | _Jump) -> Iterator[Statement | _Jump]:
    """Its statements, and the jumps that lead out of it."""
    if not isinstance(step, _Block):
        yield step
        return
    for inner in (inner for branch in step.branches for inner in branch.steps):
        for each in _flat(inner):
            if not (isinstance(each, _Jump) and each.label == step.label):
                yield each
