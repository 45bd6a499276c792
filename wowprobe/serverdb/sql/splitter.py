"""Cuts a script into statements, in bounded memory and at the speed of the regex engine."""

import functools
import re
from collections.abc import Callable, Iterator, Set

from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.sql.syntax import (
    COMMENT,
    INSERT,
    NAME,
    QUOTED,
    SqlError,
    Statement,
    any_name,
    many,
    pattern,
)

CHUNK = 2 * 2**20
MAX_STATEMENT = 16 * 2**20
"""Characters. Statements on other tables are passed over, and may have any size."""

# At the start of a statement, the mysql client takes `--` for a comment even with no space after.
_GAP = many(r"[\s\ufeff\x1a]++", r"(?:--|\#)[^\n]*+\n", r"/\*(?!M?!(?!9{6})).*?\*/")
_SKIP_GAP = pattern(_GAP)
_DELIMITER = pattern(r"DELIMITER[ \t]++(\S++)[^\n]*+\n")
_NEXT_VERB = r"\s*+(?i:UPDATE|INSERT|REPLACE|DELETE|ALTER|TRUNCATE)\s"


def _body(delimiter: str, *, wary: bool = False) -> str:
    """Text up to a delimiter. It stops short of anything that the end of a chunk may have cut.

    Nearly all the time that a large dump takes is spent here, so the common cases come first.
    """
    stops = "'\"`#/-;" + delimiter[0] + ("\n" if wary else "")
    plain = f"[^{re.escape(stops)}]*+"
    options = [r"'[^'\\]*+'", r"-[0-9]", r"-(?=[^-]|-\S)", f"(?:{QUOTED}|{COMMENT})", r"/(?=[^*])"]
    if wary:  # A line that starts with a verb may be a statement of ours, after a forgotten `;`.
        options[2:2] = [r"\n\t?\(", rf"\n(?!{_NEXT_VERB})"]
    if delimiter[0] not in "/-;":
        options.append(re.escape(delimiter[0]))
    guard = "" if delimiter == ";" else f"(?!{re.escape(delimiter)})"
    return f"(?-i:{plain}{many(*(guard + option + plain for option in options))})"


@functools.lru_cache(maxsize=16)
def _patterns(delimiter: str, tables: frozenset[str]) -> tuple[re.Pattern[str], ...]:
    other = rf"(?:{NAME}\.)?+(?![`\"]?{any_name(tables)}){NAME}\s*+"
    insert = re.sub(r"\?P<\w+>", "?:", INSERT)
    head = (
        rf"(?:{insert}{other}(?=\(|VALUE|SE)|UPDATE\s++{other}SET\b"
        rf"|DELETE\s++FROM\s++{other}WHERE\b)"
    )
    ours = "|".join(map(re.escape, tables))
    usual = rf"(?-i:\n*+INSERT INTO `(?!(?:{ours})`)[a-z_0-9]++` (?=[V(]))"  # a short cut
    run = many(f"(?:{usual}|{_GAP}{head}){_body(delimiter, wary=True)};(?!;)")
    return pattern(head), pattern(run), pattern(_body(delimiter))


class Splitter:
    """Yields statements at each `;` and each delimiter, so a procedure comes in pieces.

    Plain writes to tables not in `tables`, the bulk of a dump, are left out. The set may grow.
    """

    def __init__(self, read: Callable[[int], str], file: str, tables: Set[str]) -> None:
        self.delimiter = ";"
        self._read, self._file, self._tables = read, file, tables
        self._text, self._at, self._line = "", 0, 1
        self._ended = False

    def __iter__(self) -> Iterator[Statement]:
        while True:
            foreign, foreign_run, body = _patterns(self.delimiter, frozenset(self._tables))
            self._advance(self._reach(foreign_run))
            self._advance(self._reach(_SKIP_GAP))
            if command := _DELIMITER.match(self._text, self._at):
                self.delimiter = command[1]
                self._advance(command.end())
                continue
            stop = self._reach(body)
            if end := self._delimiter_at(stop):
                yield self._take(stop, end)
            elif self._ended:
                self._check_quotes(stop)
                if self._at < stop:
                    yield self._take(stop, "")
                return
            elif stop - self._at > CHUNK // 8 and foreign.match(self._text, self._at):
                self._pass_over(body, stop)
            else:
                self._fill()

    def _reach(self, expression: re.Pattern[str]) -> int:
        match = expression.match(self._text, self._at)
        return match.end() if match else self._at

    def _delimiter_at(self, index: int) -> str:
        if index + len(self.delimiter) > len(self._text) and not self._ended:
            return ""
        return next((d for d in (self.delimiter, ";") if self._text.startswith(d, index)), "")

    def _advance(self, index: int) -> None:
        self._line += self._text.count("\n", self._at, index)
        self._at = index

    def _take(self, stop: int, end: str) -> Statement:
        statement = Statement(self._text[self._at : stop], Origin(self._file, self._line), end)
        self._advance(stop + len(end))
        return statement

    def _pass_over(self, body: re.Pattern[str], stop: int) -> None:
        first = self._line
        while not self._delimiter_at(stop):
            if self._ended:
                raise SqlError("the file is cut off inside this statement", first)
            # A string that ends with the chunk may go on as `''`; two strings skip alike.
            self._advance(stop)
            self._fill()
            stop = self._reach(body)
        self._advance(stop)

    def _check_quotes(self, stop: int) -> None:
        if stop < len(self._text):
            self._advance(stop)
            what = "comment" if self._text[stop] == "/" else "quote"
            raise SqlError(f"the file is cut off, or this {what} is never closed", self._line)

    def _fill(self) -> None:
        kept = self._text[self._at :]
        if len(kept) > MAX_STATEMENT:
            raise SqlError(
                f"this statement or quote runs past the limit of {MAX_STATEMENT:,} characters",
                self._line,
            )
        more = self._read(max(CHUNK, len(kept) // 2))
        self._ended = not more
        self._text, self._at = kept + (more or "\n"), 0
