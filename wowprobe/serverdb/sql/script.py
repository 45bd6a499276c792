"""Reads an SQL file, and keeps only what can bear on our tables."""

import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from wowprobe.errors import InputError
from wowprobe.serverdb.catalog import Catalog
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.sql.splitter import Splitter
from wowprobe.serverdb.sql.syntax import (
    INSERT,
    NAME,
    TABLE,
    SqlError,
    Statement,
    any_name,
    bracketed,
    masked,
    name,
    pattern,
    without_comments,
)

CREATE_TABLE = pattern(
    r"CREATE\s+(?P<replace>OR\s+REPLACE\s+)?(?P<temporary>TEMPORARY\s+)?TABLE\b\s*"
    rf"(?P<unless>IF\s+NOT\s+EXISTS\b\s*)?{TABLE}\s*"
)
INSERT_INTO = pattern(rf"{INSERT}{TABLE}\s*")
_ROUTINE = pattern(
    r"CREATE\s+(?:OR\s+REPLACE\s+)?(?:DEFINER\s*=\s*\S+\s+)?"
    rf"(?P<kind>PROCEDURE|FUNCTION|TRIGGER|EVENT)\b\s*(?:IF\s+NOT\s+EXISTS\s+)?{TABLE}\s*"
)
_PARAMETER = pattern(rf"(?:(?:IN|OUT|INOUT)\s+)?({NAME})")
_STEERING = pattern(
    r"(?:SET|SELECT|CALL|DECLARE|PREPARE|EXECUTE|START|BEGIN|COMMIT|ROLLBACK|SOURCE"
    r"|IF|ELSE|ELSEIF|END|LEAVE|WHILE|LOOP|REPEAT|UNTIL|CASE|WHEN)\b|\\\.|\w+\s*:"
)
_WHOLE = pattern(r"COMMIT|CALL\b.*\)|(?:DROP\s+PROCEDURE|ALTER|TRUNCATE|SET)\b.*[\w`')]")
_DUMP_SIGN = pattern(r"(?:CREATE|LOCK)\s+TABLE")
_PAIRS = {
    "UNLOCK TABLES": (pattern(r"LOCK\s+TABLE"), pattern(r"UNLOCK\s+TABLE")),
    "the closing lines of the dump": (
        pattern(r"SET @OLD_COLLATION_CONNECTION\b"),
        pattern(r"SET \w+\s*=\s*@OLD_COLLATION_CONNECTION\b"),
    ),
}
"""What a dump opens and must close. A file cut between two statements shows only in this."""

_CHANGE = pattern(r"UPDATE|DELETE\b.*\bWHERE|RENAME|ALTER\b(?!.*ABLE\s+KEYS)")
_SQL_TRIGGER = rf"\w+\s+\w+\s+ON\s+(?:{NAME}\.)?`?"


@dataclass
class Procedure:
    name: str
    parameters: list[str]
    body: list[Statement]
    origin: Origin


@dataclass
class Script:
    catalog: Catalog
    tables: set[str]
    """The tables to follow: those of the catalog, and this script's working copies."""
    steps: list[Statement | Procedure] = field(default_factory=list)

    @property
    def rank(self) -> int:
        """0 for a schema, 1 for a dump that creates the tables that it fills, 2 for the rest."""
        required = self.catalog.required
        texts = [s.text for s in self.steps if isinstance(s, Statement)]
        created, filled = (
            {name(match["table"]) for match in map(head.match, texts) if match} & required.keys()
            for head in (CREATE_TABLE, INSERT_INTO)
        )
        named = pattern(any_name(required))
        changes = any(_CHANGE.match(text) and named.search(text) for text in texts)
        return 2 if changes or not created or filled - created else int(bool(filled))


def failure(origin: Origin, error: SqlError) -> InputError:
    line = error.line or origin.line
    return InputError(f"{origin.file}{f', line {line}' if line else ''}: {error}.")


