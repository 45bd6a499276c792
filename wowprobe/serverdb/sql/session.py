"""Runs scripts as one MySQL session would, as far as they concern the tables that we follow."""

import sqlite3
from collections.abc import Iterator, Set
from contextlib import contextmanager

from wowprobe.serverdb.catalog import MIGRATIONS
from wowprobe.serverdb.sql import tables, variables
from wowprobe.serverdb.sql.inserts import insert
from wowprobe.serverdb.sql.procedures import walk
from wowprobe.serverdb.sql.queries import Queries
from wowprobe.serverdb.sql.script import CREATE_TABLE, INSERT_INTO, Procedure, Script, failure
from wowprobe.serverdb.sql.store import Store
from wowprobe.serverdb.sql.syntax import (
    NAME,
    TABLE,
    SqlError,
    Statement,
    any_name,
    bracketed,
    excerpt,
    masked,
    name,
    pattern,
)

_MAX_CALL_DEPTH = 8
_ALTER = pattern(rf"ALTER\s+(?:(?:IGNORE|ONLINE)\s+)*TABLE\b\s*(?:IF\s+EXISTS\b\s*)?{TABLE}")
_EMPTY = pattern(rf"(?:TRUNCATE\b\s*(?:TABLE\b\s*)?|DELETE\s+FROM\b\s*){TABLE}")
_DROP = pattern(r"DROP\s+(?:TEMPORARY\s+)?TABLES?\b\s*(?:IF\s+EXISTS\b)?")
_RENAME = pattern(r"RENAME\s+TABLES?\b")
_CALL = pattern(rf"CALL\b\s*{TABLE}\s*")
_NO_EFFECT = pattern(
    r"(?:LOCK|UNLOCK|ANALYZE|OPTIMIZE|REPAIR|CHECK|CHECKSUM|FLUSH|SHOW|DESC|DESCRIBE|EXPLAIN"
    r"|GRANT|REVOKE|USE|DROP\s+(?:INDEX|VIEW|PROCEDURE|FUNCTION|TRIGGER|DATABASE)"
    r"|CREATE\b[^(]*?\b(?:INDEX|VIEW|DATABASE))\b"
)
_WRITE = (
    r"(?<!`)\b(?:INSERT|REPLACE|UPDATE|DELETE|TRUNCATE|(?:ALTER|DROP|CREATE)\s+TABLE)\s+"
    r"(?:(?:IGNORE|INTO|FROM|TABLE)\s+)*"
    rf"(?:{NAME}\.)?`?"
)


