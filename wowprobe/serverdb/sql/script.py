"""Reads an SQL file, and keeps only what can bear on our tables."""

import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from wowprobe.errors import InputError
from wowprobe.files import SAVE_AS_UTF8
from wowprobe.serverdb.catalog import Catalog
from wowprobe.serverdb.model import Origin
from wowprobe.serverdb.sql.endings import Ending
from wowprobe.serverdb.sql.splitter import Splitter
from wowprobe.serverdb.sql.syntax import (
    INSERT,
    NAME,
    ROW_REST,
    TABLE,
    BeyondError,
    SqlError,
    Statement,
    any_name,
    bracketed,
    many,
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
_CALL = pattern(rf"(?<![\w`])CALL\b\s*{TABLE}")
_PARAMETER = pattern(rf"(?:(?:IN|OUT|INOUT)\s+)?({NAME})")
_STEERING = pattern(
    r"(?:SET|SELECT|CALL|DECLARE|PREPARE|EXECUTE|START|BEGIN|COMMIT|ROLLBACK|SOURCE"
    r"|IF|ELSE|ELSEIF|END|LEAVE|WHILE|LOOP|REPEAT|UNTIL|CASE|WHEN|ITERATE|FETCH|SIGNAL)\b|\\\.|\w+\s*:"
)
_ROWS = pattern(
    rf"{INSERT}{TABLE}\s*+(?:\([\w\s`,]*+\)\s*+)?VALUES?\s*+\({ROW_REST}\)"
    + many(rf"\s*+,\s*+\({ROW_REST}\)")
    + r"\s*+"
)
_CHANGE = pattern(r"UPDATE|DELETE\b.*\bWHERE|RENAME|ALTER\b(?!.*ABLE\s+KEYS)")
_SQL_TRIGGER = rf"\w+\s+\w+\s+ON\s+(?:{NAME}\.)?`?"
_WAY_OUT = (
    "If MySQL runs this file, apply it to a copy of the database and give the copy's URL to"
    " --tables. To check it as a change, give both: --tables URL_BEFORE --change URL_AFTER."
)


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
    created: set[str] = field(default_factory=set)
    """Every table that it creates, followed or not."""
    warnings: list[str] = field(default_factory=list)

    @property
    def names_required(self) -> bool:
        named = pattern(any_name(self.catalog.required))
        bodies = (step.body if isinstance(step, Procedure) else [step] for step in self.steps)
        return any(named.search(piece.text) for body in bodies for piece in body)

    @property
    def named(self) -> set[str] | None:
        """The tables of the catalog that it names. None if it calls another file's procedure."""
        own = {step.name for step in self.steps if isinstance(step, Procedure)}
        bodies = (step.body if isinstance(step, Procedure) else [step] for step in self.steps)
        tables, found = pattern(any_name(self.catalog.names)), set[str]()
        for piece in (piece for body in bodies for piece in body):
            if piece.is_rows and (head := INSERT_INTO.match(piece.text)):
                found.add(name(head["table"]))
            elif {name(call["table"]) for call in _CALL.finditer(masked(piece.text))} - own:
                return None
            else:
                found.update(map(str.lower, tables.findall(piece.text)))
        return found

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
        if not created and not filled and self.created & self.catalog.optional.keys():
            return 1
        return 2 if changes or not created or filled - created else int(bool(filled))


def failure(origin: Origin, error: SqlError) -> InputError:
    line = error.line or origin.line
    way_out = f" {_WAY_OUT}" if isinstance(error, BeyondError) else ""
    return InputError(f"{origin.file}{f', line {line}' if line else ''}: {error}.{way_out}")


def read_script(path: Path, catalog: Catalog) -> Script:
    try:
        with path.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            if b"\0" in stream.peek(64)[:64]:
                raise SqlError(f"this is packed, or is not SQL in UTF-8. {SAVE_AS_UTF8}")
            ending = Ending(stream.peek(256)[:256])
            text = io.TextIOWrapper(stream, "utf-8-sig", "replace")
            script = Script(catalog, set(catalog.names))
            splitter = Splitter(text.read, str(path), script.tables)
            _collect(_cleaned(splitter, ending), splitter, script)
            if doubt := ending.check():
                script.warnings.append(f"{Origin(str(path), doubt.line)}: {doubt}")
            return script
    except SqlError as error:
        raise failure(Origin(str(path)), error) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path} is cut off or damaged: it does not unpack to its end.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _cleaned(splitter: Splitter, ending: Ending) -> Iterator[Statement]:
    """The statements without their comments."""
    for raw in splitter:
        if _ROWS.fullmatch(raw.text):
            statement = raw._replace(text=raw.text.rstrip(), is_rows=True)
        else:
            statement = raw._replace(text=without_comments(raw.text)).after(0)
        ending.see(statement)
        yield statement


def _collect(statements: Iterator[Statement], splitter: Splitter, script: Script) -> None:
    for statement in statements:
        routine = _ROUTINE.match(statement.text)
        if routine is None:
            if create := CREATE_TABLE.match(statement.text):
                script.created.add(name(create["table"]))
            if matters(statement, script.tables):
                script.steps.append(statement)
            continue
        kind, start, parameters = routine["kind"].upper(), routine.end(), []
        on_required = pattern(_SQL_TRIGGER + any_name(script.catalog.required))
        if kind == "TRIGGER" and on_required.match(statement.text, start):
            raise BeyondError("an SQL trigger on this table cannot be applied", statement.line)
        if statement.text.startswith("(", start):
            declared, start = bracketed(statement.text, start)
            parameters = [name(m[1]) for m in map(_PARAMETER.match, declared) if m]
        body, piece = [statement.after(start)], statement
        while piece.end != splitter.delimiter:
            if (following := next(statements, None)) is None:
                if pattern(rf"END(?!\s+IF\b)\s*{NAME}?").fullmatch(body[-1].text):
                    break
                raise SqlError(f"the file is cut off inside this {kind.lower()}", statement.line)
            piece = following
            if matters(piece, script.tables):
                body.append(piece)
        if kind == "PROCEDURE":
            script.steps.append(
                Procedure(name(routine["table"]), parameters, body, statement.origin)
            )


def matters(statement: Statement, tables: set[str]) -> bool:
    """Whether to keep a statement. One that makes a working copy adds it to `tables`."""
    text = statement.text
    if statement.is_rows and (head := INSERT_INTO.match(text)):
        return name(head["table"]) in tables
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
