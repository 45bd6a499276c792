"""MySQL's quotes, comments and names, as patterns and small helpers."""

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from wowprobe.errors import InputError
from wowprobe.serverdb.catalog import Needs
from wowprobe.serverdb.model import Origin

Value = int | float | str | None


class SqlError(InputError):
    """A statement cannot be applied. `line` is set if it is not the statement's first."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class BeyondError(SqlError):
    """MySQL may well run this, but we cannot follow it, or not without the tables in `needs`."""

    def __init__(self, message: str, line: int | None = None, needs: Needs | None = None) -> None:
        super().__init__(message, line)
        self.needs = needs or {}


def reworded(error: Exception, message: str, line: int | None = None) -> SqlError:
    """An error of the same kind, at its own line if it has one."""
    line = getattr(error, "line", None) or line
    if isinstance(error, BeyondError):
        return BeyondError(message, line, error.needs)
    return SqlError(message, line)


def needs_of(error: Exception) -> Needs:
    return error.needs if isinstance(error, BeyondError) else {}


class Unknown(NamedTuple):
    """A variable's value, or a table's rows, that came from something out of our sight."""

    reason: str
    needs: Needs


class Statement(NamedTuple):
    text: str
    origin: Origin
    end: str = ";"
    """The delimiter that closed it; empty if the file ended first."""
    is_rows: bool = False
    """It is an INSERT of plain rows and no more, so there is nothing to search it for."""

    def after(self, index: int) -> "Statement":
        """What follows the first `index` characters."""
        rest = self.text[index:].lstrip()
        lines = self.text.count("\n", 0, len(self.text) - len(rest))
        return Statement(rest, Origin(self.origin.file, self.line + lines), self.end, self.is_rows)

    @property
    def line(self) -> int:
        return self.origin.line or 1


@functools.lru_cache(maxsize=512)
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.DOTALL)


def many(*options: str) -> str:
    """Any run of these, with no way back, so that matching takes linear time and no memory."""
    # Before Python 3.11.5, `*+` loses its place unless the last option fails without moving.
    return rf"(?:{'|'.join(options)}|\b\B)*+"


def _string(quote: str) -> str:
    plain = rf"[^{quote}\\]*+"
    return quote + plain + many(rf"\\.{plain}", quote * 2 + plain) + quote


STRING = "|".join(map(_string, "'\""))
QUOTED = rf"{STRING}|`[^`]*+`"
COMMENT = r"--(?=\s)[^\n]*+\n|\#[^\n]*+\n|/\*.*?\*/"
NUMBER = r"[-+]?(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++)?"
LITERAL = rf"{NUMBER}|{STRING}|NULL\b"
NAME = r'(?:`[^`]++`|"[^"]++"|[\w$]++)'
TABLE = rf"(?:{NAME}\s*+\.\s*+)?(?P<table>{NAME})"
INSERT = (
    r"(?P<verb>INSERT|REPLACE)\b(?:\s*+(?:LOW_PRIORITY|HIGH_PRIORITY|DELAYED)\b)?"
    r"(?P<ignore>\s*+IGNORE\b)?\s*+(?:INTO\b\s*+)?+"
)

ROW_REST = r"[^'\"`()#/;-]*+" + many(
    *(rf"{part}[^'\"`()#/;-]*+" for part in (r"'[^'\\]*+'", "-(?!-)", f"(?:{STRING})"))
)
"""Values up to the end of a row, if no bracket or comment is among them."""

_COMMENTS = pattern(rf"(?P<quoted>{QUOTED})|/\*M?!(?!9{{6}})\d*+(?P<code>.*?)\*/|{COMMENT}")
_STRINGS = pattern(rf"`[^`]*+`|({STRING})")
_STRUCTURE = pattern(rf"{QUOTED}|[(),]")
_ESCAPES = {"0": "\0", "b": "\b", "n": "\n", "r": "\r", "t": "\t", "Z": "\x1a"}
_ESCAPES |= {"%": "\\%", "_": "\\_"}


def name(text: str) -> str:
    return text.strip().strip('`"').lower()


def any_name(names: Iterable[str]) -> str:
    return _any_name(frozenset(names))


@functools.lru_cache(maxsize=64)
def _any_name(names: frozenset[str]) -> str:
    return rf"(?<![\w$@])(?:{'|'.join(map(re.escape, sorted(names)))})(?![\w$])"


def without_comments(text: str) -> str:
    """Every line stays where it was. The code in `/*!40000 ... */` is kept, as MySQL runs it."""

    def replace(match: re.Match[str]) -> str:
        return match["quoted"] or f" {match['code'] or chr(10) * match[0].count(chr(10))} "

    return _COMMENTS.sub(replace, text + "\n").rstrip()


def masked(text: str) -> str:
    """`text` at the same length with its strings blanked, to search for keywords in."""
    return _STRINGS.sub(lambda m: f"'{' ' * (len(m[0]) - 2)}'" if m[1] else m[0], text)


def split_list(text: str, start: int = 0) -> tuple[list[str], int]:
    """The items between commas up to a closing bracket or the end, and where that is."""
    items, depth, end = [], 0, len(text)
    for match in _STRUCTURE.finditer(text, start):
        depth += (match[0] == "(") - (match[0] == ")")
        if depth < 0:
            end = match.start()
            break
        if depth == 0 and match[0] == ",":
            items.append(text[start : match.start()].strip())
            start = match.end()
    return [*items, text[start:end].strip()], end


def bracketed(text: str, start: int) -> tuple[list[str], int]:
    """The items in the brackets that open at `start`, and the index after them."""
    items, end = split_list(text, start + 1)
    if end == len(text):
        raise SqlError("a bracket is never closed")
    return items, end + 1


def literal(text: str) -> Value:
    """The value of something that matches LITERAL."""
    quote = text[0]
    if quote in "'\"":
        if "\\" not in text and text.count(quote) == 2:
            return text[1:-1]
        return re.sub(
            rf"(?s)\\(.)|{quote}({quote})", lambda m: m[2] or _ESCAPES.get(m[1], m[1]), text[1:-1]
        )
    if quote in "nN":
        return None
    return int(text) if len(text) < 19 and text.lstrip("+-").isdecimal() else float(text)


def excerpt(text: str) -> str:
    words = " ".join(text[:200].split())
    return repr(words if len(words) <= 50 else f"{words[:50]}...")
