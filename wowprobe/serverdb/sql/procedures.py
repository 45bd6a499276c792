"""Walks through a stored procedure, the form in which the cores ship their migrations."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from wowprobe.serverdb.sql.syntax import (
    NAME,
    STRING,
    SqlError,
    Statement,
    excerpt,
    masked,
    name,
    pattern,
)

_TRAITS = pattern(
    r"(?:(?:(?:NOT\s+)?DETERMINISTIC|LANGUAGE\s+SQL|(?:CONTAINS|NO)\s+SQL|SQL\s+SECURITY\s+\w+"
    rf"|(?:READS|MODIFIES)\s+SQL\s+DATA|COMMENT\s*(?:{STRING}))\s*)*"
)
_CONTROL = pattern(
    rf"(?:(?P<label>{NAME})\s*:\s*)?(?P<begin>BEGIN)\b"
    r"|(?P<handler>DECLARE\s+\w+\s+HANDLER\b(?:.*?\b(?P<block>BEGIN)\b|.*))"
    r"|(?P<branch>IF|ELSEIF)\b(?P<test>.*?)\bTHEN\b"
    r"|(?P<else>ELSE)\b"
    rf"|(?P<end>END)\b(?!\s+(?:WHILE|LOOP|REPEAT|CASE)\b)\s*{NAME}?$"
    rf"|LEAVE\s+(?P<leave>{NAME})$"
    rf"|(?P<unknown>(?:{NAME}\s*:\s*)?(?:WHILE|LOOP|REPEAT|CASE|END|IF|ELSEIF))\b"
)


@dataclass
class _Block:
    running: bool
    spent: bool = True
    """No later branch of this IF may run."""
    label: str = ""


def walk(body: Sequence[Statement], holds: Callable[[str], bool]) -> Iterator[Statement]:
    """The plain statements that run, in order. `holds` answers each IF when it is reached."""
    blocks = [_Block(True)]
    for index, piece in enumerate(body):
        if index == 0 and (traits := _TRAITS.match(piece.text)):
            piece = piece.after(traits.end())
        while control := _CONTROL.match(masked(piece.text)):
            test = piece.text[slice(*control.span("test"))]
            try:
                _steer(blocks, control.groupdict(), lambda test=test: holds(test))  # type: ignore[misc]
            except SqlError as error:
                message = f"cannot follow {excerpt(piece.text[: control.end()])}: {error}"
                raise SqlError(message, piece.line) from None
            piece = piece.after(control.end())
        if piece.text and blocks[-1].running:
            yield piece
    if len(blocks) > 1:
        raise SqlError("an END is missing from this procedure, or a DELIMITER line before it")


def _steer(blocks: list[_Block], word: dict[str, str | None], holds: Callable[[], bool]) -> None:
    top, branch = blocks[-1], (word["branch"] or word["else"] or "").upper()
    if word["unknown"]:
        raise SqlError("of a procedure's steering, only BEGIN, IF, LEAVE and END are understood")
    if word["begin"]:
        blocks.append(_Block(top.running, label=name(word["label"] or "")))
    elif word["block"]:  # A handler runs on an error, and an error ends our reading.
        blocks.append(_Block(False))
    elif branch == "IF":
        taken = top.running and holds()
        blocks.append(_Block(taken, spent=taken or not top.running))
    elif (branch or word["end"]) and len(blocks) == 1:
        raise SqlError("nothing was begun")
    elif branch:
        top.running = not top.spent and (branch == "ELSE" or holds())
        top.spent |= top.running
    elif word["end"]:
        blocks.pop()
    elif word["leave"] and top.running:
        for block in reversed(blocks):
            block.running, block.spent = False, True
            if block.label == name(word["leave"]):
                break