class Session:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._required = store.catalog.required.keys()
        self._required_name = pattern(any_name(self._required))
        self._required_write = pattern(rf"{_WRITE}{any_name(self._required)}(?!`?\s*[=.])")
        self._queries = Queries(store)
        self._procedures: dict[str, Procedure] = {}
        self._followed: set[str] = set()
        self._depth = 0
        self._uncalled: Procedure | None = None
        self._uncommitted = False
        self._write_in_string = False

    def run(self, script: Script) -> None:
        self._followed |= script.tables
        self._uncommitted = self._write_in_string = False
        for step in script.steps:
            if isinstance(step, Statement):
                self._execute(step)
                continue
            self._check_called()
            self._procedures[step.name] = step
            if any(MIGRATIONS in piece.text for piece in step.body):
                self._uncalled = step
        self._check_called()

    def _check_called(self) -> None:
        if self._uncalled and self._matters(self._uncalled):
            error = SqlError("this migration is never called. The file is cut off, or lacks CALL")
            raise failure(self._uncalled.origin, error)

    def _execute(self, statement: Statement) -> None:
        try:
            self._dispatch(statement)
        except SqlError as error:
            raise failure(statement.origin, error) from None
        except RecursionError:
            raise failure(statement.origin, SqlError("this is nested too deeply")) from None

    def _dispatch(self, statement: Statement) -> None:
        text, store = statement.text, self._store
        plain = masked(text)
        verb = "".join(pattern(r"^(?:\w+|\\\.)").findall(text)).upper()
        if second := self._required_write.search(plain, len(verb)):
            raise SqlError(f"a `;` is missing before {excerpt(text[second.start() :])}")
        if verb in ("SET", "SELECT", "DECLARE", "PREPARE", "EXECUTE"):
            self._write_in_string |= bool(self._required_write.search(text))
            if verb == "EXECUTE" and self._write_in_string:
                raise SqlError("a statement that is built in a string cannot be applied")
            variables.assign(statement, self._queries)
        elif verb in ("START", "BEGIN", "COMMIT", "ROLLBACK"):
            if verb == "ROLLBACK" and self._uncommitted:
                raise SqlError("ROLLBACK cannot be applied: its effect depends on the table engine")
            self._uncommitted = False
        elif verb in ("SOURCE", "\\."):
            raise SqlError("SOURCE is not followed. Give that file to --tables instead")
        elif call := _CALL.match(text):
            self._call(name(call["table"]), statement.after(call.end()))
        elif head := INSERT_INTO.match(text) or CREATE_TABLE.match(text):
            if (target := name(head["table"])) in self._followed:
                with self._writing({target}, statement):
                    (tables.create if verb == "CREATE" else insert)(statement, self._queries)
        elif head := _ALTER.match(text):
            named = self._named(plain)
            if (target := name(head["table"])) in self._followed or "RENAME" in plain.upper():
                with self._writing(named if "RENAME" in plain.upper() else {target}, statement):
                    tables.alter(target, text[head.end() :], store)
        elif head := _EMPTY.fullmatch(text):
            if table := store.tables.get(name(head["table"])):
                with self._writing({table.name}, statement):
                    table.clear()
        elif head := _DROP.match(text):
            with self._writing(self._named(plain), statement):
                tables.drop(text[head.end() :], store)
        elif head := _RENAME.match(text):
            with self._writing(self._named(plain), statement):
                tables.rename(text[head.end() :], store, self._followed)
        elif not _NO_EFFECT.match(plain):
            self._change(statement, verb, self._named(plain))

    def _change(self, statement: Statement, verb: str, named: set[str]) -> None:
        from wowprobe.serverdb.sql.changes import Change

        change = None
        with self._writing(named, statement):
            if verb not in ("UPDATE", "DELETE"):
                raise SqlError(f"{excerpt(statement.text)} is not a statement that wowprobe knows")
            if named & (self._required | self._store.tables.keys()):
                change = Change(statement, self._store)
        if change:
            with self._writing(set(change.targets.values()), statement):
                change.apply(self._queries, self._followed)

    def _named(self, text: str) -> set[str]:
        return {found.lower() for found in pattern(any_name(self._followed)).findall(text)}

    @contextmanager
    def _writing(self, targets: Set[str], statement: Statement) -> Iterator[None]:
        """A failure on a required table is an error. Any other table is just given up."""
        required = sorted(targets & self._required)
        self._uncommitted |= bool(required)
        try:
            yield
        except (SqlError, sqlite3.Error) as error:
            if required:
                message = f"cannot apply this statement on `{required[0]}`: {error}"
                raise SqlError(message, getattr(error, "line", None)) from None
            self._give_up(targets, statement, str(error))

    def _give_up(self, targets: Set[str], statement: Statement, reason: str) -> None:
        for target in (targets & self._store.tables.keys()) - {MIGRATIONS}:
            self._store.drop(target)
            if target in self._store.catalog.optional:
                _warn(f"Going on without `{target}`. {statement.origin}: {reason}")

    def _call(self, called: str, arguments: Statement) -> None:
        procedure = self._procedures.get(called)
        if procedure is None:
            _warn(f"{arguments.origin}: passing over CALL, as no input defines `{called}`")
            return
        if self._depth >= _MAX_CALL_DEPTH:
            raise SqlError(f"procedures call each other over {_MAX_CALL_DEPTH} deep")
        if procedure is self._uncalled:
            self._uncalled = None
        given = list(filter(None, bracketed(arguments.text, 0)[0])) if arguments.text else []
        if len(given) != len(procedure.parameters):
            raise SqlError(f"`{called}` takes {len(procedure.parameters)} arguments")
        scope = self._queries.variables
        outer = {key: value for key, value in scope.items() if not key.startswith("@")}
        for parameter, text in zip(procedure.parameters, given, strict=True):
            variables.bind([parameter], text, arguments, self._queries)
        tables.start_migrations(self._store)
        self._depth += 1
        try:
            for statement in walk(procedure.body, self._holds):
                self._execute(statement)
        except SqlError as error:
            if self._matters(procedure):
                raise failure(procedure.origin, error) from None
            for piece in procedure.body:
                variables.forget(piece, self._queries)
                self._give_up(self._named(masked(piece.text)), piece, str(error))
        self._depth -= 1
        for key in [key for key in scope if not key.startswith("@")]:
            del scope[key]
        scope.update(outer)

    def _matters(self, procedure: Procedure) -> bool:
        return any(
            self._required_name.search(plain) or pattern(r"\b(?:CALL|EXECUTE)\b").search(plain)
            for plain in (masked(piece.text) for piece in procedure.body)
        )

    def _holds(self, test: str) -> bool:
        return bool(self._queries.value(f"CASE WHEN {test} THEN 1 ELSE 0 END"))


def _warn(message: str) -> None:
    from wowprobe.log import log  # slow to import, and seldom needed

    log.warning(message)