def read_script(path: Path, catalog: Catalog) -> Script:
    try:
        with path.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            if b"\0" in stream.peek(64)[:64]:
                raise SqlError("this is not SQL in UTF-8. Unpack it, or save it as UTF-8")
            text = io.TextIOWrapper(stream, "utf-8-sig", "replace")
            script = Script(catalog, set(catalog.names))
            splitter = Splitter(text.read, str(path), script.tables)
            _collect(_checked(splitter), splitter, script)
            return script
    except SqlError as error:
        raise failure(Origin(str(path)), error) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path} is cut off or damaged: it does not unpack to its end.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _checked(splitter: Splitter) -> Iterator[Statement]:
    """The statements without their comments. Raises if the file ends too soon."""
    awaited: dict[str, int] = {}
    is_dump = False
    for raw in splitter:
        statement = raw._replace(text=without_comments(raw.text)).after(0)
        # People leave out the last `;`, and MySQL lets them. Programs never do.
        if statement.text and not statement.end and (is_dump or not _is_whole(statement.text)):
            raise SqlError(
                "the file is cut off inside this statement. If it is whole, end it with `;`",
                statement.line,
            )
        is_dump = is_dump or bool(_DUMP_SIGN.match(statement.text))
        for closer, (opens, closes) in _PAIRS.items():
            if opens.match(statement.text):
                awaited[closer] = statement.line
            elif closes.match(statement.text):
                awaited.pop(closer, None)
        yield statement
    if awaited:
        closer, line = awaited.popitem()
        raise SqlError(f"the file is cut off: this line calls for {closer}, further on", line)


def _is_whole(text: str) -> bool:
    """Whether a last statement with no `;` reads as finished. A list of rows may always go on."""
    from wowprobe.serverdb.sql.translate import parse

    plain = masked(text)
    if plain.count("(") != plain.count(")") or pattern(r"\)\s*,\s*\(|,\s*$").search(plain):
        return False
    if not pattern(r"(?:INSERT|REPLACE|UPDATE|DELETE)\b").match(text):
        return bool(_WHOLE.fullmatch(plain))
    try:
        tree = parse(pattern("^REPLACE").sub("INSERT", text))
    except (SqlError, RecursionError):
        return False
    return bool(tree.args.get("where") or tree.args.get("expression"))


def _collect(statements: Iterator[Statement], splitter: Splitter, script: Script) -> None:
    for statement in statements:
        routine = _ROUTINE.match(statement.text)
        if routine is None:
            if _matters(statement.text, script.tables):
                script.steps.append(statement)
            continue
        kind, start, parameters = routine["kind"].upper(), routine.end(), []
        on_required = pattern(_SQL_TRIGGER + any_name(script.catalog.required))
        if kind == "TRIGGER" and on_required.match(statement.text, start):
            raise SqlError("an SQL trigger on this table cannot be applied", statement.line)
        if statement.text.startswith("(", start):
            declared, start = bracketed(statement.text, start)
            parameters = [name(m[1]) for m in map(_PARAMETER.match, declared) if m]
        body, piece = [statement.after(start)], statement
        while piece.end != splitter.delimiter:
            if (following := next(statements, None)) is None:
                raise SqlError(f"the file is cut off inside this {kind.lower()}", statement.line)
            piece = following
            if _matters(piece.text, script.tables):
                body.append(piece)
        if kind == "PROCEDURE":
            script.steps.append(
                Procedure(name(routine["table"]), parameters, body, statement.origin)
            )


def _matters(text: str, tables: set[str]) -> bool:
    """Whether to keep a statement. One that makes a working copy adds it to `tables`."""
    followed = pattern(any_name(tables))
    named = bool(followed.search(text) and followed.search(masked(text)))
    create = CREATE_TABLE.match(text)
    if create and (create["temporary"] or (named and is_copy(text[create.end() :]))):
        tables.add(name(create["table"]))
        return True
    if named and (renamed := pattern(rf"(?:RENAME|ALTER)\b.*?\bTO\s+{TABLE}\s*$").match(text)):
        tables.add(name(renamed["table"]))
    return named or bool(_STEERING.match(text))


def is_copy(definition: str) -> bool:
    """Whether what follows CREATE TABLE and its name takes the table from others."""
    return bool(pattern(r"^\(?\s*LIKE\b|(?<!`)\bSELECT\b").search(masked(definition)))
