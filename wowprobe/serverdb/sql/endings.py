"""Tells a file that is cut off from one that a person ended carelessly, which MySQL runs."""

import re

from wowprobe.serverdb.sql.syntax import SqlError, Statement, masked, pattern

_BANNER = re.compile(rb"-- (?:MySQL|MariaDB) dump \d")
_PAIRS = {
    "UNLOCK TABLES": (pattern(r"LOCK\s+TABLE"), pattern(r"UNLOCK\s+TABLE")),
    "the closing lines of the dump": (
        pattern(r"SET @OLD_COLLATION_CONNECTION\b"),
        pattern(r"SET \w+\s*=\s*@OLD_COLLATION_CONNECTION\b"),
    ),
}
"""What a dump opens and must close. A file cut between two statements shows only in this."""

_OPEN_END = pattern(
    r"(?:[-+*,=<>&|]|(?<![`@.])\b(?:WHERE|AND|OR|SET|FROM|INTO|IN|VALUES|TABLE|SELECT|BETWEEN))$"
)
_NO_BODY = pattern(r"(?:INSERT|REPLACE)\b(?!.*\b(?:VALUES?|SELECT|SET)\b)|UPDATE\b(?!.*=)")
_EVERY_ROW = pattern(r"(?:UPDATE|DELETE)\b(?!.*\bWHERE\b)")


class Ending:
    """Sees each statement of a file that starts with these bytes."""

    def __init__(self, start: bytes) -> None:
        self._is_dump = bool(_BANNER.search(start))
        self._awaited: dict[str, int] = {}
        self._doubt: SqlError | None = None

    def see(self, statement: Statement) -> None:
        for closer, (opens, closes) in _PAIRS.items():
            if opens.match(statement.text):
                self._awaited[closer] = statement.line
            elif closes.match(statement.text):
                self._awaited.pop(closer, None)
        if statement.end or not statement.text:
            return
        if self._is_dump and (self._awaited or statement.text.upper().startswith("SET")):
            raise SqlError("the file is cut off inside this statement", statement.line)
        plain = masked(statement.text)
        if (
            plain.count("(") > plain.count(")")
            or _OPEN_END.search(plain[-20:])
            or _NO_BODY.match(plain)
        ):
            raise SqlError("the file is cut off inside this statement", statement.line)
        if _EVERY_ROW.match(plain):
            message = "this has no WHERE and no `;`, so the file may be cut off"
            self._doubt = SqlError(message, statement.line)

    def check(self) -> SqlError | None:
        """Raises if the file is surely cut off. Returns the reason if it only may be."""
        if not self._awaited:
            return self._doubt
        closer, line = self._awaited.popitem()
        if self._is_dump:
            raise SqlError(f"the file is cut off: this line calls for {closer}, further on", line)
        return SqlError(f"this line calls for {closer}, so the file may be cut off", line)
